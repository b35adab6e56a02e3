//! The sections of a module, and the one that each instruction belongs in.

use spvasm_grammar::Op;
use spvasm_semantics::Inst;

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
            _ if inst.is_local_variable() => Section::Functions,
            _ if is_unknown_declaration(inst.op()) => Section::Functions,
            O::AsmTargetINTEL | O::AsmINTEL | O::ConstantStringAMDX | O::SpecConstantStringAMDX => {
                Section::Declarations
            }
            O::AliasDomainDeclINTEL | O::AliasScopeDeclINTEL | O::AliasScopeListDeclINTEL => {
                Section::Declarations
            }
            _ if inst.is_variable() || inst.is_type() || inst.is_constant() => {
                Section::Declarations
            }
            O::TypeForwardPointer
            | O::PoisonKHR
            | O::Undef
            | O::Line
            | O::NoLine
            | O::GraphConstantARM => Section::Declarations,
            O::GraphEntryPointARM
            | O::GraphARM
            | O::GraphInputARM
            | O::GraphSetOutputARM
            | O::GraphEndARM => Section::Graphs,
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
pub(crate) fn is_unknown_declaration(op: Op) -> bool {
    (Op::TypeVmeImageINTEL..=Op::TypeAvcSicResultINTEL).contains(&op)
        || matches!(
            op,
            Op::ConstantPipeStorage | Op::TypeBufferSurfaceINTEL | Op::TypeStructContinuedINTEL
        )
}
