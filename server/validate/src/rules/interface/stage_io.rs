//! The types and decorations that inputs and outputs can have in each stage.

use spvasm_grammar::{Decoration as D, ExecutionModel as M, StorageClass as S};

use super::entry::{Listed, variables};
use super::{is_stage_io, missing};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[check(&[Op::EntryPoint], inputs_and_outputs), check(&[Op::Variable], addresses)];

fn inputs_and_outputs<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let entry = EntryPoint::new(cx.module, inst)?;
    for listed in variables(entry) {
        cx.decorations(listed.id).for_each(|found| _ = suits_stage(cx, entry, listed, found));
        let Some(ty) = cx.variable_type(listed.def).filter(|_| is_stage_io(listed.class)) else {
            continue;
        };
        arrayed(cx, entry, listed, ty);
        flat(cx, entry, listed, ty);
        offsets(cx, entry, listed, ty);
        float_encodings(cx, listed, ty);
    }
    Some(())
}

fn suits_stage<'a>(
    cx: &Cx<'a>,
    entry: EntryPoint<'a>,
    listed: Listed<'a>,
    found: Decorated<'a>,
) -> Option<()> {
    let interpolates = cx.is_vulkan()
        && matches!(found.decoration, D::Flat | D::NoPerspective | D::Sample | D::Centroid);
    let vuid = match (found.decoration, entry.model, listed.class) {
        (D::PerPrimitiveEXT, M::Fragment, class) if class != S::Input => "",
        (D::PerPrimitiveEXT, M::MeshEXT, class) if class != S::Output => {
            "VUID-PrimitiveId-PrimitiveId-04336"
        }
        (D::PerVertexKHR, model, _) if cx.is_vulkan() && model != M::Fragment => {
            "VUID-StandaloneSpirv-PerVertexKHR-06777"
        }
        (D::Index, model, S::Output)
            if cx.is_vulkan() && super::locations::has_locations(model) && model != M::Fragment =>
        {
            ""
        }
        (_, M::Fragment, S::Output) if interpolates => "VUID-StandaloneSpirv-Flat-06201",
        (_, M::Vertex, S::Input) if interpolates => "VUID-StandaloneSpirv-Flat-06202",
        _ => return Some(()),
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
        .stop()
}

fn arrayed<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, listed: Listed<'a>, ty: Ty<'a>) -> Option<()> {
    let (what, vuid) = match (entry.model, listed.class) {
        (M::MeshEXT, S::Output) if !cx.has_decoration(listed.id, D::BuiltIn) => {
            ("an output of a mesh shader", "")
        }
        (M::Fragment, S::Input)
            if cx.is_vulkan() && cx.has_decoration(listed.id, D::PerVertexKHR) =>
        {
            ("a `PerVertexKHR` input", "VUID-StandaloneSpirv-Input-06778")
        }
        _ => return Some(()),
    };
    ensure!(cx, ty.op() == Op::TypeArray, code::STAGE_VARIABLE, listed.def.type_arg()?, vuid vuid,
        "{} is {ty}, but {what} must be an array", cx.show(listed.id));
    Some(())
}

fn flat<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, listed: Listed<'a>, ty: Ty<'a>) -> Option<()> {
    let scalar = ty
        .without_arrays()?
        .scalar()
        .filter(|_| cx.is_vulkan() && entry.model == M::Fragment && listed.class == S::Input)?;
    let is_exempt = cx.decorations(listed.id).any(|found| match found.decoration {
        D::Flat => true,
        D::PerVertexKHR | D::BuiltIn => ty.is_array(),
        _ => false,
    });
    if is_exempt || !scalar.is_int() && scalar.width() != Some(64) {
        return Some(());
    }
    let is_enforced = ty.is_scalar() || ty.is_vector() && scalar.is_int();
    missing(
        cx,
        listed.def,
        None,
        "Flat",
        format_args!("since a fragment input of {ty} cannot be interpolated"),
    )?
    .severity(if is_enforced { Severity::Error } else { Severity::Warning })
    .vuid("VUID-StandaloneSpirv-Flat-04744")
    .remedy(Remedy::Decorate(listed.id, None, "Flat".into()))
    .stop()
}

fn float_encodings<'a>(cx: &Cx<'a>, listed: Listed<'a>, ty: Ty<'a>) -> Option<()> {
    let float =
        cx.is_vulkan().then(|| ty.find(|part| part.is_float() && part.encoding().is_some()))??;
    let number = if float.encoding()? == FPEncoding::BFloat16KHR { "10370" } else { "10823" };
    let message =
        format!("{} holds {float}, which cannot be passed between stages", cx.show(listed.id));
    cx.error(code::STAGE_VARIABLE, listed.def.type_arg()?, message)
        .vuid(format!("VUID-StandaloneSpirv-OpTypeFloat-{number}"))
        .stop()
}

fn addresses<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    inst.variable_class().filter(|&class| is_stage_io(class) && cx.is_vulkan())?;
    cx.variable_type(inst)?.find(|part| part.storage() == Some(S::PhysicalStorageBuffer))?;
    let message = format!(
        "{} holds a physical pointer, which cannot be passed between stages",
        cx.show(inst.result()?)
    );
    let error = cx
        .error(code::STAGE_VARIABLE, inst.type_arg()?, message)
        .vuid("VUID-StandaloneSpirv-Input-09557");
    error.help("pass the address as a 64-bit integer, or as two 32-bit ones").stop()
}

/// Between stages, an offset means something only to transform feedback, and to NV's tasks and meshes.
fn offsets<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, listed: Listed<'a>, ty: Ty<'a>) -> Option<()> {
    let found = cx
        .decorations(ty.id())
        .find(|found| found.decoration == D::Offset && found.member.is_some())?;
    let is_task_data = cx
        .decorations(listed.id)
        .chain(cx.decorations(ty.id()))
        .any(|found| found.decoration == D::PerTaskNV);
    let (fault, number) = match listed.class {
        _ if is_task_data || matches!(entry.model, M::TaskNV | M::MeshNV) => return Some(()),
        S::Input => ("an input", "12509"),
        _ if cx.has(Capability::TransformFeedback) => return Some(()),
        _ => ("an output, and the module has no `TransformFeedback`", "04716"),
    };
    let message =
        format!("{} cannot have offsets: {} is {fault}", cx.show(ty.id()), cx.show(listed.id));
    let error = cx.error(code::NEEDLESS_LAYOUT, found.arg, message).defined(listed.arg);
    error.vuid(format!("VUID-StandaloneSpirv-Offset-{number}")).stop()
}
