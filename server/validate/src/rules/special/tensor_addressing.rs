//! Tensor layouts and views, and the cooperative loads and stores that use them.

use super::cooperative_matrices::{KHR, buffer, callback, wrong_callback};
use crate::rules::prelude::*;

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
    check(&[Op::TypeTensorLayoutNV, Op::TypeTensorViewNV], declaration),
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

fn declaration<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let value = |arg: Arg<'a>| cx.int(arg.id()?);
    let [rank, second] = inst.args()?;
    ensure!(
        cx,
        value(rank).is_none_or(|rank| (1..=5).contains(&rank)),
        code::TENSOR,
        rank,
        "a tensor has 1 to 5 dimensions"
    );
    if inst.op() == Op::TypeTensorLayoutNV {
        let is_mode =
            cx.grammar().kind(Kind::TensorClampMode).valued(value(second)? as u32).is_some();
        ensure!(
            cx,
            is_mode,
            code::TENSOR,
            second,
            "{} is not a value of TensorClampMode",
            cx.show_arg(second)
        );
        return Some(());
    }
    let order = inst.args_from(2);
    let mut seen = Vec::new();
    let count = order.len() as u64;
    ensure!(
        cx,
        value(rank).is_none_or(|rank| rank == count),
        code::TENSOR,
        rank,
        "a view needs one position for each dimension, not {count}"
    );
    for (arg, position) in order.filter_map(|arg| Some((arg, value(arg)?))).take(6) {
        ensure!(
            cx,
            position < count && !seen.contains(&position),
            code::TENSOR,
            arg,
            "the positions must be the numbers below {count}, once each"
        );
        seen.push(position);
    }
    Some(())
}

fn one_for_each_dimension<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let each = match inst.op() {
        Op::TensorLayoutSetClampValueNV | Op::TensorViewSetClipNV => return Some(()),
        Op::TensorLayoutSliceNV => 2,
        _ => 1,
    };
    let wanted = cx.result_type(inst)?.fixed(0)?.checked_mul(each)?;
    let found = inst.args_from(1).len() as u64;
    ensure!(
        cx,
        wanted == found,
        code::TENSOR,
        inst,
        "`{}` needs {wanted} values for this type, not {found}",
        inst.name()
    );
    Some(())
}

fn access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    const BLOCK: Pattern = pointer_in(&[StorageClass::PhysicalStorageBuffer], &ANY);
    const COORDINATES: Pattern = array(&INT32, &[]);
    let [pointer, _, layout] = inst.args()?;
    buffer(cx, pointer)?;
    let (mask, operands) = inst.find::<TensorAddressingOperands>()?;
    let mut parameters = mask.following();
    if operands.has(TensorAddressingOperands::TensorView) {
        cx.expect(parameters.next()?, &VIEW)?;
    }
    let function =
        parameters.next().filter(|_| operands.has(TensorAddressingOperands::DecodeFunc))?;
    ensure!(
        cx,
        inst.op() == Op::CooperativeMatrixLoadTensorNV,
        code::TENSOR,
        mask,
        "only a load can have `DecodeFunc`"
    );
    let component = cx.result_type(inst)?.element()?;
    let rank = cx.value(layout)?.fixed(0);
    let is_coordinate = |ty: Ty<'a>| {
        cx.matches(inst, &COORDINATES, ty)
            && rank.zip(ty.count()).is_none_or(|(rank, count)| rank == count)
    };
    match callback(cx, function)? {
        (returned, taken)
            if returned == component
                && taken.len() >= 3
                && cx.matches(inst, &BLOCK, taken[0])
                && is_coordinate(taken[1])
                && is_coordinate(taken[2]) =>
        {
            Some(())
        }
        _ => wrong_callback(
            cx,
            function,
            format!(
                "take a `PhysicalStorageBuffer` pointer and two arrays with a 32-bit integer for each dimension, and return {component}"
            ),
        ),
    }
}
