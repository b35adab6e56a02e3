//! What may stand where in a function: parameters, then blocks of a label, phis, instructions and a
//! terminator.

use spvasm_semantics::{Branches, is_terminator};

use crate::rules::module::order::{is_global, is_local_debug_info, may_stand_anywhere};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    Rule::Function(is_closed),
    Rule::Exempt(&[Op::Label, Op::FunctionEnd, Op::Unreachable], "only their place can be wrong"),
];

fn is_closed(cx: &Cx<'_>, function: Function, _: &Branches) -> Checked {
    if *function.is_closed(cx.db()) {
        return Ok(());
    }
    let header = function.header(cx.db());
    let message = format!("the function {} has no `OpFunctionEnd`", cx.show(header.result_id()?));
    let next = cx.function_at(function.keys(cx.db()).end).map(|next| next.header(cx.db()));
    cx.error(code::BLOCK_STRUCTURE, header, message)
        .maybe_related(next, "the next function begins here")
        .emit_and_stop()
}

/// Whether it takes no part in the shape of a block. What is misplaced has its own finding.
fn is_ignored(cx: &Cx<'_>, inst: &Inst) -> bool {
    match inst.op() {
        Op::Line | Op::NoLine => true,
        Op::Function => false,
        _ => is_global(cx, inst) || is_old_debug_info(cx, inst),
    }
}

/// Whether it is local debug information from a set that is older than the non-semantic ones.
fn is_old_debug_info(cx: &Cx<'_>, inst: &Inst) -> bool {
    inst.is_extended() && is_local_debug_info(cx, inst) && !cx.is_non_semantic(inst)
}

fn is_head(op: Op) -> bool {
    matches!(op, Op::Function | Op::FunctionParameter)
}

/// The instructions before one that count for its position, nearest first.
fn counted_before<'a>(cx: &Cx<'a>, inst: &'a Inst) -> impl Iterator<Item = &'a Inst> {
    let is_between_blocks =
        matches!(inst.op(), Op::Label | Op::FunctionEnd | Op::FunctionParameter);
    cx.before(inst).filter(move |other| {
        let is_skipped =
            is_ignored(cx, other) || (is_between_blocks && is_local_debug_info(cx, other));
        !is_skipped
    })
}

/// A neighbour whose opcode is known. A misspelt one could be anything.
fn known(neighbour: Option<&Inst>) -> Checked<&Inst> {
    let neighbour = neighbour.or_missing()?;
    if neighbour.row().is_none() {
        return Err(Stop::Poisoned);
    }
    Ok(neighbour)
}

/// Checks an instruction against its neighbours.
pub(crate) fn check_position<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if cx.function.get().is_none() {
        return Ok(());
    }
    let op = inst.op();
    if is_head(op) || is_terminator(op) {
        precedes_label(cx, inst).keep_going();
    }
    match op {
        Op::FunctionParameter => parameter(cx, inst),
        Op::Label | Op::FunctionEnd => end_of_block(cx, inst),
        Op::Phi => phi(cx, inst),
        Op::SelectionMerge | Op::LoopMerge => merge(cx, inst),
        _ if inst.is_local_variable() => local_variable(cx, inst),
        _ => Ok(()),
    }
}

/// After a function's head and after a terminator, no block is open.
fn precedes_label<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let counts = |other: &&Inst| !is_ignored(cx, other) && !is_local_debug_info(cx, other);
    let next = known(cx.after(inst).find(counts))?;
    if is_head(next.op()) || matches!(next.op(), Op::Label | Op::FunctionEnd) {
        return Ok(());
    }
    let why = if is_head(inst.op()) {
        "no `OpLabel` has begun a block yet"
    } else {
        "the block has ended"
    };
    let message = format!("`{}` stands outside any block", next.name());
    cx.error(code::BLOCK_STRUCTURE, next, message)
        .related(inst, why)
        .help("begin a block with `%name = OpLabel`")
        .emit_and_stop()
}

fn parameter<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let previous = known(counted_before(cx, inst).next())?;
    if is_head(previous.op()) {
        return Ok(());
    }
    let message = "parameters must come straight after their `OpFunction`";
    cx.error(code::MISPLACED, inst, message).emit_and_stop()
}

fn phi<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let previous = known(counted_before(cx, inst).next())?;
    if matches!(previous.op(), Op::Label | Op::Phi) {
        return Ok(());
    }
    let message = "`OpPhi` must come before the other instructions of its block";
    cx.error(code::MISPLACED, inst, message).remedy(Remedy::Move).emit_and_stop()
}

fn local_variable<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let mut before = counted_before(cx, inst);
    let previous = known(before.next())?;
    if previous.is_variable() || is_head(previous.op()) {
        return Ok(());
    }
    if previous.op() == Op::Label {
        let before_label = known(before.next())?;
        if is_head(before_label.op()) {
            return Ok(());
        }
    }
    let message = "a function's variables must be the first instructions of its first block";
    cx.error(code::MISPLACED, inst, message).remedy(Remedy::Move).emit_and_stop()
}

fn merge<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let op = inst.op();
    let branches = if op == Op::LoopMerge {
        [Op::Branch, Op::BranchConditional]
    } else {
        [Op::BranchConditional, Op::Switch]
    };
    let next = known(cx.after(inst).next())?;
    if branches.contains(&next.op()) {
        return Ok(());
    }
    let message = format!("`{op}` must stand straight before {}", either(branches));
    cx.error(code::BLOCK_STRUCTURE, inst, message).related(next, "this follows it").emit_and_stop()
}

/// A label or the end of a function must find the last block ended.
fn end_of_block<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let previous = known(counted_before(cx, inst).next())?;
    if is_head(previous.op()) && inst.op() == Op::FunctionEnd {
        return function_without_body(cx, inst);
    }
    if is_terminator(previous.op()) || is_head(previous.op()) {
        return Ok(());
    }
    let is_boundary = |op: Op| op == Op::Label || is_terminator(op) || is_head(op);
    let start = counted_before(cx, inst).find(|other| is_boundary(other.op())).or_missing()?;
    if start.op() != Op::Label {
        // What follows a terminator or a head with no label has its own finding.
        return Err(Stop::Poisoned);
    }
    let message =
        format!("the block {} does not end in a branch or a return", cx.show(start.result_id()?));
    cx.error(code::BLOCK_STRUCTURE, previous, message)
        .related(inst, "a terminator must come before this")
        .related(start.name_place(), "the block begins here")
        .emit_and_stop()
}

/// A function without a body must not follow one whose last block ends in a terminator.
fn function_without_body<'a>(cx: &Cx<'a>, end: &'a Inst) -> Checked {
    let header = cx.function.get().or_missing()?.header(cx.db());
    let mut earlier = counted_before(cx, end)
        .filter(|other| other.row().is_some())
        .skip_while(|other| other.key() >= header.key() || may_stand_anywhere(cx, other));
    let last = earlier.next().or_missing()?;
    let second_last = earlier.next().or_missing()?;
    if last.op() != Op::FunctionEnd || !is_terminator(second_last.op()) {
        return Ok(());
    }
    let message = "a function without a body must come before those with one";
    cx.error(code::MISPLACED, header, message).related(end, "it ends here").emit_and_stop()
}
