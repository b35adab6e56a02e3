//! A finding of the validator, and the means to write its fixes.

use spvasm_semantics::writer::Writer;
use spvasm_semantics::{Arg, Inst, Module, Place};
use spvasm_validate::Remedy;

use super::cache::Cache;
use super::fix::Fix;
use crate::diagnostics::Diagnostic;
use crate::support::renaming;

/// What fixes are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To offer those of one finding to the user.
    Offer,
    /// To apply the safe ones of every finding. A costly search for others is left out.
    FixAll,
}

/// What the fixes of one module are written with.
pub struct Tools<'a> {
    writer: Writer<'a>,
    cache: Cache<'a>,
    purpose: Purpose,
}

impl<'a> Tools<'a> {
    pub fn new(module: Module<'a>, purpose: Purpose) -> Self {
        Tools { writer: Writer::new(module), cache: Cache::new(module), purpose }
    }
}

/// The place of a finding.
pub struct Site<'a, 't> {
    pub module: Module<'a>,
    pub diagnostic: &'t Diagnostic,
    pub inst: &'a Inst,
    /// The operand that the finding points at, if any.
    pub arg: Option<Arg<'a>>,
    pub writer: &'t mut Writer<'a>,
    pub cache: &'t mut Cache<'a>,
    pub purpose: Purpose,
}

impl<'a, 't> Site<'a, 't> {
    /// The site of a diagnostic in the module of `tools`, with nothing written yet.
    pub fn new(tools: &'t mut Tools<'a>, diagnostic: &'t Diagnostic) -> Option<Self> {
        let Tools { writer, cache, purpose } = tools;
        writer.discard();
        let module = writer.module;
        let place = diagnostic.place?;
        let inst = module.db().inst(place.key)?;
        let arg = inst.operands().find(|&arg| Place::from(arg) == place);
        Some(Site { module, diagnostic, inst, arg, writer, cache, purpose: *purpose })
    }

    pub fn remedy(&self) -> Option<&'t Remedy> {
        self.diagnostic.remedy.as_ref()
    }

    /// Writes another name wherever an id is mentioned. Names have no `%`.
    pub fn rename(&mut self, old: &str, new: &str) {
        match self.purpose {
            Purpose::Offer => renaming::rename(self.writer, old, new),
            Purpose::FixAll => self.cache.occurrences().rename(self.writer, old, new),
        }
    }

    /// Makes a fix of what has been written. It is safe if it is the one sensible reading.
    pub fn fix(&mut self, title: impl Into<String>, is_safe: bool) -> Fix {
        let introduced = self.writer.introduced();
        Fix { title: title.into(), edits: self.writer.finish(), is_safe, introduced }
    }

    /// Like [`fix`](Self::fix), for a fix that the user must choose.
    pub fn choice(&mut self, title: impl Into<String>) -> Fix {
        self.fix(title, false)
    }

    /// Like [`fix`](Self::fix), for a fix that is always safe.
    pub fn safe_fix(&mut self, title: impl Into<String>) -> Fix {
        self.fix(title, true)
    }
}
