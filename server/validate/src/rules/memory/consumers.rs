//! Values that only some instructions may give or take: logical pointers and the results of
//! `OpSampledImage`.

use super::pointers::{consumed, has_logical_pointers, is_logical, produced};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Every(restricted_values)];

/// Whether an instruction's own rules already refuse or allow all such values. These are most of
/// any module.
#[inline]
fn is_settled(op: Op) -> bool {
    if matches!(op, Op::Select | Op::Undef | Op::ExtInst) {
        return false;
    }
    let is_arithmetic = (Op::SNegate..=Op::BitCount).contains(&op);
    let is_debug = (Op::Nop..=Op::Line).contains(&op);
    let is_declaration = (Op::Extension..=Op::Constant).contains(&op);
    let is_annotation = (Op::Decorate..=Op::GroupMemberDecorate).contains(&op)
        || matches!(op, Op::DecorateId | Op::DecorateString);
    let is_control_flow = (Op::LoopMerge..=Op::Return).contains(&op);
    let is_chain = matches!(op, Op::AccessChain | Op::InBoundsAccessChain);
    is_arithmetic || is_debug || is_declaration || is_annotation || is_control_flow || is_chain
}

fn restricted_values<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let op = inst.op();
    if is_settled(op) {
        return Ok(());
    }
    let are_logical = has_logical_pointers(cx);
    if are_logical
        && let Some(ty) = cx.result_type(inst)
        && is_logical(ty)
    {
        produced(cx, inst, ty)?;
    }
    let is_access = matches!(op, Op::Load | Op::Store);
    let takes_pointers =
        !are_logical || is_access || op == Op::SpecConstantOp || inst.is_extended();
    // The pointer of a load or a store has its own rule.
    let first = if is_access { 1 } else { 0 };
    for operand in inst.args_from(first) {
        let Some(def) = cx.def_of(operand) else { continue };
        if def.op() == Op::SampledImage {
            sampled_image(cx, operand, def)?;
        } else if !takes_pointers
            && def.op() != Op::Function
            && let Some(ty) = cx.result_type(def)
            && is_logical(ty)
        {
            consumed(cx, operand, ty)?;
        }
    }
    Ok(())
}

/// `None` outside a function.
pub(super) fn is_same_block<'a>(cx: &Cx<'a>, def: &'a Inst, user: &'a Inst) -> Option<bool> {
    // The two are nearly always neighbours, and looking back spares the chunk a dependency on the
    // control-flow graph.
    const NEIGHBOURS: usize = 64;
    if def.key() < user.key() {
        for earlier in cx.before(user).take(NEIGHBOURS) {
            if earlier == def {
                return Some(true);
            }
            if earlier.op() == Op::Label {
                return Some(false);
            }
        }
    }
    let labels = cx.function.get()?.labels(cx.db());
    Some(labels.block_at(def.key()) == labels.block_at(user.key()))
}

fn takes_sampled_image(cx: &Cx<'_>, user: &Inst) -> bool {
    match user.op() {
        Op::Image | Op::ImageQueryLod | Op::SampledImage | Op::CopyObject => true,
        Op::ImageQuerySamples => false,
        Op::Phi => cx.options.before_hlsl_legalization,
        Op::Store => cx.has(Capability::BindlessTextureNV),
        _ => {
            let name = user.name();
            name.starts_with("OpImage")
                && ["Sample", "Gather", "QCOM"].iter().any(|word| name.contains(word))
        }
    }
}

/// Drivers keep an image and its sampler apart, so they must see which two a sampling instruction
/// gets.
fn sampled_image<'a>(cx: &Cx<'a>, operand: Arg<'a>, def: &'a Inst) -> Checked {
    let user = operand.inst();
    let name = || cx.show_arg(operand);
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
    if !takes_sampled_image(cx, user) {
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
