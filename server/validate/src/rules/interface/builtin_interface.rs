//! The built-ins that an entry point lists, used or not.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::builtins_of;
use super::entry_points::{Listed, mentions};
use super::stage_sets::is_stage_io;
use crate::rules::decorations::wording::missing_decoration;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::EntryPoint], interface)];

/// The latest operand that gave an entry point each built-in, in each direction.
type SeenBuiltIns<'a> = FxHashMap<(StorageClass, BuiltIn), Arg<'a>>;

fn interface<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    let mut variables = FxHashSet::default();
    let mut blocks = FxHashMap::default();
    let mut builtins = SeenBuiltIns::default();
    for listed in mentions(entry) {
        // From 1.4 on, a repeat has an error of its own.
        let is_new = variables.insert(listed.id);
        if !is_new && cx.since(4) {
            continue;
        }
        let Some((target, _)) = builtins_of(cx, listed.def).next() else { continue };
        // Whether the variable holds a struct of built-ins, and not an array of those.
        let holds_block = cx.variable_type(listed.def).is_some_and(|ty| ty.inst == target);
        if !is_stage_io(listed.class) {
            if holds_block {
                builtin_block(cx, entry, listed, target, None).keep_going();
            }
            continue;
        }
        if holds_block {
            let earlier = blocks.insert(listed.class, listed);
            if builtin_block(cx, entry, listed, target, earlier).is_err() {
                continue;
            }
        }
        if !cx.is_vulkan() {
            continue;
        }
        if holds_block || target == listed.def {
            no_location(cx, listed);
        }
        no_repeats(cx, entry, listed, &mut builtins);
    }
    Ok(())
}

fn no_location(cx: &Cx<'_>, listed: Listed<'_>) {
    let located = cx
        .decorations(listed.id)
        .find(|found| matches!(found.decoration, Decoration::Location | Decoration::Component));
    let Some(found) = located else { return };
    let message =
        format!("{} is a built-in, so it cannot have `{}`", cx.show(listed.id), found.decoration);
    cx.error(code::LOCATION, found.arg, message)
        .vuid(standalone!("Location-04915"))
        .defined(listed.arg)
        .emit();
}

fn no_repeats<'a>(
    cx: &Cx<'a>,
    entry: EntryPoint<'a>,
    listed: Listed<'a>,
    seen: &mut SeenBuiltIns<'a>,
) {
    for (_, found) in builtins_of(cx, listed.def) {
        let Some(arg) = found.parameter() else { continue };
        let Some(builtin) = arg.get::<BuiltIn>() else { continue };
        let Some(first) = seen.insert((listed.class, builtin), arg) else { continue };
        let message = format!("\"{}\" already has `{builtin}` in `{}`", entry.name, listed.class);
        let vuid = if listed.class == StorageClass::Input {
            standalone!("OpEntryPoint-09658")
        } else {
            standalone!("OpEntryPoint-09659")
        };
        let place = if first == arg { listed.arg } else { arg };
        cx.error(code::BUILTIN, place, message)
            .vuid(vuid)
            .related(first, "here")
            .defined(listed.arg)
            .emit();
    }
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
        return missing_decoration(cx, block, None, "Block", "to pass built-ins between stages")?
            .defined(listed.arg)
            .vuid(standalone!("Location-04919"))
            .remedy(Remedy::Decorate(id, None, "Block".into()))
            .emit_and_stop();
    }
    let Some(earlier) = earlier else { return Ok(()) };
    // In Vulkan, each built-in of a variable that is listed twice is reported as a repeat.
    if earlier.id == listed.id && cx.is_vulkan() {
        return Ok(());
    }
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
