//! Values that only some instructions may give or take: logical pointers and the results of
//! `OpSampledImage`.

use super::pointers::{consumed, has_logical_pointers, is_logical, produced};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Every(restricted_values)];

/// Whether an instruction's own rules already refuse or allow all such values. These are most of
/// any module.
#[inline]
fn is_settled(op: Op) -> bool {
    let is_arithmetic = (Op::SNegate..=Op::BitCount).contains(&op) && op != Op::Select;
    is_arithmetic
        || (Op::Nop..=Op::Line).contains(&op) && op != Op::Undef
        || (Op::Extension..=Op::Constant).contains(&op) && op != Op::ExtInst
        || (Op::Decorate..=Op::GroupMemberDecorate).contains(&op)
        || (Op::LoopMerge..=Op::Return).contains(&op)
        || matches!(
            op,
            Op::AccessChain | Op::InBoundsAccessChain | Op::DecorateId | Op::DecorateString
        )
}

fn restricted_values<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let op = inst.op();
    if is_settled(op) {
        return Ok(());
    }
    let are_logical = has_logical_pointers(cx);
    if are_logical && let Some(ty) = cx.result_type(inst).filter(|&ty| is_logical(ty)) {
        produced(cx, inst, ty)?;
    }
    let takes_pointers = !are_logical
        || matches!(op, Op::Load | Op::Store | Op::SpecConstantOp)
        || inst.is_extended();
    for operand in inst.args_from(usize::from(matches!(op, Op::Load | Op::Store))) {
        let Some(def) = cx.def_of(operand) else { continue };
        if def.op() == Op::SampledImage {
            sampled_image(cx, operand, def)?;
        } else if !takes_pointers
            && def.op() != Op::Function
            && let Some(ty) = cx.result_type(def).filter(|&ty| is_logical(ty))
        {
            consumed(cx, operand, ty)?;
        }
    }
    Ok(())
}

fn is_same_block<'a>(cx: &Cx<'a>, def: &'a Inst, user: &'a Inst) -> Option<bool> {
    // The two are nearly always neighbours, and looking back spares the chunk a dependency on the
    // control-flow graph.
    if def.key() < user.key()
        && let Some(stop) =
            cx.before(user).take(64).find(|&earlier| earlier == def || earlier.op() == Op::Label)
    {
        return Some(stop == def);
    }
    let cfg = cx.function.get()?.cfg(cx.db());
    Some(cfg.block_at(def.key()) == cfg.block_at(user.key()))
}

/// Drivers keep an image and its sampler apart, so they must see which two a sampling instruction
/// gets.
fn sampled_image<'a>(cx: &Cx<'a>, operand: Arg<'a>, def: &'a Inst) -> Checked {
    let user = operand.inst();
    let name = || cx.show_arg(operand);
    let op = user.op();
    if !is_same_block(cx, def, user).or_missing()? {
        let message = format!(
            "{} comes from `OpSampledImage`, so it must be used in the block that makes it",
            name()
        );
        let help = "repeat the `OpSampledImage` in this block";
        return cx
            .error(code::SAMPLED_IMAGE_USE, operand, message)
            .defined(operand)
            .help(help)
            .emit_and_stop();
    }
    let is_sampling = ["Sample", "Gather", "QCOM"]
        .iter()
        .any(|word| user.name().starts_with("OpImage") && user.name().contains(word));
    let is_allowed = is_sampling && op != Op::ImageQuerySamples
        || matches!(op, Op::Image | Op::ImageQueryLod | Op::SampledImage | Op::CopyObject)
        || op == Op::Phi && cx.options.before_hlsl_legalization
        || op == Op::Store && cx.has(Capability::BindlessTextureNV);
    if !is_allowed {
        let message = format!(
            "{} comes from `OpSampledImage`, whose result `{}` cannot take",
            name(),
            user.name()
        );
        return cx
            .error(code::SAMPLED_IMAGE_USE, operand, message)
            .defined(operand)
            .emit_and_stop();
    }
    Ok(())
}
