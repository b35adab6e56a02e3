//! Constants, specialization constants and undefined values.

use super::composites::{constituents, has_shape, replicated};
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
        replicated_constant,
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
    if ty.op() == Op::TypeTensorARM {
        tensor(cx, inst, ty)?;
    } else {
        constituents(cx, inst)?;
    }
    constant_operands(cx, inst)
}

fn replicated_constant<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    constant_operands(cx, inst)?;
    replicated(cx, inst)
}

/// One dimension of a tensor type's shape.
fn extent(tensor: Ty<'_>, dimension: usize) -> Option<u64> {
    let shape = tensor.module.def_of(tensor.inst.arg(2)?)?;
    if !matches!(shape.op(), Op::ConstantComposite | Op::SpecConstantComposite) {
        return None;
    }
    tensor.module.int(shape.arg(dimension)?.id()?)
}

/// A tensor is made of its slices along the outermost dimension.
fn tensor<'a>(cx: &Cx<'a>, inst: &'a Inst, ty: Ty<'a>) -> Checked {
    let result = inst.result_type_arg()?;
    let element = ty.element().or_poisoned()?;
    if !has_shape(ty) {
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
        if rank > 1 && !is_slice(found, ty, rank) {
            let needed = format!("a tensor like {ty} without its outermost dimension");
            return cx.wrong_type(arg, needed).emit_and_stop();
        }
    }
    Ok(())
}

/// Whether `slice` is the tensor type `whole` without its outermost dimension, as far as constants
/// tell.
fn is_slice<'a>(slice: Ty<'a>, whole: Ty<'a>, whole_rank: u64) -> bool {
    let is_alike = slice.op() == Op::TypeTensorARM
        && slice.element() == whole.element()
        && has_shape(slice)
        && !differ(slice.fixed(1), Some(whole_rank - 1));
    if !is_alike {
        return false;
    }
    let mut dimension = 0;
    while let Some(own) = extent(slice, dimension)
        && let Some(outer) = extent(whole, dimension + 1)
    {
        if own != outer {
            return false;
        }
        dimension += 1;
    }
    true
}

/// Whether a type has a null value, provided that its parts have one.
fn can_be_null(ty: Ty<'_>) -> bool {
    match ty.op() {
        Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue => true,
        Op::TypeArray | Op::TypeMatrix | Op::TypeStruct => true,
        Op::TypeTensorARM => has_shape(ty),
        _ if ty.is_pointer() => ty.storage() != Some(StorageClass::PhysicalStorageBuffer),
        _ => ty.is_scalar() || ty.is_vector() || ty.is_cooperative_matrix(),
    }
}

fn null<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.type_of_result(inst)?;
    let Some(part) = ty.find(|part| !can_be_null(part)) else { return Ok(()) };
    let result = inst.result_type_arg()?;
    let verb = if part == ty { "is" } else { "holds" };
    let message = format!("{} {verb} {part}, which has no null value", cx.show_arg(result));
    cx.error(code::RESULT_TYPE, result, message).emit_and_stop()
}

fn data<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const INTEGERS: Pattern = array(&INT, &[]);
    let ty = cx.expect_result(inst, &INTEGERS)?;
    let given = inst.args_from(0).len() as u64;
    if given == 0 {
        let message = format!("`{}` needs at least one word of data", inst.name());
        return cx.error(code::CONSTITUENT_COUNT, inst, message).emit_and_stop();
    }
    let length = ty.count().or_unknown()?;
    let width = ty.element().or_poisoned()?.width().or_missing()?;
    let needed = length.saturating_mul(width.into()).div_ceil(32);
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
            let what = format_args!("before SPIR-V 1.4, {what}");
            match cx.capability_error(&[Capability::Kernel], place, what) {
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
