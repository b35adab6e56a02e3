//! The memory operands of loads, stores and copies.

use crate::rules::prelude::*;
use crate::rules::synchronization::scopes::memory_scope;
use crate::rules::types::contents::contents;

/// Checks the memory operands with which an instruction accesses `pointer`. `mask` is `None` if it
/// has none.
///
/// An instruction with a result is taken to read, and one without to write.
#[inline]
pub(crate) fn access_operands<'a>(cx: &Cx<'a>, mask: Option<Arg<'a>>, pointer: Arg<'a>) -> Checked {
    let reads = pointer.inst().type_arg().is_some();
    memory_operands(
        cx,
        mask,
        (pointer, cx.type_of_value(pointer)?),
        if reads { Direction::Read } else { Direction::Write },
    )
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
    (pointer, ty): (Arg<'a>, Ty<'a>),
    direction: Direction,
) -> Checked {
    let class = ty.storage().or_missing()?;
    let bits = mask.map_or(Some(MemoryAccess::None), Arg::get::<MemoryAccess>).or_missing()?;
    if class == StorageClass::PhysicalStorageBuffer && !bits.has(MemoryAccess::Aligned) {
        let message = format!(
            "{} points into `{class}`, so the access must state `Aligned`",
            cx.show_arg(pointer)
        );
        let error = cx.error(code::ALIGNMENT, mask.unwrap_or(pointer), message);
        return error.vuid(standalone!("PhysicalStorageBuffer64-04708")).emit_and_stop();
    }
    let Some(mask) = mask else { return Ok(()) };
    let mut parameters = mask.following();
    if bits.has(MemoryAccess::Aligned) {
        alignment(cx, parameters.next().or_missing()?, ty)?;
    }
    let flags = [
        (MemoryAccess::MakePointerAvailable, Direction::Read, "write"),
        (MemoryAccess::MakePointerVisible, Direction::Write, "read"),
    ];
    for (flag, wrong, verb) in flags.into_iter().filter(|&(flag, ..)| bits.has(flag)) {
        if direction == wrong {
            let message = format!("`{flag}` is only for a {verb}, and this access does not {verb}");
            return cx.error(code::MEMORY_OPERAND, mask, message).emit_and_stop();
        }
        if !bits.has(MemoryAccess::NonPrivatePointer) {
            let error = cx.error(
                code::MEMORY_OPERAND,
                mask,
                format!("`{flag}` needs `NonPrivatePointer` beside it"),
            );
            return error
                .remedy(Remedy::Replace((bits | MemoryAccess::NonPrivatePointer).to_string()))
                .emit_and_stop();
        }
        memory_scope(cx, parameters.next().or_missing()?)?;
    }
    let is_shared =
        matches!(
            class,
            StorageClass::Uniform
                | StorageClass::Workgroup
                | StorageClass::CrossWorkgroup
                | StorageClass::Generic
                | StorageClass::Image
        ) || matches!(class, StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer);
    if !is_shared && bits.has(MemoryAccess::NonPrivatePointer) {
        let message = format!(
            "`NonPrivatePointer` is for memory that invocations share, but {} points into \
             `{class}`",
            cx.show_arg(pointer)
        );
        return cx.error(code::MEMORY_OPERAND, mask, message).emit_and_stop();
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
