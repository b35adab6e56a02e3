//! The tensors of `SPV_ARM_tensors`.

use crate::rules::prelude::*;

const RANKED: Pattern =
    custom("a tensor with a rank", |ty| ty.op() == Op::TypeTensorARM && ty.inst.arg(1).is_some());
const INTEGERS: Pattern = array(&INT, &[]);

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::TypeTensorARM], SKIP, &[SKIP, INT.constant(), INTEGERS.constant()]),
    check(&[Op::TypeTensorARM], declaration),
    signature(&[Op::TensorReadARM], ELEMENTS, &[RANKED, INTEGERS]),
    signature(&[Op::TensorWriteARM], SKIP, &[RANKED, INTEGERS, ELEMENTS]),
    check(&[Op::TensorReadARM, Op::TensorWriteARM], access),
    signature(&[Op::TensorQuerySizeARM], INT, &[RANKED, INT.constant()]),
    check(&[Op::TensorQuerySizeARM], |cx, inst| {
        let [tensor, dimension] = inst.required_args()?;
        let rank = cx.value(tensor)?.fixed(1).or_unknown()?;
        let index = cx.fixed_int(dimension)?;
        if index >= rank {
            let message = format!(
                "{} has {rank} dimensions, so none has the index {index}",
                cx.show_arg(tensor)
            );
            return cx.error(code::TENSOR, dimension, message).emit_and_stop();
        }
        Ok(())
    }),
];

const ELEMENT: Pattern = same(arg(0).element());
const ELEMENTS: Pattern = any_of(&[ELEMENT, array(&ELEMENT, &[])]);

/// An array with an element for each dimension.
fn by_dimension<'a>(cx: &Cx<'a>, arg: Arg<'a>, rank: Option<u64>) -> Checked {
    match rank.zip(cx.value(arg)?.count()) {
        Some((rank, count)) if rank != count => cx
            .wrong_type(arg, format!("an array of {rank} integers, one for each dimension"))
            .emit_and_stop(),
        _ => Ok(()),
    }
}

fn declaration<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.named_type(inst.required(0)?)?.is_scalar() {
        return cx.wrong_type(inst.required(0)?, "a scalar").emit_and_stop();
    }
    let rank = cx.int_at(inst.required(1)?);
    if rank == Some(0) {
        let message = "a tensor has at least one dimension";
        return cx.error(code::TENSOR, inst.required(1)?, message).emit_and_stop();
    }
    let shape = inst.required(2)?;
    by_dimension(cx, shape, rank)?;
    let Some(empty) = cx
        .definition(shape)?
        .args_from(0)
        .find(|size| size.id().and_then(|id| cx.int(id)) == Some(0))
    else {
        return Ok(());
    };
    cx.error(code::TENSOR, shape, "each size in a tensor's shape must be at least 1")
        .related(empty, "this is 0")
        .emit_and_stop()
}

fn access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [tensor, coordinates] = inst.required_args()?;
    by_dimension(cx, coordinates, cx.value(tensor)?.fixed(1))?;
    let (mask, operands) = inst.enumerant::<TensorOperands>()?;
    let (forbidden, ordering) = match inst.op() {
        Op::TensorReadARM => {
            (TensorOperands::MakeElementAvailableARM, TensorOperands::MakeElementVisibleARM)
        }
        _ => (
            TensorOperands::MakeElementVisibleARM | TensorOperands::OutOfBoundsValueARM,
            TensorOperands::MakeElementAvailableARM,
        ),
    };
    if operands.has(forbidden) {
        let message =
            format!("`{}` cannot have `{}`", inst.name(), TensorOperands(operands.0 & forbidden.0));
        return cx.error(code::TENSOR, mask, message).emit_and_stop();
    }
    if operands.has(ordering) && !operands.has(TensorOperands::NonPrivateElementARM) {
        let message = format!("`{ordering}` needs `NonPrivateElementARM` too");
        return cx.error(code::TENSOR, mask, message).emit_and_stop();
    }
    if operands.has(TensorOperands::OutOfBoundsValueARM) {
        cx.expect(mask.required_next()?, &ELEMENT)?;
    }
    Ok(())
}
