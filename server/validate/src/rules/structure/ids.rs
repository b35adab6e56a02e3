//! Each id is defined once, before its uses, and is the kind of thing that its place needs.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Module(bound)];

fn bound(cx: &Cx<'_>) -> Option<()> {
    // No chunk holds this many ids, so an ordinary module is never counted.
    const MOST_IN_A_CHUNK: usize = 512;
    let limit = Some(cx.options.limits.id_bound as usize)
        .filter(|&limit| cx.chunks().len() * MOST_IN_A_CHUNK >= limit)?;
    let first_over = cx.code().filter_map(Inst::result_arg).nth(limit.saturating_sub(1))?;
    cx.error(
        code::LIMIT,
        first_over,
        format!("with this id, the module's bound passes the limit of {limit}"),
    )
    .stop()
}

/// Gives `None` if an operand is unusable, so that the instruction's own rules say nothing more.
pub(super) fn check<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    if let Some((result, id)) = inst.result_arg().zip(inst.result())
        && let [first, _, ..] = cx.definitions(id)
        && first != inst
    {
        let error =
            cx.error(code::DUPLICATE_ID, result, format!("{} is already defined", cx.show(id)));
        error.related(first.name_place(), "its first definition");
    }
    // A half-typed instruction has its one error already.
    let uses = inst.is_whole().then(|| inst.uses())?;
    let only_values = takes_only_values(inst);
    let mut usable = Some(());
    for (arg, id) in uses {
        // Each undefined id is a mistake of its own; other faults tend to share one cause.
        if usable.is_some() || cx.definitions(id).is_empty() {
            usable = operand(cx, arg, id, only_values).and(usable);
        }
    }
    usable
}

fn operand<'a>(cx: &Cx<'a>, arg: Arg<'a>, id: Id, only_values: bool) -> Option<()> {
    let def = match cx.definitions(id) {
        [] => {
            return cx
                .error(code::UNDEFINED_ID, arg, format!("{} is not defined", cx.show(id)))
                .remedy(Remedy::Define(id))
                .stop();
        }
        [only] if only.is_whole() => only,
        _ => return Some(()),
    };
    if def.key() >= arg.inst().key() && !may_refer_forward(cx, arg, def) {
        let when = if def == arg.inst() { "in its own definition" } else { "before it is defined" };
        let error =
            cx.error(code::USE_BEFORE_DEFINITION, arg, format!("{} is used {when}", cx.show(id)));
        return error.defined(arg).stop();
    }
    if def.op() == Op::TypeFunction && !may_name_function_type(cx, arg.inst()) {
        let message =
            format!("{} is a function type, which only `OpFunction` can use", cx.show(id));
        return cx.error(code::OPERAND_KIND, arg, message).defined(arg).stop();
    }
    if arg.kind() == Kind::IdResultType {
        return if def.is_type() { Some(()) } else { cx.wrong_kind(arg, "a type").stop() };
    }
    if cx.is_non_semantic(def)
        && !cx.is_non_semantic(arg.inst())
        && (arg.inst().is_extended() || !describes(cx, arg.inst()))
    {
        let message = format!(
            "{} is non-semantic, so only another non-semantic instruction can use it",
            cx.show(id)
        );
        return cx.error(code::OPERAND_KIND, arg, message).defined(arg).stop();
    }
    if def.op() == Op::Function && !may_name_function(cx, arg) {
        return cx.wrong_kind(arg, if only_values { "a value" } else { "something else" }).stop();
    }
    if only_values && def.type_arg().is_none() && !may_lack_type(arg, def) {
        return cx.wrong_kind(arg, "a value").stop();
    }
    Some(())
}

/// Whether every id after the result must have a type. The other instructions' own rules say what they take.
fn takes_only_values(inst: &Inst) -> bool {
    use Op as O;
    let class = inst.row().map_or("", |row| row.class);
    let op =
        inst.row().filter(|_| inst.op() == O::SpecConstantOp).map_or(inst.op(), Instruction::op);
    !(inst.is_extended()
        || inst.is_type()
        || matches!(class, "Debug" | "Annotation")
        || op == O::ConditionalEntryPointINTEL
        || matches!(
            op,
            O::Branch
                | O::BranchConditional
                | O::Switch
                | O::Phi
                | O::SelectionMerge
                | O::LoopMerge
        )
        || matches!(
            op,
            O::Function | O::TypeForwardPointer | O::SizeOf | O::ConstantSizeOfEXT | O::AbortKHR
        )
        || matches!(
            op,
            O::CooperativeMatrixLengthNV | O::CooperativeMatrixLengthKHR | O::UntypedVariableKHR
        )
        || matches!(
            op,
            O::UntypedAccessChainKHR | O::UntypedInBoundsAccessChainKHR | O::UntypedArrayLengthKHR
        )
        || matches!(
            op,
            O::UntypedPtrAccessChainKHR
                | O::UntypedInBoundsPtrAccessChainKHR
                | O::UntypedImageTexelPointerEXT
        )
        || matches!(
            op,
            O::AliasDomainDeclINTEL
                | O::AliasScopeDeclINTEL
                | O::AliasScopeListDeclINTEL
                | O::AsmINTEL
        ))
}

fn may_lack_type(arg: Arg<'_>, def: &Inst) -> bool {
    let is_fast_math_type =
        arg.inst().find().is_some_and(|(_, mode)| ExecutionMode::FPFastMathDefault == mode);
    is_fast_math_type
        || matches!(
            def.op(),
            Op::ExtInstImport
                | Op::String
                | Op::AliasScopeListDeclINTEL
                | Op::ConstantStringAMDX
                | Op::SpecConstantStringAMDX
        )
}

fn describes(cx: &Cx<'_>, inst: &Inst) -> bool {
    matches!(inst.row().map(|row| row.class), Some("Debug" | "Annotation"))
        || cx.is_non_semantic(inst)
        || cx.is_debug_info(inst)
}

fn may_name_function_type(cx: &Cx<'_>, inst: &Inst) -> bool {
    let is_pointer = inst.op() == Op::TypePointer && cx.has(Capability::FunctionPointersINTEL);
    matches!(inst.op(), Op::Function | Op::AsmINTEL) || is_pointer || describes(cx, inst)
}

/// Kernels to enqueue, and the callbacks of cooperative matrices.
fn takes_callback(op: Op) -> bool {
    use Op as O;
    matches!(
        op,
        O::EnqueueKernel | O::GetKernelNDrangeSubGroupCount | O::GetKernelNDrangeMaxSubGroupSize
    ) || matches!(op, O::GetKernelWorkGroupSize | O::GetKernelPreferredWorkGroupSizeMultiple)
        || matches!(op, O::GetKernelLocalSizeForSubgroupCount | O::GetKernelMaxNumSubgroups)
        || matches!(
            op,
            O::CooperativeMatrixPerElementOpNV
                | O::CooperativeMatrixReduceNV
                | O::CooperativeMatrixLoadTensorNV
        )
        || op == O::ConstantFunctionPointerINTEL
}

fn may_name_function(cx: &Cx<'_>, arg: Arg<'_>) -> bool {
    let inst = arg.inst();
    let op = arg.inst().op();
    let is_setup = matches!(
        op,
        Op::EntryPoint | Op::ConditionalEntryPointINTEL | Op::ExecutionMode | Op::ExecutionModeId
    );
    op == Op::FunctionCall || is_setup || takes_callback(op) || describes(cx, inst)
}

fn may_refer_forward<'a>(cx: &Cx<'a>, arg: Arg<'a>, def: &'a Inst) -> bool {
    use Op as O;
    let (inst, Some(position)) = (arg.inst(), arg.position()) else { return false };
    match inst.op() {
        O::Name | O::MemberName | O::EntryPoint | O::ExecutionMode | O::ExecutionModeId => true,
        O::Decorate
        | O::DecorateId
        | O::DecorateString
        | O::MemberDecorate
        | O::MemberDecorateString => true,
        O::MemberDecorateIdEXT | O::ConditionalEntryPointINTEL | O::ConditionalCapabilityINTEL => {
            true
        }
        O::ConditionalExtensionINTEL
        | O::Branch
        | O::SelectionMerge
        | O::LoopMerge
        | O::Phi
        | O::TypeForwardPointer => true,
        O::GroupDecorate | O::GroupMemberDecorate | O::BranchConditional | O::Switch => {
            position > 0
        }
        O::FunctionCall | O::GraphEntryPointARM => position == 0,
        O::ExtInstWithForwardRefsKHR => true,
        O::ExtInst => debug_forward_reference(cx, inst, position),
        _ if inst.is_type() => arg
            .id()
            .map_or(&[][..], |id| cx.notes(id))
            .iter()
            .any(|note| note.op() == O::TypeForwardPointer && note.key() < inst.key()),
        op => {
            def.op() == O::Function
                && takes_callback(op)
                && arg.role().is_none_or(|role| role == "Invoke" || role.contains("Func"))
        }
    }
}

/// The two older sets of debug information name a function, and a composite's members, before those are defined.
fn debug_forward_reference(cx: &Cx<'_>, inst: &Inst, position: usize) -> bool {
    match (cx.ext_set(inst).map(|set| set.name), inst.name()) {
        (Some("DebugInfo" | "OpenCL.DebugInfo.100"), "DebugFunction") => position == 9,
        (Some("DebugInfo"), "DebugTypeComposite") => position >= 8,
        (Some("OpenCL.DebugInfo.100"), "DebugTypeComposite") => position >= 9,
        _ => false,
    }
}
