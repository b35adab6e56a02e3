//! Where `spirv-val` departs from the specifications: one named row for each place, with its
//! reason.
//!
//! `spirv-val` decides what is an error, because a build that it passes must not fail here. So
//! what a specification forbids and `spirv-val` accepts is a warning. A rule names its row with
//! `cx.leniently(ROW, ..)`, `.tolerated(ROW)` or `.tolerated_if(condition, ROW)`. When `spirv-val`
//! begins to check something, changing its row to `Enforced` makes those findings errors.

use spvasm_grammar::ExecutionModel;

use crate::finding::Severity;

/// What `spirv-val` does about a fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Departure {
    /// It accepts what a specification forbids.
    Unchecked,
    /// It refuses it, even if the specification does not.
    Enforced,
}

use Departure::{Enforced, Unchecked};

impl Departure {
    pub fn severity(self) -> Severity {
        match self {
            Unchecked => Severity::Warning,
            Enforced => Severity::Error,
        }
    }
}

// Instructions as a whole.

/// It checks no operand type of the instructions whose row is an `advice`.
pub(crate) const ADVISED_SIGNATURES: Departure = Unchecked;

/// It has no rules for many instructions of vendors' extensions.
pub(crate) const VENDOR_INSTRUCTIONS: Departure = Unchecked;

// The module.

/// It checks no capability against the target `vulkan1.1spv1.4`.
pub(crate) const CAPABILITIES_OF_VULKAN_1_1_SPIRV_1_4: Departure = Unchecked;

/// It does not check that the File of `OpSource` is an `OpString`.
pub(crate) const SOURCE_FILE: Departure = Unchecked;

/// It takes the declarations of [`spvasm_semantics::is_unknown_declaration`] only inside a block.
pub(crate) const DECLARATIONS_IN_BLOCKS: Departure = Enforced;

// Control flow.

/// It accepts a function with fewer parameters than its type has.
pub(crate) const MISSING_PARAMETERS: Departure = Unchecked;

/// It accepts two branch weights of 0.
pub(crate) const ZERO_BRANCH_WEIGHTS: Departure = Unchecked;

/// It accepts a switch with two cases of one value.
pub(crate) const REPEATED_CASES: Departure = Unchecked;

/// It accepts `Flatten` together with `DontFlatten`.
pub(crate) const SELECTION_CONTROL: Departure = Unchecked;

/// It refuses recursion only for Vulkan.
pub(crate) const RECURSION: Departure = Unchecked;

// Types and values.

/// It checks the signedness only of 32-bit integers.
pub(crate) const INTEGER_SIGNEDNESS: Departure = Unchecked;

/// It accepts acceleration structures, ray queries and hit objects in a struct.
pub(crate) const OPAQUE_MEMBERS: Departure = Unchecked;

/// It accepts a composite constant of a runtime array.
pub(crate) const RUNTIME_ARRAY_CONSTANTS: Departure = Unchecked;

/// It skips `OpCompositeConstruct` of an array whose length is specialized.
pub(crate) const SPECIALIZED_ARRAY_CONSTITUENTS: Departure = Unchecked;

/// It does not bound an index into an `OpTypeVectorIdEXT`.
pub(crate) const LONG_VECTOR_INDEXES: Departure = Unchecked;

/// It does not compare the component widths of long vectors and cooperative matrices in arithmetic.
pub(crate) const COMPONENT_WIDTHS: Departure = Unchecked;

/// It accepts `OpConvertPtrToU` from a vector to a scalar.
pub(crate) const VECTOR_OF_POINTERS_TO_INTEGER: Departure = Unchecked;

/// It does not compare sizes in a bitcast to an `OpTypeCooperativeMatrixNV`.
pub(crate) const NV_MATRIX_BITCAST: Departure = Unchecked;

/// It accepts bfloat16 and 8-bit floats in `OpAtomicStore` and `OpGroupNonUniformFMax`.
pub(crate) const ENCODED_FLOAT_OPERATIONS: Departure = Unchecked;

/// It does not check an access chain inside `OpSpecConstantOp`.
pub(crate) const SPEC_CONSTANT_CHAINS: Departure = Unchecked;

// Memory.

/// It accepts a `PhysicalStorageBuffer` pointer under any addressing model.
pub(crate) const PHYSICAL_POINTER_ADDRESSING: Departure = Unchecked;

/// It accepts a copy into read-only memory.
pub(crate) const COPY_TARGET: Departure = Unchecked;

/// It asks only of `OpStore` that its storage class can be written.
pub(crate) const OTHER_WRITES: Departure = Unchecked;

/// Under `--relax-struct-store` it does not compare the last member of each struct.
pub(crate) const RELAXED_STORE_MEMBERS: Departure = Unchecked;

/// It counts the Base of an untyped access chain among its indexes.
pub(crate) const UNTYPED_BASE_AS_INDEX: Departure = Enforced;

/// It does not check the Element of `OpInBoundsPtrAccessChain`.
pub(crate) const IN_BOUNDS_ELEMENT: Departure = Unchecked;

/// It lets an untyped chain reinterpret a runtime array of blocks.
pub(crate) const RUNTIME_BLOCK_ARRAY_VIEWS: Departure = Unchecked;

/// It does not check what an untyped chain reaches from a variable pointer.
pub(crate) const UNTYPED_VARIABLE_POINTERS: Departure = Unchecked;

/// It checks the stages of a storage class only for `OpVariable`.
pub(crate) const UNTYPED_VARIABLE_STAGES: Departure = Unchecked;

/// It refuses an initializer in `PushConstant` only for Vulkan.
pub(crate) const PUSH_CONSTANT_INITIALIZER: Departure = Unchecked;

// Images.

/// It accepts a mode of `OpImageGatherQCOM` that is no constant.
pub(crate) const GATHER_MODE: Departure = Unchecked;

/// It does not ask for `Int64ImageEXT`.
pub(crate) const IMAGES_OF_64_BITS: Departure = Unchecked;

/// It lets a shader sample at an integer coordinate with an explicit level of detail.
pub(crate) const INTEGER_SAMPLE_COORDINATES: Departure = Unchecked;

/// It does not compare a read or a write with the image's access qualifier.
pub(crate) const IMAGE_ACCESS_QUALIFIERS: Departure = Unchecked;

/// It does not check the type of the image operand `Offsets`.
pub(crate) const IMAGE_OFFSETS: Departure = Unchecked;

/// It checks `SignExtend` and `ZeroExtend` only where the texel is the result.
pub(crate) const EXTENDED_TEXELS: Departure = Unchecked;

/// It asks a derivative for a derivative group only if one's capability is declared.
pub(crate) const DERIVATIVE_GROUPS: Departure = Unchecked;

// Synchronization, subgroups and kernels.

/// It asks only shaders for the capabilities of float atomics.
pub(crate) const KERNEL_FLOAT_ATOMICS: Departure = Unchecked;

/// It does not check the scope of the group instructions of kernels.
pub(crate) const GROUP_SCOPES: Departure = Unchecked;

/// It does not check that a reduction's cluster size is a power of two.
pub(crate) const REDUCTION_CLUSTER_SIZE: Departure = Unchecked;

/// It takes a ballot of integers of any width.
pub(crate) const BALLOT_WIDTH: Departure = Unchecked;

/// It does not check the function that a kernel enqueues.
pub(crate) const ENQUEUED_KERNELS: Departure = Unchecked;

// Cooperative matrices and vectors.

/// It does not check the use of the result of a matrix product.
pub(crate) const PRODUCT_RESULT_USE: Departure = Unchecked;

/// It refuses only an array or a matrix as the input of a vector's product.
pub(crate) const COOPERATIVE_VECTOR_INPUT: Departure = Unchecked;

// Extended sets.

/// It lets `upsample` take floats of the right width.
pub(crate) const UPSAMPLED_FLOATS: Departure = Unchecked;

/// It does not check the operands of the debug information of graphs.
pub(crate) const GRAPH_DEBUG_INFO: Departure = Unchecked;

/// It checks nothing of the set `DebugInfo`.
pub(crate) const FIRST_DEBUG_INFO_SET: Departure = Unchecked;

/// It does not check the operands of [`is_unchecked_debug_operand`].
pub(crate) const DEBUG_OPERANDS: Departure = Unchecked;

/// It accepts the FPEncoding of `DebugTypeBasic` in revision 100.
pub(crate) const DEBUG_FP_ENCODING: Departure = Unchecked;

/// It accepts a `DebugSourceContinued` anywhere.
pub(crate) const DEBUG_SOURCE_CONTINUATION: Departure = Unchecked;

/// It does not check the instructions of ClspvReflection's revisions 6 and later.
pub(crate) const LATE_REFLECTION: Departure = Unchecked;

// Decorations and layout.

/// It ignores what `OpDecorateString` and `OpMemberDecorateString` apply.
pub(crate) const STRING_DECORATIONS: Departure = Unchecked;

/// It checks the targets of a decoration group only for a few decorations.
pub(crate) const GROUP_DECORATIONS: Departure = Unchecked;

/// It misses a conflict with a decoration that comes through a group, a string or an id.
pub(crate) const INDIRECT_CONFLICTS: Departure = Unchecked;

/// It accepts an `Alignment` that is no power of two.
pub(crate) const ALIGNMENT_DECORATION: Departure = Unchecked;

/// It accepts an initializer on an imported untyped variable.
pub(crate) const IMPORTED_UNTYPED_VARIABLES: Departure = Unchecked;

/// It takes a struct with a block among its members for a block.
pub(crate) const NESTED_BLOCKS: Departure = Unchecked;

/// It does not check the layout of a shader record buffer.
pub(crate) const SHADER_RECORD_LAYOUT: Departure = Unchecked;

// The interface.

/// It accepts a kernel's built-in in any storage class.
pub(crate) const KERNEL_BUILT_IN_CLASS: Departure = Unchecked;

/// It does not check the built-ins whose row is `advisory`.
pub(crate) const VENDOR_BUILT_INS: Departure = Unchecked;

/// It does not check the storage class of a descriptor heap that is an `OpVariable`.
pub(crate) const TYPED_HEAP_VARIABLES: Departure = Unchecked;

/// It checks the type of a built-in that may be arrayed only where a stage uses it.
pub(crate) const UNUSED_ARRAYED_BUILT_INS: Departure = Unchecked;

/// It does not check the stages of some execution modes, or only for Vulkan.
pub(crate) const MODE_STAGES: Departure = Unchecked;

/// It does not check the types of the ids of an execution mode.
pub(crate) const MODE_ID_TYPES: Departure = Unchecked;

/// It lets `OpExecutionMode` set some modes that take an id, and then checks nothing of that id.
pub(crate) const ID_MODE_OPCODE: Departure = Unchecked;

/// It takes any id for `MaximumRegistersIdINTEL`.
pub(crate) const MAXIMUM_REGISTERS_ID: Departure = Unchecked;

/// It checks locations only in the stages of [`checks_locations`].
pub(crate) const MESH_LOCATIONS: Departure = Unchecked;

/// It does not check the type of an input or output that has no location.
pub(crate) const UNLOCATED_VARIABLE_TYPES: Departure = Unchecked;

/// It misses overlaps with the later locations of an element that takes several.
pub(crate) const OVERLAPS_IN_ARRAYS: Departure = Unchecked;

/// It asks for `Flat` only on a scalar or a vector of integers, or a 64-bit scalar.
pub(crate) const FLAT_AGGREGATES: Departure = Unchecked;

// Rows that are lists or numbers.

/// The levels of nesting that `spirv-val` adds for a loop of one block, and never takes off again.
pub(crate) const SINGLE_BLOCK_LOOP_DEPTH: u32 = 1;

/// Whether `spirv-val` checks the locations of a stage.
pub(crate) fn checks_locations(model: ExecutionModel) -> bool {
    matches!(
        model,
        ExecutionModel::Vertex
            | ExecutionModel::TessellationControl
            | ExecutionModel::TessellationEvaluation
            | ExecutionModel::Geometry
            | ExecutionModel::Fragment
    )
}

/// Whether `spirv-val` checks nothing of a debug instruction, named without `Debug`.
pub(crate) fn is_unchecked_debug_instruction(instruction: &str) -> bool {
    matches!(
        instruction,
        "TypePtrToMember"
            | "TypeTemplateTemplateParameter"
            | "TypeTemplateParameterPack"
            | "LexicalBlockDiscriminator"
            | "InlinedVariable"
            | "MacroDef"
            | "MacroUndef"
            | "ImportedEntity"
            | "ModuleINTEL"
    )
}

/// Whether `spirv-val` leaves an operand of a debug instruction unchecked.
pub(crate) fn is_unchecked_debug_operand(instruction: &str, role: &str) -> bool {
    is_unchecked_debug_instruction(instruction)
        || matches!((instruction, role), ("TypeComposite", "Tag") | ("GlobalVariable", "Flags"))
}
