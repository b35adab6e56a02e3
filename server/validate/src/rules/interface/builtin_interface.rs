//! The built-ins that an entry point lists, used or not.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::builtins_of;
use super::entry_points::{Listed, mentions};
use super::stage_sets::is_stage_io;
use crate::rules::decorations::wording::missing_decoration;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::EntryPoint], interface)];

fn interface<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    let mut seen = FxHashMap::default();
    let mut blocks = FxHashMap::default();
    // From 1.4 on, a repeat has an error of its own.
    let mut once = FxHashSet::default();
    for listed in mentions(entry)
        .filter(|listed| is_stage_io(listed.class) && (once.insert(listed.id) || !cx.since(4)))
    {
        let Some((target, _)) = builtins_of(cx, listed.def).next() else { continue };
        let is_direct = cx.variable_type(listed.def).is_some_and(|ty| ty.inst == target);
        if is_direct {
            let earlier = blocks.insert(listed.class, listed);
            if builtin_block(cx, entry, listed, target, earlier).is_err() {
                continue;
            }
        }
        if !cx.is_vulkan() {
            continue;
        }
        let located = cx
            .decorations(listed.id)
            .find(|found| matches!(found.decoration, Decoration::Location | Decoration::Component));
        if (is_direct || target == listed.def)
            && let Some(found) = located
        {
            let message = format!(
                "{} is a built-in, so it cannot have `{}`",
                cx.show(listed.id),
                found.decoration
            );
            cx.error(code::LOCATION, found.arg, message)
                .vuid(standalone!("Location-04915"))
                .defined(listed.arg)
                .emit();
        }
        for (builtin, arg) in builtins_of(cx, listed.def)
            .filter_map(|(_, found)| Some((found.get::<BuiltIn>()?, found.parameter()?)))
        {
            let Some(first) = seen.insert((listed.class, builtin), arg) else { continue };
            let message =
                format!("\"{}\" already has `{builtin}` in `{}`", entry.name, listed.class);
            let number = if listed.class == StorageClass::Input { "09658" } else { "09659" };
            let place = if first == arg { listed.arg } else { arg };
            let error = cx
                .error(code::BUILTIN, place, message)
                .vuid(format!("VUID-StandaloneSpirv-OpEntryPoint-{number}"));
            error.related(first, "here").defined(listed.arg).emit();
        }
    }
    Ok(())
}

fn builtin_block<'a>(
    cx: &Cx<'a>,
    entry: EntryPoint<'a>,
    listed: Listed<'a>,
    block: &'a Inst,
    earlier: Option<Listed<'a>>,
) -> Checked {
    let id = block.result_id()?;
    if !cx.has_decoration(id, Decoration::Block) {
        let error =
            missing_decoration(cx, block, None, "Block", "to pass built-ins between stages")?
                .defined(listed.arg);
        return error
            .vuid(standalone!("Location-04919"))
            .remedy(Remedy::Decorate(id, None, "Block".into()))
            .emit_and_stop();
    }
    let Some(earlier) = earlier.filter(|earlier| earlier.id != listed.id || !cx.is_vulkan()) else {
        return Ok(());
    };
    let message = format!(
        "\"{}\" already has a block of built-ins in `{}`: {}",
        entry.name,
        listed.class,
        cx.show(earlier.id)
    );
    cx.error(code::BUILTIN, listed.arg, message)
        .defined(listed.arg)
        .maybe_related(cx.def(entry.function).map(Inst::name_place), "the entry point")
        .emit_and_stop()
}
