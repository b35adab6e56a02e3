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
    check(&[Op::ConstantSampler], sampler),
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
fn constant_operands<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    for arg in inst.args_from(0).filter(|arg| arg.id().is_some()) {
        let def = cx.definition(arg)?;
        if !def.is_constant() && !matches!(def.op(), Op::Undef | Op::PoisonKHR) {
            return cx.wrong_kind(arg, "a constant").emit_and_stop();
        }
        if def.is_spec_constant() && !inst.is_spec_constant() {
            let other = inst.name().replace("OpConstant", "OpSpecConstant");
            return cx
                .wrong_kind(arg, "a fixed constant")
                .help(format!("use `{other}`"))
                .emit_and_stop();
        }
    }
    Ok(())
}

fn composite<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.type_of_result(inst)?;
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
fn tensor<'a>(cx: &Cx<'a>, inst: &'a Inst, ty: Ty<'a>) -> Checked {
    let result = inst.result_type_arg()?;
    let element = ty.element().or_poisoned()?;
    if ty.inst.arg(2).is_none() {
        return cx.wrong_type(result, "a tensor with a shape").emit_and_stop();
    }
    let rank = ty.fixed(1).or_unknown()?;
    let given = inst.args_from(0).len() as u64;
    if let Some(needed) = extent(ty, 0)
        && needed != given
    {
        let message = format!(
            "the outermost dimension of {ty} is {needed}, but this gives {}",
            counted(given as usize, "constituent")
        );
        return cx.error(code::CONSTITUENT_COUNT, inst, message).defined(result).emit_and_stop();
    }
    for arg in inst.args_from(0) {
        let found = cx.value(arg)?;
        if rank == 1 && found != element {
            return cx.wrong_type(arg, element).emit_and_stop();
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
                .emit_and_stop();
        }
    }
    Ok(())
}

fn null<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.type_of_result(inst)?;
    let culprit = ty
        .find(|ty| match ty.op() {
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue => false,
            Op::TypeArray | Op::TypeMatrix | Op::TypeStruct => false,
            Op::TypeTensorARM => ty.inst.arg(2).is_none(),
            _ if ty.is_pointer() => ty.storage() == Some(StorageClass::PhysicalStorageBuffer),
            _ => !(ty.is_scalar() || ty.is_vector() || ty.is_cooperative_matrix()),
        })
        .or_missing()?;
    let result = inst.result_type_arg()?;
    let verb = if culprit == ty { "is" } else { "holds" };
    cx.error(
        code::RESULT_TYPE,
        result,
        format!("{} {verb} {culprit}, which has no null value", cx.show_arg(result)),
    )
    .emit_and_stop()
}

fn data<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const INTEGERS: Pattern = array(&INT, &[]);
    let ty = cx.expect_result(inst, &INTEGERS)?;
    let given = inst.args_from(0).len() as u64;
    if given == 0 {
        let message = format!("`{}` needs at least one word of data", inst.name());
        return cx.error(code::CONSTITUENT_COUNT, inst, message).emit_and_stop();
    }
    let needed = ty
        .count()
        .or_unknown()?
        .saturating_mul(ty.element().or_poisoned()?.width().or_missing()?.into())
        .div_ceil(32);
    if given != needed {
        let message =
            format!("{ty} fills {}, but this gives {given}", counted(needed as usize, "word"));
        return cx.error(code::CONSTITUENT_COUNT, inst, message).emit_and_stop();
    }
    Ok(())
}

/// Which operations a specialization constant may use. Their own rules check the types.
fn operation<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let op = inst.row().or_poisoned()?.op();
    let place = inst.operands().nth(2).or_missing()?;
    let what = format_args!("`{op}` in a specialization constant");
    match op {
        Op::QuantizeToF16 => cx.require(&[Capability::Shader], place, what),
        Op::UConvert if cx.since(4) || cx.has_extension("SPV_AMD_gpu_shader_int16") => Ok(()),
        Op::UConvert => {
            let error = cx.capability_error(
                &[Capability::Kernel],
                place,
                format_args!("before SPIR-V 1.4, {what}"),
            );
            match error {
                Some(error) => error.by_version().emit_and_stop(),
                None => Ok(()),
            }
        }
        Op::ConvertFToS
        | Op::ConvertSToF
        | Op::ConvertFToU
        | Op::ConvertUToF
        | Op::ConvertPtrToU
        | Op::ConvertUToPtr
        | Op::GenericCastToPtr
        | Op::PtrCastToGeneric
        | Op::Bitcast
        | Op::FNegate
        | Op::FAdd
        | Op::FSub
        | Op::FMul
        | Op::FDiv
        | Op::FRem
        | Op::FMod
        | Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::PtrAccessChain
        | Op::InBoundsPtrAccessChain => cx.require(&[Capability::Kernel], place, what),
        _ => Ok(()),
    }
}

fn sampler<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if cx.type_of_result(inst)?.op() == Op::TypeSampler {
        return Ok(());
    }
    let result = inst.result_type_arg()?;
    cx.wrong_type(result, "an `OpTypeSampler`").defined(result).emit_and_stop()
}
