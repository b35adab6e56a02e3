//! Operands that constants put outside the range for which an instruction is defined.

use spvasm_semantics::arithmetic::UndefinedKind;
use spvasm_semantics::folding::{Folder, Proof};

use super::guards::require_live;
use crate::rules::prelude::*;

/// Vulkan allows no larger subgroup, and a ballot has as many bits.
const LARGEST_SUBGROUP: u64 = 128;

/// The greatest value of an integer argument.
#[derive(Clone, Copy)]
pub(super) struct Range {
    position: usize,
    greatest: u64,
    /// The clause that says why.
    reason: &'static str,
}

#[inline]
#[rustfmt::skip]
pub(super) fn range_of(op: Op) -> Option<Range> {
    let range = |position, greatest, reason| Range { position, greatest, reason };
    let lane = |position| {
        range(position, LARGEST_SUBGROUP - 1, "a subgroup has at most 128 invocations")
    };
    let found = match op {
        Op::GroupNonUniformQuadBroadcast => range(2, 3, "the invocations of a quad are 0 to 3"),
        Op::GroupNonUniformQuadSwap => range(2, 2, "the directions of a swap are 0, 1 and 2"),
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle | Op::GroupNonUniformShuffleXor
        | Op::GroupNonUniformShuffleUp | Op::GroupNonUniformShuffleDown
        | Op::GroupNonUniformBallotBitExtract => lane(2),
        Op::SubgroupReadInvocationKHR => lane(1),
        Op::GroupNonUniformRotateKHR | Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd
        | Op::GroupNonUniformIMul | Op::GroupNonUniformFMul | Op::GroupNonUniformSMin
        | Op::GroupNonUniformUMin | Op::GroupNonUniformFMin | Op::GroupNonUniformSMax
        | Op::GroupNonUniformUMax | Op::GroupNonUniformFMax | Op::GroupNonUniformBitwiseAnd
        | Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformBitwiseXor
        | Op::GroupNonUniformLogicalAnd | Op::GroupNonUniformLogicalOr
        | Op::GroupNonUniformLogicalXor => {
            range(3, LARGEST_SUBGROUP, "a cluster lies in a subgroup, of at most 128 invocations")
        }
        Op::ImageGather | Op::ImageSparseGather => {
            range(2, 3, "the components of a texel are 0 to 3")
        }
        _ => return None,
    };
    Some(found)
}

pub(super) fn check_range<'a>(
    cx: &Cx<'a>,
    folder: &Folder<'a, '_>,
    inst: &'a Inst,
    range: Range,
) -> Checked {
    let operand = inst.required(range.position)?;
    let value = folder.bits(operand).or_unknown()?;
    let is_limit_of_vulkan = range.greatest >= LARGEST_SUBGROUP - 1;
    let applies = cx.type_of_value(operand)?.is_int() && (cx.is_vulkan() || !is_limit_of_vulkan);
    if value <= range.greatest || !applies {
        return Ok(());
    }
    require_live(cx, folder, inst)?;
    let message = format!("{} is {value}, but {}", cx.show_arg(operand), range.reason);
    let warning = cx.warning(code::UNDEFINED_OPERAND, operand, message);
    warning.section(&source(cx, inst)).defined(operand).emit_and_stop()
}

pub(super) fn check_condition<'a>(cx: &Cx<'a>, folder: &Folder<'a, '_>, inst: &'a Inst) -> Checked {
    let condition = inst.required(0)?;
    if !matches!(cx.definition(condition)?.op(), Op::Undef | Op::PoisonKHR) {
        return Ok(());
    }
    // With one target, the value decides nothing.
    let mut targets = spvasm_semantics::Block::labels_in(inst).map(Arg::id);
    let first = targets.next();
    if targets.all(|other| Some(other) == first) {
        return Ok(());
    }
    require_live(cx, folder, inst)?;
    let message = format!("{} is undefined, and so is a branch on it", cx.show_arg(condition));
    cx.warning(code::UNDEFINED_OPERAND, condition, message)
        .section(&source(cx, inst))
        .defined(condition)
        .emit_and_stop()
}

pub(super) fn check_assumption<'a>(
    cx: &Cx<'a>,
    folder: &Folder<'a, '_>,
    inst: &'a Inst,
) -> Checked {
    let condition = inst.required(0)?;
    if folder.bits(condition) != Some(0) || !cx.type_of_value(condition)?.is_bool() {
        return Ok(());
    }
    require_live(cx, folder, inst)?;
    let message = format!("{} is false, so assuming it is undefined", cx.show_arg(condition));
    cx.warning(code::UNDEFINED_OPERAND, condition, message)
        .section(&source(cx, inst))
        .defined(condition)
        .emit_and_stop()
}

#[cold]
pub(super) fn report_proof<'a>(
    cx: &Cx<'a>,
    folder: &Folder<'a, '_>,
    inst: &'a Inst,
    proof: &Proof<'a>,
) -> Checked {
    require_live(cx, folder, inst)?;
    let &(blamed, _) = proof.operands.last().or_missing()?;
    let what = match proof.undefined.kind {
        UndefinedKind::Value => "result",
        UndefinedKind::Behaviour | UndefinedKind::Wrap => "behaviour",
    };
    let mut values = Vec::new();
    for (operand, value) in &proof.operands {
        let name = cx.show_arg(*operand);
        let is_vector = cx.type_of_value(*operand)?.is_vector();
        values.push(match proof.component {
            Some(index) if is_vector => format!("component {index} of {name} is {value}"),
            _ => format!("{name} is {value}"),
        });
    }
    values.dedup();
    let message = format!(
        "the {what} of `{}` is undefined, because {}: {}",
        inst.name(),
        proof.undefined.reason,
        values.join(" and ")
    );
    cx.warning(code::UNDEFINED_OPERAND, blamed, message)
        .section(&source(cx, inst))
        .defined(blamed)
        .emit_and_stop()
}

/// The entry of a specification that describes an instruction.
fn source(cx: &Cx<'_>, inst: &Inst) -> String {
    format!("{}, {}", cx.ext_set(inst).map_or("SPIR-V", |set| set.name), inst.name())
}
