//! The types that Vulkan's stages can pass on.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Decoration as D, ExecutionModel as M, StorageClass as S};

use super::io_parts::{IoPart, by_variable};
use super::stage_sets::{RAY_STAGES, TESSELLATION};
use crate::rules::prelude::*;

pub(super) fn check_types<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, parts: &[IoPart<'a>]) {
    if !cx.is_vulkan() {
        return;
    }
    for parts in by_variable(parts) {
        let whole = &parts[0];
        per_vertex_array(cx, entry, parts).keep_going();
        geometry_length(cx, entry, whole).keep_going();
        builtin_block(cx, parts).keep_going();
        has_source(cx, entry, parts).keep_going();
        widths(cx, entry, whole).keep_going();
        nested_arrays(cx, entry, whole).keep_going();
    }
    if entry.model == M::Fragment {
        shared_outputs(cx, parts);
    }
    patch_locations(cx, entry, parts);
}

/// Whether a stage has several vertices on one side, so that a variable has an element for each.
fn is_per_vertex(model: M, class: S) -> bool {
    matches!(
        (model, class),
        (M::TessellationControl, _)
            | (M::MeshEXT, S::Output)
            | (M::TessellationEvaluation | M::Geometry, S::Input)
    )
}

fn warn<'c, 'a>(cx: &'c Cx<'a>, whole: &IoPart<'a>, fault: &str) -> Checked<Draft<'c, 'a>> {
    let message = format!("{} is {}, but {fault}", whole.name(cx), whole.ty);
    let warning = cx.warning(code::INTERFACE_TYPE, whole.variable.def.result_type_arg()?, message);
    Ok(warning.related(whole.variable.arg, "it is listed here"))
}

/// `parts` are those of one variable.
fn per_vertex_array<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, parts: &[IoPart<'a>]) -> Checked {
    let whole = &parts[0];
    let is_patch = parts.iter().any(|part| part.stated(D::Patch).is_some());
    let is_passed_through = whole.stated(D::PassthroughNV).is_some();
    if !is_per_vertex(entry.model, whole.variable.class) || is_patch || is_passed_through {
        return Ok(());
    }
    let is_arrayed = match whole.builtin() {
        None | Some(BuiltIn::Position | BuiltIn::PointSize) => whole.ty.is_array(),
        Some(BuiltIn::ClipDistance | BuiltIn::CullDistance) => {
            whole.ty.element().or_poisoned()?.is_array()
        }
        Some(_) => true,
    };
    if is_arrayed {
        return Ok(());
    }
    let fault =
        format!("the `{}` stage needs an array with an element for each vertex", entry.model);
    warn(cx, whole, &fault)?.section("Vulkan, Interface Matching").emit_and_stop()
}

fn geometry_length<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, whole: &IoPart<'a>) -> Checked {
    const VERTICES: [(ExecutionMode, u64); 5] = [
        (ExecutionMode::InputPoints, 1),
        (ExecutionMode::InputLines, 2),
        (ExecutionMode::Triangles, 3),
        (ExecutionMode::InputLinesAdjacency, 4),
        (ExecutionMode::InputTrianglesAdjacency, 6),
    ];
    if entry.model != M::Geometry || whole.is_output() || !whole.ty.is_array() {
        return Ok(());
    }
    for (mode, vertices) in VERTICES {
        if let Some(arg) = entry.mode(mode)
            && whole.ty.count().or_unknown()? != vertices
        {
            let fault = format!("`{mode}` gives it {}", counted(vertices as usize, "element"));
            return warn(cx, whole, &fault)?
                .section("Vulkan, Geometry Shader Input Primitives")
                .related(arg, "the mode")
                .emit_and_stop();
        }
    }
    Ok(())
}

/// `parts` are those of one variable. Without the array, this is an error.
fn builtin_block<'a>(cx: &Cx<'a>, parts: &[IoPart<'a>]) -> Checked {
    let whole = &parts[0];
    let member = parts[1..].iter().find(|member| member.builtin().is_some()).or_missing()?;
    if !whole.ty.is_array() || cx.has_decoration(member.owner, D::Block) {
        return Ok(());
    }
    warn(cx, whole, "a struct of built-ins needs the decoration `Block`")?
        .section("Vulkan, Built-In Interface Block")
        .declared(cx.def(member.owner).or_poisoned()?)
        .remedy(Remedy::Decorate(member.owner, None, "Block".into()))
        .emit_and_stop()
}

/// Only built-ins come into a stage that follows no other, unless it is the vertex stage.
fn has_source<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, parts: &[IoPart<'a>]) -> Checked {
    let whole = &parts[0];
    let is_first = matches!(entry.model, M::GLCompute | M::TaskEXT | M::MeshEXT)
        || RAY_STAGES.contains(&entry.model);
    if !is_first || whole.is_output() || parts.iter().any(|part| part.builtin().is_some()) {
        return Ok(());
    }
    let fault = format!("the inputs of the `{}` stage are all built-ins", entry.model);
    warn(cx, whole, &fault)?.section("Vulkan, Shader Input and Output Interfaces").emit_and_stop()
}

fn widths<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, whole: &IoPart<'a>) -> Checked {
    let holds = |bits| whole.ty.find(|ty| ty.is_scalar() && ty.width() == Some(bits)).is_some();
    if holds(8) {
        let warning = warn(cx, whole, "8-bit numbers cannot be passed between stages")?;
        return warning.vuid("VUID-RuntimeSpirv-None-10980").emit_and_stop();
    }
    if entry.model == M::Fragment
        && whole.is_output()
        && whole.stated(D::Location).is_some()
        && holds(64)
    {
        let warning = warn(cx, whole, "a colour has no 64-bit components")?;
        return warning.section("Vulkan, Fragment Output Interface").emit_and_stop();
    }
    Ok(())
}

fn nested_arrays<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, whole: &IoPart<'a>) -> Checked {
    let component = whole.stated(D::Component).or_missing()?;
    let is_nested = whole.ty.is_array() && whole.ty.element().or_poisoned()?.is_array();
    // The outer array of these is no part of the interface.
    let is_arrayed = is_per_vertex(entry.model, whole.variable.class)
        || entry.model == M::MeshNV
        || whole.stated(D::PerVertexKHR).is_some();
    if !is_nested || is_arrayed {
        return Ok(());
    }
    let vuid = if whole.is_output() {
        standalone!("Execution-10585")
    } else {
        standalone!("Execution-10584")
    };
    warn(cx, whole, "an array of arrays cannot have `Component`")?
        .vuid(vuid)
        .related(component.arg, "the decoration")
        .emit_and_stop()
}

/// The components of one colour are all floats, all signed or all unsigned.
fn shared_outputs<'a>(cx: &Cx<'a>, parts: &[IoPart<'a>]) {
    let mut first_at = FxHashMap::default();
    for part in parts.iter().filter(|part| part.is_output()) {
        let Some(location) = part.stated(D::Location) else { continue };
        let Some(scalar) = part.ty.without_arrays().and_then(Ty::scalar) else { continue };
        let slot = (location.word(), part.number(D::Index).unwrap_or(0));
        let (first, first_scalar) = *first_at.entry(slot).or_insert((part, scalar));
        if first_scalar.is_float() == scalar.is_float()
            && first_scalar.is_signed() == scalar.is_signed()
        {
            continue;
        }
        let message = format!(
            "{} holds {scalar}, but shares its location with {}, which holds {first_scalar}",
            part.name(cx),
            first.name(cx)
        );
        cx.warning(code::SHARED_LOCATION, location.arg, message)
            .section("Vulkan, Fragment Output Interface")
            .declared(part.variable.def)
            .declared(first.variable.def)
            .emit();
    }
}

/// What is for the patch and what is for each vertex share one set of locations. Only the location
/// at which each variable starts is compared.
fn patch_locations<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, parts: &[IoPart<'a>]) {
    if !TESSELLATION.contains(&entry.model) {
        return;
    }
    let mut first_at = FxHashMap::default();
    for part in parts {
        let Some(location) = part.stated(D::Location) else { continue };
        let slot = (part.variable.class, location.word(), part.number(D::Component).unwrap_or(0));
        let (first, first_location) = *first_at.entry(slot).or_insert((part, location));
        if first.effective(D::Patch).is_some() == part.effective(D::Patch).is_some() {
            continue;
        }
        let vuid =
            if part.is_output() { standalone!("Output-10586") } else { standalone!("Input-10588") };
        let message = format!(
            "{} and {} have one location, although only one is of the patch",
            part.name(cx),
            first.name(cx)
        );
        cx.warning(code::SHARED_LOCATION, location.arg, message)
            .vuid(vuid)
            .related(first_location.arg, "the other one")
            .declared(part.variable.def)
            .emit();
    }
}
