//! The limits on narrow types: 8- and 16-bit types that may only be stored, bfloat16, and 8-bit
//! floats.

use super::logic::{FLOAT_COMPARISONS, FLOAT_TESTS};
use crate::rules::prelude::*;

/// The instructions that have no meaning for a result in another encoding than IEEE 754's.
const IEEE_RESULT: &[Op] = &[
    Op::FNegate,
    Op::FAdd,
    Op::FSub,
    Op::FMul,
    Op::FDiv,
    Op::FRem,
    Op::FMod,
    Op::FmaKHR,
    Op::VectorTimesScalar,
    Op::MatrixTimesScalar,
    Op::VectorTimesMatrix,
    Op::MatrixTimesVector,
    Op::MatrixTimesMatrix,
    Op::OuterProduct,
    Op::AtomicLoad,
    Op::AtomicExchange,
    Op::AtomicFAddEXT,
    Op::AtomicFMinEXT,
    Op::AtomicFMaxEXT,
    Op::GroupNonUniformBroadcast,
    Op::GroupNonUniformBroadcastFirst,
    Op::GroupNonUniformShuffle,
    Op::GroupNonUniformShuffleXor,
    Op::GroupNonUniformShuffleUp,
    Op::GroupNonUniformShuffleDown,
    Op::GroupNonUniformQuadBroadcast,
    Op::GroupNonUniformQuadSwap,
    Op::GroupNonUniformRotateKHR,
    Op::GroupNonUniformFAdd,
    Op::GroupNonUniformFMul,
    Op::GroupNonUniformFMin,
];

pub(super) const RULES: &[Rule] = &[
    Rule::Every(storage_only),
    check(IEEE_RESULT, ieee_result),
    check(FLOAT_TESTS, ieee_operand::<0>),
    check(FLOAT_COMPARISONS, ieee_operand::<0>),
    check(&[Op::GroupNonUniformAllEqual], ieee_operand::<1>),
    check(&[Op::AtomicStore], |cx, inst| {
        cx.leniently(departures::ENCODED_FLOAT_OPERATIONS, || ieee_operand::<3>(cx, inst))
    }),
    check(&[Op::Dot], dot_product),
    check(&[Op::GroupNonUniformFMax], |cx, inst| {
        cx.leniently(departures::ENCODED_FLOAT_OPERATIONS, || ieee_result(cx, inst))
    }),
];

/// Refuses a type made of floats with an encoding of their own.
pub(crate) fn ieee(cx: &Cx<'_>, arg: Arg<'_>, ty: Ty<'_>) -> Checked {
    let Some(encoding) = ty.encoding() else { return Ok(()) };
    let message = format!(
        "{} is {ty}, but `{}` is not defined for `{encoding}`",
        cx.show_arg(arg),
        arg.inst().name()
    );
    cx.error(code::FLOAT_ENCODING, arg, message)
        .help("convert with `OpFConvert`, and compute with a wider float")
        .emit_and_stop()
}

pub(crate) fn ieee_result<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    ieee(cx, inst.result_type_arg()?, cx.type_of_result(inst)?)
}

fn ieee_operand<'a, const POSITION: usize>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = inst.required(POSITION)?;
    ieee(cx, arg, cx.type_of_value(arg)?)
}

/// The capability that a module lacks to compute with a scalar.
fn lacking(cx: &Cx<'_>, ty: Ty<'_>) -> Option<Capability> {
    let capability = match (ty.op(), ty.inst.arg(0)?.word()?) {
        (Op::TypeInt, 8) => Capability::Int8,
        (Op::TypeInt, 16) => Capability::Int16,
        (Op::TypeFloat, 16) if ty.encoding().is_none() => Capability::Float16,
        _ => return None,
    };
    if cx.has(capability) { None } else { Some(capability) }
}

/// Reports `what`, a phrase, if a type holds a scalar that may only be stored.
fn refuse<'a>(cx: &Cx<'a>, arg: Arg<'_>, ty: Ty<'a>, what: impl Fn() -> String) -> Checked {
    let Some(scalar) = ty.find(|part| lacking(cx, part).is_some()) else { return Ok(()) };
    let capability = lacking(cx, scalar).or_missing()?;
    // There is no error while a broken line may be what declares the capability.
    let mut error = cx.capability_error(&[capability], arg, what()).or_poisoned()?;
    if arg.position().is_some() {
        error = error.defined(arg);
    }
    let help =
        format!("without it, {scalar} can only be loaded, stored, copied and changed in width");
    error.help(help).emit_and_stop()
}

/// Whether an opcode may use a value of a type that can only be stored.
fn takes_storage_only(op: Op) -> bool {
    matches!(
        op,
        Op::Decorate
            | Op::DecorateId
            | Op::CopyObject
            | Op::Store
            | Op::FConvert
            | Op::UConvert
            | Op::SConvert
    )
}

/// Whether an instruction makes a value of its result type from nothing, or from other types.
fn makes_new_value(inst: &Inst) -> bool {
    inst.is_constant()
        || matches!(
            inst.op(),
            Op::Undef
                | Op::PoisonKHR
                | Op::CompositeConstruct
                | Op::CompositeConstructReplicateEXT
                | Op::ConvertFToU
                | Op::ConvertFToS
                | Op::ConvertSToF
                | Op::ConvertUToF
                | Op::Bitcast
        )
}

fn storage_only<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.features.has_storage_only_types || takes_storage_only(inst.op()) {
        return Ok(());
    }
    for (arg, id) in inst.uses() {
        if arg.kind() != Kind::IdResultType
            && let Some(ty) = cx.type_of(id)
        {
            refuse(cx, arg, ty, || format!("using {} in `{}`", cx.show(id), inst.name()))?;
        }
    }
    if !makes_new_value(inst) {
        return Ok(());
    }
    let result = inst.result_type_arg()?;
    let ty = cx.type_of_result(inst)?;
    refuse(cx, result, ty, || format!("making {ty} with `{}`", inst.name()))
}

/// A capability gives bfloat16 a dot product. The other encodings have none.
fn dot_product<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.type_of_result(inst)?;
    if ty.encoding() == Some(FPEncoding::BFloat16KHR) {
        return Ok(());
    }
    ieee(cx, inst.result_type_arg()?, ty)
}
