//! What may stand where in a function: parameters, then blocks of a label, phis, instructions and a terminator.

use spvasm_semantics::is_terminator;

use crate::rules::module::order::{is_global, is_local_debug_info, may_stand_anywhere};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    Rule::Function(is_closed),
    Rule::Exempt(&[Op::Label, Op::FunctionEnd, Op::Unreachable], "only their place can be wrong"),
];

fn is_closed(cx: &Cx<'_>, function: Function) -> Checked {
    let header = function.header(cx.db());
    if *function.is_closed(cx.db()) {
        return Ok(());
    }
    let message = format!("the function {} has no `OpFunctionEnd`", cx.show(header.result_id()?));
    let next = cx.function_at(function.keys(cx.db()).end).map(|next| next.header(cx.db()));
    cx.error(code::BLOCK_STRUCTURE, header, message)
        .maybe_related(next, "the next function begins here")
        .emit_and_stop()
}

/// Whether it takes no part in the shape of a block. What is misplaced has its own finding.
fn is_ignored(cx: &Cx<'_>, inst: &Inst) -> bool {
    let is_old_debug_info =
        || inst.is_extended() && is_local_debug_info(cx, inst) && !cx.is_non_semantic(inst);
    matches!(inst.op(), Op::Line | Op::NoLine)
        || inst.op() != Op::Function && is_global(cx, inst)
        || is_old_debug_info()
}

fn is_head(op: Op) -> bool {
    matches!(op, Op::Function | Op::FunctionParameter)
}

/// Checks an instruction against its neighbours. A misspelt neighbour could be anything.
pub(crate) fn check_position<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let op = inst.op();
    let is_merge = matches!(op, Op::SelectionMerge | Op::LoopMerge);
    let is_leading = matches!(op, Op::Phi | Op::Label | Op::FunctionEnd) || inst.is_variable();
    if !is_merge && !is_leading && !is_head(op) && !is_terminator(op) {
        return Ok(());
    }
    cx.function.get().or_missing()?;
    let ends = matches!(op, Op::Label | Op::FunctionEnd | Op::FunctionParameter);
    let mut before = cx
        .before(inst)
        .filter(|other| !(is_ignored(cx, other) || ends && is_local_debug_info(cx, other)))
        .map(|other| other.row().map(|_| other));
    if is_head(op) || is_terminator(op) {
        let next = cx
            .after(inst)
            .find(|other| !is_ignored(cx, other) && !is_local_debug_info(cx, other))
            .filter(|next| next.row().is_some());
        if let Some(next) = next
            && !is_head(next.op())
            && !matches!(next.op(), Op::Label | Op::FunctionEnd)
        {
            let why = if is_head(op) {
                "no `OpLabel` has begun a block yet"
            } else {
                "the block has ended"
            };
            let error = cx.error(
                code::BLOCK_STRUCTURE,
                next,
                format!("`{}` stands outside any block", next.name()),
            );
            error.related(inst, why).help("begin a block with `%name = OpLabel`").emit();
        }
    }
    match op {
        Op::FunctionParameter if !is_head(before.next().or_missing()?.or_missing()?.op()) => cx
            .error(code::MISPLACED, inst, "parameters must come straight after their `OpFunction`")
            .emit_and_stop(),
        Op::Label | Op::FunctionEnd => end_of_block(cx, inst, before),
        Op::Phi
            if !matches!(before.next().or_missing()?.or_missing()?.op(), Op::Label | Op::Phi) =>
        {
            cx.error(
                code::MISPLACED,
                inst,
                "`OpPhi` must come before the other instructions of its block",
            )
            .remedy(Remedy::Move)
            .emit_and_stop()
        }
        _ if inst.is_local_variable() => {
            let previous = before.next().or_missing()?.or_missing()?;
            let is_first = previous.is_variable()
                || previous.op() == Op::Label
                    && is_head(before.next().or_missing()?.or_missing()?.op());
            let message =
                "a function's variables must be the first instructions of its first block";
            if is_first || is_head(previous.op()) {
                Ok(())
            } else {
                cx.error(code::MISPLACED, inst, message).remedy(Remedy::Move).emit_and_stop()
            }
        }
        _ if is_merge => {
            let branches = if op == Op::LoopMerge {
                [Op::Branch, Op::BranchConditional]
            } else {
                [Op::BranchConditional, Op::Switch]
            };
            let next = cx.after(inst).next().or_missing()?;
            if next.row().is_none() {
                return Ok(());
            }

            let message = || format!("`{op}` must stand straight before {}", either(branches));
            if branches.contains(&next.op()) {
                Ok(())
            } else {
                cx.error(code::BLOCK_STRUCTURE, inst, message())
                    .related(next, "this follows it")
                    .emit_and_stop()
            }
        }
        _ => Ok(()),
    }
}

/// A label or the end of a function must find the last block ended.
fn end_of_block<'a>(
    cx: &Cx<'a>,
    inst: &'a Inst,
    mut before: impl Iterator<Item = Option<&'a Inst>>,
) -> Checked {
    let previous = before.next().or_missing()?.or_missing()?;
    if is_head(previous.op()) && inst.op() == Op::FunctionEnd {
        let header = cx.function.get().or_missing()?.header(cx.db());
        let mut earlier = before
            .flatten()
            .skip_while(|other| other.key() >= header.key() || may_stand_anywhere(cx, other));
        let follows_body = earlier.next().or_missing()?.op() == Op::FunctionEnd
            && is_terminator(earlier.next().or_missing()?.op());
        let message = "a function without a body must come before those with one";
        if follows_body {
            return cx
                .error(code::MISPLACED, header, message)
                .related(inst, "it ends here")
                .emit_and_stop();
        }
        return Ok(());
    }
    if is_terminator(previous.op()) || is_head(previous.op()) {
        return Ok(());
    }
    // What follows a terminator or a head with no label has its own finding.
    let start = [previous]
        .into_iter()
        .chain(before.flatten())
        .find(|other| other.op() == Op::Label || is_terminator(other.op()) || is_head(other.op()))
        .or_missing()?;
    let message = format!(
        "the block {} does not end in a branch or a return",
        cx.show(start.result().filter(|_| start.op() == Op::Label).or_missing()?)
    );
    cx.error(code::BLOCK_STRUCTURE, previous, message)
        .related(inst, "a terminator must come before this")
        .related(start.name_place(), "the block begins here")
        .emit_and_stop()
}
