//! The memory operands of loads, stores and copies.

use MemoryAccess as A;
use StorageClass as S;

use super::contents::contents;
use super::memory_scope;
use crate::rules::prelude::*;

/// Checks the memory operands with which an instruction accesses `pointer`. `mask` is `None` if it has none.
///
/// An instruction with a result is taken to read, and one without to write.
#[inline]
pub(crate) fn access_operands<'a>(
    cx: &Cx<'a>,
    mask: Option<Arg<'a>>,
    pointer: Arg<'a>,
) -> Option<()> {
    let reads = pointer.inst().type_arg().is_some();
    operands(
        cx,
        mask,
        (pointer, cx.type_of(pointer.id()?)?),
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
pub(super) fn operands<'a>(
    cx: &Cx<'a>,
    mask: Option<Arg<'a>>,
    (pointer, ty): (Arg<'a>, Ty<'a>),
    direction: Direction,
) -> Option<()> {
    let class = ty.storage()?;
    let bits = mask.map_or(Some(A::None), Arg::get::<MemoryAccess>)?;
    if class == S::PhysicalStorageBuffer && !bits.has(A::Aligned) {
        let message = format!(
            "{} points into `{class}`, so the access must state `Aligned`",
            cx.show_arg(pointer)
        );
        let error = cx.error(code::ALIGNMENT, mask.unwrap_or(pointer), message);
        return error.vuid(standalone!("PhysicalStorageBuffer64-04708")).stop();
    }
    let Some(mask) = mask else { return Some(()) };
    let mut parameters = mask.following();
    if bits.has(A::Aligned) {
        alignment(cx, parameters.next()?, ty)?;
    }
    let flags = [
        (A::MakePointerAvailable, Direction::Read, "write"),
        (A::MakePointerVisible, Direction::Write, "read"),
    ];
    for (flag, wrong, verb) in flags.into_iter().filter(|row| bits.has(row.0)) {
        ensure!(
            cx,
            direction != wrong,
            code::MEMORY_OPERAND,
            mask,
            "`{flag}` is only for a {verb}, and this access does not {verb}"
        );
        if !bits.has(A::NonPrivatePointer) {
            let error = cx.error(
                code::MEMORY_OPERAND,
                mask,
                format!("`{flag}` needs `NonPrivatePointer` beside it"),
            );
            return error.remedy(Remedy::Replace((bits | A::NonPrivatePointer).to_string())).stop();
        }
        memory_scope(cx, parameters.next()?)?;
    }
    let is_shared =
        matches!(class, S::Uniform | S::Workgroup | S::CrossWorkgroup | S::Generic | S::Image)
            || matches!(class, S::StorageBuffer | S::PhysicalStorageBuffer);
    ensure!(
        cx,
        is_shared || !bits.has(A::NonPrivatePointer),
        code::MEMORY_OPERAND,
        mask,
        "`NonPrivatePointer` is for memory that invocations share, but {} points into `{class}`",
        cx.show_arg(pointer)
    );
    Some(())
}

fn alignment<'a>(cx: &Cx<'a>, literal: Arg<'a>, pointer: Ty<'a>) -> Option<()> {
    let bytes = literal.word()?;
    let inst = literal.inst();
    ensure!(
        cx,
        bytes.is_power_of_two(),
        code::ALIGNMENT,
        literal,
        "the alignment {bytes} is not a power of two"
    );
    if pointer.storage()? != S::PhysicalStorageBuffer {
        return Some(());
    }
    let moved = match inst.op() {
        Op::Load => cx.result_type(inst),
        Op::Store => cx.type_of(inst.arg(1)?.id()?),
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
        return error.remedy(Remedy::Replace(least.to_string())).stop();
    }
    Some(())
}
