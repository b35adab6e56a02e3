//! The size of a workgroup, which a mode or a constant gives.

use rustc_hash::FxHashSet;

use super::modes::may_be_misspelt;
use super::stage_sets::WORKGROUP_STAGES;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::EntryPoint], local_size),
    Rule::Module(constant_size),
    Rule::Module(constant_uses),
];

/// The ids that have the built-in `WorkgroupSize`.
fn size_ids<'a>(cx: &Cx<'a>) -> impl Iterator<Item = Id> + use<'a> {
    let is_size =
        |inst: &&Inst| inst.find().is_some_and(|(_, builtin)| BuiltIn::WorkgroupSize == builtin);
    cx.decorating(Decoration::BuiltIn).iter().filter(is_size).filter_map(|inst| inst.arg(0)?.id())
}

/// Three literals or constants, unless specialization can change one.
fn dimensions<'a>(cx: &Cx<'a>, args: impl Iterator<Item = Arg<'a>>) -> Option<[u64; 3]> {
    args.map(|arg| cx.number(arg)).collect::<Option<Vec<u64>>>()?.try_into().ok()
}

fn local_size<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    for (arg, _) in entry
        .modes()
        .filter(|(_, mode)| matches!(*mode, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId))
    {
        // A constant outranks the mode.
        if size_ids(cx).next().is_some() {
            continue;
        }
        let Some(size) = dimensions(cx, arg.following()) else { continue };
        not_empty(cx, arg.into(), size)
            .and_then(|()| suits_derivatives(cx, entry, arg.into(), size))
            .keep_going();
    }
    let is_set = entry.modes().any(|(_, mode)| {
        matches!(
            mode,
            ExecutionMode::LocalSize
                | ExecutionMode::LocalSizeId
                | ExecutionMode::TileShadingRateQCOM
        )
    });
    let is_needed = cx.is_vulkan() && WORKGROUP_STAGES.contains(&entry.model);
    let is_broken = || cx.decorating(Decoration::BuiltIn).iter().any(|inst| !inst.is_whole());
    let holds = is_set
        || !is_needed
        || size_ids(cx).next().is_some()
        || is_broken()
        || may_be_misspelt(cx, entry);
    if !holds {
        let message = format!(
            "\"{}\" needs a workgroup size: the execution mode `LocalSize` or `LocalSizeId`, or a \
             `WorkgroupSize` constant",
            entry.name
        );
        return cx
            .error(code::MISSING_MODE, inst.required(0)?, message)
            .vuid(standalone!("None-10685"))
            .emit_and_stop();
    }
    Ok(())
}

/// The invocations of a workgroup, counted in 32 bits as devices do.
fn invocations(size: [u64; 3]) -> u32 {
    size.into_iter().fold(1, |count, side| count.wrapping_mul(side as u32))
}

fn not_empty(cx: &Cx<'_>, place: Place, size @ [x, y, z]: [u64; 3]) -> Checked {
    let fault = if size.contains(&0) {
        "has no invocations"
    } else {
        "has more invocations than 32 bits can count"
    };
    if invocations(size) == 0 {
        let message = format!("a workgroup of {x} by {y} by {z} {fault}");
        return cx.error(code::WORKGROUP_SIZE, place, message).emit_and_stop();
    }
    Ok(())
}

fn suits_derivatives(
    cx: &Cx<'_>,
    entry: EntryPoint<'_>,
    place: Place,
    size @ [x, y, z]: [u64; 3],
) -> Checked {
    let groupings = [
        (
            ExecutionMode::DerivativeGroupQuadsKHR,
            x % 2 == 0 && y % 2 == 0,
            "an even width and height",
            "10151",
        ),
        (
            ExecutionMode::DerivativeGroupLinearKHR,
            invocations(size).is_multiple_of(4),
            "a multiple of 4 invocations",
            "10152",
        ),
    ];
    let Some((mode, _, needs, number)) =
        groupings.into_iter().find(|&(mode, holds, ..)| !holds && entry.mode(mode).is_some())
    else {
        return Ok(());
    };
    let message = format!("the workgroup is {x} by {y} by {z}, but `{mode}` needs {needs}");
    let error = cx
        .error(code::WORKGROUP_SIZE, place, message)
        .related(entry.mode(mode).or_missing()?, "the mode is set here");
    error.vuid(format!("VUID-StandaloneSpirv-{mode}-{number}")).emit_and_stop()
}

fn constant_size(cx: &Cx<'_>) -> Checked {
    for def in
        size_ids(cx).filter_map(|id| cx.def(id)).filter(|def| def.op() == Op::ConstantComposite)
    {
        let Some(size) = dimensions(cx, def.args_from(0)) else { continue };
        not_empty(cx, def.name_place(), size)?;
        for entry in cx.entry_points() {
            suits_derivatives(cx, entry, def.name_place(), size).keep_going();
        }
    }
    Ok(())
}

/// Only a stage that has workgroups may use the constant, or a constant that is made of it.
fn constant_uses(cx: &Cx<'_>) -> Checked {
    let has_workgroups = |stage: ExecutionModel| WORKGROUP_STAGES.contains(&stage);
    if !cx.is_vulkan() || cx.entry_points().all(|entry| has_workgroups(entry.model)) {
        return Ok(());
    }
    let mut derived: FxHashSet<Id> = size_ids(cx).collect();
    if derived.is_empty() {
        return Ok(());
    }
    for declaration in cx.code().take_while(|inst| inst.op() != Op::Function) {
        if declaration.uses().any(|(_, id)| derived.contains(&id)) {
            derived.extend(declaration.result());
        }
    }
    for inst in cx.mentioning(derived.iter().copied()) {
        let Some(function) = cx.function_at(inst.key()) else { continue };
        let Some((arg, _)) = inst.uses().find(|(_, id)| derived.contains(id)) else { continue };
        cx.function.set(Some(function));
        if let Some(error) = cx.stage_error(arg, "`WorkgroupSize`", has_workgroups) {
            return error.vuid("VUID-WorkgroupSize-WorkgroupSize-04425").emit_and_stop();
        }
    }
    Ok(())
}
