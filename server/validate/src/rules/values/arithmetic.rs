//! Arithmetic instructions.

use crate::rules::prelude::*;

const INTS: Pattern = INT.or_vector().or_cooperative();
const FLOATS: Pattern = FLOAT.or_vector().or_cooperative();

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::SNegate, Op::IAdd, Op::ISub, Op::IMul, Op::SDiv], INTS, &[INT.like(RESULT).repeated()]),
    signature(&[Op::FNegate, Op::FAdd, Op::FSub, Op::FMul, Op::FDiv], FLOATS, &[same(RESULT).repeated()]),
    check(&[Op::Transpose], transpose),
];

fn transpose<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    const MATRIX: Pattern = matrix(&FLOAT.vector().component_of(RESULT), &[]);
    let [operand] = inst.args()?;
    let (result, source) = (cx.expect_result(inst, &MATRIX)?, cx.expect(operand, &MATRIX)?);
    let is_flipped = result.count() == source.element()?.count() && source.count() == result.element()?.count();
    ensure!(cx, is_flipped, code::RESULT_TYPE, inst.type_arg()?, "{result} is not the transpose of {source}");
    Some(())
}
