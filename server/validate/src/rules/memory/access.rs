//! Loads and stores.

use super::chains::reaches;
use super::heaps::loaded_descriptor;
use super::memory_operands::{Direction, memory_operands};
use super::narrow::bulk_move;
use super::pointers::{accessed, origin};
use crate::rules::prelude::*;
use crate::rules::types::contents::{HOLDS_HANDLE, HOLDS_RUNTIME_ARRAY, contents};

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
    if ty.op() == Op::TypePointer
        && ty.pointee().or_poisoned()? != result
        && !reaches(cx, pointer, result)
    {
        let held = ty.pointee().or_poisoned()?;
        let needed = format!("{}, which {} points to", cx.show_type(held), cx.show_arg(pointer));
        return cx
            .wrong_type(result_arg, needed)
            .defined(pointer)
            .remedy(Remedy::ResultType(held.id()))
            .emit_and_stop();
    }
    memory_operands(cx, inst.arg(1), (pointer, ty), Direction::Read)?;
    if result.is_array() || result.is_struct() {
        let is_sized =
            cx.options.before_hlsl_legalization || !contents(cx, result).has(HOLDS_RUNTIME_ARRAY);
        if !is_sized {
            let message = format!("{result} has a runtime array, so it cannot be loaded whole");
            return cx.error(code::RESULT_TYPE, result_arg, message).emit_and_stop();
        }
        bulk_move(cx, result_arg, result)?;
    }
    match ty.storage().or_missing()? {
        StorageClass::Output if cx.is_vulkan() => {
            let Some(error) = cx.stage_error(pointer, "reading an output", |stage| {
                stage != ExecutionModel::MeshEXT
            }) else {
                return Ok(());
            };
            error.vuid(standalone!("MeshEXT-07107")).emit_and_stop()
        }
        _ if result.is_scalar() || result.is_vector() => Ok(()),
        _ => loaded_descriptor(cx, pointer, result),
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
    memory_operands(cx, inst.arg(2), (pointer, ty), Direction::Write)?;
    if value.is_array() || value.is_struct() {
        bulk_move(cx, object, value)?;
    }
    let is_handle = cx.is_vulkan()
        && !cx.options.before_hlsl_legalization
        && contents(cx, value).has(HOLDS_HANDLE);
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
        let differences: Vec<_> = held.differences(value, have_same_offsets).collect();
        if differences.is_empty() {
            return Ok(());
        }
        is_tolerated = !differences.iter().any(|(one, other)| one.is_struct() && other.is_struct());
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
            let writes =
                |stage| !matches!(stage, ExecutionModel::AnyHitKHR | ExecutionModel::ClosestHitKHR);
            let error = cx.stage_error(pointer, "writing a hit attribute", writes);
            match error {
                Some(error) => error.vuid(standalone!("HitAttributeKHR-04703")).emit_and_stop(),
                None => Ok(()),
            }
        }
        StorageClass::Uniform if cx.is_vulkan() => {
            let variable = origin(cx, pointer).filter(|def| def.op() == Op::Variable);
            let block = variable.and_then(|variable| {
                cx.decoration(cx.variable_type(variable)?.unarrayed()?.id(), Decoration::Block)
            });
            let Some(block) = block else { return Ok(()) };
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

/// Whether two structs have as many members, at no different offsets, as `--relax-struct-store`
/// asks.
fn have_same_offsets<'a>(one: Ty<'a>, other: Ty<'a>) -> bool {
    let offset = |all: Vec<Decorated<'a>>| {
        all.iter().find(|found| found.decoration == Decoration::Offset)?.word()
    };
    let offsets = |ty: Ty<'a>| ty.module.member_decorations(ty).into_iter().map(offset);
    let clash = |pair| matches!(pair, (Some(one), Some(other)) if one != other);
    one.is_struct()
        && other.is_struct()
        && one.count() == other.count()
        && !offsets(one).zip(offsets(other)).any(clash)
}
