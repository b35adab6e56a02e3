//! Changing the use of a cooperative matrix.

use super::matrices::{COLUMNS, ROWS, SCOPE, USE};
use crate::rules::prelude::*;
use crate::rules::values::shapes::{WHOLE_SHAPE, differ, same_shape};

pub(super) const RULES: &[Rule] = &[
    signature(
        &[Op::CooperativeMatrixConvertNV, Op::CooperativeMatrixTransposeNV],
        MATRIX,
        &[MATRIX],
    ),
    check(&[Op::CooperativeMatrixConvertNV, Op::CooperativeMatrixTransposeNV], change_use),
];

const MATRIX: Pattern = opaque(Op::TypeCooperativeMatrixKHR);

pub(crate) const ACCUMULATOR: CooperativeMatrixUse = CooperativeMatrixUse::MatrixAccumulatorKHR;

pub(crate) fn used_as(matrix: Ty<'_>) -> Option<CooperativeMatrixUse> {
    Some(CooperativeMatrixUse(matrix.fixed(USE)?.try_into().ok()?))
}

/// An accumulator becomes a factor of the next multiplication.
fn change_use<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    use CooperativeMatrixUse as Use;
    let result = inst.result_type_arg()?;
    let [value] = inst.required_args()?;
    let from = cx.value(value)?;
    let to = cx.type_of_result(inst)?;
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
                    format_args!(
                        "a matrix of {}, whatever its signedness,",
                        to.scalar().or_poisoned()?
                    ),
                )
                .emit_and_stop();
        }
        &[Use::MatrixAKHR, Use::MatrixBKHR]
    };
    if differ(used_as(from), Some(ACCUMULATOR)) {
        return cx
            .wrong_type(value, format_args!("a matrix whose use is `{ACCUMULATOR}`"))
            .emit_and_stop();
    }
    let found = used_as(to).or_missing()?;
    if uses.contains(&found) {
        return Ok(());
    }

    cx.wrong_type(result, format_args!("a matrix whose use is {}", either(uses))).emit_and_stop()
}
