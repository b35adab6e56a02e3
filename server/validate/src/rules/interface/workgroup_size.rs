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
pub(super) fn size_ids<'a>(cx: &Cx<'a>) -> impl Iterator<Item = Id> + use<'a> {
    let is_size = |inst: &&Inst| matches!(inst.find(), Some((_, BuiltIn::WorkgroupSize)));
    cx.decorating(Decoration::BuiltIn).iter().filter(is_size).filter_map(|inst| inst.arg(0)?.id())
}

/// Three literals or constants, unless specialization can change one.
fn dimensions<'a>(cx: &Cx<'a>, mut args: impl Iterator<Item = Arg<'a>>) -> Option<[u64; 3]> {
    let x = cx.number(args.next()?)?;
    let y = cx.number(args.next()?)?;
    let z = cx.number(args.next()?)?;
    if args.next().is_some() { None } else { Some([x, y, z]) }
}

fn local_size<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    let mut is_set = false;
    for (arg, mode) in entry.modes() {
        match mode {
            ExecutionMode::LocalSize | ExecutionMode::LocalSizeId => {
                is_set = true;
                size_of_mode(cx, entry, arg).keep_going();
            }
            ExecutionMode::TileShadingRateQCOM => is_set = true,
            _ => {}
        }
    }
    let is_needed = cx.is_vulkan() && WORKGROUP_STAGES.contains(&entry.model);
    if is_set || !is_needed || size_ids(cx).next().is_some() {
        return Ok(());
    }
    let has_broken_builtin = cx.decorating(Decoration::BuiltIn).iter().any(|inst| !inst.is_whole());
    if !has_broken_builtin && !may_be_misspelt(cx, entry) {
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

fn size_of_mode<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, mode: Arg<'a>) -> Checked {
    // A `WorkgroupSize` constant overrides the mode.
    if size_ids(cx).next().is_some() {
        return Ok(());
    }
    let size = dimensions(cx, mode.following()).or_unknown()?;
    not_empty(cx, mode.into(), size)?;
    suits_derivatives(cx, entry, mode.into(), size)
}

/// The invocations of a workgroup, counted in 32 bits as devices do.
fn invocations(size: [u64; 3]) -> u32 {
    let [x, y, z] = size.map(|side| side as u32);
    x.wrapping_mul(y).wrapping_mul(z)
}

fn not_empty(cx: &Cx<'_>, place: Place, size: [u64; 3]) -> Checked {
    if invocations(size) != 0 {
        return Ok(());
    }
    let fault = if size.contains(&0) {
        "has no invocations"
    } else {
        "has more invocations than 32 bits can count"
    };
    let [x, y, z] = size;
    let message = format!("a workgroup of {x} by {y} by {z} {fault}");
    cx.error(code::WORKGROUP_SIZE, place, message).emit_and_stop()
}

fn suits_derivatives(cx: &Cx<'_>, entry: EntryPoint<'_>, place: Place, size: [u64; 3]) -> Checked {
    let [x, y, z] = size;
    let refuse_with_mode = |mode: ExecutionMode, needs: &str, vuid: &'static str| {
        let Some(set) = entry.mode(mode) else { return Ok(()) };
        let message = format!("the workgroup is {x} by {y} by {z}, but `{mode}` needs {needs}");
        let error = cx.error(code::WORKGROUP_SIZE, place, message);
        error.related(set, "the mode is set here").vuid(vuid).emit_and_stop()
    };
    if !x.is_multiple_of(2) || !y.is_multiple_of(2) {
        let vuid = standalone!("DerivativeGroupQuadsKHR-10151");
        refuse_with_mode(ExecutionMode::DerivativeGroupQuadsKHR, "an even width and height", vuid)?;
    }
    if !invocations(size).is_multiple_of(4) {
        let vuid = standalone!("DerivativeGroupLinearKHR-10152");
        refuse_with_mode(
            ExecutionMode::DerivativeGroupLinearKHR,
            "a multiple of 4 invocations",
            vuid,
        )?;
    }
    Ok(())
}

fn constant_size(cx: &Cx<'_>) -> Checked {
    for def in size_ids(cx).filter_map(|id| cx.def(id)) {
        if def.op() != Op::ConstantComposite {
            continue;
        }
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
