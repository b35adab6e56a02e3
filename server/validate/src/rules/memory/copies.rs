//! `OpCopyMemory` and `OpCopyMemorySized`.

use super::access::writable;
use super::memory_operands::{Direction, memory_operands};
use super::narrow::{bulk_move, granule};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::CopyMemory], SKIP, &[POINTER, POINTER]),
    signature(&[Op::CopyMemorySized], SKIP, &[POINTER, POINTER, INT]),
    check(&[Op::CopyMemory, Op::CopyMemorySized], copy),
];

fn copy<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [target, source] = inst.required_args()?;
    let to = cx.value(target)?;
    let from = cx.value(source)?;
    if inst.op() == Op::CopyMemory {
        copied_type(cx, (target, to), (source, from))?;
    } else {
        copied_size(cx, inst.required(2)?, [to, from])?;
    }
    // `spirv-val` holds each mask to the storage classes of both pointers.
    let both_ends = |mask, direction| {
        memory_operands(cx, mask, (target, to), direction)?;
        memory_operands(cx, mask, (source, from), direction)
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
        && let Some(ty) = to.pointee()
    {
        bulk_move(cx, target, ty)?;
    }
    let class = to.storage().or_missing()?;
    cx.leniently(departures::COPY_TARGET, || writable(cx, target, class))
}

fn copied_type<'a>(
    cx: &Cx<'a>,
    (target, to): (Arg<'a>, Ty<'a>),
    (source, from): (Arg<'a>, Ty<'a>),
) -> Checked {
    if let Some((end, _)) = [(target, to), (source, from)]
        .into_iter()
        .find(|(_, ty)| ty.pointee().is_some_and(Ty::is_void))
    {
        return cx.wrong_type(end, "a pointer to something with a size").emit_and_stop();
    }
    match (to.op(), from.op()) {
        (Op::TypePointer, Op::TypePointer)
            if to.pointee().or_poisoned()? != from.pointee().or_poisoned()? =>
        {
            let held = to.pointee().or_poisoned()?;
            cx.wrong_type(source, format!("a pointer to {}", cx.show_type(held)))
                .related(target, format!("this points to {held}"))
                .emit_and_stop()
        }
        (Op::TypeUntypedPointerKHR, Op::TypeUntypedPointerKHR) => cx
            .wrong_type(source, "a typed pointer")
            .related(target, "this is untyped too")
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
        let granule = granule(cx, class);
        if bytes % i128::from(granule) != 0 {
            let message = format!(
                "{} is {bytes}, but `{class}` is accessed {granule} bytes at a time",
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
