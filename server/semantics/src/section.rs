//! The sections of a module, and the one that each instruction belongs in.

use spvasm_grammar::Op;

use crate::inst::Inst;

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
    /// The section that an instruction belongs in. Some of the declarations may also stand in
    /// functions.
    pub fn of(inst: &Inst) -> Section {
        match inst.op() {
            Op::Capability | Op::ConditionalCapabilityINTEL => Section::Capabilities,
            Op::Extension | Op::ConditionalExtensionINTEL => Section::Extensions,
            Op::ExtInstImport => Section::Imports,
            Op::MemoryModel => Section::MemoryModel,
            Op::SamplerImageAddressingModeNV => Section::AddressingMode,
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => Section::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Section::ExecutionModes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Section::Sources,
            Op::Name | Op::MemberName => Section::Names,
            Op::ModuleProcessed => Section::Processes,
            _ if inst.row().is_some_and(|row| row.class == "Annotation") => Section::Annotations,
            _ if inst.is_local_variable() => Section::Functions,
            _ if is_unknown_declaration(inst.op()) => Section::Functions,
            Op::AsmTargetINTEL
            | Op::AsmINTEL
            | Op::ConstantStringAMDX
            | Op::SpecConstantStringAMDX => Section::Declarations,
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
                Section::Declarations
            }
            _ if inst.is_variable() || inst.is_type() || inst.is_constant() => {
                Section::Declarations
            }
            Op::TypeForwardPointer
            | Op::PoisonKHR
            | Op::Undef
            | Op::Line
            | Op::NoLine
            | Op::GraphConstantARM => Section::Declarations,
            Op::GraphEntryPointARM
            | Op::GraphARM
            | Op::GraphInputARM
            | Op::GraphSetOutputARM
            | Op::GraphEndARM => Section::Graphs,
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

/// The declarations that `spirv-val` does not know as such, and so takes only in a block.
pub fn is_unknown_declaration(op: Op) -> bool {
    let is_motion_type = (Op::TypeVmeImageINTEL..=Op::TypeAvcSicResultINTEL).contains(&op);
    is_motion_type
        || matches!(
            op,
            Op::ConstantPipeStorage | Op::TypeBufferSurfaceINTEL | Op::TypeStructContinuedINTEL
        )
}
