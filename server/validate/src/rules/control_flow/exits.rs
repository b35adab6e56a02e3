//! Each branch stays in its construct or takes a structured exit.

use super::flow::MERGE_BLOCK;
use super::structure::{Construct, ConstructKind, Nest, Structure};
use crate::rules::prelude::*;

/// Reports the first wrong exit of every reachable block.
pub(super) fn check_exits(structure: &Structure<'_, '_>) -> Checked {
    let mut outcome = Ok(());
    for &block in structure.dominators.order() {
        if let Err(stop) = exits_of(structure, block) {
            outcome = Err(stop);
        }
    }
    outcome
}

fn exits_of(structure: &Structure<'_, '_>, from: u32) -> Checked {
    let nest = structure.inside(from);
    // The back-edge block must post-dominate the continue target.
    if let Some(header) = nest.continuing
        && structure.graph.from(from).is_empty()
    {
        let terminator = structure.flow.block(from).terminator.or_poisoned()?;
        let construct = structure.describe(Construct { header, kind: ConstructKind::Continue });
        let message = format!("{construct} must reach its back edge, and cannot end here");
        let back_edge_block =
            structure.back_edge_blocks[header as usize].map(|block| structure.label(block));
        let error = structure.flow.cx.error(code::CONSTRUCT_EXIT, terminator, message);
        return error.maybe_related(back_edge_block, "the back-edge block").emit_and_stop();
    }
    for &to in structure.flow.branches.successors.from(from) {
        if !is_structured(structure, from, to, nest) {
            return wrong_branch(structure, from, to, nest);
        }
    }
    Ok(())
}

/// `nest` is the constructs around the branch.
fn is_structured(structure: &Structure<'_, '_>, from: u32, to: u32, nest: Nest) -> bool {
    let goes_to_merge_of = |at: u32| structure.header(at).is_some_and(|header| header.merge == to);
    if let Some(inner) = nest.innermost {
        let is_back_edge_block = structure.back_edge_blocks[inner.header as usize] == Some(from);
        if inner.kind == ConstructKind::Continue && is_back_edge_block {
            return to == inner.header || goes_to_merge_of(inner.header);
        }
        if inner.kind == ConstructKind::Selection && goes_to_merge_of(inner.header) {
            return true;
        }
    }
    if let Some(Construct { header, kind: ConstructKind::Loop }) = nest.looping {
        let continues = structure.flow.branches.ending(header).continue_target == Some(to);
        if continues || goes_to_merge_of(header) {
            return true;
        }
    }
    let stays_inside = structure.around(to).innermost == nest.innermost;
    stays_inside || nest.switch.is_some_and(goes_to_merge_of)
}

#[cold]
fn wrong_branch(structure: &Structure<'_, '_>, from: u32, to: u32, nest: Nest) -> Checked {
    let target = structure.around(to);
    if let Some(entered) = target.innermost
        && target.depth >= nest.depth
        && target.innermost != nest.innermost
    {
        let message = format!(
            "this branch to {} enters {} from outside, not through its header",
            structure.name(to),
            structure.describe(entered)
        );
        let error = structure.branch_error(code::CONSTRUCT_EXIT, from, to, message);
        return error.related(structure.label(entered.header), "the header").emit_and_stop();
    }
    let left = nest.innermost.or_missing()?;
    let merge = structure.name(structure.header(left.header).or_missing()?.merge);
    let message = format!(
        "this branch to {} leaves {}, but not by a structured exit",
        structure.name(to),
        structure.describe(left)
    );
    let help = match left.kind {
        ConstructKind::Continue => {
            format!("only the back-edge block may leave it, to the loop's header or to {merge}")
        }
        ConstructKind::Loop => format!("go to its merge block {merge}, or to its continue target"),
        _ => format!(
            "go to its merge block {merge}, or break from or continue the innermost loop or switch"
        ),
    };
    let error = structure.branch_error(code::CONSTRUCT_EXIT, from, to, message).help(help);
    if let Some(Construct { header, kind: ConstructKind::Continue }) = nest.looping
        && let Some(block) = structure.back_edge_blocks[header as usize]
    {
        return error.related(structure.label(block), "the back-edge block").emit_and_stop();
    }
    error
        .related(structure.flow.merge_operand(left.header, MERGE_BLOCK), "its merge block")
        .emit_and_stop()
}
