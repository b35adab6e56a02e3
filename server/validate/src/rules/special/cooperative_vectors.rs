//! Cooperative vectors: loads, stores, products with a matrix in memory, and accumulation.

use super::cooperative_matrices::buffer;
use crate::rules::prelude::*;

const VECTOR: Pattern = opaque(Op::TypeVectorIdEXT);
const ELEMENTS: Pattern = pointer_to(&custom("an array of integer or float scalars or vectors", |ty| {
    ty.is_array()
        && ty.element().is_none_or(|element| (element.is_scalar() || element.is_vector()) && element.width().is_some())
}));
const OFFSET: Pattern = INT.bits(&[32, 64]);
const FIXED: Pattern = INT32.constant();
const FLAG: Pattern = BOOL.constant();

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::CooperativeVectorLoadNV], VECTOR, &[ELEMENTS, OFFSET]),
    signature(&[Op::CooperativeVectorStoreNV], SKIP, &[ELEMENTS, OFFSET, VECTOR]),
    signature(&[Op::CooperativeVectorReduceSumAccumulateNV], SKIP, &[ELEMENTS, OFFSET, VECTOR]),
    signature(
        &[Op::CooperativeVectorOuterProductAccumulateNV],
        SKIP,
        &[ELEMENTS, OFFSET, VECTOR, VECTOR, FIXED, FIXED, INT32],
    ),
    signature(
        &[Op::CooperativeVectorMatrixMulNV],
        VECTOR,
        &[VECTOR, FIXED, ELEMENTS, OFFSET, FIXED, FIXED, FIXED, FIXED, FLAG, INT32],
    ),
    signature(
        &[Op::CooperativeVectorMatrixMulAddNV],
        VECTOR,
        &[VECTOR, FIXED, ELEMENTS, OFFSET, FIXED, ELEMENTS, OFFSET, FIXED, FIXED, FIXED, FIXED, FLAG, INT32],
    ),
    check(
        &[Op::CooperativeVectorLoadNV, Op::CooperativeVectorStoreNV, Op::CooperativeVectorReduceSumAccumulateNV],
        |cx, inst| buffer(cx, inst.arg(0)?),
    ),
    check(&[Op::CooperativeVectorOuterProductAccumulateNV], |cx, inst| {
        buffer(cx, inst.arg(0)?)?;
        cx.expect(inst.arg(3)?, &SCALAR.vector().component_of(arg(2))).map(drop)
    }),
    check(&[Op::CooperativeVectorMatrixMulNV, Op::CooperativeVectorMatrixMulAddNV], product),
];

fn product<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    const SUMS: Pattern = any_of(&[INT32.vector(), FLOAT.bits(&[16, 32]).vector()]);
    let has_bias = inst.op() == Op::CooperativeVectorMatrixMulAddNV;
    buffer(cx, inst.arg(2)?)?;
    inst.arg(5).filter(|_| has_bias).map_or(Some(()), |bias| buffer(cx, bias))?;
    let (lanes, rows) = (cx.expect_result(inst, &SUMS)?.count()?, inst.arg(if has_bias { 8 } else { 5 })?);
    let count = cx.int(rows.id()?)?;
    ensure!(
        cx,
        count == lanes,
        code::COOPERATIVE_SHAPE,
        rows,
        "the matrix has {count} rows, but the result has {lanes} components"
    );
    Some(())
}
