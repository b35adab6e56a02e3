//! What a load or a store of a built-in needs beyond the built-in's declaration.

use spvasm_grammar::{BuiltIn as B, ExecutionModel as M};

use super::builtin_table::vuid;
use super::stage_sets::{RAY_STAGES, is_stage_io};
use crate::rules::memory::paths::Path;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[Rule::When(declares_restricted_builtin, &[check(&[Op::Load, Op::Store], access)])];

/// The built-ins that can change while a ray's shader runs, since it may move to another subgroup.
#[rustfmt::skip]
const REPACKED: &[B] = &[
    B::SMIDNV, B::WarpIDNV, B::SubgroupSize, B::SubgroupLocalInvocationId, B::SubgroupEqMask,
    B::SubgroupGeMask, B::SubgroupGtMask, B::SubgroupLeMask, B::SubgroupLtMask,
];

/// Whether a module declares a built-in that an access can be wrong for.
fn declares_restricted_builtin(cx: &Cx<'_>) -> bool {
    let mut declared = cx.decorating(Decoration::BuiltIn).iter().filter_map(Inst::find::<B>);
    declared.any(|(_, builtin)| match builtin {
        B::ClipDistance => !cx.has(Capability::ClipDistance),
        B::CullDistance => !cx.has(Capability::CullDistance),
        B::PointSize => cx.has_any(&[Capability::Geometry, Capability::Tessellation]),
        B::PrimitiveShadingRateKHR | B::PositionPerViewNV | B::ViewportMaskPerViewNV => true,
        B::RayTmaxKHR => true,
        _ => {
            REPACKED.contains(&builtin)
                && cx.has_any(&[Capability::RayTracingKHR, Capability::RayTracingNV])
        }
    })
}

fn access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = inst.required(0)?;
    if !is_stage_io(cx.type_of_value(pointer)?.storage().or_missing()?) {
        return Ok(());
    }
    let path = Path::of(cx, pointer)?;
    let builtin = path.builtin(cx).or_missing()?;
    capability(cx, inst, builtin).keep_going();
    if !cx.is_vulkan() {
        return Ok(());
    }
    match builtin {
        B::PrimitiveShadingRateKHR if inst.op() == Op::Store => shading_rate(cx, inst.required(1)?),
        B::PositionPerViewNV => view_index(cx, &path, builtin, 4326),
        B::ViewportMaskPerViewNV => view_index(cx, &path, builtin, 4417),
        _ if inst.op() == Op::Load => volatile(cx, inst, &path, builtin),
        _ => Ok(()),
    }
}

/// A block may declare these built-ins without their capabilities, as long as nothing uses them.
fn capability<'a>(cx: &Cx<'a>, inst: &'a Inst, builtin: B) -> Checked {
    let reaches = |stages: &[M]| cx.reaching().any(|entry| stages.contains(&entry.model));
    let needed = match builtin {
        B::ClipDistance => Capability::ClipDistance,
        B::CullDistance => Capability::CullDistance,
        B::PointSize if inst.op() != Op::Store => return Ok(()),
        B::PointSize if reaches(&[M::Geometry]) => Capability::GeometryPointSize,
        B::PointSize if reaches(&[M::TessellationControl, M::TessellationEvaluation]) => {
            Capability::TessellationPointSize
        }
        _ => return Ok(()),
    };
    let pointer = inst.required(0)?;
    let error = cx.capability_error(&[needed], pointer, format_args!("this use of `{builtin}`"));
    error
        .or_missing()?
        .into_warning(code::BUILTIN_CAPABILITY)
        .section("SPIR-V, Capability")
        .defined(pointer)
        .emit_and_stop()
}

fn shading_rate<'a>(cx: &Cx<'a>, value: Arg<'a>) -> Checked {
    const VERTICAL: u64 = 0b0011;
    const HORIZONTAL: u64 = 0b1100;
    let bits = cx.fixed_int(value)?;
    let (number, fault) = if bits & !(VERTICAL | HORIZONTAL) != 0 {
        (4489, "has bits that are no flags of a shading rate")
    } else if bits & VERTICAL == VERTICAL {
        (4487, "has both `Vertical2Pixels` and `Vertical4Pixels`")
    } else if bits & HORIZONTAL == HORIZONTAL {
        (4488, "has both `Horizontal2Pixels` and `Horizontal4Pixels`")
    } else {
        return Ok(());
    };
    let message = format!("{} is {bits}, which {fault}", cx.show_arg(value));
    cx.warning(code::SHADING_RATE, value, message)
        .vuid(vuid(B::PrimitiveShadingRateKHR, number))
        .defined(value)
        .emit_and_stop()
}

fn view_index<'a>(cx: &Cx<'a>, path: &Path<'a>, builtin: B, number: u16) -> Checked {
    // The array of views is the innermost one. Outside it may be one of vertices.
    let step = path.steps.iter().rfind(|step| step.within.is_array()).or_missing()?;
    let element = step.within.element().or_poisoned()?;
    let is_view = !element.is_array() && !element.is_struct();
    let is_mesh = cx.reaching().any(|entry| entry.model == M::MeshNV);
    if !is_view || is_mesh || cx.definition(step.index)?.is_constant() {
        return Ok(());
    }
    cx.warning(code::PER_VIEW, step.index, format!("only a constant can index `{builtin}`"))
        .vuid(vuid(builtin, number))
        .defined(step.index)
        .emit_and_stop()
}

/// Whether a load is volatile, by its own operand or by a decoration of what it reads.
pub(super) fn is_volatile<'a>(cx: &Cx<'a>, load: &Inst, path: &Path<'a>) -> bool {
    let by_operand =
        load.find::<MemoryAccess>().is_some_and(|(_, bits)| bits.has(MemoryAccess::Volatile));
    by_operand || path.decoration(cx, Decoration::Volatile).is_some()
}

fn volatile<'a>(cx: &Cx<'a>, load: &'a Inst, path: &Path<'a>, builtin: B) -> Checked {
    let changes_in = |stage: M| match builtin {
        B::RayTmaxKHR => stage == M::IntersectionKHR,
        _ => stage != M::AnyHitKHR && RAY_STAGES.contains(&stage),
    };
    if builtin != B::RayTmaxKHR && !REPACKED.contains(&builtin) {
        return Ok(());
    }
    let entry = cx.reaching().find(|entry| changes_in(entry.model)).or_missing()?;
    let fault = format!("`{builtin}` can change while the `{}` stage runs", entry.model);
    let pointer = load.required(0)?;
    let declared = path.decoration(cx, Decoration::BuiltIn).or_missing()?;
    if cx.has(Capability::VulkanMemoryModel) {
        if is_volatile(cx, load, path) {
            return Ok(());
        }
        return cx
            .warning(
                code::VOLATILE_BUILTIN,
                pointer,
                format!("{fault}, so this load must be `Volatile`"),
            )
            .vuid(standalone!("VulkanMemoryModel-04679"))
            .related(declared.arg, "the built-in")
            .emit_and_stop();
    }
    if path.decoration(cx, Decoration::Volatile).is_some() {
        return Ok(());
    }
    let id = path.root.result_id()?;
    let message = format!("{fault}, so {} needs the decoration `Volatile`", cx.show(id));
    cx.warning(code::VOLATILE_BUILTIN, pointer, message)
        .vuid(standalone!("VulkanMemoryModel-04678"))
        .related(declared.arg, "the built-in")
        .declared(path.root)
        .remedy(Remedy::Decorate(id, None, "Volatile".into()))
        .emit_and_stop()
}
