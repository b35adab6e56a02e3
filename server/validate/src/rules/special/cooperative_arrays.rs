//! Conversions between arrays and cooperative matrices, of `SPV_QCOM_cooperative_matrix_conversion`.

use super::cooperative_matrices::{COLUMNS, KHR, ROWS, SCOPE, USE};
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
        line(cx, (inst.type_arg()?, cx.result_type(inst)?), (inst.arg(0)?, cx.value(inst.arg(0)?)?))
    }),
    signature(&[Op::CompositeExtractCoopMatQCOM], array(&ANY, &[]), &[KHR]),
    check(&[Op::CompositeExtractCoopMatQCOM], |cx, inst| {
        line(cx, (inst.arg(0)?, cx.value(inst.arg(0)?)?), (inst.type_arg()?, cx.result_type(inst)?))
    }),
];

fn same_size<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let bits = |ty: Ty<'a>| ty.count()?.checked_mul(ty.element()?.width()?.into());
    let source = inst.arg(0)?;
    let wanted = bits(cx.result_type(inst)?)?;
    if bits(cx.value(source)?)? == wanted {
        Some(())
    } else {
        cx.wrong_type(source, format!("an array of {wanted} bits in all")).stop()
    }
}

/// The array holds one row of the matrix, or one column of a B matrix, as its components or packed into u32.
fn line<'a>(
    cx: &Cx<'a>,
    (matrix_arg, matrix): (Arg<'a>, Ty<'a>),
    (array_arg, array): (Arg<'a>, Ty<'a>),
) -> Option<()> {
    const FACTOR: Pattern = any_of(&[INT.bits(&[8]), FLOAT.bits(&[16, 32])]);
    if matrix.fixed(SCOPE).is_some_and(|scope| scope != u64::from(Scope::Subgroup.0)) {
        return cx.wrong_type(matrix_arg, "a matrix with `Subgroup` scope").stop();
    }
    let role = CooperativeMatrixUse(matrix.fixed(USE)? as u32);
    let component = matrix.element()?;
    let element = array.element()?;
    let inst = array_arg.inst();
    let is_factor = role != CooperativeMatrixUse::MatrixAccumulatorKHR;
    let components = if is_factor { &FACTOR } else { &WORD_OR_HALF };
    if !cx.matches(inst, components, component) {
        return cx
            .wrong_type(
                matrix_arg,
                format!("a `{role}` matrix whose component is {}", cx.describe(inst, components)),
            )
            .stop();
    }
    if element != component && !cx.matches(inst, &U32, element) {
        return cx.wrong_type(array_arg, format!("an array of {component} or of u32")).stop();
    }
    let length =
        matrix.fixed(if role == CooperativeMatrixUse::MatrixBKHR { ROWS } else { COLUMNS })?;
    let bits = length.checked_mul(component.width()?.into())?;
    ensure!(
        cx,
        !is_factor || bits == 256,
        code::COOPERATIVE_SHAPE,
        matrix_arg,
        "one invocation holds {bits} bits of {matrix}, but must hold 256 of a `{role}` matrix"
    );
    let wanted = bits / u64::from(element.width()?.max(1));
    if array.count()? == wanted {
        Some(())
    } else {
        cx.wrong_type(array_arg, format!("an array of {wanted} elements")).stop()
    }
}
