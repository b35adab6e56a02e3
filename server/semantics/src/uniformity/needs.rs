//! The groups of invocations, and the instructions that need something to be uniform in one.

use std::fmt;

use spvasm_grammar::Op;

/// The whole name of one of Vulkan's runtime rules.
macro_rules! runtime {
    ($name:literal) => {
        concat!("VUID-RuntimeSpirv-", $name)
    };
}

/// A set of invocations. A quad lies within a primitive and within a subgroup.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Group {
    /// The four invocations between which derivatives are taken.
    Quad,
    /// The fragments of one point, line or triangle.
    Primitive,
    /// A subgroup.
    Subgroup,
    /// A workgroup, or the invocations of a tessellation patch.
    Workgroup,
    /// All the invocations of a dispatch or a draw.
    Dispatch,
}

impl fmt::Display for Group {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Group::Quad => "quad",
            Group::Primitive => "primitive",
            Group::Subgroup => "subgroup",
            Group::Workgroup => "workgroup",
            Group::Dispatch => "dispatch",
        })
    }
}

/// Why something must be uniform.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Need {
    /// The whole group must execute a barrier or a group operation.
    Together,
    /// The whole quad must execute an instruction that takes derivatives.
    Derivative,
    /// An operand must be dynamically uniform.
    Operand,
    /// A resource's operand is not decorated `NonUniform`.
    Decoration,
}

/// Where an instruction says which group it is about.
#[derive(Clone, Copy)]
pub(super) enum Scoped {
    Always(Group),
    /// In its first argument.
    ByArgument,
    /// In the type of the cooperative matrix that it gives or stores.
    ByMatrix,
}

/// What the instructions with one opcode need.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub scoped: Scoped,
    /// Why the group must execute it together, if it must.
    pub control: Option<Need>,
    /// The positions of the arguments that must be uniform.
    pub operands: &'static [usize],
    /// The whole name of Vulkan's rule, or nothing.
    pub vuid: &'static str,
}

const fn together(scoped: Scoped, vuid: &'static str) -> Needs {
    Needs { scoped, control: Some(Need::Together), operands: &[], vuid }
}

const fn operands(group: Group, operands: &'static [usize], vuid: &'static str) -> Needs {
    Needs { scoped: Scoped::Always(group), control: None, operands, vuid }
}

#[inline]
#[rustfmt::skip]
pub(super) fn needs(op: Op) -> Option<Needs> {
    use Group::{Quad, Subgroup, Workgroup};
    use Scoped::{Always, ByArgument, ByMatrix};
    let needs = match op {
        Op::DPdx | Op::DPdy | Op::Fwidth | Op::DPdxFine | Op::DPdyFine | Op::FwidthFine
        | Op::DPdxCoarse | Op::DPdyCoarse | Op::FwidthCoarse | Op::ImageQueryLod
        | Op::ImageSampleImplicitLod | Op::ImageSampleDrefImplicitLod
        | Op::ImageSampleProjImplicitLod | Op::ImageSampleProjDrefImplicitLod
        | Op::ImageSparseSampleImplicitLod | Op::ImageSparseSampleDrefImplicitLod
        | Op::ImageSparseSampleProjImplicitLod | Op::ImageSparseSampleProjDrefImplicitLod => {
            Needs { control: Some(Need::Derivative), ..operands(Quad, &[], "") }
        }

        Op::ControlBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT
        | Op::GroupAll | Op::GroupAny | Op::GroupIAdd | Op::GroupFAdd | Op::GroupFMin
        | Op::GroupUMin | Op::GroupSMin | Op::GroupFMax | Op::GroupUMax | Op::GroupSMax
        | Op::GroupIMulKHR | Op::GroupFMulKHR | Op::GroupBitwiseAndKHR | Op::GroupBitwiseOrKHR
        | Op::GroupBitwiseXorKHR | Op::GroupLogicalAndKHR | Op::GroupLogicalOrKHR
        | Op::GroupLogicalXorKHR | Op::GroupWaitEvents | Op::GroupReserveReadPipePackets
        | Op::GroupReserveWritePipePackets | Op::GroupCommitReadPipe | Op::GroupCommitWritePipe => {
            together(ByArgument, "")
        }
        Op::GroupBroadcast => Needs { operands: &[2], ..together(ByArgument, "") },
        Op::GroupAsyncCopy | Op::UntypedGroupAsyncCopyKHR => {
            Needs { operands: &[1, 2, 3, 4], ..together(ByArgument, "") }
        }
        Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV
        | Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV => {
            Needs { operands: &[0], ..together(ByMatrix, "") }
        }
        Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => together(ByMatrix, ""),
        Op::EmitMeshTasksEXT => together(Always(Workgroup), runtime!("TaskEXT-07117")),
        Op::SetMeshOutputsEXT => together(Always(Workgroup), runtime!("MeshEXT-07118")),

        Op::GroupNonUniformBroadcast => {
            operands(Subgroup, &[2], runtime!("subgroupBroadcastDynamicId-06277"))
        }
        Op::GroupNonUniformQuadBroadcast => {
            operands(Quad, &[2], runtime!("subgroupBroadcastDynamicId-06276"))
        }
        Op::GroupNonUniformRotateKHR => operands(Subgroup, &[2], ""),
        Op::GroupNonUniformInverseBallot | Op::SubgroupReadInvocationKHR => {
            operands(Subgroup, &[1], "")
        }
        Op::ImageSampleWeightedQCOM => {
            operands(Quad, &[0, 2], runtime!("OpImageSampleWeightedQCOM-06979"))
        }
        Op::ImageBoxFilterQCOM => {
            operands(Quad, &[0, 2], runtime!("OpImageBoxFilterQCOM-06990"))
        }
        Op::ImageBlockMatchSADQCOM | Op::ImageBlockMatchSSDQCOM => {
            operands(Quad, &[0, 2, 4], runtime!("OpImageBlockMatchSADQCOM-06982"))
        }
        Op::ImageBlockMatchWindowSADQCOM | Op::ImageBlockMatchWindowSSDQCOM
        | Op::ImageBlockMatchGatherSADQCOM | Op::ImageBlockMatchGatherSSDQCOM => {
            operands(Quad, &[0, 2, 4], runtime!("OpImageBlockMatchWindow-09219"))
        }
        _ => return None,
    };
    Some(needs)
}

/// Whether an opcode needs its control flow, or an operand, to be uniform.
#[inline]
pub(crate) fn needs_uniformity(op: Op) -> bool {
    needs(op).is_some()
}
