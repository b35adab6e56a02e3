//! Changing the use of a cooperative matrix.

use super::matrices::{COLUMNS, ROWS, SCOPE, USE};
use crate::rules::prelude::*;
use crate::rules::values::shapes::{differ, same_shape};

pub(super) const RULES: &[Rule] = &[
    signature(
        &[Op::CooperativeMatrixConvertUseEXT, Op::CooperativeMatrixTransposeNV],
        MATRIX,
        &[MATRIX],
    ),
    check(&[Op::CooperativeMatrixConvertUseEXT, Op::CooperativeMatrixTransposeNV], change_use),
];

const MATRIX: Pattern = opaque(Op::TypeCooperativeMatrixKHR);

const ACCUMULATOR: CooperativeMatrixUse = CooperativeMatrixUse::MatrixAccumulatorKHR;

fn used_as(matrix: Ty<'_>) -> Option<CooperativeMatrixUse> {
    let word = u32::try_from(matrix.fixed(USE)?).ok()?;
    Some(CooperativeMatrixUse(word))
}

/// An accumulator becomes a factor of the next multiplication, or a factor an accumulator.
fn change_use<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let result = inst.result_type_arg()?;
    let [value] = inst.required_args()?;
    let from = cx.value(value)?;
    let to = cx.type_of_result(inst)?;
    same_shape(cx, value, compared_size(cx, inst))?;
    let is_transpose = inst.op() == Op::CooperativeMatrixTransposeNV;
    let all_but_sign = |ty: Ty<'_>| Some((ty.scalar()?.op(), ty.width()?, ty.encoding()));
    if !is_transpose && differ(all_but_sign(from), all_but_sign(to)) {
        let scalar = to.scalar().or_poisoned()?;
        let needed = format_args!("a matrix of {scalar}, whatever its signedness,");
        return cx.wrong_type(value, needed).emit_and_stop();
    }
    if differ(used_as(from), Some(ACCUMULATOR)) {
        if !is_transpose && may_change_use(cx, from, to) {
            return Ok(());
        }
        let needed = format_args!("a matrix whose use is `{ACCUMULATOR}`");
        return cx.wrong_type(value, needed).emit_and_stop();
    }
    let uses: &[CooperativeMatrixUse] = if is_transpose {
        &[CooperativeMatrixUse::MatrixBKHR]
    } else {
        &[CooperativeMatrixUse::MatrixAKHR, CooperativeMatrixUse::MatrixBKHR]
    };
    if uses.contains(&used_as(to).or_unknown()?) {
        return Ok(());
    }
    cx.wrong_type(result, format_args!("a matrix whose use is {}", either(uses))).emit_and_stop()
}

/// Whether a conversion may change the use of its matrix in this way.
pub(crate) fn may_change_use(cx: &Cx<'_>, from: Ty<'_>, to: Ty<'_>) -> bool {
    let both_ways = cx.has(Capability::CooperativeMatrixConversionsEXT);
    if used_as(from) == Some(ACCUMULATOR) {
        return both_ways || cx.has(Capability::CooperativeMatrixConversionsNV);
    }
    both_ways && used_as(to) == Some(ACCUMULATOR)
}

/// The positions in the operand's matrix type that must equal those in the result's, its use aside.
pub(crate) fn compared_size(cx: &Cx<'_>, conversion: &Inst) -> &'static [(usize, usize)] {
    let is_decorated = |id| cx.has_decoration(id, Decoration::CooperativeMatrixTransposeEXT);
    if conversion.op() == Op::CooperativeMatrixTransposeNV
        || conversion.result().is_some_and(is_decorated)
    {
        return &[(SCOPE, SCOPE), (ROWS, COLUMNS), (COLUMNS, ROWS)];
    }
    &[(SCOPE, SCOPE), (ROWS, ROWS), (COLUMNS, COLUMNS)]
}
