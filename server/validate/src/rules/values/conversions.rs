//! Conversions of numbers and of pointers.

use super::shapes::{ALL_SAME, Size, WHOLE_SHAPE, differ, is_sized_by_id, same_count, same_shape};
use crate::rules::cooperative::conversions::{compared_size, may_change_use};
use crate::rules::cooperative::matrices::USE;
use crate::rules::prelude::*;

const FROM_FLOAT: &[Pattern] = &[FLOAT.lanes_of(RESULT).or_specialized()];
const FROM_INT: &[Pattern] = &[INT.lanes_of(RESULT).or_specialized()];
const GENERIC: Pattern = pointer_in(&[StorageClass::Generic], &ANY);
const NAMED_SPACE: Pattern = pointer_in(
    &[
        StorageClass::Workgroup,
        StorageClass::CrossWorkgroup,
        StorageClass::Function,
        StorageClass::CodeSectionINTEL,
    ],
    &ANY,
);
const POINTERS: Pattern =
    custom("a pointer", |ty| component_or_self(ty).is_none_or(Ty::is_pointer));
const BITS: Pattern = any_of(&[NUMBER.or_vector().or_cooperative(), POINTER]);

pub(crate) const NUMERIC_CONVERSIONS: &[Op] = &[
    Op::ConvertFToU,
    Op::ConvertFToS,
    Op::ConvertSToF,
    Op::ConvertUToF,
    Op::UConvert,
    Op::SConvert,
    Op::FConvert,
];

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::ConvertFToU], UINTS.or_cooperative(), FROM_FLOAT),
    signature(&[Op::ConvertFToS], INTS.or_cooperative(), FROM_FLOAT),
    signature(&[Op::ConvertSToF, Op::ConvertUToF], FLOATS.or_cooperative(), FROM_INT),
    signature(&[Op::UConvert], UINTS.or_cooperative(), FROM_INT),
    signature(&[Op::SConvert], INTS.or_cooperative(), FROM_INT),
    signature(&[Op::FConvert], FLOATS.or_cooperative(), FROM_FLOAT),
    check(NUMERIC_CONVERSIONS, shape),
    check(&[Op::UConvert, Op::SConvert, Op::FConvert], changes_something),
    signature(&[Op::QuantizeToF16], F32.or_vector(), ALL_SAME),
    signature(&[Op::SatConvertSToU, Op::SatConvertUToS], INTS, &[INT.lanes_of(RESULT)]),
    signature(&[Op::ConvertPtrToU], UINTS, &[POINTERS]),
    signature(&[Op::ConvertUToPtr], POINTERS, &[INTS]),
    check(&[Op::ConvertPtrToU, Op::ConvertUToPtr], pointer_and_integer),
    signature(&[Op::PtrCastToGeneric], GENERIC, &[NAMED_SPACE]),
    signature(&[Op::GenericCastToPtr, Op::GenericCastToPtrExplicit], NAMED_SPACE, &[GENERIC]),
    check(
        &[Op::PtrCastToGeneric, Op::GenericCastToPtr, Op::GenericCastToPtrExplicit],
        generic_cast,
    ),
    signature(&[Op::Bitcast], BITS, &[BITS]),
    check(&[Op::Bitcast], bitcast),
];

/// A vector's component, or else the type itself.
fn component_or_self(ty: Ty<'_>) -> Option<Ty<'_>> {
    if ty.is_vector() { ty.element() } else { Some(ty) }
}

fn shape<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let value = inst.required(0)?;
    let from = cx.value(value)?;
    let to = cx.type_of_result(inst)?;
    if !is_sized_by_id(from) && !is_sized_by_id(to) {
        return Ok(());
    }
    same_shape(cx, value, compared_size(cx, inst))?;
    if may_change_use(cx, from, to) {
        return Ok(());
    }
    same_shape(cx, value, &[(USE, USE)])
}

fn changes_something<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let value = inst.required(0)?;
    let from = cx.value(value)?;
    let to = cx.type_of_result(inst)?;
    let width = from.width().or_missing()?;
    if Some(width) != to.width() || from.encoding() != to.encoding() {
        return Ok(());
    }
    let message = format!(
        "{} has {width} bits already, but `{}` must change the width",
        cx.show_arg(value),
        inst.name()
    );
    let error = cx.error(code::SAME_WIDTH, inst, message).related(value, from.to_string());
    let other = if from == to { "OpCopyObject" } else { "OpBitcast" };
    if inst.op() == Op::SpecConstantOp {
        return error.emit_and_stop();
    }
    error.help(format!("use `{other}`")).remedy(Remedy::Replace(other.into())).emit_and_stop()
}

fn pointer_and_integer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let result = inst.result_type_arg()?;
    let [value] = inst.required_args()?;
    let from = cx.value(value)?;
    let to = cx.type_of_result(inst)?;
    if from.is_vector() != to.is_vector() {
        let needed = if to.is_vector() { "a vector" } else { "a single value" };
        return cx
            .wrong_type(value, needed)
            .tolerated_if(to.is_int(), departures::VECTOR_OF_POINTERS_TO_INTEGER)
            .emit_and_stop();
    }
    same_count(cx, Size::components(value, from), Size::components(result, to))?;
    let takes_pointer = inst.row().or_poisoned()?.op() == Op::ConvertPtrToU;
    match cx.features.addressing.or_missing()? {
        AddressingModel::Logical => {
            let message = format!(
                "`{}` needs physical addresses, but the addressing model is `Logical`",
                inst.name()
            );
            cx.error(code::INVALID_CAST, inst, message)
                .maybe_related(cx.all(Op::MemoryModel).first(), "declared here")
                .emit_and_stop()
        }
        AddressingModel::PhysicalStorageBuffer64 if takes_pointer => {
            buffer_address(cx, value, result)
        }
        AddressingModel::PhysicalStorageBuffer64 => buffer_address(cx, result, value),
        _ => Ok(()),
    }
}

fn generic_cast<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let result = inst.result_type_arg()?;
    let [pointer] = inst.required_args()?;
    let from = cx.value(pointer)?;
    let to = cx.type_of_result(inst)?;
    if let Some((arg, class)) = inst.find::<StorageClass>()
        && to.storage() != Some(class)
    {
        return cx
            .wrong_type(result, format_args!("a pointer in `{class}`"))
            .related(arg, "asked for here")
            .emit_and_stop();
    }
    let is_kept = from.op() == to.op() && !differ(from.pointee(), to.pointee());
    if !is_kept {
        let message = format!(
            "{} is {from}, and `{}` changes only its storage class, so it cannot give {to}",
            cx.show_arg(pointer),
            inst.name()
        );
        return cx.error(code::INVALID_CAST, result, message).emit_and_stop();
    }
    Ok(())
}

fn bitcast<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let result = inst.result_type_arg()?;
    let [value] = inst.required_args()?;
    let from = cx.value(value)?;
    let to = cx.type_of_result(inst)?;
    if from.is_cooperative_matrix() || to.is_cooperative_matrix() {
        same_shape(cx, value, WHOLE_SHAPE)?;
    }
    if from.is_pointer() != to.is_pointer() {
        if to.is_pointer() {
            return pointer_bits(cx, value, from);
        }
        return pointer_bits(cx, result, to);
    }
    if from.is_specialized() != to.is_specialized() {
        let message = format!(
            "{from} and {to} may not have the same size, since specialization decides only one of \
             them"
        );
        return cx.error(code::INVALID_CAST, result, message).emit_and_stop();
    }
    let given = total_bits(from).or_missing()?;
    let taken = total_bits(to).or_missing()?;
    if given == taken {
        return Ok(());
    }
    let name = cx.show_arg(value);
    let message = format!(
        "{name} is {from} with {given} bits, but {to} has {taken}, and `OpBitcast` keeps every bit"
    );
    cx.error(code::INVALID_CAST, result, message)
        .tolerated_if(to.op() == Op::TypeCooperativeMatrixNV, departures::NV_MATRIX_BITCAST)
        .emit_and_stop()
}

/// The bits of a number, or of all the components of a vector.
fn total_bits(ty: Ty<'_>) -> Option<u64> {
    let components = if ty.is_vector() { ty.lanes()? } else { 1 };
    Some(u64::from(ty.width()?) * u64::from(components))
}

/// Checks the type that `OpBitcast` turns a pointer into, or makes one from.
fn pointer_bits<'a>(cx: &Cx<'a>, arg: Arg<'_>, ty: Ty<'a>) -> Checked {
    if ty.is_int() {
        return Ok(());
    }
    let takes_vectors = cx.since(5) || cx.has_extension("SPV_KHR_physical_storage_buffer");
    if !takes_vectors {
        return cx.wrong_type(arg, "a pointer or an integer").by_version().emit_and_stop();
    }
    if !cx.matches(arg.inst(), &INT32.vector(), ty) {
        let needed = "a pointer, an integer or a vector of 32-bit integers";
        return cx.wrong_type(arg, needed).emit_and_stop();
    }
    Ok(())
}

/// With `PhysicalStorageBuffer64` addressing, only pointers into those buffers have addresses.
fn buffer_address(cx: &Cx<'_>, pointer: Arg<'_>, integer: Arg<'_>) -> Checked {
    let pointer_type = component_or_self(cx.type_at(pointer).or_poisoned()?).or_poisoned()?;
    if pointer_type.storage().or_missing()? != StorageClass::PhysicalStorageBuffer {
        return cx.wrong_type(pointer, "a pointer in `PhysicalStorageBuffer`").emit_and_stop();
    }
    if !cx.is_vulkan() || cx.type_at(integer).or_poisoned()?.width().or_missing()? == 64 {
        return Ok(());
    }
    cx.wrong_type(integer, "a 64-bit integer")
        .vuid(standalone!("PhysicalStorageBuffer64-04710"))
        .emit_and_stop()
}
