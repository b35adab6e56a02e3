//! Cooperative vectors: loads, stores, products with a matrix in memory, and accumulation.

use super::matrices::buffer;
use crate::rules::prelude::*;

const VECTOR: Pattern = opaque(Op::TypeVectorIdEXT);
const ELEMENTS: Pattern =
    pointer_to(&custom("an array of integer or float scalars or vectors", is_array_of_numbers));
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
    check(&[Op::CooperativeVectorOuterProductAccumulateNV], outer_product),
    check(&[Op::CooperativeVectorMatrixMulNV, Op::CooperativeVectorMatrixMulAddNV], product),
];

fn is_array_of_numbers(ty: Ty<'_>) -> bool {
    let is_numeric =
        |element: Ty<'_>| (element.is_scalar() || element.is_vector()) && element.width().is_some();
    ty.is_array() && ty.element().is_none_or(is_numeric)
}

fn outer_product<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [pointer, _offset, _left, right] = inst.required_args()?;
    buffer(cx, pointer)?;
    cx.expect(right, &SCALAR.vector().component_of(arg(2)))?;
    Ok(())
}

fn product<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const SUMS: Pattern = any_of(&[INT32.vector(), FLOAT.bits(&[16, 32]).vector()]);
    let [input, interpretation, matrix] = inst.required_args()?;
    buffer(cx, matrix)?;
    // A bias is three operands between those of the matrix and its number of rows.
    let has_bias = inst.op() == Op::CooperativeVectorMatrixMulAddNV;
    if has_bias {
        buffer(cx, inst.required(5)?)?;
    }
    let rows = if has_bias { inst.required(8)? } else { inst.required(5)? };
    let columns = rows.required_next()?;

    let result = cx.expect_result(inst, &SUMS)?;
    if let Some(lanes) = result.count()
        && let Some(count) = cx.int_at(rows)
        && count != lanes
    {
        let message = format!("the matrix has {count} rows, but the result has {lanes} components");
        return cx.error(code::COOPERATIVE_SHAPE, rows, message).emit_and_stop();
    }

    cx.leniently(departures::COOPERATIVE_VECTOR_INPUT, || cx.expect(input, &VECTOR)).keep_going();
    let read_as = ComponentType(cx.fixed_int(interpretation)? as u32);
    if matches!(read_as, ComponentType::SignedInt8PackedNV | ComponentType::UnsignedInt8PackedNV) {
        return Ok(());
    }
    let ty = cx.value(input)?;
    if ty.op() != Op::TypeVectorIdEXT {
        return Ok(());
    }
    let lanes = ty.count().or_unknown()?;
    let count = cx.fixed_int(columns)?;
    if count != lanes {
        let message =
            format!("the matrix has {count} columns, but the input has {lanes} components");
        return cx.error(code::COOPERATIVE_SHAPE, columns, message).emit_and_stop();
    }
    Ok(())
}
