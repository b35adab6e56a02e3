//! What `RelaxedPrecision` can be applied to.

use super::wording::{subject, target_type};
use crate::rules::prelude::*;

/// Whether a type is made of 32-bit numbers or is an image or a sampler, or points to one of those.
fn can_be_relaxed(ty: Ty<'_>) -> bool {
    if ty.op() == Op::TypeUntypedPointerKHR {
        return true;
    }
    let value = if ty.is_pointer() { ty.pointee() } else { Some(ty) };
    let Some(value) = value.and_then(Ty::without_arrays) else { return true };
    let is_handle = matches!(value.op(), Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage);
    is_handle || value.width() == Some(32)
}

/// Whether an instruction's operands are what it works on, unlike indexes or a call's arguments.
fn operates_on_operands(inst: &Inst) -> bool {
    let Some(row) = inst.row() else { return false };
    !matches!(row.class, "Memory" | "Function" | "Type-Declaration") && !inst.is_variable()
}

pub(super) fn relaxed_precision<'a>(
    cx: &Cx<'a>,
    target: &'a Inst,
    found: Decorated<'a>,
) -> Checked {
    let has_type = found.member.is_some() || target.type_arg().is_some();
    let what = if has_type {
        let ty = target_type(cx, target, found)?;
        let has_relaxed_operand = || {
            let mut types = target.args_from(0).filter_map(|arg| cx.type_of(arg.id()?));
            types.any(can_be_relaxed)
        };
        if can_be_relaxed(ty) || (operates_on_operands(target) && has_relaxed_operand()) {
            return Ok(());
        }
        ty.to_string()
    } else {
        format!("an `{}`", target.name())
    };
    let name = subject(cx, target.result_id()?, found.member);
    let message = format!("`RelaxedPrecision` is for 32-bit numbers, but {name} is {what}");
    cx.warning(code::RELAXED_PRECISION, found.arg, message)
        .section("SPIR-V, Relaxed Precision")
        .related(target.name_place(), "its target")
        .emit_and_stop()
}
