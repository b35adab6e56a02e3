//! Code that the same constants keep from running has no undefined behaviour.

use spvasm_semantics::Cfg;
use spvasm_semantics::folding::Folder;

use crate::rules::prelude::*;

/// How many of a block's dominators are searched for a branch that is never taken.
const MOST_DOMINATORS: usize = 256;

/// Stops a rule at an instruction that never runs, or of which that cannot be told.
///
/// It reads the function's graph, so call it only once a fault is found.
pub(super) fn require_live<'a>(cx: &Cx<'a>, folder: &Folder<'a, '_>, inst: &Inst) -> Checked {
    let cfg = cx.function.get().or_missing()?.cfg(cx.db());
    if !cfg.is_sound {
        return Err(Stop::Poisoned);
    }
    let block = cfg.block_at(inst.key()).or_missing()?;
    let dominators = std::iter::successors(Some(block), |&block| cfg.dominators.parent(block));
    let is_skipped = |block| is_never_entered(cx, folder, cfg, block);
    if !cfg.dominators.reaches(block) || dominators.take(MOST_DOMINATORS).any(is_skipped) {
        return Err(Stop::Unknown);
    }
    Ok(())
}

/// Whether a block's only predecessor always goes elsewhere.
fn is_never_entered<'a>(cx: &Cx<'a>, folder: &Folder<'a, '_>, cfg: &Cfg, block: u32) -> bool {
    let &[from] = cfg.predecessors.from(block) else { return false };
    let terminator = cfg.blocks[from as usize].terminator.as_ref();
    let taken = terminator.and_then(|terminator| taken_target(cx, folder, terminator));
    taken.is_some_and(|label| cfg.block(label) != Some(block))
}

fn taken_target<'a>(cx: &Cx<'a>, folder: &Folder<'a, '_>, terminator: &Inst) -> Option<Id> {
    if !matches!(terminator.op(), Op::BranchConditional | Op::Switch) {
        return None;
    }
    let value = folder.bits(terminator.arg(0)?)?;
    if terminator.op() == Op::BranchConditional {
        return terminator.arg(if value != 0 { 1 } else { 2 })?.id();
    }
    for literal in terminator.args_from(2).step_by(2) {
        if cx.literal(literal)?.ok()?.bits()? == value {
            return literal.following().next()?.id();
        }
    }
    terminator.arg(1)?.id()
}
