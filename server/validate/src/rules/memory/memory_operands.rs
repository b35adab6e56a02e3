//! The memory operands of loads, stores and copies.

use super::pointers::Pointer;
use crate::rules::prelude::*;
use crate::rules::synchronization::scopes::memory_scope;
use crate::rules::types::contents::contents;

/// Checks the memory operands with which an instruction accesses `pointer`. `mask` is `None` if it
/// has none.
///
/// An instruction with a result is taken to read, and one without to write.
#[inline]
pub(crate) fn access_operands<'a>(cx: &Cx<'a>, mask: Option<Arg<'a>>, pointer: Arg<'a>) -> Checked {
    let has_result = pointer.inst().type_arg().is_some();
    let direction = if has_result { Direction::Read } else { Direction::Write };
    let ty = cx.type_of_value(pointer)?;
    memory_operands(cx, mask, Pointer { arg: pointer, ty }, direction)
}

/// What one mask is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Read,
    Write,
    /// Both ends of a copy.
    Both,
}

#[inline]
pub(super) fn memory_operands<'a>(
    cx: &Cx<'a>,
    mask: Option<Arg<'a>>,
    pointer: Pointer<'a>,
    direction: Direction,
) -> Checked {
    let class = pointer.ty.storage().or_missing()?;
    let bits = match mask {
        Some(mask) => mask.get().or_missing()?,
        None => MemoryAccess::None,
    };
    if class == StorageClass::PhysicalStorageBuffer && !bits.has(MemoryAccess::Aligned) {
        let message = format!(
            "{} points into `{class}`, so the access must state `Aligned`",
            cx.show_arg(pointer.arg)
        );
        let error = cx.error(code::ALIGNMENT, mask.unwrap_or(pointer.arg), message);
        return error.vuid(standalone!("PhysicalStorageBuffer64-04708")).emit_and_stop();
    }
    let Some(mask) = mask else { return Ok(()) };
    let mut parameters = mask.following();
    if bits.has(MemoryAccess::Aligned) {
        alignment(cx, parameters.next().or_missing()?, pointer.ty)?;
    }
    for flag in [MemoryAccess::MakePointerAvailable, MemoryAccess::MakePointerVisible] {
        if bits.has(flag) {
            availability_flag(cx, mask, flag, direction)?;
            memory_scope(cx, parameters.next().or_missing()?)?;
        }
    }
    if bits.has(MemoryAccess::NonPrivatePointer) && !is_shared(class) {
        let message = format!(
            "`NonPrivatePointer` is for memory that invocations share, but {} points into \
             `{class}`",
            cx.show_arg(pointer.arg)
        );
        return cx.error(code::MEMORY_OPERAND, mask, message).emit_and_stop();
    }
    Ok(())
}

/// Whether invocations share the memory of a storage class.
fn is_shared(class: StorageClass) -> bool {
    matches!(
        class,
        StorageClass::Uniform
            | StorageClass::Workgroup
            | StorageClass::CrossWorkgroup
            | StorageClass::Generic
            | StorageClass::Image
            | StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer
    )
}

/// Checks a mask that has `flag`: `MakePointerAvailable` or `MakePointerVisible`.
fn availability_flag(
    cx: &Cx<'_>,
    mask: Arg<'_>,
    flag: MemoryAccess,
    direction: Direction,
) -> Checked {
    let is_for_writes = flag == MemoryAccess::MakePointerAvailable;
    let needed = if is_for_writes { Direction::Write } else { Direction::Read };
    if direction != needed && direction != Direction::Both {
        let verb = if is_for_writes { "write" } else { "read" };
        let message = format!("`{flag}` is only for a {verb}, and this access does not {verb}");
        return cx.error(code::MEMORY_OPERAND, mask, message).emit_and_stop();
    }
    let bits: MemoryAccess = mask.get().or_missing()?;
    if !bits.has(MemoryAccess::NonPrivatePointer) {
        let message = format!("`{flag}` needs `NonPrivatePointer` beside it");
        let right = bits | MemoryAccess::NonPrivatePointer;
        let error = cx.error(code::MEMORY_OPERAND, mask, message);
        return error.remedy(Remedy::Replace(right.to_string())).emit_and_stop();
    }
    Ok(())
}

fn alignment<'a>(cx: &Cx<'a>, literal: Arg<'a>, pointer: Ty<'a>) -> Checked {
    let bytes = literal.required_word()?;
    let inst = literal.inst();
    if !bytes.is_power_of_two() {
        let message = format!("the alignment {bytes} is not a power of two");
        return cx.error(code::ALIGNMENT, literal, message).emit_and_stop();
    }
    if pointer.storage().or_missing()? != StorageClass::PhysicalStorageBuffer {
        return Ok(());
    }
    let moved = match inst.op() {
        Op::Load => cx.result_type(inst),
        Op::Store => cx.type_of(inst.required(1)?.required_id()?),
        Op::CopyMemory | Op::CopyMemorySized => pointer.pointee(),
        _ => None,
    };
    let least = moved.map_or(0, |moved| contents(cx, moved).largest_scalar);
    if bytes < least {
        let message =
            format!("the alignment is {bytes}, but the value has a scalar of {least} bytes");
        let error = cx
            .error(code::ALIGNMENT, literal, message)
            .vuid(standalone!("PhysicalStorageBuffer64-06314"));
        return error.remedy(Remedy::Replace(least.to_string())).emit_and_stop();
    }
    Ok(())
}
