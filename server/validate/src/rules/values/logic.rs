//! Relational and logical instructions.

use super::shapes::*;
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

fn select<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use Capability as C;
    let result = inst.type_arg()?;
    let ty = cx.result_type(inst)?;
    let [condition] = inst.args()?;
    match ty.op() {
        _ if ty.is_scalar() || ty.is_vector() => Some(()),
        _ if ty.is_pointer() && cx.features.addressing != Some(AddressingModel::Logical) => {
            Some(())
        }
        _ if ty.is_pointer() => cx.require(
            &[C::VariablePointersStorageBuffer, C::VariablePointers],
            result,
            "choosing between pointers",
        ),
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => {
            cx.require(&[C::BindlessTextureNV], result, "choosing between images or samplers")
        }
        Op::TypeArray | Op::TypeMatrix | Op::TypeStruct if cx.since(4) => Some(()),
        Op::TypeArray | Op::TypeMatrix | Op::TypeStruct => cx
            .error(code::VERSION, result, format!("`OpSelect` of {ty} needs SPIR-V 1.4"))
            .by_version()
            .stop(),
        _ => cx.wrong_type(result, "a scalar, vector, pointer, matrix, array or struct").stop(),
    }?;
    if !ty.is_vector() {
        cx.expect(condition, &BOOL)?;
    } else if cx.value(condition)?.is_vector() {
        cx.expect(condition, &BOOL.lanes_of(RESULT))?;
    } else if !cx.since(4) && ty.lanes() != Some(1) {
        let needed = cx.describe(inst, &BOOL.lanes_of(RESULT));
        cx.wrong_type(condition, needed)
            .help("one Boolean can choose a whole vector from SPIR-V 1.4 on")
            .by_version();
    }
    Some(())
}
