//! The decorations that say how an input is interpolated.

use rustc_hash::FxHashMap;
use spvasm_grammar::Decoration as D;

use super::io_parts::IoPart;
use crate::rules::decorations::wording::subject;
use crate::rules::prelude::*;

/// Sets of decorations of which one variable or member has at most one.
const EXCLUSIVE: &[&[D]] = &[&[D::Flat, D::NoPerspective], &[D::Patch, D::Centroid, D::Sample]];
const INTERPOLATING: &[D] = &[D::Flat, D::NoPerspective, D::Centroid, D::Sample];
const SHADER_RULES: &str = "SPIR-V, Validation Rules for Shader Capabilities";

pub(super) fn check_interpolation<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, parts: &[IoPart<'a>]) {
    for part in parts {
        exclusive(cx, part);
        if part.member.is_some() {
            nested(cx, part).keep_going();
            uninterpolated_member(cx, entry, part).keep_going();
            flat_member(cx, entry, part).keep_going();
        }
    }
    if cx.is_vulkan() && entry.model == ExecutionModel::Fragment {
        shared_locations(cx, parts);
    }
}

fn exclusive<'a>(cx: &Cx<'a>, part: &IoPart<'a>) {
    for set in EXCLUSIVE {
        let mut given = part.own.iter().filter(|found| set.contains(&found.decoration));
        let Some(first) = given.next() else { continue };
        let Some(second) = given.find(|found| found.decoration != first.decoration) else {
            continue;
        };
        let message = format!(
            "{} cannot have both `{}` and `{}`",
            part.name(cx),
            first.decoration,
            second.decoration
        );
        cx.warning(code::INTERPOLATION, second.arg, message)
            .section(SHADER_RULES)
            .related(first.arg, "the other one")
            .declared(part.variable.def)
            .emit();
    }
}

fn nested<'a>(cx: &Cx<'a>, member: &IoPart<'a>) -> Checked {
    let interpolation_of = |ty: Ty<'a>| {
        let mut decorations = cx.decorations(ty.id());
        decorations
            .find(|found| INTERPOLATING.contains(&found.decoration) || found.decoration == D::Patch)
    };
    let inner =
        member.ty.find(|ty| ty.is_struct() && interpolation_of(ty).is_some()).or_missing()?;
    let found = interpolation_of(inner).or_missing()?;
    let message = format!(
        "`{}` is only for the outermost members of {}, but {} lies deeper",
        found.decoration,
        cx.show(member.variable.id),
        subject(cx, inner.id(), found.member)
    );
    cx.warning(code::INTERPOLATION, found.arg, message)
        .section(SHADER_RULES)
        .declared(member.variable.def)
        .emit_and_stop()
}

/// Nothing is interpolated on the way into a vertex shader, or out of a fragment shader.
fn uninterpolated_member<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, member: &IoPart<'a>) -> Checked {
    let class = member.variable.class;
    let vuid = match (entry.model, class) {
        _ if !cx.is_vulkan() => return Ok(()),
        (ExecutionModel::Fragment, StorageClass::Output) => standalone!("Flat-06201"),
        (ExecutionModel::Vertex, StorageClass::Input) => standalone!("Flat-06202"),
        _ => return Ok(()),
    };
    let found =
        member.own.iter().find(|found| INTERPOLATING.contains(&found.decoration)).or_missing()?;
    let message = format!(
        "{} is in `{class}` in the `{}` stage, so it cannot have `{}`",
        member.name(cx),
        entry.model,
        found.decoration
    );
    cx.warning(code::INTERPOLATION, found.arg, message)
        .vuid(vuid)
        .declared(member.variable.def)
        .emit_and_stop()
}

fn flat_member<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, member: &IoPart<'a>) -> Checked {
    if !cx.is_vulkan() || entry.model != ExecutionModel::Fragment || member.is_output() {
        return Ok(());
    }
    let exemptions =
        [D::Flat, D::PerVertexKHR, D::PerPrimitiveEXT, D::ExplicitInterpAMD, D::BuiltIn];
    if exemptions.into_iter().any(|decoration| member.effective(decoration).is_some()) {
        return Ok(());
    }
    let is_discrete = |ty: Ty<'_>| ty.is_int() || (ty.is_float() && ty.width() == Some(64));
    let Some(discrete) = member.ty.find(is_discrete) else { return Ok(()) };
    let index = member.member.or_missing()?;
    let place = cx.def(member.owner).or_poisoned()?.required(index as usize)?;
    let message = format!(
        "{} needs the decoration `Flat`, since a fragment input of {discrete} cannot be \
         interpolated",
        member.name(cx)
    );
    cx.warning(code::INTERPOLATION, place, message)
        .vuid(standalone!("Flat-04744"))
        .declared(member.variable.def)
        .remedy(Remedy::Decorate(member.owner, Some(index), "Flat".into()))
        .emit_and_stop()
}

/// All the components of a location are interpolated in one way.
fn shared_locations<'a>(cx: &Cx<'a>, parts: &[IoPart<'a>]) {
    let mut first_at = FxHashMap::default();
    for part in parts.iter().filter(|part| !part.is_output()) {
        let Some(location) = part.stated(D::Location) else { continue };
        let first = *first_at.entry(location.word()).or_insert(part);
        let differs = |&decoration: &D| {
            part.effective(decoration).is_some() != first.effective(decoration).is_some()
        };
        let mut compared = INTERPOLATING.iter().copied().chain([D::PerVertexKHR]);
        let Some(decoration) = compared.find(differs) else { continue };
        let Some(given) = part.effective(decoration).or(first.effective(decoration)) else {
            continue;
        };
        let message = format!(
            "{} shares its location with {}, but only one of them has `{decoration}`",
            part.name(cx),
            first.name(cx)
        );
        cx.warning(code::SHARED_LOCATION, location.arg, message)
            .vuid(standalone!("Input-10604"))
            .related(given.arg, "it is given here")
            .declared(part.variable.def)
            .emit();
    }
}
