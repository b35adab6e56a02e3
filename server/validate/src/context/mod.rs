//! What a rule works with: the module to ask, and a way to report.
//!
//! This file holds the state and the findings. The others add the steps that many rules share.

mod capabilities;
mod operands;
mod stages;

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::ops::Deref;

use rustc_hash::FxHashMap;
use spvasm_grammar::{Capability, Version};
use spvasm_semantics::{
    Arg, Chunk, Features, Function, Id, Inst, Level, Module, Options, Place, Target, Ty,
};

use crate::code::Code;
use crate::departures::Departure;
use crate::draft::Draft;
use crate::finding::{Finding, Severity};

/// The context of the rules of one query. It has the methods of its [`Module`] too.
pub(crate) struct Cx<'a> {
    pub module: Module<'a>,
    pub target: &'a Target,
    pub options: &'a Options,
    pub features: &'a Features,
    /// The chunk being checked, in a rule for instructions.
    pub chunk: Option<Chunk>,
    /// The function that holds the instruction being checked.
    pub function: Cell<Option<Function>>,
    /// The set of conditions under which rows run, in a rule for instructions.
    pub conditions: u64,
    findings: RefCell<Vec<Finding>>,
    memos: RefCell<FxHashMap<TypeId, Box<dyn Any>>>,
}

impl<'a> Deref for Cx<'a> {
    type Target = Module<'a>;

    #[inline]
    fn deref(&self) -> &Module<'a> {
        &self.module
    }
}

impl<'a> Cx<'a> {
    pub fn new(module: Module<'a>, chunk: Option<Chunk>) -> Cx<'a> {
        let target = module.target();
        Cx {
            module,
            target,
            options: &target.options,
            features: module.features(),
            chunk,
            function: Cell::default(),
            conditions: 0,
            findings: RefCell::default(),
            memos: RefCell::default(),
        }
    }

    pub fn into_findings(self) -> Vec<Finding> {
        let mut findings = self.findings.take();
        findings.retain(|finding| finding.severity == Severity::Error || self.wants(finding.code));
        findings
    }

    /// Whether warnings of a code are shown. Those that are not get dropped, so a rule asks this
    /// only to save its work.
    pub fn wants(&self, code: Code) -> bool {
        code.level(&self.options.levels) != Level::Allow
    }

    /// Reports the findings of another query as its own.
    pub fn adopt(&self, findings: &[Finding]) {
        self.findings.borrow_mut().extend_from_slice(findings);
    }

    /// Begins an error: what `spirv-as` or `spirv-val` refuses.
    pub fn error(
        &self,
        code: Code,
        place: impl Into<Place>,
        message: impl Into<String>,
    ) -> Draft<'_, 'a> {
        let finding = Finding {
            code,
            severity: Severity::Error,
            place: place.into(),
            message: message.into(),
            related: Vec::new(),
            vuid: None,
            help: None,
            remedy: None,
        };
        Draft {
            module: self.module,
            function: self.function.get(),
            emitted: &self.findings,
            finding,
        }
    }

    /// Begins a warning: what `spirv-val` accepts, and is forbidden or most likely a mistake.
    pub fn warning(
        &self,
        code: Code,
        place: impl Into<Place>,
        message: impl Into<String>,
    ) -> Draft<'_, 'a> {
        self.error(code, place, message).severity(Severity::Warning)
    }

    /// Runs checks that `spirv-val` does not make, so that their errors become warnings.
    pub fn leniently<T>(&self, departure: Departure, checks: impl FnOnce() -> T) -> T {
        let first = self.findings.borrow().len();
        let result = checks();
        for finding in &mut self.findings.borrow_mut()[first..] {
            if finding.severity == Severity::Error {
                finding.severity = departure.severity();
            }
        }
        result
    }

    /// An id for a message: `` `%name` ``.
    pub fn show(&self, id: Id) -> String {
        format!("`%{}`", self.name(id))
    }

    /// A type for a message that must tell it from another of its shape: ``u32 (`%uint`)``.
    pub fn show_type(&self, ty: Ty<'_>) -> String {
        format!("{ty} ({})", self.show(ty.id()))
    }

    /// An operand for a message: its id, its enumerant or its literal, in backticks.
    pub fn show_arg(&self, arg: Arg<'_>) -> String {
        if let Some(id) = arg.id() {
            return self.show(id);
        }
        if let Some(word) = arg.word() {
            return format!("`{}`", self.grammar().spell(arg.kind(), word));
        }
        format!("`{}`", arg.number().or(arg.string()).unwrap_or("?"))
    }

    /// Whether a capability is declared, even implicitly.
    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.features.capabilities.contains(&capability)
    }

    /// Whether one of some capabilities is declared, even implicitly.
    #[inline]
    pub fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    /// Whether an extension is declared.
    pub fn has_extension(&self, name: &str) -> bool {
        self.features.extensions.contains(name)
    }

    /// Whether the module's version is at least 1.`minor`.
    #[inline]
    pub fn since(&self, minor: u8) -> bool {
        self.target.version >= Version(1, minor)
    }

    /// Whether Vulkan's rules apply.
    #[inline]
    pub fn is_vulkan(&self) -> bool {
        self.target.is_vulkan()
    }

    /// The instructions before the one being checked, nearest first. Take no more than you need.
    pub fn before(&self, inst: &Inst) -> impl Iterator<Item = &'a Inst> + use<'a> {
        self.module.preceding(self.own_chunk(), inst.key())
    }

    /// The instructions after the one being checked, nearest first. Take no more than you need.
    pub fn after(&self, inst: &Inst) -> impl Iterator<Item = &'a Inst> + use<'a> {
        self.module.following(self.own_chunk(), inst.key())
    }

    fn own_chunk(&self) -> Chunk {
        self.chunk.expect("only a rule for instructions has neighbours")
    }

    /// Lends a cache that lasts for this query, such as the `memo` of [`Ty::fold`].
    /// The cache is found by its type, so give each use a type of its own.
    pub fn memo<M: Default + 'static, T>(&self, work: impl FnOnce(&mut M) -> T) -> T {
        let taken = self.memos.borrow_mut().remove(&TypeId::of::<M>());
        let mut memo: Box<M> = taken.and_then(|memo| memo.downcast().ok()).unwrap_or_default();
        let result = work(&mut memo);
        self.memos.borrow_mut().insert(TypeId::of::<M>(), memo);
        result
    }
}
