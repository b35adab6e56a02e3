//! Cooperative vectors: loads, stores, products with a matrix in memory, and accumulation.

use super::matrices::buffer;
use crate::rules::prelude::*;

const VECTOR: Pattern = opaque(Op::TypeVectorIdEXT);
const ELEMENTS: Pattern =
    pointer_to(&custom("an array of integer or float scalars or vectors", |ty| {
        ty.is_array()
            && ty.element().is_none_or(|element| {
                (element.is_scalar() || element.is_vector()) && element.width().is_some()
            })
    }));
/// `spirv-val` refuses only the inputs that it can measure; any other that is no cooperative vector
/// is a warning.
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
        |cx, inst| buffer(cx, inst.required(0)?),
    ),
    check(&[Op::CooperativeVectorOuterProductAccumulateNV], |cx, inst| {
        buffer(cx, inst.required(0)?)?;
        cx.expect(inst.required(3)?, &SCALAR.vector().component_of(arg(2))).map(drop)
    }),
    check(&[Op::CooperativeVectorMatrixMulNV, Op::CooperativeVectorMatrixMulAddNV], product),
];

fn product<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const SUMS: Pattern = any_of(&[INT32.vector(), FLOAT.bits(&[16, 32]).vector()]);
    let has_bias = inst.op() == Op::CooperativeVectorMatrixMulAddNV;
    buffer(cx, inst.required(2)?)?;
    if has_bias {
        buffer(cx, inst.required(5)?)?;
    }
    let rows = inst.required(if has_bias { 8 } else { 5 })?;
    let input = inst.required(0)?;
    let value = |arg: Arg<'a>| cx.int(arg.id()?);
    if let Some((lanes, count)) = cx.expect_result(inst, &SUMS)?.count().zip(value(rows))
        && count != lanes
    {
        let message = format!("the matrix has {count} rows, but the result has {lanes} components");
        return cx.error(code::COOPERATIVE_SHAPE, rows, message).emit_and_stop();
    }
    cx.leniently(departures::COOPERATIVE_VECTOR_INPUT, || cx.expect(input, &VECTOR)).keep_going();
    let packed = [ComponentType::SignedInt8PackedNV, ComponentType::UnsignedInt8PackedNV];
    let is_packed = packed.contains(&ComponentType(value(inst.required(1)?).or_unknown()? as u32));
    if is_packed {
        return Ok(());
    }
    let columns = rows.required_next()?;
    let ty = cx.value(input)?;
    if ty.op() != Op::TypeVectorIdEXT {
        return Ok(());
    }
    let lanes = ty.count().or_unknown()?;
    let count = value(columns).or_unknown()?;
    if count != lanes {
        let message =
            format!("the matrix has {count} columns, but the input has {lanes} components");
        return cx.error(code::COOPERATIVE_SHAPE, columns, message).emit_and_stop();
    }
    Ok(())
}
