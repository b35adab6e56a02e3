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
    if function.keys(cx.db()).contains(&def.key()) {
        return Ok(());
    }
    let message = format!("{} is not a block of this function", cx.show_arg(arg));
    cx.error(code::BRANCH_TARGET, arg, message)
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
    let [_condition, if_true, if_false] = inst.required_args()?;
    branch_weights(cx, inst)?;
    if if_true.id() != if_false.id() {
        return Ok(());
    }
    if cx.since(6) {
        let message = format!("both arms go to {}", cx.show_arg(if_false));
        cx.error(code::BRANCH_TARGET, if_false, message).by_version().help("use `OpBranch`").emit();
    } else if let Some(mode) = maximal_reconvergence(cx) {
        let target = cx.show_arg(if_false);
        let message = format!("both arms go to {target}, which `MaximallyReconvergesKHR` forbids");
        cx.error(code::BRANCH_TARGET, if_false, message).related(mode, "set here").emit();
    }
    Ok(())
}

fn branch_weights<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let mut weights = inst.args_from(3);
    let Some(first) = inst.arg(3) else { return Ok(()) };
    if weights.len() != 2 {
        let message = "a branch takes two weights or none";
        return cx.error(code::OPERAND_COUNT, first, message).emit_and_stop();
    }
    if weights.all(|weight| weight.word() == Some(0)) {
        let message = "at least one branch weight must not be 0";
        cx.error(code::BRANCH_TARGET, first, message)
            .tolerated(departures::ZERO_BRANCH_WEIGHTS)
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
        let literal = cx.literal(case).or_poisoned()?;
        let Ok(number) = literal else { return Err(Stop::Missing) };
        let earlier = seen.insert(number.unsigned().or_missing()?, case);
        if let Some(earlier) = earlier {
            let message = format!("the case {} stands twice", cx.show_arg(case));
            cx.error(code::SWITCH_CASE, case, message)
                .tolerated(departures::REPEATED_CASES)
                .related(earlier, "first here")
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
    let [merge, continue_target] = inst.required_args()?;
    let (arg, control) = inst.enumerant::<LoopControl>()?;
    if merge.id() == continue_target.id() {
        let name = cx.show_arg(continue_target);
        let message = format!("{name} cannot be both the merge block and the continue target");
        return cx.error(code::MERGE_BLOCK, continue_target, message).emit_and_stop();
    }
    for other in [LoopControl::Unroll, LoopControl::PeelCount, LoopControl::PartialCount] {
        if control.has(LoopControl::DontUnroll) && control.has(other) {
            let message = format!("`{other}` and `DontUnroll` exclude each other");
            return cx.error(code::CONTROL_MASK, arg, message).emit_and_stop();
        }
    }
    if control.has(LoopControl::IterationMultiple) {
        return iteration_multiple(cx, arg, control);
    }
    Ok(())
}

fn iteration_multiple<'a>(cx: &Cx<'a>, mask: Arg<'a>, control: LoopControl) -> Checked {
    /// The lower bits that take a parameter. Their parameters come first.
    const BEFORE: [LoopControl; 3] =
        [LoopControl::DependencyLength, LoopControl::MinIterations, LoopControl::MaxIterations];
    let position = BEFORE.iter().filter(|&&bit| control.has(bit)).count();
    let Some(multiple) = mask.following().nth(position) else { return Ok(()) };
    if multiple.required_word()? == 0 {
        let message = "`IterationMultiple` must be at least 1";
        return cx.error(code::CONTROL_MASK, multiple, message).emit_and_stop();
    }
    Ok(())
}

fn can_be_phi(cx: &Cx<'_>, ty: Ty<'_>) -> bool {
    let is_handle = match ty.op() {
        Op::TypeImage | Op::TypeSampler => cx.has(Capability::Shader),
        Op::TypeSampledImage => true,
        _ => false,
    };
    if is_handle {
        return cx.options.before_hlsl_legalization || cx.has(Capability::BindlessTextureNV);
    }
    !ty.is_void()
}

fn phi<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let result = inst.result_type_arg()?;
    let ty = cx.type_of_result(inst)?;
    if !can_be_phi(cx, ty) {
        let needed = "a value other than void, an image or a sampler";
        return cx.wrong_type(result, needed).emit_and_stop();
    }
    needs_variable_pointers(cx, ty, result.into(), "an `OpPhi` of pointers")?;
    let values = inst.args_from(0).step_by(2);
    let parents = inst.args_from(1).step_by(2);
    for (value, parent) in values.zip(parents) {
        cx.expect(value, &same(RESULT)).keep_going();
        label(cx, parent).keep_going();
    }
    Ok(())
}
