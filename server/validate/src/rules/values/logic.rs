//! Relational and logical instructions.

use super::shapes::ALL_SAME;
use crate::rules::prelude::*;

pub(super) const FLOAT_TESTS: &[Op] =
    &[Op::IsNan, Op::IsInf, Op::IsFinite, Op::IsNormal, Op::SignBitSet];

pub(super) const FLOAT_COMPARISONS: &[Op] = &[
    Op::FOrdEqual,
    Op::FUnordEqual,
    Op::FOrdNotEqual,
    Op::FUnordNotEqual,
    Op::FOrdLessThan,
    Op::FUnordLessThan,
    Op::FOrdGreaterThan,
    Op::FUnordGreaterThan,
    Op::FOrdLessThanEqual,
    Op::FUnordLessThanEqual,
    Op::FOrdGreaterThanEqual,
    Op::FUnordGreaterThanEqual,
    Op::LessOrGreater,
    Op::Ordered,
    Op::Unordered,
];

const INT_COMPARISONS: &[Op] = &[
    Op::IEqual,
    Op::INotEqual,
    Op::UGreaterThan,
    Op::SGreaterThan,
    Op::UGreaterThanEqual,
    Op::SGreaterThanEqual,
    Op::ULessThan,
    Op::SLessThan,
    Op::ULessThanEqual,
    Op::SLessThanEqual,
];

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::Any, Op::All], BOOL, &[BOOL.vector()]),
    signature(FLOAT_TESTS, BOOLS, &[FLOAT.lanes_of(RESULT)]),
    signature(FLOAT_COMPARISONS, BOOLS, &[FLOAT.lanes_of(RESULT), same(arg(0))]),
    signature(
        INT_COMPARISONS,
        BOOLS,
        &[INT.lanes_of(RESULT), INT.lanes_of(RESULT).width_of(arg(0))],
    ),
    signature(
        &[Op::LogicalEqual, Op::LogicalNotEqual, Op::LogicalOr, Op::LogicalAnd, Op::LogicalNot],
        BOOLS,
        ALL_SAME,
    ),
    signature(&[Op::Select], ANY, &[BOOLS, same(RESULT), same(RESULT)]),
    check(&[Op::Select], select),
];

/// Requires a type that `OpSelect` can choose between.
fn selectable(cx: &Cx<'_>, result: Arg<'_>, ty: Ty<'_>) -> Checked {
    match ty.op() {
        _ if ty.is_scalar() || ty.is_vector() => Ok(()),
        _ if ty.is_pointer() && cx.features.addressing != Some(AddressingModel::Logical) => Ok(()),
        _ if ty.is_pointer() => cx.require(
            &[Capability::VariablePointersStorageBuffer, Capability::VariablePointers],
            result,
            "choosing between pointers",
        ),
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => cx.require(
            &[Capability::BindlessTextureNV],
            result,
            "choosing between images or samplers",
        ),
        Op::TypeArray | Op::TypeMatrix | Op::TypeStruct if cx.since(4) => Ok(()),
        Op::TypeArray | Op::TypeMatrix | Op::TypeStruct => {
            let message = format!("`OpSelect` of {ty} needs SPIR-V 1.4");
            cx.error(code::VERSION, result, message).by_version().emit_and_stop()
        }
        _ => {
            let needed = "a scalar, vector, pointer, matrix, array or struct";
            cx.wrong_type(result, needed).emit_and_stop()
        }
    }
}

fn select<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.type_of_result(inst)?;
    let [condition] = inst.required_args()?;
    selectable(cx, inst.result_type_arg()?, ty)?;
    if !ty.is_vector() {
        cx.expect(condition, &BOOL)?;
    } else if cx.value(condition)?.is_vector() {
        cx.expect(condition, &BOOL.lanes_of(RESULT))?;
    } else if !cx.since(4) && ty.lanes() != Some(1) {
        let needed = cx.describe(inst, &BOOL.lanes_of(RESULT));
        cx.wrong_type(condition, needed)
            .help("one Boolean can choose a whole vector from SPIR-V 1.4 on")
            .by_version()
            .emit();
    }
    Ok(())
}
