//! Conversions between arrays and cooperative matrices, of
//! `SPV_QCOM_cooperative_matrix_conversion`.

use super::matrices::{COLUMNS, KHR, ROWS, SCOPE, USE};
use crate::rules::prelude::*;

const WORD_OR_HALF: Pattern = any_of(&[INT32, FLOAT.bits(&[16, 32])]);
const PLAIN_ARRAY: Pattern = array(&WORD_OR_HALF, &[]);

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::BitCastArrayQCOM], PLAIN_ARRAY, &[PLAIN_ARRAY]),
    check(&[Op::BitCastArrayQCOM], same_size),
    signature(
        &[Op::ExtractSubArrayQCOM],
        PLAIN_ARRAY,
        &[array(&same(RESULT.element()), &[]), INT32],
    ),
    signature(&[Op::CompositeConstructCoopMatQCOM], KHR, &[array(&ANY, &[])]),
    check(&[Op::CompositeConstructCoopMatQCOM], |cx, inst| {
        row_or_column(cx, inst.result_type_arg()?, inst.required(0)?)
    }),
    signature(&[Op::CompositeExtractCoopMatQCOM], array(&ANY, &[]), &[KHR]),
    check(&[Op::CompositeExtractCoopMatQCOM], |cx, inst| {
        row_or_column(cx, inst.required(0)?, inst.result_type_arg()?)
    }),
];

fn array_bits(array: Ty<'_>) -> Option<u64> {
    let width = array.element()?.width()?;
    array.count()?.checked_mul(width.into())
}

fn same_size<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [source] = inst.required_args()?;
    let wanted = array_bits(cx.type_of_result(inst)?).or_missing()?;
    if array_bits(cx.value(source)?).or_missing()? == wanted {
        return Ok(());
    }
    cx.wrong_type(source, format!("an array of {wanted} bits in all")).emit_and_stop()
}

/// The array holds one row of the matrix, or one column of a B matrix, as its components or packed
/// into u32.
fn row_or_column<'a>(cx: &Cx<'a>, matrix_arg: Arg<'a>, array_arg: Arg<'a>) -> Checked {
    const FACTOR: Pattern = any_of(&[INT.bits(&[8]), FLOAT.bits(&[16, 32])]);
    let matrix = cx.type_at(matrix_arg).or_poisoned()?;
    let array = cx.type_at(array_arg).or_poisoned()?;
    if matrix.fixed(SCOPE).is_some_and(|scope| scope != u64::from(Scope::Subgroup.0)) {
        return cx.wrong_type(matrix_arg, "a matrix with `Subgroup` scope").emit_and_stop();
    }
    let role = CooperativeMatrixUse(matrix.fixed(USE).or_unknown()? as u32);
    let component = matrix.element().or_poisoned()?;
    let element = array.element().or_poisoned()?;
    let inst = array_arg.inst();
    let is_factor = role != CooperativeMatrixUse::MatrixAccumulatorKHR;
    let components = if is_factor { &FACTOR } else { &WORD_OR_HALF };
    if !cx.matches(inst, components, component) {
        let needed =
            format!("a `{role}` matrix whose component is {}", cx.describe(inst, components));
        return cx.wrong_type(matrix_arg, needed).emit_and_stop();
    }
    if element != component && !cx.matches(inst, &U32, element) {
        return cx
            .wrong_type(array_arg, format!("an array of {component} or of u32"))
            .emit_and_stop();
    }
    let along = if role == CooperativeMatrixUse::MatrixBKHR { ROWS } else { COLUMNS };
    let length = matrix.fixed(along).or_unknown()?;
    let component_width = component.width().or_missing()?;
    let bits = length.checked_mul(component_width.into()).or_missing()?;
    if is_factor && bits != 256 {
        let message = format!(
            "one invocation holds {bits} bits of {matrix}, but must hold 256 of a `{role}` matrix"
        );
        return cx.error(code::COOPERATIVE_SHAPE, matrix_arg, message).emit_and_stop();
    }
    let element_width = element.width().or_missing()?.max(1);
    let wanted = bits / u64::from(element_width);
    if array.count().or_unknown()? == wanted {
        return Ok(());
    }
    cx.wrong_type(array_arg, format!("an array of {wanted} elements")).emit_and_stop()
}
