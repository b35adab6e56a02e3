//! Constants, specialization constants and undefined values.

use super::composites::{constituents, replicated};
use super::shapes::differ;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    signature(
        &[Op::ConstantTrue, Op::ConstantFalse, Op::SpecConstantTrue, Op::SpecConstantFalse],
        BOOL,
        &[],
    ),
    check(&[Op::ConstantSampler], |cx, inst| {
        let result = inst
            .type_arg()
            .filter(|_| cx.result_type(inst).is_some_and(|ty| ty.op() != Op::TypeSampler))?;
        cx.wrong_type(result, "an `OpTypeSampler`").defined(result).stop()
    }),
    signature(
        &[Op::Undef, Op::PoisonKHR],
        custom("a type other than void", |ty| !ty.is_void()),
        &[],
    ),
    check(&[Op::ConstantComposite, Op::SpecConstantComposite], composite),
    check(
        &[Op::ConstantCompositeReplicateEXT, Op::SpecConstantCompositeReplicateEXT],
        |cx, inst| constant_operands(cx, inst).and_then(|()| replicated(cx, inst)),
    ),
    check(&[Op::ConstantNull], null),
    check(&[Op::ConstantDataKHR, Op::SpecConstantDataKHR], data),
    check(&[Op::SpecConstantOp], operation),
    Rule::Exempt(
        &[Op::ConstantStringAMDX, Op::SpecConstantStringAMDX],
        "its one operand is a string",
    ),
];

/// Requires constants, and in an ordinary constant those that specialization cannot change.
fn constant_operands<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    for arg in inst.args_from(0).filter(|arg| arg.id().is_some()) {
        let def = cx.def_of(arg)?;
        if !def.is_constant() && !matches!(def.op(), Op::Undef | Op::PoisonKHR) {
            return cx.wrong_kind(arg, "a constant").stop();
        }
        if def.is_spec_constant() && !inst.is_spec_constant() {
            let other = inst.name().replace("OpConstant", "OpSpecConstant");
            return cx.wrong_kind(arg, "a fixed constant").help(format!("use `{other}`")).stop();
        }
    }
    Some(())
}

fn composite<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let ty = cx.result_type(inst)?;
    if ty.op() == Op::TypeTensorARM { tensor(cx, inst, ty) } else { constituents(cx, inst) }?;
    constant_operands(cx, inst)
}

/// One dimension of a tensor type's shape.
fn extent(tensor: Ty<'_>, dimension: usize) -> Option<u64> {
    let shape = tensor.module.def_of(tensor.inst.arg(2)?)?;
    let shape = Some(shape)
        .filter(|shape| matches!(shape.op(), Op::ConstantComposite | Op::SpecConstantComposite))?;
    tensor.module.int(shape.arg(dimension)?.id()?)
}

/// A tensor is made of its slices along the outermost dimension.
fn tensor<'a>(cx: &Cx<'a>, inst: &'a Inst, ty: Ty<'a>) -> Option<()> {
    let result = inst.type_arg()?;
    let element = ty.element()?;
    if ty.inst.arg(2).is_none() {
        return cx.wrong_type(result, "a tensor with a shape").stop();
    }
    let rank = ty.fixed(1)?;
    let given = inst.args_from(0).len() as u64;
    if let Some(needed) = extent(ty, 0).filter(|&needed| needed != given) {
        let message = format!(
            "the outermost dimension of {ty} is {needed}, but this gives {}",
            counted(given as usize, "constituent")
        );
        return cx.error(code::CONSTITUENT_COUNT, inst, message).defined(result).stop();
    }
    for arg in inst.args_from(0) {
        let found = cx.value(arg)?;
        if rank == 1 && found != element {
            return cx.wrong_type(arg, element).stop();
        }
        let is_slice = found.op() == Op::TypeTensorARM
            && found.element() == Some(element)
            && found.inst.arg(2).is_some()
            && !differ(found.fixed(1), rank.checked_sub(1))
            && (0..)
                .map_while(|at| extent(found, at).zip(extent(ty, at + 1)))
                .all(|(own, outer)| own == outer);
        if rank > 1 && !is_slice {
            return cx
                .wrong_type(arg, format_args!("a tensor like {ty} without its outermost dimension"))
                .stop();
        }
    }
    Some(())
}

fn null<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use Op as O;
    let ty = cx.result_type(inst)?;
    let culprit = ty.find(|ty| match ty.op() {
        O::TypeEvent | O::TypeDeviceEvent | O::TypeReserveId | O::TypeQueue => false,
        O::TypeArray | O::TypeMatrix | O::TypeStruct => false,
        O::TypeTensorARM => ty.inst.arg(2).is_none(),
        _ if ty.is_pointer() => ty.storage() == Some(StorageClass::PhysicalStorageBuffer),
        _ => !(ty.is_scalar() || ty.is_vector() || ty.is_cooperative_matrix()),
    })?;
    let result = inst.type_arg()?;
    let verb = if culprit == ty { "is" } else { "holds" };
    cx.error(
        code::RESULT_TYPE,
        result,
        format!("{} {verb} {culprit}, which has no null value", cx.show_arg(result)),
    )
    .stop()
}

fn data<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    const INTEGERS: Pattern = array(&INT, &[]);
    let ty = cx.expect_result(inst, &INTEGERS)?;
    let given = inst.args_from(0).len() as u64;
    ensure!(
        cx,
        given > 0,
        code::CONSTITUENT_COUNT,
        inst,
        "`{}` needs at least one word of data",
        inst.name()
    );
    let needed = ty.count()?.saturating_mul(ty.element()?.width()?.into()).div_ceil(32);
    ensure!(
        cx,
        given == needed,
        code::CONSTITUENT_COUNT,
        inst,
        "{ty} fills {}, but this gives {given}",
        counted(needed as usize, "word")
    );
    Some(())
}

/// Which operations a specialization constant may use. Their own rules check the types.
fn operation<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use Op as O;
    let op = inst.row()?.op();
    let place = inst.operands().nth(2)?;
    let what = format_args!("`{op}` in a specialization constant");
    match op {
        O::QuantizeToF16 => cx.require(&[Capability::Shader], place, what),
        O::UConvert if cx.since(4) || cx.has_extension("SPV_AMD_gpu_shader_int16") => Some(()),
        O::UConvert => {
            let error =
                cx.lacks(&[Capability::Kernel], place, format_args!("before SPIR-V 1.4, {what}"));
            error.map_or(Some(()), |error| error.by_version().stop())
        }
        O::ConvertFToS
        | O::ConvertSToF
        | O::ConvertFToU
        | O::ConvertUToF
        | O::ConvertPtrToU
        | O::ConvertUToPtr
        | O::GenericCastToPtr
        | O::PtrCastToGeneric
        | O::Bitcast
        | O::FNegate
        | O::FAdd
        | O::FSub
        | O::FMul
        | O::FDiv
        | O::FRem
        | O::FMod
        | O::AccessChain
        | O::InBoundsAccessChain
        | O::PtrAccessChain
        | O::InBoundsPtrAccessChain => cx.require(&[Capability::Kernel], place, what),
        _ => Some(()),
    }
}
