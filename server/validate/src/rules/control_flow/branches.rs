//! The operands of branches, merges and `OpPhi`.

use rustc_hash::FxHashMap;
use spvasm_semantics::Block;

use crate::rules::memory::pointers::needs_variable_pointers;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::BranchConditional], SKIP, &[BOOL]),
    signature(&[Op::Switch], SKIP, &[INT]),
    check(
        &[Op::Branch, Op::BranchConditional, Op::Switch, Op::SelectionMerge, Op::LoopMerge],
        labels,
    ),
    check(&[Op::BranchConditional], conditional),
    check(&[Op::Switch], switch),
    check(&[Op::SelectionMerge], selection_control),
    check(&[Op::LoopMerge], loop_control),
    check(&[Op::Phi], phi),
];

/// A label of the current function.
fn label<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Checked {
    let def = cx.definition(arg)?;
    if def.op() != Op::Label {
        return cx.wrong_kind(arg, "a label").emit_and_stop();
    }
    let function = cx.function.get().or_missing()?;
    let is_own = function.keys(cx.db()).contains(&def.key());
    let message = || format!("{} is not a block of this function", cx.show_arg(arg));
    if is_own {
        return Ok(());
    }
    cx.error(code::BRANCH_TARGET, arg, message())
        .defined(arg)
        .related(function.header(cx.db()), "this function")
        .emit_and_stop()
}

fn labels<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    for arg in Block::labels_in(inst) {
        label(cx, arg).keep_going();
    }
    Ok(())
}

fn conditional<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_, yes, no] = inst.required_args()?;
    let weights = inst.args_from(3);
    if !matches!(weights.len(), 0 | 2) {
        let message = "a branch takes two weights or none";
        return cx.error(code::OPERAND_COUNT, inst.required(3)?, message).emit_and_stop();
    }
    if weights.len() == 2 && weights.clone().all(|weight| weight.word() == Some(0)) {
        cx.error(
            code::BRANCH_TARGET,
            inst.required(3)?,
            "at least one branch weight must not be 0",
        )
        .tolerated(departures::ZERO_BRANCH_WEIGHTS)
        .emit();
    }
    let message = || format!("both arms go to {}", cx.show_arg(no));
    if yes.id() == no.id() && cx.since(6) {
        cx.error(code::BRANCH_TARGET, no, message()).by_version().help("use `OpBranch`").emit();
    } else if yes.id() == no.id()
        && let Some(mode) = maximal_reconvergence(cx)
    {
        cx.error(
            code::BRANCH_TARGET,
            no,
            format!("{}, which `MaximallyReconvergesKHR` forbids", message()),
        )
        .related(mode, "set here")
        .emit();
    }
    Ok(())
}

/// The mode `MaximallyReconvergesKHR`, if an entry point that reaches the current function has it.
pub(super) fn maximal_reconvergence<'a>(cx: &Cx<'a>) -> Option<Arg<'a>> {
    if !cx.has_extension("SPV_KHR_maximal_reconvergence") {
        return None;
    }
    cx.reaching().find_map(|entry| entry.mode(ExecutionMode::MaximallyReconvergesKHR))
}

fn switch<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let cases = inst.args_from(2).step_by(2);
    let limit = cx.options.limits.switch_branches;
    if cases.len() > limit as usize {
        let message = format!("the switch has {} cases, over the limit of {limit}", cases.len());
        return cx.error(code::LIMIT, inst, message).emit_and_stop();
    }
    let mut seen = FxHashMap::default();
    for case in cases {
        if let Some(first) = seen.insert(
            cx.literal(case).or_poisoned()?.ok().or_missing()?.unsigned().or_missing()?,
            case,
        ) {
            cx.error(
                code::SWITCH_CASE,
                case,
                format!("the case {} stands twice", cx.show_arg(case)),
            )
            .tolerated(departures::REPEATED_CASES)
            .related(first, "first here")
            .emit();
        }
    }
    Ok(())
}

fn selection_control<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, control) = inst.enumerant::<SelectionControl>()?;
    let is_both =
        control.has(SelectionControl::Flatten) && control.has(SelectionControl::DontFlatten);
    if is_both {
        let message = "`Flatten` and `DontFlatten` exclude each other";
        return cx
            .error(code::CONTROL_MASK, arg, message)
            .tolerated(departures::SELECTION_CONTROL)
            .emit_and_stop();
    }
    Ok(())
}

fn loop_control<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [merge, next] = inst.required_args()?;
    let (arg, control) = inst.enumerant::<LoopControl>()?;
    if merge.id() == next.id() {
        let message =
            format!("{} cannot be both the merge block and the continue target", cx.show_arg(next));
        return cx.error(code::MERGE_BLOCK, next, message).emit_and_stop();
    }
    for other in [LoopControl::Unroll, LoopControl::PeelCount, LoopControl::PartialCount] {
        if control.has(LoopControl::DontUnroll) && control.has(other) {
            let message = format!("`{other}` and `DontUnroll` exclude each other");
            return cx.error(code::CONTROL_MASK, arg, message).emit_and_stop();
        }
    }
    let earlier =
        [LoopControl::DependencyLength, LoopControl::MinIterations, LoopControl::MaxIterations]
            .iter()
            .filter(|&&bit| control.has(bit))
            .count();
    if !control.has(LoopControl::IterationMultiple) {
        return Ok(());
    }
    let Some(multiple) = arg.following().nth(earlier) else { return Ok(()) };
    if multiple.required_word()? == 0 {
        let message = "`IterationMultiple` must be at least 1";
        return cx.error(code::CONTROL_MASK, multiple, message).emit_and_stop();
    }
    Ok(())
}

fn phi<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let result = inst.result_type_arg()?;
    let ty = cx.type_of_result(inst)?;
    let is_handle = matches!(ty.op(), Op::TypeImage | Op::TypeSampler)
        && cx.has(Capability::Shader)
        || ty.op() == Op::TypeSampledImage;
    if ty.is_void()
        || is_handle
            && !cx.options.before_hlsl_legalization
            && !cx.has(Capability::BindlessTextureNV)
    {
        return cx
            .wrong_type(result, "a value other than void, an image or a sampler")
            .emit_and_stop();
    }
    needs_variable_pointers(cx, ty, result.into(), "an `OpPhi` of pointers")?;
    for (value, parent) in inst.args_from(0).step_by(2).zip(inst.args_from(1).step_by(2)) {
        cx.expect(value, &same(RESULT)).keep_going();
        label(cx, parent).keep_going();
    }
    Ok(())
}
