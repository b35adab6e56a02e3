//! Arithmetic instructions.

use super::shapes::{
    ALL_INTS, ALL_SAME, Size, WHOLE_SHAPE, differ, is_sized_by_id, no_older_matrix, same_count,
    same_shape,
};
use crate::rules::prelude::*;

const VECTOR: Pattern = FLOAT.vector();
const MATRIX: Pattern = matrix(&VECTOR, &[]);
/// A vector or a matrix of the result's scalar.
const OWN_VECTOR: Pattern = VECTOR.component_of(RESULT);
const OWN_MATRIX: Pattern = matrix(&OWN_VECTOR, &[]);
const ANY_MATRIX: Pattern = custom("a matrix or a cooperative matrix", |ty| {
    ty.op() == Op::TypeMatrix || ty.is_cooperative_matrix()
});
const WITH_CARRY: Pattern = structure(&[UINTS, same(RESULT.member(0))]);
const SIGNED_HALVES: Pattern = structure(&[INTS, same(RESULT.member(0))]);

const INT_OPS: &[Op] = &[Op::SNegate, Op::IAdd, Op::ISub, Op::IMul, Op::SDiv];
const FLOAT_OPS: &[Op] = &[Op::FNegate, Op::FAdd, Op::FSub, Op::FMul, Op::FDiv];

pub(super) const RULES: &[Rule] = &[
    signature(INT_OPS, INTS.or_cooperative(), ALL_INTS),
    signature(&[Op::SRem, Op::SMod], INTS, ALL_INTS),
    signature(&[Op::UDiv], UINTS.or_cooperative(), &[alike(RESULT).repeated()]),
    signature(&[Op::UMod], UINTS, ALL_SAME),
    signature(FLOAT_OPS, FLOATS.or_cooperative(), &[alike(RESULT).repeated()]),
    signature(&[Op::FRem, Op::FMod], FLOATS, ALL_SAME),
    signature(&[Op::FmaKHR], FLOATS.or_cooperative(), &[alike(RESULT).repeated()]),
    check(INT_OPS, componentwise),
    check(FLOAT_OPS, componentwise),
    check(&[Op::UDiv, Op::FmaKHR], componentwise),
    check(&[Op::FMul], no_older_matrix),
    signature(
        &[Op::IAddCarry, Op::ISubBorrow, Op::UMulExtended],
        WITH_CARRY,
        &[same(RESULT.member(0)).repeated()],
    ),
    signature(&[Op::SMulExtended], SIGNED_HALVES, &[same(RESULT.member(0)).repeated()]),
    signature(&[Op::VectorTimesScalar], VECTOR, &[same(RESULT), same(RESULT.element())]),
    signature(&[Op::MatrixTimesScalar], ANY_MATRIX, &[same(RESULT), same(RESULT.scalar())]),
    signature(&[Op::VectorTimesMatrix], VECTOR, &[OWN_VECTOR, OWN_MATRIX]),
    signature(&[Op::MatrixTimesVector], VECTOR, &[matrix(&same(RESULT), &[]), OWN_VECTOR]),
    signature(
        &[Op::MatrixTimesMatrix],
        MATRIX,
        &[matrix(&same(RESULT.element()), &[]), OWN_MATRIX],
    ),
    signature(&[Op::OuterProduct], MATRIX, &[same(RESULT.element()), OWN_VECTOR]),
    signature(&[Op::Transpose], MATRIX, &[OWN_MATRIX]),
    check(
        &[
            Op::VectorTimesMatrix,
            Op::MatrixTimesVector,
            Op::MatrixTimesMatrix,
            Op::OuterProduct,
            Op::Transpose,
        ],
        sizes,
    ),
];

/// What a signature cannot say of long vectors and cooperative matrices.
fn componentwise<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let result = cx.type_of_result(inst)?;
    if !is_sized_by_id(result) {
        return Ok(());
    }
    for arg in inst.args_from(0) {
        same_shape(cx, arg, WHOLE_SHAPE)?;
        if differ(cx.value(arg)?.width(), result.width()) {
            cx.wrong_type(arg, result).tolerated(departures::COMPONENT_WIDTHS).emit();
        }
    }
    Ok(())
}

/// The sizes that must agree in linear algebra.
fn sizes<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let count = |arg| cx.type_at(arg).and_then(Ty::count);
    let components = |arg| Size { arg, count: count(arg), unit: "components" };
    let columns = |arg| Size { arg, count: count(arg), unit: "columns" };
    let rows = |arg| {
        let column = cx.type_at(arg).and_then(Ty::element);
        Size { arg, count: column.and_then(Ty::count), unit: "rows" }
    };
    let result = inst.result_type_arg()?;
    let left = inst.required(0)?;
    let right = inst.args_from(0).next_back().or_missing()?;
    match inst.op() {
        Op::VectorTimesMatrix => {
            same_count(cx, columns(right), components(result))?;
            same_count(cx, components(left), rows(right))
        }
        Op::MatrixTimesVector => same_count(cx, components(right), columns(left)),
        Op::MatrixTimesMatrix => {
            same_count(cx, columns(right), columns(result))?;
            same_count(cx, rows(right), columns(left))
        }
        Op::OuterProduct => same_count(cx, components(right), columns(result)),
        // `OpTranspose`
        _ => {
            same_count(cx, columns(result), rows(left))?;
            same_count(cx, rows(result), columns(left))
        }
    }
}
