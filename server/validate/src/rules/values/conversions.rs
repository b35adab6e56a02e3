//! Conversions of numbers and of pointers.

use super::shapes::*;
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
const POINTERS: Pattern = custom("a pointer", |ty| address(ty).is_none_or(Ty::is_pointer));
const MATRIX: Pattern = opaque(Op::TypeCooperativeMatrixKHR);
const BITS: Pattern = any_of(&[NUMBER.or_vector().or_cooperative(), POINTER]);

const NUMERIC: &[Op] = &[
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
    check(NUMERIC, shape),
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
    signature(
        &[Op::CooperativeMatrixConvertNV, Op::CooperativeMatrixTransposeNV],
        MATRIX,
        &[MATRIX],
    ),
    check(&[Op::CooperativeMatrixConvertNV, Op::CooperativeMatrixTransposeNV], change_use),
];

/// A vector's component, or else the type itself.
fn address(ty: Ty<'_>) -> Option<Ty<'_>> {
    if ty.is_vector() { ty.element() } else { Some(ty) }
}

const ACCUMULATOR: CooperativeMatrixUse = CooperativeMatrixUse::MatrixAccumulatorKHR;

fn used_as(matrix: Ty<'_>) -> Option<CooperativeMatrixUse> {
    Some(CooperativeMatrixUse(matrix.fixed(USE)?.try_into().ok()?))
}

/// An accumulator becomes a factor of the next multiplication.
fn change_use<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use CooperativeMatrixUse as Use;
    let result = inst.type_arg()?;
    let [value] = inst.args()?;
    let from = cx.value(value)?;
    let to = cx.result_type(inst)?;
    let uses: &[Use] = if inst.op() == Op::CooperativeMatrixTransposeNV {
        same_shape(cx, value, &[(SCOPE, SCOPE), (ROWS, COLUMNS), (COLUMNS, ROWS)])?;
        &[Use::MatrixBKHR]
    } else {
        same_shape(cx, value, &WHOLE_SHAPE[..3])?;
        let component = |ty: Ty<'_>| Some((ty.scalar()?.op(), ty.width()?, ty.encoding()));
        if differ(component(from), component(to)) {
            return cx
                .wrong_type(
                    value,
                    format_args!("a matrix of {}, whatever its signedness,", to.scalar()?),
                )
                .stop();
        }
        &[Use::MatrixAKHR, Use::MatrixBKHR]
    };
    if differ(used_as(from), Some(ACCUMULATOR)) {
        return cx.wrong_type(value, format_args!("a matrix whose use is `{ACCUMULATOR}`")).stop();
    }
    used_as(to).filter(|found| !uses.contains(found))?;
    cx.wrong_type(result, format_args!("a matrix whose use is {}", either(uses))).stop()
}

fn shape<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let value = inst.arg(0)?;
    [cx.value(value)?, cx.result_type(inst)?].into_iter().find(|&ty| is_sized_by_id(ty))?;

    let may_change_use = cx.has(Capability::CooperativeMatrixConversionsNV)
        && used_as(cx.value(value)?) == Some(ACCUMULATOR);
    same_shape(cx, value, &WHOLE_SHAPE[..if may_change_use { 3 } else { 4 }])
}

fn changes_something<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let value = inst.arg(0)?;
    let from = cx.value(value)?;
    let to = cx.result_type(inst)?;
    let width = from
        .width()
        .filter(|&width| Some(width) == to.width() && from.encoding() == to.encoding())?;
    let message = format!(
        "{} has {width} bits already, but `{}` must change the width",
        cx.show_arg(value),
        inst.name()
    );
    let error = cx.error(code::SAME_WIDTH, inst, message).related(value, from.to_string());
    let other = if from == to { "OpCopyObject" } else { "OpBitcast" };
    if inst.op() == Op::SpecConstantOp {
        return error.stop();
    }
    error.help(format!("use `{other}`")).remedy(Remedy::Replace(other.into())).stop()
}

fn pointer_and_integer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let result = inst.type_arg()?;
    let [value] = inst.args()?;
    let from = (value, cx.value(value)?);
    let to = (result, cx.result_type(inst)?);
    if from.1.is_vector() != to.1.is_vector() {
        let needed = if to.1.is_vector() { "a vector" } else { "a single value" };
        return cx.wrong_type(value, needed).severity(error_unless(to.1.is_int())).stop();
    }
    same_count(cx, (value, from.1.count(), "components"), (result, to.1.count(), "components"))?;
    let (pointer, integer) =
        if inst.row()?.op() == Op::ConvertPtrToU { (from, to) } else { (to, from) };
    match cx.features.addressing? {
        AddressingModel::Logical => {
            let message = format!(
                "`{}` needs physical addresses, but the addressing model is `Logical`",
                inst.name()
            );
            cx.error(code::INVALID_CAST, inst, message)
                .related(cx.all(Op::MemoryModel).first()?, "declared here")
                .stop()
        }
        AddressingModel::PhysicalStorageBuffer64 => {
            if address(pointer.1)?.storage()? != StorageClass::PhysicalStorageBuffer {
                return cx.wrong_type(pointer.0, "a pointer in `PhysicalStorageBuffer`").stop();
            }
            integer.1.width().filter(|&width| width != 64 && cx.is_vulkan())?;
            cx.wrong_type(integer.0, "a 64-bit integer")
                .vuid("VUID-StandaloneSpirv-PhysicalStorageBuffer64-04710")
                .stop()
        }
        _ => Some(()),
    }
}

fn generic_cast<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let result = inst.type_arg()?;
    let [pointer] = inst.args()?;
    let from = cx.value(pointer)?;
    let to = cx.result_type(inst)?;
    if let Some((arg, class)) =
        inst.find::<StorageClass>().filter(|&(_, class)| to.storage() != Some(class))
    {
        return cx
            .wrong_type(result, format_args!("a pointer in `{class}`"))
            .related(arg, "asked for here")
            .stop();
    }
    let is_kept = from.op() == to.op() && !differ(from.pointee(), to.pointee());
    ensure!(
        cx,
        is_kept,
        code::INVALID_CAST,
        result,
        "{} is {from}, and `{}` changes only its storage class, so it cannot give {to}",
        cx.show_arg(pointer),
        inst.name()
    );
    Some(())
}

fn bitcast<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let result = inst.type_arg()?;
    let [value] = inst.args()?;
    let from = cx.value(value)?;
    let to = cx.result_type(inst)?;
    if from.is_cooperative_matrix() || to.is_cooperative_matrix() {
        same_shape(cx, value, WHOLE_SHAPE)?;
    }
    if from.is_pointer() != to.is_pointer() {
        let (arg, ty) = if to.is_pointer() { (value, from) } else { (result, to) };
        let takes_pairs = cx.since(5) || cx.has_extension("SPV_KHR_physical_storage_buffer");
        return match (ty.is_int(), takes_pairs) {
            (true, _) => Some(()),
            (false, true) if cx.matches(inst, &INT32.vector(), ty) => Some(()),
            (false, true) => {
                cx.wrong_type(arg, "a pointer, an integer or a vector of 32-bit integers").stop()
            }
            (false, false) => cx.wrong_type(arg, "a pointer or an integer").by_version().stop(),
        };
    }
    let bits = |ty: Ty<'_>| {
        Some(u64::from(ty.width()?) * u64::from(if ty.is_vector() { ty.lanes()? } else { 1 }))
    };
    ensure!(
        cx,
        from.is_specialized() == to.is_specialized(),
        code::INVALID_CAST,
        result,
        "{from} and {to} may not have the same size, since specialization decides only one of them"
    );
    let (given, taken) = bits(from).zip(bits(to)).filter(|(given, taken)| given != taken)?;
    let name = cx.show_arg(value);
    let message = format!(
        "{name} is {from} with {given} bits, but {to} has {taken}, and `OpBitcast` keeps every bit"
    );
    cx.error(code::INVALID_CAST, result, message)
        .severity(error_unless(to.op() == Op::TypeCooperativeMatrixNV))
        .stop()
}
