//! What OpenCL asks of a kernel's arguments, its built-ins and its 16-bit floats.
//!
//! The rules apply to every module of kernels, whatever its target: what runs one takes them over
//! from OpenCL.

use spvasm_grammar::{BuiltIn as B, FunctionParameterAttribute as Attribute};

use crate::rules::decorations::parameter_attributes::attribute;
use crate::rules::prelude::*;

#[rustfmt::skip]
const SOURCES_OF_HALVES: &[Op] = &[
    Op::Load, Op::Constant, Op::FConvert, Op::ConvertSToF, Op::ConvertUToF, Op::Bitcast,
    Op::FunctionParameter, Op::ExtInst,
];

pub(super) const RULES: &[Rule] = &[
    Rule::When(
        has_kernels,
        &[check(&[Op::FunctionParameter], argument), check(&[Op::Variable], builtin)],
    ),
    Rule::When(only_stores_halves, &[check(SOURCES_OF_HALVES, half)]),
];

/// Whether a module is one of kernels.
pub(super) fn has_kernels(cx: &Cx<'_>) -> bool {
    cx.features.memory == Some(MemoryModel::OpenCL) && !cx.has(Capability::Shader)
}

/// The bits of `size_t`.
pub(super) fn address_width(cx: &Cx<'_>) -> Checked<u32> {
    match cx.features.addressing {
        Some(AddressingModel::Physical32) => Ok(32),
        Some(AddressingModel::Physical64) => Ok(64),
        _ => Err(Stop::Missing),
    }
}

fn argument<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let function = cx.function.get().or_missing()?.header(cx.db()).result_id()?;
    let entry = cx.notes(function).iter().find(|note| note.op() == Op::EntryPoint).or_missing()?;
    let id = inst.result_id()?;
    let mut ty = cx.type_of_result(inst)?;
    if attribute(cx, id, Attribute::ByVal).is_some() {
        ty = ty.pointee().or_missing()?;
    }
    let fault = match ty.storage() {
        Some(class @ (StorageClass::Function | StorageClass::Generic | StorageClass::Input)) => {
            format!("a pointer into `{class}`")
        }
        Some(_) => return Ok(()),
        None if ty.is_array() => "an array".to_owned(),
        None => ty.find(|part| is_beyond_host(part, ty)).or_missing()?.to_string(),
    };
    let message =
        format!("{} is an argument of a kernel, but the host cannot pass {fault}", cx.show(id));
    cx.warning(code::KERNEL_ARGUMENT, inst.result_type_arg()?, message)
        .section("OpenCL, Kernel Arguments")
        .related(entry, "the kernel")
        .emit_and_stop()
}

/// Whether a part of an argument's type has no form on the host.
fn is_beyond_host<'a>(part: Ty<'a>, argument: Ty<'a>) -> bool {
    match part.op() {
        Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeSampledImage => true,
        Op::TypeBool | Op::TypeNamedBarrier => true,
        Op::TypeImage | Op::TypeSampler | Op::TypePipe | Op::TypeQueue => part != argument,
        _ => false,
    }
}

fn builtin<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !inst.is_global_variable() {
        return Ok(());
    }
    let found = cx.decoration(inst.result_id()?, Decoration::BuiltIn).or_missing()?;
    let builtin: B = found.get().or_missing()?;
    let (lanes, width) = match builtin {
        B::GlobalSize | B::GlobalInvocationId | B::GlobalOffset => (3, address_width(cx)?),
        B::WorkgroupSize | B::EnqueuedWorkgroupSize | B::LocalInvocationId => {
            (3, address_width(cx)?)
        }
        B::NumWorkgroups | B::WorkgroupId => (3, address_width(cx)?),
        B::GlobalLinearId | B::LocalInvocationIndex => (1, address_width(cx)?),
        B::WorkDim | B::SubgroupSize | B::SubgroupMaxSize | B::SubgroupId => (1, 32),
        B::NumSubgroups | B::NumEnqueuedSubgroups | B::SubgroupLocalInvocationId => (1, 32),
        B::SubgroupEqMask | B::SubgroupGeMask | B::SubgroupGtMask => (4, 32),
        B::SubgroupLeMask | B::SubgroupLtMask => (4, 32),
        _ => return Ok(()),
    };
    let ty = cx.variable_type(inst).or_poisoned()?;
    let is_integers = ty.scalar().is_some_and(Ty::is_int);
    if is_integers && ty.lanes() == Some(lanes) && ty.width() == Some(width) {
        return Ok(());
    }
    let needed = if lanes == 1 {
        format!("a {width}-bit integer")
    } else {
        format!("a vector of {lanes} {width}-bit integers")
    };
    let message = format!("`{builtin}` must be {needed} in this module, but it is {ty}");
    cx.warning(code::KERNEL_BUILTIN, inst.result_type_arg()?, message)
        .section("OpenCL, Built-in Variables")
        .related(found.arg, "the built-in")
        .emit_and_stop()
}

/// `Float16Buffer` allows only pointers to 16-bit floats, for `vload_half` and `vstore_half`.
fn only_stores_halves(cx: &Cx<'_>) -> bool {
    has_kernels(cx) && cx.has(Capability::Float16Buffer) && !cx.has(Capability::Float16)
}

fn half<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let scalar = cx.type_of_result(inst)?.scalar().or_missing()?;
    if !scalar.is_float() || scalar.width() != Some(16) || scalar.encoding().is_some() {
        return Ok(());
    }
    let error = cx.capability_error(
        &[Capability::Float16],
        inst.result_type_arg()?,
        "a value of 16-bit floats",
    );
    error.or_missing()?.into_warning(code::HALF_VALUE).section("SPIR-V, Capability").emit_and_stop()
}
