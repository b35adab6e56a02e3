//! What holds for every function's graph, structured or not.

use spvasm_semantics::Cfg;

use super::branches::maximal_reconvergence;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Function(graph)];

/// A block for a message.
pub(super) fn block_name(cx: &Cx<'_>, cfg: &Cfg, block: u32) -> String {
    cfg.blocks[block as usize].label.result().map_or(String::new(), |id| cx.show(id))
}

/// The operand by which one block branches to another.
pub(super) fn edge_place(cfg: &Cfg, from: u32, to: u32) -> Place {
    let block = &cfg.blocks[from as usize];
    let label = cfg.blocks[to as usize].label.result();
    block.targets().find(|target| target.id() == label).map_or((&block.label).into(), Place::from)
}

fn graph(cx: &Cx<'_>, function: Function) -> Checked {
    let cfg = function.cfg(cx.db());
    if !cfg.is_sound || cfg.blocks.is_empty() {
        return Ok(());
    }
    let label = |block: u32| cfg.blocks[block as usize].label.name_place();
    for &from in cfg.predecessors.from(0) {
        let message = format!(
            "{} is the function's first block, which nothing may branch to",
            block_name(cx, cfg, 0)
        );
        cx.error(code::BRANCH_TARGET, edge_place(cfg, from, 0), message).emit();
    }
    let mut is_join = vec![false; cfg.blocks.len()];
    let mut header_of = vec![None; cfg.blocks.len()];
    for (block, at) in cfg.blocks.iter().zip(0..) {
        if let Some(over) = cfg.dominators.parent(at)
            && over > at
        {
            let message = format!(
                "the block {} must come after {}, which dominates it",
                block_name(cx, cfg, at),
                block_name(cx, cfg, over)
            );
            cx.error(code::BLOCK_ORDER, label(at), message)
                .related(label(over), "its dominator")
                .emit();
        }
        let Some((merge, arg)) =
            cfg.merge_of(at).zip(block.merge.as_ref().and_then(|merge| merge.arg(0)))
        else {
            continue;
        };
        if let Some(first) = header_of[merge as usize].replace(arg) {
            let error = cx.error(
                code::MERGE_BLOCK,
                arg,
                format!("{} is already the merge block of another header", cx.show_arg(arg)),
            );
            error.related(first, "first here").emit();
        } else if merge == at && block.is_loop() {
            cx.error(
                code::MERGE_BLOCK,
                arg,
                format!("the loop header {} cannot be its own merge block", cx.show_arg(arg)),
            )
            .emit();
        }
        is_join[merge as usize] = true;
        if let Some(continue_target) = cfg.continue_of(at) {
            is_join[at as usize] = true;
            is_join[continue_target as usize] = true;
        }
        if block.terminator.as_ref().is_some_and(|end| end.op() == Op::Switch) {
            for &case in cfg.successors.from(at) {
                is_join[case as usize] = true;
            }
        }
    }
    let Some(mode) = maximal_reconvergence(cx) else { return Ok(()) };
    for block in (0..cfg.blocks.len() as u32)
        .filter(|&at| !is_join[at as usize] && cfg.predecessors.from(at).len() > 1)
    {
        let message = format!(
            "under `MaximallyReconvergesKHR`, paths may not join at {}, which no construct names",
            block_name(cx, cfg, block)
        );
        cx.error(code::CONSTRUCT_EXIT, label(block), message).related(mode, "set here").emit();
    }
    Ok(())
}
