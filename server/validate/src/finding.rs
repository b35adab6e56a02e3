//! What a rule reports.

use std::borrow::Cow;

use spvasm_grammar::Capability;
use spvasm_semantics::{Id, Key, Place};

use crate::code::Code;

/// How bad a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// `spirv-as` or `spirv-val` refuses it.
    Error,
    /// A specification forbids it, but those tools let it through.
    Warning,
}

/// One fault in a module.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// Its kind.
    pub code: Code,
    /// How bad it is.
    pub severity: Severity,
    /// Where a person would mend it.
    pub place: Place,
    /// What was found and what is needed, in the author's names.
    pub message: String,
    /// The other ends of the fault.
    pub related: Vec<(Place, String)>,
    /// The Vulkan rule that it breaks, such as `VUID-StandaloneSpirv-None-04633`.
    pub vuid: Option<Cow<'static, str>>,
    /// Advice, in a sentence.
    pub help: Option<String>,
    /// What the rule knows of how to mend it.
    pub remedy: Option<Remedy>,
}

/// How to mend a finding, in terms of meaning. The editor layer turns it into text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Remedy {
    /// Declare one of these capabilities; the first is the likeliest.
    Capability(Vec<Capability>),
    /// Declare this extension.
    Extension(&'static str),
    /// List a variable in the interface of an entry point.
    Interface(Key, Id),
    /// Decorate an id or its member. The text is the decoration with its parameters, such as
    /// `Binding 0`.
    Decorate(Id, Option<u32>, String),
    /// Write this in place of the finding's token.
    Replace(String),
    /// Use this type as the result type of the finding's instruction.
    ResultType(Id),
    /// Define this id, or correct its spelling.
    Define(Id),
    /// Move the finding's instruction to where it belongs.
    Move,
    /// Remove the finding's declaration, and use this id instead.
    Merge(Id),
    /// Put the finding's variable in the storage class `Input`.
    Input,
}

impl Remedy {
    /// Whether it mends every finding that has it, so that they are one mistake.
    pub(crate) fn is_shared(&self) -> bool {
        matches!(
            self,
            Remedy::Capability(_)
                | Remedy::Extension(_)
                | Remedy::Interface(..)
                | Remedy::Decorate(..)
        )
    }
}
