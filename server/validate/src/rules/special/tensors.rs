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
        let [tensor, dimension] = inst.args()?;
        let rank = cx.value(tensor)?.fixed(1)?;
        let index = cx.int(dimension.id()?)?;
        ensure!(
            cx,
            index < rank,
            code::TENSOR,
            dimension,
            "{} has {rank} dimensions, so none has the index {index}",
            cx.show_arg(tensor)
        );
        Some(())
    }),
];

const ELEMENT: Pattern = same(arg(0).element());
const ELEMENTS: Pattern = any_of(&[ELEMENT, array(&ELEMENT, &[])]);

/// An array with an element for each dimension.
fn by_dimension<'a>(cx: &Cx<'a>, arg: Arg<'a>, rank: Option<u64>) -> Option<()> {
    match rank.zip(cx.value(arg)?.count()) {
        Some((rank, count)) if rank != count => cx
            .wrong_type(arg, format!("an array of {rank} integers, one for each dimension"))
            .stop(),
        _ => Some(()),
    }
}

fn declaration<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    if !cx.named_type(inst.arg(0)?)?.is_scalar() {
        return cx.wrong_type(inst.arg(0)?, "a scalar").stop();
    }
    let rank = cx.int(inst.arg(1)?.id()?);
    ensure!(cx, rank != Some(0), code::TENSOR, inst.arg(1)?, "a tensor has at least one dimension");
    let shape = inst.arg(2)?;
    by_dimension(cx, shape, rank)?;
    let empty = cx
        .def_of(shape)?
        .args_from(0)
        .find(|size| size.id().and_then(|id| cx.int(id)) == Some(0))?;
    cx.error(code::TENSOR, shape, "each size in a tensor's shape must be at least 1")
        .related(empty, "this is 0")
        .stop()
}

fn access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use TensorOperands as T;
    let [tensor, coordinates] = inst.args()?;
    by_dimension(cx, coordinates, cx.value(tensor)?.fixed(1))?;
    let (mask, operands) = inst.find::<T>()?;
    let (forbidden, ordering) = match inst.op() {
        Op::TensorReadARM => (T::MakeElementAvailableARM, T::MakeElementVisibleARM),
        _ => (T::MakeElementVisibleARM | T::OutOfBoundsValueARM, T::MakeElementAvailableARM),
    };
    ensure!(
        cx,
        !operands.has(forbidden),
        code::TENSOR,
        mask,
        "`{}` cannot have `{}`",
        inst.name(),
        T(operands.0 & forbidden.0)
    );
    ensure!(
        cx,
        !operands.has(ordering) || operands.has(T::NonPrivateElementARM),
        code::TENSOR,
        mask,
        "`{ordering}` needs `NonPrivateElementARM` too"
    );
    cx.expect(mask.following().next().filter(|_| operands.has(T::OutOfBoundsValueARM))?, &ELEMENT)
        .map(drop)
}
