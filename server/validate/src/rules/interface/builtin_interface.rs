//! The built-ins that an entry point lists, used or not.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::{BuiltIn as B, Decoration as D, StorageClass as S};

use super::builtins::builtins_of;
use super::entry::{Listed, mentions};
use super::{is_stage_io, missing};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::EntryPoint], interface)];

fn interface<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let entry = EntryPoint::new(cx.module, inst)?;
    let mut seen = FxHashMap::default();
    let mut blocks = FxHashMap::default();
    // From 1.4 on, a repeat has an error of its own.
    let mut once = FxHashSet::default();
    for listed in mentions(entry)
        .filter(|listed| is_stage_io(listed.class) && (once.insert(listed.id) || !cx.since(4)))
    {
        let Some((target, _)) = builtins_of(cx, listed.def).next() else { continue };
        let is_direct = cx.variable_type(listed.def).is_some_and(|ty| ty.inst == target);
        if is_direct
            && builtin_block(cx, entry, listed, target, blocks.insert(listed.class, listed))
                .is_none()
            || !cx.is_vulkan()
        {
            continue;
        }
        let located = cx
            .decorations(listed.id)
            .find(|found| matches!(found.decoration, D::Location | D::Component));
        if let Some(found) = located.filter(|_| is_direct || target == listed.def) {
            let message = format!(
                "{} is a built-in, so it cannot have `{}`",
                cx.show(listed.id),
                found.decoration
            );
            cx.error(code::LOCATION, found.arg, message)
                .vuid("VUID-StandaloneSpirv-Location-04915")
                .defined(listed.arg);
        }
        for (builtin, arg) in builtins_of(cx, listed.def)
            .filter_map(|(_, found)| Some((found.get::<B>()?, found.parameter()?)))
        {
            let Some(first) = seen.insert((listed.class, builtin), arg) else { continue };
            let message =
                format!("\"{}\" already has `{builtin}` in `{}`", entry.name, listed.class);
            let number = if listed.class == S::Input { "09658" } else { "09659" };
            let place = if first == arg { listed.arg } else { arg };
            let error = cx
                .error(code::BUILTIN, place, message)
                .vuid(format!("VUID-StandaloneSpirv-OpEntryPoint-{number}"));
            error.related(first, "here").defined(listed.arg);
        }
    }
    Some(())
}

fn builtin_block<'a>(
    cx: &Cx<'a>,
    entry: EntryPoint<'a>,
    listed: Listed<'a>,
    block: &'a Inst,
    earlier: Option<Listed<'a>>,
) -> Option<()> {
    let id = block.result()?;
    if !cx.has_decoration(id, D::Block) {
        let error = missing(cx, block, None, "Block", "to pass built-ins between stages")?
            .defined(listed.arg);
        return error
            .vuid("VUID-StandaloneSpirv-Location-04919")
            .remedy(Remedy::Decorate(id, None, "Block".into()))
            .stop();
    }
    let Some(earlier) = earlier.filter(|earlier| earlier.id != listed.id || !cx.is_vulkan()) else {
        return Some(());
    };
    let message = format!(
        "\"{}\" already has a block of built-ins in `{}`: {}",
        entry.name,
        listed.class,
        cx.show(earlier.id)
    );
    cx.error(code::BUILTIN, listed.arg, message)
        .defined(listed.arg)
        .related(cx.def(entry.function)?.name_place(), "the entry point")
        .stop()
}
