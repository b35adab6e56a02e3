//! What physical pointers can point to, step by, and be cast to.

use spvasm_semantics::layout::pointer_size;

use crate::rules::prelude::*;
use crate::rules::types::contents::{HOLDS_BOOLEAN, contents};

pub(super) const RULES: &[Rule] = &[
    check(&[Op::TypePointer], pointee),
    check(&[Op::ArrayLength], array_length),
    check(&[Op::Bitcast], cast_width),
];

pub(super) fn is_physical(ty: Ty<'_>) -> bool {
    ty.storage() == Some(StorageClass::PhysicalStorageBuffer)
}

fn pointee<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = cx.as_type(inst)?;
    if !is_physical(pointer) {
        return Ok(());
    }
    let pointee = pointer.pointee().or_poisoned()?;
    let held = contents(cx, pointee);
    if held.has(HOLDS_BOOLEAN) {
        let message = format!("{pointee} holds a Boolean, which has no bits to keep in a buffer");
        return cx
            .warning(code::PHYSICAL_POINTEE, inst.required(1)?, message)
            .section("SPIR-V, OpTypeBool")
            .defined(inst.required(1)?)
            .emit_and_stop();
    }
    let stride = cx
        .decoration(pointer.id(), Decoration::ArrayStride)
        .and_then(Decorated::parameter)
        .or_missing()?;
    let bytes = stride.required_word()?;
    let align = held.largest_scalar.max(1);
    // The size of anything larger depends on a layout of its own.
    let least = align.saturating_mul(pointee.lanes().unwrap_or(1));
    let fits = bytes >= least && bytes.is_multiple_of(align);
    if fits || !cx.is_vulkan() {
        return Ok(());
    }
    let message = format!(
        "a pointer to {pointee} steps by a multiple of {align} that is at least {least}, not by \
         {bytes}"
    );
    cx.warning(code::POINTER_STRIDE, stride, message)
        .section("Vulkan, Offset and Stride Assignment")
        .declared(inst)
        .emit_and_stop()
}

fn array_length<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let structure = inst.required(0)?;
    if !is_physical(cx.type_of_value(structure)?) {
        return Ok(());
    }
    let message = format!(
        "{} is only an address, which does not say where its array ends",
        cx.show_arg(structure)
    );
    cx.warning(code::PHYSICAL_POINTEE, structure, message)
        .section("SPIR-V, OpArrayLength")
        .defined(structure)
        .emit_and_stop()
}

fn cast_width<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let value = inst.required(0)?;
    let from = cx.type_of_value(value)?;
    let to = cx.type_of_result(inst)?;
    let (pointer, number) = if from.is_pointer() { (from, to) } else { (to, from) };
    let class = pointer.storage().or_missing()?;
    let pointer_bits = pointer_size(cx.module, class) * 8;
    let number_bits =
        u64::from(number.width().or_missing()?) * u64::from(number.lanes().or_unknown()?);
    // A float has an error of its own.
    if number_bits == pointer_bits || !number.scalar().or_poisoned()?.is_int() {
        return Ok(());
    }
    let message = format!(
        "a pointer has {pointer_bits} bits and {number} has {number_bits}, but `OpBitcast` keeps \
         every bit"
    );
    cx.warning(code::POINTER_WIDTH, inst.result_type_arg()?, message)
        .section("SPIR-V, OpBitcast")
        .defined(value)
        .emit_and_stop()
}
