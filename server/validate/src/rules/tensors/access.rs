//! The tensors of `SPV_ARM_tensors`.

use crate::rules::prelude::*;

/// The position of the rank among the arguments of `OpTypeTensorARM`.
const RANK: usize = 1;

const RANKED: Pattern = custom("a tensor with a rank", |ty| {
    ty.op() == Op::TypeTensorARM && ty.inst.arg(RANK).is_some()
});
const INTEGERS: Pattern = array(&INT, &[]);

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::TypeTensorARM], SKIP, &[SKIP, INT.constant(), INTEGERS.constant()]),
    check(&[Op::TypeTensorARM], declaration),
    signature(&[Op::TensorReadARM], ELEMENTS, &[RANKED, INTEGERS]),
    signature(&[Op::TensorWriteARM], SKIP, &[RANKED, INTEGERS, ELEMENTS]),
    check(&[Op::TensorReadARM, Op::TensorWriteARM], access),
    signature(&[Op::TensorQuerySizeARM], INT, &[RANKED, INT.constant()]),
    check(&[Op::TensorQuerySizeARM], dimension),
];

const ELEMENT: Pattern = same(arg(0).element());
const ELEMENTS: Pattern = any_of(&[ELEMENT, array(&ELEMENT, &[])]);

fn dimension<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [tensor, dimension] = inst.required_args()?;
    let rank = cx.value(tensor)?.fixed(RANK).or_unknown()?;
    let index = cx.fixed_int(dimension)?;
    if index >= rank {
        let name = cx.show_arg(tensor);
        let message = format!("{name} has {rank} dimensions, so none has the index {index}");
        return cx.error(code::TENSOR, dimension, message).emit_and_stop();
    }
    Ok(())
}

/// Requires an array with an element for each dimension.
fn by_dimension<'a>(cx: &Cx<'a>, arg: Arg<'a>, rank: Option<u64>) -> Checked {
    if let Some(count) = cx.value(arg)?.count()
        && let Some(rank) = rank
        && count != rank
    {
        let needed = format!("an array of {rank} integers, one for each dimension");
        return cx.wrong_type(arg, needed).emit_and_stop();
    }
    Ok(())
}

fn declaration<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [element] = inst.required_args()?;
    if !cx.named_type(element)?.is_scalar() {
        return cx.wrong_type(element, "a scalar").emit_and_stop();
    }
    let rank_arg = inst.required(RANK)?;
    let rank = cx.int_at(rank_arg);
    if rank == Some(0) {
        let message = "a tensor has at least one dimension";
        return cx.error(code::TENSOR, rank_arg, message).emit_and_stop();
    }
    let shape = rank_arg.required_next()?;
    by_dimension(cx, shape, rank)?;
    for size in cx.definition(shape)?.args_from(0) {
        if cx.int_at(size) == Some(0) {
            let message = "each size in a tensor's shape must be at least 1";
            let error = cx.error(code::TENSOR, shape, message);
            return error.related(size, "this is 0").emit_and_stop();
        }
    }
    Ok(())
}

fn access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [tensor, coordinates] = inst.required_args()?;
    by_dimension(cx, coordinates, cx.value(tensor)?.fixed(RANK))?;
    let (mask, operands) = inst.enumerant::<TensorOperands>()?;
    let reads = inst.op() == Op::TensorReadARM;
    let forbidden = if reads {
        TensorOperands::MakeElementAvailableARM
    } else {
        TensorOperands::MakeElementVisibleARM | TensorOperands::OutOfBoundsValueARM
    };
    let ordering = if reads {
        TensorOperands::MakeElementVisibleARM
    } else {
        TensorOperands::MakeElementAvailableARM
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
