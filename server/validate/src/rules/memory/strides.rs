//! What the result of an access chain or a cast may say of the memory that it points to.

use super::paths::Path;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    Rule::When(can_step, &[check(&[Op::AccessChain, Op::InBoundsAccessChain], element_stride)]),
    check(&[Op::PtrAccessChain, Op::InBoundsPtrAccessChain], block_element),
    check(&[Op::Bitcast], cast_class),
    check(&[Op::LifetimeStart, Op::LifetimeStop], lifetime_size),
];

/// Whether a module's pointers can step by their strides.
fn can_step(cx: &Cx<'_>) -> bool {
    cx.has_any(&[
        Capability::VariablePointersStorageBuffer,
        Capability::PhysicalStorageBufferAddresses,
    ])
}

/// A pointer to an element steps by its own stride, which must be that of the array.
fn element_stride<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = cx.type_of_result(inst)?;
    let stated = cx.decoration(pointer.id(), Decoration::ArrayStride).or_missing()?;
    let path = Path::of(cx, inst.result_arg().or_missing()?)?;
    let array = path.steps.last().or_missing()?.within;
    let actual = cx.decoration(array.id(), Decoration::ArrayStride).or_missing()?;
    let pointer_stride = stated.word().or_missing()?;
    let array_stride = actual.word().or_missing()?;
    if pointer_stride == array_stride {
        return Ok(());
    }
    let message = format!(
        "{} has a stride of {pointer_stride}, but this points into an array whose stride is \
         {array_stride}",
        cx.show(pointer.id())
    );
    cx.warning(code::POINTER_STRIDE, inst.result_type_arg()?, message)
        .section("SPIR-V, OpAccessChain")
        .related(stated.arg, "the pointer's stride")
        .related(actual.arg, "the array's stride")
        .emit_and_stop()
}

fn block_element<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [base, element] = inst.required_args()?;
    let pointer = cx.type_of_value(base)?;
    let is_descriptor =
        matches!(pointer.storage(), Some(StorageClass::StorageBuffer | StorageClass::Uniform));
    if !is_descriptor || !pointer.pointee().or_missing()?.is_block() || cx.fixed_int(element)? == 0
    {
        return Ok(());
    }
    let message =
        format!("{} points to a block, which has no neighbours to step to", cx.show_arg(base));
    cx.warning(code::POINTER_STRIDE, element, message)
        .section("SPIR-V, OpPtrAccessChain")
        .defined(base)
        .emit_and_stop()
}

fn cast_class<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let value = inst.required(0)?;
    let to = cx.type_of_result(inst)?.storage().or_missing()?;
    let from = cx.type_of_value(value)?.storage().or_missing()?;
    if from == to {
        return Ok(());
    }
    let message = format!(
        "{} points into `{from}`, and `OpBitcast` cannot move it to `{to}`",
        cx.show_arg(value)
    );
    let warning = cx
        .warning(code::STORAGE_CLASS_CAST, inst.result_type_arg()?, message)
        .section("SPIR-V, OpBitcast")
        .defined(value);
    let warning = match (from, to) {
        (_, StorageClass::Generic) => warning.help("use `OpPtrCastToGeneric`"),
        (StorageClass::Generic, _) => warning.help("use `OpGenericCastToPtr`"),
        _ => warning,
    };
    warning.emit_and_stop()
}

fn lifetime_size<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [pointer, size] = inst.required_args()?;
    let pointee = cx.type_of_value(pointer)?.pointee().or_missing()?;
    // OpenCL has no pointers to void, and bytes stand in for it.
    let is_raw = pointee.is_void() || (pointee.is_int() && pointee.width() == Some(8));
    if is_raw || size.required_word()? == 0 {
        return Ok(());
    }
    let message = format!(
        "{} points to {pointee}, which gives the size, so this must be 0",
        cx.show_arg(pointer)
    );
    cx.warning(code::LIFETIME_SIZE, size, message)
        .section("SPIR-V, OpLifetimeStart")
        .emit_and_stop()
}
