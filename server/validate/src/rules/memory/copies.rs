//! `OpCopyMemory` and `OpCopyMemorySized`.

use super::access::writable;
use super::memory_operands::{Direction, memory_operands};
use super::narrow::{bulk_move, smallest_access};
use super::pointers::Pointer;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::CopyMemory], SKIP, &[POINTER, POINTER]),
    signature(&[Op::CopyMemorySized], SKIP, &[POINTER, POINTER, INT]),
    check(&[Op::CopyMemory, Op::CopyMemorySized], copy),
];

fn copy<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [target, source] = inst.required_args()?;
    let target = Pointer { arg: target, ty: cx.value(target)? };
    let source = Pointer { arg: source, ty: cx.value(source)? };
    if inst.op() == Op::CopyMemory {
        copied_type(cx, target, source)?;
    } else {
        copied_size(cx, inst.required(2)?, [target.ty, source.ty])?;
    }
    // `spirv-val` holds each mask to the storage classes of both pointers.
    let both_ends = |mask, direction| {
        memory_operands(cx, mask, target, direction)?;
        memory_operands(cx, mask, source, direction)
    };
    let mut masks = inst.args_from(2).filter(|arg| arg.kind() == Kind::MemoryAccess);
    let first = masks.next();
    if let Some(second) = masks.next() {
        if !cx.since(4) {
            let message = "a second set of memory operands needs SPIR-V 1.4";
            return cx.error(code::VERSION, second, message).by_version().emit_and_stop();
        }
        both_ends(first, Direction::Write)?;
        both_ends(Some(second), Direction::Read)?;
    } else {
        both_ends(first, Direction::Both)?;
    }
    if inst.op() == Op::CopyMemory
        && let Some(ty) = target.ty.pointee()
    {
        bulk_move(cx, target.arg, ty)?;
    }
    let class = target.ty.storage().or_missing()?;
    cx.leniently(departures::COPY_TARGET, || writable(cx, target.arg, class))
}

fn copied_type<'a>(cx: &Cx<'a>, target: Pointer<'a>, source: Pointer<'a>) -> Checked {
    for end in [target, source] {
        if end.ty.pointee().is_some_and(Ty::is_void) {
            return cx.wrong_type(end.arg, "a pointer to something with a size").emit_and_stop();
        }
    }
    match (target.ty.op(), source.ty.op()) {
        (Op::TypePointer, Op::TypePointer) => {
            let held = target.ty.pointee().or_poisoned()?;
            if source.ty.pointee().or_poisoned()? == held {
                return Ok(());
            }
            cx.wrong_type(source.arg, format!("a pointer to {}", cx.show_type(held)))
                .related(target.arg, format!("this points to {held}"))
                .emit_and_stop()
        }
        (Op::TypeUntypedPointerKHR, Op::TypeUntypedPointerKHR) => cx
            .wrong_type(source.arg, "a typed pointer")
            .related(target.arg, "this is untyped too")
            .help("`OpCopyMemorySized` takes two untyped pointers")
            .emit_and_stop(),
        _ => Ok(()),
    }
}

fn copied_size<'a>(cx: &Cx<'a>, size: Arg<'a>, ends: [Ty<'a>; 2]) -> Checked {
    let Some(bytes) = cx.signed_int_at(size) else {
        return Ok(());
    };
    if bytes <= 0 {
        let message =
            format!("{} is {bytes}, but a constant size must be positive", cx.show_arg(size));
        return cx.error(code::COPY_SIZE, size, message).emit_and_stop();
    }
    if !cx.has(Capability::Shader) {
        return Ok(());
    }
    for class in ends.into_iter().filter_map(Ty::storage) {
        let step = smallest_access(cx, class);
        if bytes % i128::from(step) != 0 {
            let message = format!(
                "{} is {bytes}, but `{class}` is accessed {step} bytes at a time",
                cx.show_arg(size)
            );
            return cx
                .error(code::COPY_SIZE, size, message)
                .vuid("VUID-RuntimeSpirv-Size-11165")
                .help("the capabilities for 8- and 16-bit storage allow smaller steps")
                .emit_and_stop();
        }
    }
    Ok(())
}
