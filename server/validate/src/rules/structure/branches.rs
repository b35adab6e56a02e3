//! The operands of branches, merges and `OpPhi`.

use spvasm_semantics::Block;

use super::functions::needs_variable_pointers;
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
fn label<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Option<()> {
    let def = cx.def_of(arg)?;
    if def.op() != Op::Label {
        return cx.wrong_kind(arg, "a label").stop();
    }
    let function = cx.function.get()?;
    let is_own = function.keys(cx.db()).contains(&def.key());
    let message = || format!("{} is not a block of this function", cx.show_arg(arg));
    if is_own {
        Some(())
    } else {
        cx.error(code::BRANCH_TARGET, arg, message())
            .defined(arg)
            .related(function.header(cx.db()), "this function")
            .stop()
    }
}

fn labels<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    Block::labels_in(inst).for_each(|arg| _ = label(cx, arg));
    Some(())
}

fn conditional<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [_, yes, no] = inst.args()?;
    let weights = inst.args_from(3);
    ensure!(
        cx,
        matches!(weights.len(), 0 | 2),
        code::OPERAND_COUNT,
        inst.arg(3)?,
        "a branch takes two weights or none"
    );
    if weights.len() == 2 && weights.clone().all(|weight| weight.word() == Some(0)) {
        cx.warning(code::BRANCH_TARGET, inst.arg(3)?, "at least one branch weight must not be 0");
    }
    let message = || format!("both arms go to {}", cx.show_arg(no));
    if yes.id() == no.id() && cx.since(6) {
        cx.error(code::BRANCH_TARGET, no, message()).by_version().help("use `OpBranch`");
    } else if yes.id() == no.id()
        && let Some(mode) = reconverges(cx)
    {
        cx.error(
            code::BRANCH_TARGET,
            no,
            format!("{}, which `MaximallyReconvergesKHR` forbids", message()),
        )
        .related(mode, "set here");
    }
    Some(())
}

pub(super) fn reconverges<'a>(cx: &Cx<'a>) -> Option<Arg<'a>> {
    cx.has_extension("SPV_KHR_maximal_reconvergence").then(|| {
        cx.reaching().find_map(|entry| entry.mode(ExecutionMode::MaximallyReconvergesKHR))
    })?
}

fn switch<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let cases = inst.args_from(2).step_by(2);
    let limit = cx.options.limits.switch_branches;
    ensure!(
        cx,
        cases.len() <= limit as usize,
        code::LIMIT,
        inst,
        "the switch has {} cases, over the limit of {limit}",
        cases.len()
    );
    let mut seen = rustc_hash::FxHashMap::default();
    for case in cases {
        if let Some(first) = seen.insert(cx.literal(case)?.ok()?.unsigned()?, case) {
            cx.warning(
                code::SWITCH_CASE,
                case,
                format!("the case {} stands twice", cx.show_arg(case)),
            )
            .related(first, "first here");
        }
    }
    Some(())
}

fn selection_control<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let (arg, control) = inst.find::<SelectionControl>()?;
    let is_both =
        control.has(SelectionControl::Flatten) && control.has(SelectionControl::DontFlatten);
    is_both
        .then(|| {
            cx.warning(code::CONTROL_MASK, arg, "`Flatten` and `DontFlatten` exclude each other")
        })
        .and(None)
}

fn loop_control<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use LoopControl as L;
    let [merge, next] = inst.args()?;
    let (arg, control) = inst.find::<LoopControl>()?;
    ensure!(
        cx,
        merge.id() != next.id(),
        code::MERGE_BLOCK,
        next,
        "{} cannot be both the merge block and the continue target",
        cx.show_arg(next)
    );
    for other in [L::Unroll, L::PeelCount, L::PartialCount] {
        ensure!(
            cx,
            !(control.has(L::DontUnroll) && control.has(other)),
            code::CONTROL_MASK,
            arg,
            "`{other}` and `DontUnroll` exclude each other"
        );
    }
    let earlier = [L::DependencyLength, L::MinIterations, L::MaxIterations]
        .iter()
        .filter(|&&bit| control.has(bit))
        .count();
    let multiple = arg.following().nth(earlier).filter(|_| control.has(L::IterationMultiple))?;
    ensure!(
        cx,
        multiple.word()? != 0,
        code::CONTROL_MASK,
        multiple,
        "`IterationMultiple` must be at least 1"
    );
    Some(())
}

fn phi<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let result = inst.type_arg()?;
    let ty = cx.result_type(inst)?;
    let is_handle = matches!(ty.op(), Op::TypeImage | Op::TypeSampler)
        && cx.has(Capability::Shader)
        || ty.op() == Op::TypeSampledImage;
    if ty.is_void()
        || is_handle
            && !cx.options.before_hlsl_legalization
            && !cx.has(Capability::BindlessTextureNV)
    {
        return cx.wrong_type(result, "a value other than void, an image or a sampler").stop();
    }
    needs_variable_pointers(cx, ty, result.into(), "an `OpPhi` of pointers")?;
    for (value, parent) in inst.args_from(0).step_by(2).zip(inst.args_from(1).step_by(2)) {
        cx.expect(value, &same(RESULT));
        label(cx, parent);
    }
    Some(())
}
