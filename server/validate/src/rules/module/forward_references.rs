//! The operands that may name an id before its definition.

use crate::rules::prelude::*;

/// Kernels to enqueue, and the callbacks of cooperative matrices.
pub(super) fn takes_callback(op: Op) -> bool {
    matches!(
        op,
        Op::EnqueueKernel
            | Op::GetKernelNDrangeSubGroupCount
            | Op::GetKernelNDrangeMaxSubGroupSize
            | Op::GetKernelWorkGroupSize
            | Op::GetKernelPreferredWorkGroupSizeMultiple
            | Op::GetKernelLocalSizeForSubgroupCount
            | Op::GetKernelMaxNumSubgroups
            | Op::CooperativeMatrixPerElementOpEXT
            | Op::CooperativeMatrixReduceEXT
            | Op::CooperativeMatrixLoadTensorNV
            | Op::ConstantFunctionPointerINTEL
    )
}

pub(super) fn may_refer_forward<'a>(cx: &Cx<'a>, arg: Arg<'a>, def: &'a Inst) -> bool {
    let inst = arg.inst();
    let Some(position) = arg.position() else { return false };
    match inst.op() {
        Op::Name
        | Op::MemberName
        | Op::EntryPoint
        | Op::ExecutionMode
        | Op::ExecutionModeId
        | Op::Decorate
        | Op::DecorateId
        | Op::DecorateString
        | Op::MemberDecorate
        | Op::MemberDecorateString
        | Op::MemberDecorateIdEXT
        | Op::ConditionalEntryPointINTEL
        | Op::ConditionalCapabilityINTEL
        | Op::ConditionalExtensionINTEL
        | Op::Branch
        | Op::SelectionMerge
        | Op::LoopMerge
        | Op::Phi
        | Op::TypeForwardPointer
        | Op::ExtInstWithForwardRefsKHR => true,
        Op::GroupDecorate | Op::GroupMemberDecorate | Op::BranchConditional | Op::Switch => {
            position > 0
        }
        Op::FunctionCall | Op::GraphEntryPointARM => position == 0,
        Op::ExtInst => debug_forward_reference(cx, inst, position),
        _ if inst.is_type() => {
            arg.id().is_some_and(|id| forward_declaration(cx, id, inst).is_some())
        }
        op => {
            def.op() == Op::Function
                && takes_callback(op)
                && arg.role().is_none_or(|role| role == "Invoke" || role.contains("Func"))
        }
    }
}

/// The `OpTypeForwardPointer` that declares an id before an instruction.
pub(crate) fn forward_declaration<'a>(cx: &Cx<'a>, id: Id, before: &Inst) -> Option<&'a Inst> {
    cx.notes(id)
        .iter()
        .find(|note| note.op() == Op::TypeForwardPointer && note.key() < before.key())
}

/// The two older sets of debug information name a function, and a composite's members, before those
/// are defined.
fn debug_forward_reference(cx: &Cx<'_>, inst: &Inst, position: usize) -> bool {
    match (cx.ext_set(inst).map(|set| set.name), inst.name()) {
        (Some("DebugInfo" | "OpenCL.DebugInfo.100"), "DebugFunction") => position == 9,
        (Some("DebugInfo"), "DebugTypeComposite") => position >= 8,
        (Some("OpenCL.DebugInfo.100"), "DebugTypeComposite") => position >= 9,
        _ => false,
    }
}
