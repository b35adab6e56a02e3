//! Names and numbers by which the world outside finds an id, where two ids cannot share one.

use rustc_hash::FxHashMap;

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Module(exports), Rule::Module(spec_ids)];

fn exports(cx: &Cx<'_>) -> Checked {
    let mut seen = FxHashMap::default();
    for inst in cx.decorating(Decoration::LinkageAttributes) {
        let Some([target, _, name, linkage]) = inst.args() else { continue };
        if linkage.get() != Some(LinkageType::Export) {
            continue;
        }
        let first: Arg<'_> = *seen.entry(name.string()).or_insert(target);
        if first.id() != target.id() {
            let message =
                format!("{} is already exported as {}", cx.show_arg(first), cx.show_arg(name));
            cx.warning(code::DUPLICATE_EXPORT, name, message)
                .section("SPIR-V, Linkage")
                .related(first, "here")
                .emit();
        }
    }
    Ok(())
}

/// Constants may share a `SpecId`, but a pipeline gives each number one value, of one size.
fn spec_ids(cx: &Cx<'_>) -> Checked {
    if !cx.is_vulkan() || cx.entry_points().nth(1).is_some() {
        return Ok(());
    }
    let decorations = cx.decorating(Decoration::SpecId);
    let mut seen = FxHashMap::with_capacity_and_hasher(decorations.len(), Default::default());
    for inst in decorations {
        let Some([target, _, number]) = inst.args() else { continue };
        let Some(ty) = cx.type_at(target).filter(|ty| ty.is_scalar()) else { continue };
        // A Boolean is given as 32 bits.
        let width = ty.width().unwrap_or(32);
        let (first, first_width) = *seen.entry(number.word()).or_insert((target, width));
        if first_width != width {
            let message = format!(
                "{} has {width} bits, but shares its `SpecId` with {}, which has {first_width}",
                cx.show_arg(target),
                cx.show_arg(first)
            );
            cx.warning(code::SPEC_ID_CLASH, number, message)
                .vuid("VUID-VkSpecializationMapEntry-constantID-00776")
                .related(first, "the other one")
                .defined(target)
                .emit();
        }
    }
    Ok(())
}
