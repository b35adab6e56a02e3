//! Loads and stores.

use rustc_hash::FxHashSet;

use super::chains::reaches;
use super::heaps::loaded_descriptor;
use super::memory_operands::{Direction, memory_operands};
use super::narrow::bulk_move;
use super::pointers::{Pointer, accessed, origin};
use crate::rules::prelude::*;
use crate::rules::types::contents::{HOLDS_HANDLE, HOLDS_RUNTIME_ARRAY, contents};
use crate::rules::values::shapes::differ;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Load], load),
    check(&[Op::Store], store),
    advice(
        &[Op::UntypedPrefetchKHR],
        SKIP,
        &[pointer_in(&[StorageClass::CrossWorkgroup], &ANY), INT, INT.constant().repeated()],
    ),
    advice(&[Op::MaskedGatherINTEL], ANY, &[ANY, SKIP, BOOL.lanes_of(RESULT), ANY]),
    advice(&[Op::MaskedScatterINTEL], SKIP, &[ANY, ANY, SKIP, BOOL.lanes_of(arg(0))]),
];

fn load<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = inst.required(0)?;
    let result_arg = inst.result_type_arg()?;
    let ty = accessed(cx, pointer)?;
    let result = cx.type_of_result(inst)?;
    if ty.op() == Op::TypePointer {
        let held = ty.pointee().or_poisoned()?;
        if held != result && !reaches(cx, pointer, result) {
            let needed =
                format!("{}, which {} points to", cx.show_type(held), cx.show_arg(pointer));
            return cx
                .wrong_type(result_arg, needed)
                .defined(pointer)
                .remedy(Remedy::ResultType(held.id()))
                .emit_and_stop();
        }
    }
    memory_operands(cx, inst.arg(1), Pointer { arg: pointer, ty }, Direction::Read)?;
    if result.is_array() || result.is_struct() {
        let is_sized =
            cx.options.before_hlsl_legalization || !contents(cx, result).has(HOLDS_RUNTIME_ARRAY);
        if !is_sized {
            let message = format!("{result} has a runtime array, so it cannot be loaded whole");
            return cx.error(code::RESULT_TYPE, result_arg, message).emit_and_stop();
        }
        bulk_move(cx, result_arg, result)?;
    }
    if ty.storage().or_missing()? == StorageClass::Output {
        return readable_output(cx, pointer);
    }
    if result.is_scalar() || result.is_vector() {
        return Ok(());
    }
    loaded_descriptor(cx, pointer, result)
}

fn readable_output(cx: &Cx<'_>, pointer: Arg<'_>) -> Checked {
    let may_read = |stage| stage != ExecutionModel::MeshEXT;
    match cx.stage_error(pointer, "reading an output", may_read) {
        Some(error) => error.vuid(standalone!("MeshEXT-07107")).emit_and_stop(),
        None => Ok(()),
    }
}

fn store<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [pointer, object] = inst.required_args()?;
    let ty = accessed(cx, pointer)?;
    writable(cx, pointer, ty.storage().or_missing()?)?;
    let value = cx.value(object)?;
    if value.is_void() {
        return cx.wrong_type(object, "a value that can be stored").emit_and_stop();
    }
    if ty.op() == Op::TypePointer {
        let held = ty.pointee().or_poisoned()?;
        if held != value && !reaches(cx, pointer, value) {
            stored_type(cx, pointer, held, object)?;
        }
    }
    memory_operands(cx, inst.arg(2), Pointer { arg: pointer, ty }, Direction::Write)?;
    if value.is_array() || value.is_struct() {
        bulk_move(cx, object, value)?;
    }
    let is_handle = cx.is_vulkan()
        && !cx.options.before_hlsl_legalization
        && contents(cx, value.pointee().unwrap_or(value)).has(HOLDS_HANDLE);
    if is_handle {
        let message = format!(
            "{} is {value}, but images, samplers and acceleration structures cannot be stored",
            cx.show_arg(object)
        );
        return cx
            .error(code::READ_ONLY, object, message)
            .vuid(standalone!("OpTypeImage-06924"))
            .emit_and_stop();
    }
    Ok(())
}

/// Judges a store whose value is not of the type that its pointer points to.
#[cold]
fn stored_type<'a>(cx: &Cx<'a>, pointer: Arg<'a>, held: Ty<'a>, object: Arg<'a>) -> Checked {
    let value = cx.type_of_value(object)?;
    let mut is_tolerated = false;
    if cx.options.relax_struct_store && held.is_struct() && value.is_struct() {
        if held.differences(value, have_same_offsets).next().is_none() {
            return Ok(());
        }
        is_tolerated = differ_only_in_last_members(held, value);
    }
    let error = cx.wrong_type(object, cx.show_type(held));
    let error = error.related(pointer, format!("this points to {held}"));
    if !is_tolerated {
        return error.emit_and_stop();
    }
    error.tolerated(departures::RELAXED_STORE_MEMBERS).emit();
    Ok(())
}

pub(super) fn writable<'a>(cx: &Cx<'a>, pointer: Arg<'a>, class: StorageClass) -> Checked {
    match class {
        StorageClass::UniformConstant
        | StorageClass::Input
        | StorageClass::PushConstant
        | StorageClass::ShaderRecordBufferKHR => {
            let message =
                format!("{} points into `{class}`, which is read-only", cx.show_arg(pointer));
            cx.error(code::READ_ONLY, pointer, message).defined(pointer).emit_and_stop()
        }
        StorageClass::HitAttributeKHR => {
            let may_write =
                |stage| !matches!(stage, ExecutionModel::AnyHitKHR | ExecutionModel::ClosestHitKHR);
            match cx.stage_error(pointer, "writing a hit attribute", may_write) {
                Some(error) => error.vuid(standalone!("HitAttributeKHR-04703")).emit_and_stop(),
                None => Ok(()),
            }
        }
        StorageClass::Uniform if cx.is_vulkan() => {
            let Some(block) = block_decoration(cx, pointer) else { return Ok(()) };
            let message = format!(
                "{} points into a uniform buffer, which is read-only",
                cx.show_arg(pointer)
            );
            let error =
                cx.error(code::READ_ONLY, pointer, message).vuid(standalone!("Uniform-06925"));
            error.related(block.arg, "`Block` in `Uniform` makes a uniform buffer").emit_and_stop()
        }
        _ => Ok(()),
    }
}

/// The `Block` decoration of the variable that a pointer points into.
fn block_decoration<'a>(cx: &Cx<'a>, pointer: Arg<'_>) -> Option<Decorated<'a>> {
    let variable = origin(cx, pointer)?;
    if variable.op() != Op::Variable {
        return None;
    }
    let block = cx.variable_type(variable)?.unarrayed()?;
    cx.decoration(block.id(), Decoration::Block)
}

/// Whether `--relax-struct-store` would take one struct for another, but for the type of the last
/// member of it and of each struct inside it.
fn differ_only_in_last_members<'a>(one: Ty<'a>, other: Ty<'a>) -> bool {
    let mut pending = vec![(one, other)];
    let mut seen = FxHashSet::default();
    while let Some((one, other)) = pending.pop() {
        if one == other || !seen.insert((one.id(), other.id())) {
            continue;
        }
        if !have_same_offsets(one, other) {
            return false;
        }
        let mut members: Vec<_> = one.members().flatten().zip(other.members().flatten()).collect();
        members.pop();
        pending.extend(members);
    }
    true
}

/// The `Offset` of each member of a struct, where it has one.
fn member_offsets(ty: Ty<'_>) -> impl Iterator<Item = Option<u32>> {
    ty.module.member_decorations(ty).into_iter().map(|decorations| {
        let offset = decorations.iter().find(|found| found.decoration == Decoration::Offset)?;
        offset.word()
    })
}

/// Whether `--relax-struct-store` takes one struct for another: they have equally many members,
/// and the offsets that both state agree.
fn have_same_offsets<'a>(one: Ty<'a>, other: Ty<'a>) -> bool {
    if !one.is_struct() || !other.is_struct() || one.count() != other.count() {
        return false;
    }
    let mut pairs = member_offsets(one).zip(member_offsets(other));
    !pairs.any(|(one, other)| differ(one, other))
}
