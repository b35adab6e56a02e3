//! The logical layout of a module: its sections, and what may stand where in a function.
//!
//! Every disorder shows between two neighbours, so each instruction only looks at those next to it.

use spvasm_semantics::is_terminator;

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[];

/// The sections of a module, in their order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "`title` says what each holds")]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    AddressingMode,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Annotations,
    Declarations,
    Functions,
    Graphs,
}

impl Section {
    /// The section that an instruction belongs in. Some of the declarations may also stand in functions.
    pub fn of(inst: &Inst) -> Section {
        use Op as O;
        match inst.op() {
            O::Capability | O::ConditionalCapabilityINTEL => Section::Capabilities,
            O::Extension | O::ConditionalExtensionINTEL => Section::Extensions,
            O::ExtInstImport => Section::Imports,
            O::MemoryModel => Section::MemoryModel,
            O::SamplerImageAddressingModeNV => Section::AddressingMode,
            O::EntryPoint | O::ConditionalEntryPointINTEL => Section::EntryPoints,
            O::ExecutionMode | O::ExecutionModeId => Section::ExecutionModes,
            O::String | O::Source | O::SourceContinued | O::SourceExtension => Section::Sources,
            O::Name | O::MemberName => Section::Names,
            O::ModuleProcessed => Section::Processes,
            _ if inst.row().is_some_and(|row| row.class == "Annotation") => Section::Annotations,
            _ if inst.is_variable() && inst.find().is_some_and(|(_, class)| StorageClass::Function == class) => {
                Section::Functions
            }
            _ if inst.is_variable() || inst.is_type() || inst.is_constant() => Section::Declarations,
            O::TypeForwardPointer | O::Undef | O::Line | O::NoLine | O::GraphConstantARM => Section::Declarations,
            O::GraphEntryPointARM | O::GraphARM | O::GraphInputARM | O::GraphSetOutputARM | O::GraphEndARM => {
                Section::Graphs
            }
            _ => Section::Functions,
        }
    }

    /// What it holds, as a phrase.
    pub fn title(self) -> &'static str {
        match self {
            Section::Capabilities => "capabilities",
            Section::Extensions => "extensions",
            Section::Imports => "imports",
            Section::MemoryModel => "the memory model",
            Section::AddressingMode => "the sampler addressing mode",
            Section::EntryPoints => "entry points",
            Section::ExecutionModes => "execution modes",
            Section::Sources => "strings and sources",
            Section::Names => "debug names",
            Section::Processes => "`OpModuleProcessed`",
            Section::Annotations => "decorations",
            Section::Declarations => "types, constants and global variables",
            Section::Functions => "functions",
            Section::Graphs => "graphs",
        }
    }
}

pub(super) fn place<'a>(_cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    is_terminator(inst.op()).then_some(())
}
