//! Tensor layouts and views, and the cooperative loads and stores that use them.

use crate::rules::cooperative::callbacks::{callback, wrong_callback};
use crate::rules::cooperative::matrices::{KHR, buffer};
use crate::rules::prelude::*;
use crate::rules::values::shapes::differ;

const LAYOUT: Pattern = opaque(Op::TypeTensorLayoutNV);
const VIEW: Pattern = opaque(Op::TypeTensorViewNV);
const SETTER: &[Pattern] = &[same(RESULT), INT32.repeated()];
const LAYOUT_SETTERS: &[Op] = &[
    Op::TensorLayoutSetDimensionNV,
    Op::TensorLayoutSetStrideNV,
    Op::TensorLayoutSliceNV,
    Op::TensorLayoutSetClampValueNV,
    Op::TensorLayoutSetBlockSizeNV,
];
const VIEW_SETTERS: &[Op] =
    &[Op::TensorViewSetDimensionNV, Op::TensorViewSetStrideNV, Op::TensorViewSetClipNV];

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::TypeTensorLayoutNV], SKIP, &[INT32, INT32]),
    signature(&[Op::TypeTensorViewNV], SKIP, &[INT32, BOOL, INT32.repeated()]),
    check(&[Op::TypeTensorLayoutNV], layout_type),
    check(&[Op::TypeTensorViewNV], view_type),
    signature(&[Op::CreateTensorLayoutNV], LAYOUT, &[]),
    signature(&[Op::CreateTensorViewNV], VIEW, &[]),
    signature(LAYOUT_SETTERS, LAYOUT, SETTER),
    signature(VIEW_SETTERS, VIEW, SETTER),
    check(LAYOUT_SETTERS, one_for_each_dimension),
    check(VIEW_SETTERS, one_for_each_dimension),
    signature(&[Op::CooperativeMatrixLoadTensorNV], KHR, &[POINTER, same(RESULT), LAYOUT]),
    signature(&[Op::CooperativeMatrixStoreTensorNV], SKIP, &[POINTER, KHR, LAYOUT]),
    check(&[Op::CooperativeMatrixLoadTensorNV, Op::CooperativeMatrixStoreTensorNV], access),
];

const MOST_DIMENSIONS: u64 = 5;

fn rank_in_range(cx: &Cx<'_>, rank: Arg<'_>) -> Checked {
    if cx.int_at(rank).is_some_and(|rank| !(1..=MOST_DIMENSIONS).contains(&rank)) {
        return cx.error(code::TENSOR, rank, "a tensor has 1 to 5 dimensions").emit_and_stop();
    }
    Ok(())
}

fn layout_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [rank, clamp_mode] = inst.required_args()?;
    rank_in_range(cx, rank)?;
    let word = cx.fixed_int(clamp_mode)? as u32;
    if cx.grammar().kind(Kind::TensorClampMode).valued(word).is_none() {
        let message = format!("{} is not a value of TensorClampMode", cx.show_arg(clamp_mode));
        return cx.error(code::TENSOR, clamp_mode, message).emit_and_stop();
    }
    Ok(())
}

fn view_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [rank] = inst.required_args()?;
    rank_in_range(cx, rank)?;
    let permutation = inst.args_from(2);
    let count = permutation.len() as u64;
    if cx.int_at(rank).is_some_and(|rank| rank != count) {
        let message = format!("a view needs one position for each dimension, not {count}");
        return cx.error(code::TENSOR, rank, message).emit_and_stop();
    }
    let mut seen = Vec::new();
    for arg in permutation {
        let Some(position) = cx.int_at(arg) else { continue };
        if position >= count || seen.contains(&position) {
            let message = format!("the positions must be the numbers below {count}, once each");
            return cx.error(code::TENSOR, arg, message).emit_and_stop();
        }
        seen.push(position);
        // With a specialized rank the list may have any length, and `seen` is searched for each.
        if seen.len() as u64 > MOST_DIMENSIONS {
            break;
        }
    }
    Ok(())
}

fn one_for_each_dimension<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let each = match inst.op() {
        Op::TensorLayoutSetClampValueNV | Op::TensorViewSetClipNV => return Ok(()),
        Op::TensorLayoutSliceNV => 2,
        _ => 1,
    };
    let rank = cx.type_of_result(inst)?.fixed(0).or_unknown()?;
    let wanted = rank.checked_mul(each).or_missing()?;
    let found = inst.args_from(1).len() as u64;
    if wanted != found {
        let message = format!("`{}` needs {wanted} values for this type, not {found}", inst.name());
        return cx.error(code::TENSOR, inst, message).emit_and_stop();
    }
    Ok(())
}

fn access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [pointer] = inst.required_args()?;
    buffer(cx, pointer)?;
    let (mask, operands) = inst.enumerant::<TensorAddressingOperands>()?;
    let mut parameters = mask.following();
    if operands.has(TensorAddressingOperands::TensorView) {
        cx.expect(parameters.next().or_missing()?, &VIEW)?;
    }
    let decodes_vectors = operands.has(TensorAddressingOperands::DecodeVectorFunc);
    if !operands.has(TensorAddressingOperands::DecodeFunc) {
        if decodes_vectors {
            let message = "`DecodeVectorFunc` needs `DecodeFunc` beside it";
            return cx.error(code::TENSOR, mask, message).emit_and_stop();
        }
        return Ok(());
    }
    if inst.op() != Op::CooperativeMatrixLoadTensorNV {
        return cx.error(code::TENSOR, mask, "only a load can have `DecodeFunc`").emit_and_stop();
    }
    decoder(cx, parameters.next().or_missing()?, &same(RESULT.element()))?;
    if decodes_vectors {
        let vector = NUMBER.vector().lanes(&[2, 4, 8]).component_of(RESULT);
        decoder(cx, parameters.next().or_missing()?, &vector)?;
    }
    Ok(())
}

/// Checks a function that decodes the blocks of a tensor for a load.
fn decoder<'a>(cx: &Cx<'a>, function: Arg<'a>, result: &Pattern) -> Checked {
    const BLOCK: Pattern = pointer_in(&[StorageClass::PhysicalStorageBuffer], &ANY);
    const COORDINATES: Pattern = array(&INT32, &[]);
    let load = function.inst();
    let rank = cx.value(load.required(2)?)?.fixed(0);
    let is_coordinate =
        |ty: Ty<'a>| cx.matches(load, &COORDINATES, ty) && !differ(rank, ty.count());
    let found = callback(cx, function)?;
    if let [block, outer, inner, ..] = found.parameters[..]
        && cx.matches(load, result, found.returned)
        && cx.matches(load, &BLOCK, block)
        && is_coordinate(outer)
        && is_coordinate(inner)
    {
        return Ok(());
    }
    let takes =
        "a `PhysicalStorageBuffer` pointer and two arrays with a 32-bit integer for each dimension";
    wrong_callback(cx, function, format!("take {takes}, and return {}", cx.describe(load, result)))
}
