//! What holds for every function's graph, structured or not.

use spvasm_semantics::Branches;

use super::branches::maximal_reconvergence;
use super::flow::{Flow, MERGE_BLOCK};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Function(graph)];

fn graph(cx: &Cx<'_>, function: Function, branches: &Branches) -> Checked {
    let flow = Flow { cx, function, branches };
    if !branches.is_sound || flow.blocks().is_empty() {
        return Ok(());
    }
    entry_has_no_predecessors(flow);
    dominators_come_first(flow);
    merge_blocks_are_distinct(flow);
    if let Some(mode) = maximal_reconvergence(cx) {
        joins_are_named(flow, mode.into());
    }
    Ok(())
}

fn entry_has_no_predecessors(flow: Flow<'_, '_>) {
    for &from in flow.branches.predecessors.from(0) {
        let message =
            format!("{} is the function's first block, which nothing may branch to", flow.name(0));
        flow.cx.error(code::BRANCH_TARGET, flow.edge(from, 0), message).emit();
    }
}

fn dominators_come_first(flow: Flow<'_, '_>) {
    for block in flow.blocks() {
        let Some(dominator) = flow.branches.dominators.parent(block) else { continue };
        if dominator < block {
            continue;
        }
        let message = format!(
            "the block {} must come after {}, which dominates it",
            flow.name(block),
            flow.name(dominator)
        );
        let error = flow.cx.error(code::BLOCK_ORDER, flow.label(block), message);
        error.related(flow.label(dominator), "its dominator").emit();
    }
}

fn merge_blocks_are_distinct(flow: Flow<'_, '_>) {
    let mut header_of = vec![None; flow.blocks().len()];
    for header in flow.blocks() {
        let ending = flow.branches.ending(header);
        let Some(merge) = ending.merge_block else { continue };
        let operand = |header: u32| flow.merge_operand(header, MERGE_BLOCK);
        let earlier = header_of[merge as usize];
        header_of[merge as usize] = Some(header);
        if let Some(earlier) = earlier {
            let message =
                format!("{} is already the merge block of another header", flow.name(merge));
            let error = flow.cx.error(code::MERGE_BLOCK, operand(header), message);
            error.related(operand(earlier), "first here").emit();
        } else if merge == header && ending.continue_target.is_some() {
            let message =
                format!("the loop header {} cannot be its own merge block", flow.name(merge));
            flow.cx.error(code::MERGE_BLOCK, operand(header), message).emit();
        }
    }
}

/// Under `MaximallyReconvergesKHR`, which stands at `mode`, paths join only where a construct says.
fn joins_are_named(flow: Flow<'_, '_>, mode: Place) {
    let mut may_join = vec![false; flow.blocks().len()];
    for header in flow.blocks() {
        let ending = flow.branches.ending(header);
        let Some(merge) = ending.merge_block else { continue };
        may_join[merge as usize] = true;
        if let Some(continue_target) = ending.continue_target {
            may_join[header as usize] = true;
            may_join[continue_target as usize] = true;
        }
        if ending.terminator == Some(Op::Switch) {
            for &case in flow.branches.successors.from(header) {
                may_join[case as usize] = true;
            }
        }
    }
    for block in flow.blocks() {
        if may_join[block as usize] || flow.branches.predecessors.from(block).len() <= 1 {
            continue;
        }
        let message = format!(
            "under `MaximallyReconvergesKHR`, paths may not join at {}, which no construct names",
            flow.name(block)
        );
        let error = flow.cx.error(code::CONSTRUCT_EXIT, flow.label(block), message);
        error.related(mode, "set here").emit();
    }
}
