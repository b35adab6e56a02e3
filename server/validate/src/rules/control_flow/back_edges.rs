//! Each loop header has one back edge, and no other block has any.

use spvasm_semantics::Graph;

use super::flow::CONTINUE_TARGET;
use super::structure::{ConstructKind, Structure};
use crate::rules::prelude::*;

/// Fills the structure's `back_edge_blocks`, and gives the reachable blocks in post-order.
pub(super) fn check_back_edges(structure: &mut Structure<'_, '_>) -> Checked<Vec<u32>> {
    let mut order = post_order(&structure.graph);
    let mut rank = vec![0; order.len()];
    for (position, &block) in order.iter().enumerate() {
        rank[block as usize] = position as u32;
    }
    let flow = structure.flow;
    for from in flow.blocks() {
        for &to in flow.branches.successors.from(from) {
            if rank[to as usize] >= rank[from as usize] {
                add_back_edge(structure, from, to)?;
            }
        }
    }
    for at in flow.blocks() {
        if let Some(target) = flow.branches.ending(at).continue_target
            && structure.dominators.reaches(target)
        {
            passes_continue_target(structure, at, target)?;
        }
    }
    order.truncate(structure.dominators.order().len());
    Ok(order)
}

/// Every block: first those that the entry block reaches, and then the others.
fn post_order(graph: &Graph) -> Vec<u32> {
    let count = graph.nodes();
    let mut order = Vec::with_capacity(count);
    let mut visited = vec![false; count];
    graph.search(0, &mut visited, |_, _| (), |block| order.push(block));
    if order.len() < count {
        let reversed = graph.reversed();
        let sources = (0..count as u32).filter(|&block| reversed.from(block).is_empty());
        for root in sources.chain(0..count as u32) {
            graph.search(root, &mut visited, |_, _| (), |block| order.push(block));
        }
    }
    order
}

fn add_back_edge(structure: &mut Structure<'_, '_>, from: u32, to: u32) -> Checked {
    if !structure.heads(to, ConstructKind::Loop) {
        let message =
            format!("this branch goes back to {}, which has no `OpLoopMerge`", structure.name(to));
        return structure.branch_error(code::BACK_EDGE, from, to, message).emit_and_stop();
    }
    if let Some(first) = structure.back_edge_blocks[to as usize]
        && structure.dominators.reaches(to)
    {
        let message = format!(
            "the loop {} has a back edge from {} already",
            structure.name(to),
            structure.name(first)
        );
        let error = structure.branch_error(code::BACK_EDGE, from, to, message);
        return error.help("branch to the continue target instead").emit_and_stop();
    }
    structure.back_edge_blocks[to as usize] = Some(from);
    Ok(())
}

fn passes_continue_target(structure: &Structure<'_, '_>, header: u32, target: u32) -> Checked {
    let Some(back_edge_block) = structure.back_edge_blocks[header as usize] else {
        let message = format!("nothing branches back to the loop {}", structure.name(header));
        let place = structure.flow.merge_operand(header, CONTINUE_TARGET);
        let error = structure.flow.cx.error(code::BACK_EDGE, place, message);
        return error.related(structure.label(header), "its header").emit_and_stop();
    };
    let message = if target == header && back_edge_block != header {
        format!("{} is its own continue target, so only it may branch back", structure.name(header))
    } else if !structure.dominators.dominates(target, back_edge_block) {
        format!(
            "this branch goes back to the loop {} without passing its continue target {}",
            structure.name(header),
            structure.name(target)
        )
    } else {
        return Ok(());
    };
    structure
        .branch_error(code::BACK_EDGE, back_edge_block, header, message)
        .related(structure.flow.merge_operand(header, CONTINUE_TARGET), "the continue target")
        .emit_and_stop()
}
