//! Derivatives, and the stages that have them.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[signature(DERIVATIVES, FLOATS, &[same(RESULT)]), check(DERIVATIVES, derivative)];

#[rustfmt::skip]
const DERIVATIVES: &[Op] = &[
    Op::DPdx, Op::DPdy, Op::Fwidth, Op::DPdxFine, Op::DPdyFine, Op::FwidthFine, Op::DPdxCoarse,
    Op::DPdyCoarse, Op::FwidthCoarse,
];

const STAGES_WITH_DERIVATIVES: &[ExecutionModel] = &[
    ExecutionModel::Fragment,
    ExecutionModel::GLCompute,
    ExecutionModel::MeshEXT,
    ExecutionModel::TaskEXT,
];

/// Whether an entry point knows which of its invocations are neighbours.
fn has_neighbours(entry: EntryPoint<'_>) -> bool {
    let is_grouping = |mode| {
        matches!(
            mode,
            ExecutionMode::DerivativeGroupQuadsKHR | ExecutionMode::DerivativeGroupLinearKHR
        )
    };
    entry.model == ExecutionModel::Fragment || entry.modes().any(|(_, mode)| is_grouping(mode))
}

/// Limits an instruction that takes differences between neighbouring invocations, to the stages
/// that have neighbours.
pub(super) fn needs_derivatives<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let op = inst.op();
    cx.only_in(STAGES_WITH_DERIVATIVES, inst, format_args!("`{op}`, which takes derivatives,"))?;
    let Some(entry) = cx.reaching().find(|&entry| !has_neighbours(entry)) else { return Ok(()) };
    let message = format!(
        "`{op}` takes derivatives, but the entry point \"{}\" does not say which invocations are \
         neighbours",
        entry.name
    );
    let has_groups = cx.has(Capability::ComputeDerivativeGroupQuadsKHR)
        || cx.has(Capability::ComputeDerivativeGroupLinearKHR);
    let is_tolerated = !has_groups && DERIVATIVES.contains(&op);
    cx.error(code::DERIVATIVE_GROUP, inst, message)
        .related(entry.inst, "the entry point")
        .in_function()
        .tolerated_if(is_tolerated, departures::DERIVATIVE_GROUPS)
        .help("give it the execution mode `DerivativeGroupQuadsKHR` or `DerivativeGroupLinearKHR`")
        .emit_and_stop()
}

fn derivative<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const SINGLES: Pattern = F32.or_vector();
    let is_half = cx.type_of_result(inst)?.width().or_missing()? == 16
        && cx.has_extension("SPV_AMD_gpu_shader_half_float");
    if !is_half {
        cx.expect_result(inst, &SINGLES)?;
    }
    needs_derivatives(cx, inst)
}
