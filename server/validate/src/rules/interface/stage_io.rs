//! The types and decorations that inputs and outputs can have in each stage.

use super::entry_points::{Listed, listed_variables};
use super::stage_sets::is_stage_io;
use crate::rules::decorations::wording::missing_decoration;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[check(&[Op::EntryPoint], inputs_and_outputs), check(&[Op::Variable], addresses)];

fn inputs_and_outputs<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    for listed in listed_variables(entry) {
        for found in cx.decorations(listed.id) {
            suits_stage(cx, entry, listed, found).keep_going();
        }
        if !is_stage_io(listed.class) {
            continue;
        }
        let Some(ty) = cx.variable_type(listed.def) else { continue };
        arrayed(cx, entry, listed, ty).keep_going();
        flat(cx, entry, listed, ty).keep_going();
        offsets(cx, entry, listed, ty).keep_going();
        float_encodings(cx, listed, ty).keep_going();
    }
    Ok(())
}

/// If a variable of a stage cannot have a decoration, the VUID of that rule, which may be empty.
fn forbidding_rule(
    cx: &Cx<'_>,
    decoration: Decoration,
    model: ExecutionModel,
    class: StorageClass,
) -> Option<&'static str> {
    let is_fragment = model == ExecutionModel::Fragment;
    let is_input = class == StorageClass::Input;
    let is_output = class == StorageClass::Output;
    match decoration {
        Decoration::PerPrimitiveEXT if is_fragment && !is_input => Some(""),
        Decoration::PerPrimitiveEXT if model == ExecutionModel::MeshEXT && !is_output => {
            Some("VUID-PrimitiveId-PrimitiveId-04336")
        }
        _ if !cx.is_vulkan() => None,
        Decoration::PerVertexKHR if !is_fragment => Some(standalone!("PerVertexKHR-06777")),
        Decoration::Index if is_output && !is_fragment && departures::checks_locations(model) => {
            Some("")
        }
        Decoration::Flat
        | Decoration::NoPerspective
        | Decoration::Sample
        | Decoration::Centroid => match model {
            ExecutionModel::Fragment if is_output => Some(standalone!("Flat-06201")),
            ExecutionModel::Vertex if is_input => Some(standalone!("Flat-06202")),
            _ => None,
        },
        _ => None,
    }
}

fn suits_stage<'a>(
    cx: &Cx<'a>,
    entry: EntryPoint<'a>,
    listed: Listed<'a>,
    found: Decorated<'a>,
) -> Checked {
    let Some(vuid) = forbidding_rule(cx, found.decoration, entry.model, listed.class) else {
        return Ok(());
    };
    let name = cx.show(listed.id);
    let class = listed.class;
    let message = format!(
        "{name} is in `{class}` in the `{}` stage, so it cannot have `{}`",
        entry.model, found.decoration
    );
    cx.error(code::STAGE_VARIABLE, found.arg, message)
        .vuid(vuid)
        .defined(listed.arg)
        .related(listed.arg, "it is listed here")
        .emit_and_stop()
}

fn arrayed<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, listed: Listed<'a>, ty: Ty<'a>) -> Checked {
    let (what, vuid) = match (entry.model, listed.class) {
        (ExecutionModel::MeshEXT, StorageClass::Output)
            if !cx.has_decoration(listed.id, Decoration::BuiltIn) =>
        {
            ("an output of a mesh shader", "")
        }
        (ExecutionModel::Fragment, StorageClass::Input)
            if cx.is_vulkan() && cx.has_decoration(listed.id, Decoration::PerVertexKHR) =>
        {
            ("a `PerVertexKHR` input", standalone!("Input-06778"))
        }
        _ => return Ok(()),
    };
    if ty.op() != Op::TypeArray {
        let message = format!("{} is {ty}, but {what} must be an array", cx.show(listed.id));
        return cx
            .error(code::STAGE_VARIABLE, listed.def.result_type_arg()?, message)
            .vuid(vuid)
            .emit_and_stop();
    }
    Ok(())
}

fn flat<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, listed: Listed<'a>, ty: Ty<'a>) -> Checked {
    if !cx.is_vulkan()
        || entry.model != ExecutionModel::Fragment
        || listed.class != StorageClass::Input
    {
        return Ok(());
    }
    let scalar = ty.without_arrays().or_poisoned()?.scalar().or_poisoned()?;
    let is_exempt = cx.decorations(listed.id).any(|found| match found.decoration {
        Decoration::Flat => true,
        Decoration::PerVertexKHR | Decoration::BuiltIn => ty.is_array(),
        _ => false,
    });
    let can_be_interpolated = !scalar.is_int() && scalar.width() != Some(64);
    if is_exempt || can_be_interpolated {
        return Ok(());
    }
    let is_enforced = ty.is_scalar() || (ty.is_vector() && scalar.is_int());
    let why = format_args!("since a fragment input of {ty} cannot be interpolated");
    missing_decoration(cx, listed.def, None, "Flat", why)?
        .tolerated_if(!is_enforced, departures::FLAT_AGGREGATES)
        .vuid(standalone!("Flat-04744"))
        .remedy(Remedy::Decorate(listed.id, None, "Flat".into()))
        .emit_and_stop()
}

fn float_encodings<'a>(cx: &Cx<'a>, listed: Listed<'a>, ty: Ty<'a>) -> Checked {
    if !cx.is_vulkan() {
        return Ok(());
    }
    let Some(float) = ty.find(|part| part.is_float() && part.encoding().is_some()) else {
        return Ok(());
    };
    let vuid = if float.encoding() == Some(FPEncoding::BFloat16KHR) {
        standalone!("OpTypeFloat-10370")
    } else {
        standalone!("OpTypeFloat-10823")
    };
    let message =
        format!("{} holds {float}, which cannot be passed between stages", cx.show(listed.id));
    cx.error(code::STAGE_VARIABLE, listed.def.result_type_arg()?, message)
        .vuid(vuid)
        .emit_and_stop()
}

fn addresses<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let class = inst.variable_class().or_missing()?;
    if !is_stage_io(class) || !cx.is_vulkan() {
        return Ok(());
    }
    let ty = cx.variable_type(inst).or_poisoned()?;
    if ty.find(|part| part.storage() == Some(StorageClass::PhysicalStorageBuffer)).is_none() {
        return Ok(());
    }
    let message = format!(
        "{} holds a physical pointer, which cannot be passed between stages",
        cx.show(inst.result_id()?)
    );
    let error = cx
        .error(code::STAGE_VARIABLE, inst.result_type_arg()?, message)
        .vuid(standalone!("Input-09557"));
    error.help("pass the address as a 64-bit integer, or as two 32-bit ones").emit_and_stop()
}

/// Between stages, an offset means something only to transform feedback, and to NV's tasks and
/// meshes.
fn offsets<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, listed: Listed<'a>, ty: Ty<'a>) -> Checked {
    let is_offset =
        |found: &Decorated<'_>| found.decoration == Decoration::Offset && found.member.is_some();
    let Some(found) = cx.decorations(ty.id()).find(is_offset) else { return Ok(()) };
    let mut all = cx.decorations(listed.id).chain(cx.decorations(ty.id()));
    let is_task_data = all.any(|found| found.decoration == Decoration::PerTaskNV);
    if is_task_data || matches!(entry.model, ExecutionModel::TaskNV | ExecutionModel::MeshNV) {
        return Ok(());
    }
    let (fault, vuid) = match listed.class {
        StorageClass::Input => ("an input", standalone!("Offset-12509")),
        _ if cx.has(Capability::TransformFeedback) => return Ok(()),
        _ => ("an output, and the module has no `TransformFeedback`", standalone!("Offset-04716")),
    };
    let message =
        format!("{} cannot have offsets: {} is {fault}", cx.show(ty.id()), cx.show(listed.id));
    cx.error(code::NEEDLESS_LAYOUT, found.arg, message)
        .defined(listed.arg)
        .vuid(vuid)
        .emit_and_stop()
}
