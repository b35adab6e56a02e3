//! Which branches decide whether a block runs, and which loops hold it.

use spvasm_grammar::Op;

use crate::db::Db;
use crate::db::inputs::Function;
use crate::flow::frontiers::frontiers;
use crate::flow::{Cfg, Dominators, Graph};

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Control {
    /// For each block, the blocks whose branches it directly depends on.
    pub deciders: Graph,
    /// For each block, the header of the innermost structured loop that holds it.
    pub innermost_loop: Vec<Option<u32>>,
    /// For each loop's header, that of the next loop around it.
    pub outer_loop: Vec<Option<u32>>,
}

/// The branches, with one more node that every way out of the function leads to.
///
/// A loop's header also leads to its merge block, since invocations that leave in different turns
/// meet again only there. A path that ends in `OpUnreachable` is never taken, and leads nowhere.
fn with_exit(cfg: &Cfg) -> Graph {
    let exit = cfg.blocks.len() as u32;
    let mut edges: Vec<(u32, u32)> = cfg.successors.edges().collect();
    let ends_unreachable = |index: u32| {
        let terminator = cfg.blocks[index as usize].terminator.as_ref();
        terminator.is_some_and(|inst| inst.op() == Op::Unreachable)
    };
    for (block, index) in cfg.blocks.iter().zip(0..) {
        if cfg.successors.from(index).is_empty() && !ends_unreachable(index) {
            edges.push((index, exit));
        }
        if block.is_loop()
            && let Some(merge) = cfg.merge_of(index)
        {
            edges.push((index, if ends_unreachable(merge) { exit } else { merge }));
        }
    }
    Graph::new(cfg.blocks.len() + 1, edges.iter().copied())
}

/// Whether a block lies in the structured loop of a header.
pub(super) fn loop_holds(cfg: &Cfg, header: u32, block: u32) -> bool {
    let is_after = cfg.merge_of(header).is_some_and(|merge| cfg.dominators.dominates(merge, block));
    cfg.dominators.dominates(header, block) && !is_after
}

/// `None` if the function's graph is not sound, or is too tangled.
#[salsa::tracked(returns(as_ref))]
pub(super) fn control(db: &dyn Db, function: Function) -> Option<Control> {
    let cfg = function.cfg(db);
    let count = cfg.blocks.len();
    if !cfg.is_sound || count == 0 {
        return None;
    }
    let forwards = with_exit(cfg);
    let post_dominators = Dominators::new(&forwards.reversed(), &forwards, count as u32);
    let deciders = frontiers(&forwards, &post_dominators)?;

    let mut innermost_loop = vec![None; count];
    let mut outer_loop = vec![None; count];
    for &block in cfg.dominators.order() {
        let mut around = cfg.dominators.parent(block).and_then(|it| innermost_loop[it as usize]);
        while let Some(header) = around
            && !loop_holds(cfg, header, block)
        {
            around = outer_loop[header as usize];
        }
        if cfg.blocks[block as usize].is_loop() {
            outer_loop[block as usize] = around;
            around = Some(block);
        }
        innermost_loop[block as usize] = around;
    }
    Some(Control { deciders, innermost_loop, outer_loop })
}
