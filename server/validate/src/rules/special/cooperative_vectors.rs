//! Cooperative vectors: loads, stores, products with a matrix in memory, and accumulation.

use super::cooperative_matrices::buffer;
use crate::rules::prelude::*;

const VECTOR: Pattern = opaque(Op::TypeVectorIdEXT);
const ELEMENTS: Pattern =
    pointer_to(&custom("an array of integer or float scalars or vectors", |ty| {
        ty.is_array()
            && ty.element().is_none_or(|element| {
                (element.is_scalar() || element.is_vector()) && element.width().is_some()
            })
    }));
/// `spirv-val` refuses only the inputs that it can measure; any other that is no cooperative vector is a warning.
const INPUT: Pattern =
    custom("a cooperative vector", |ty| !ty.is_array() && !ty.is_cooperative_matrix());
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
        &[ELEMENTS, OFFSET, VECTOR, VECTOR, INT32, INT32, INT32],
    ),
    signature(
        &[Op::CooperativeVectorMatrixMulNV],
        VECTOR,
        &[INPUT, FIXED, ELEMENTS, OFFSET, FIXED, FIXED, FIXED, FIXED, FLAG],
    ),
    signature(
        &[Op::CooperativeVectorMatrixMulAddNV],
        VECTOR,
        &[
            INPUT, FIXED, ELEMENTS, OFFSET, FIXED, ELEMENTS, OFFSET, FIXED, FIXED, FIXED, FIXED,
            FLAG,
        ],
    ),
    check(
        &[
            Op::CooperativeVectorLoadNV,
            Op::CooperativeVectorStoreNV,
            Op::CooperativeVectorReduceSumAccumulateNV,
        ],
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
    let rows = inst.arg(if has_bias { 8 } else { 5 })?;
    let input = inst.arg(0)?;
    let value = |arg: Arg<'a>| cx.int(arg.id()?);
    if let Some((lanes, count)) = cx.expect_result(inst, &SUMS)?.count().zip(value(rows)) {
        ensure!(
            cx,
            count == lanes,
            code::COOPERATIVE_SHAPE,
            rows,
            "the matrix has {count} rows, but the result has {lanes} components"
        );
    }
    cx.leniently(|| cx.expect(input, &VECTOR));
    let packed = [ComponentType::SignedInt8PackedNV, ComponentType::UnsignedInt8PackedNV];
    let is_packed = packed.contains(&ComponentType(value(inst.arg(1)?)? as u32));
    let columns = rows.following().next().filter(|_| !is_packed)?;
    let lanes = Some(cx.value(input)?).filter(|ty| ty.op() == Op::TypeVectorIdEXT)?.count()?;
    let count = value(columns)?;
    ensure!(
        cx,
        count == lanes,
        code::COOPERATIVE_SHAPE,
        columns,
        "the matrix has {count} columns, but the input has {lanes} components"
    );
    Some(())
}
