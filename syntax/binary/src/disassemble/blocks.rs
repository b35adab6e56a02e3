//! The order and the depth of a function's blocks, as its structured control flow reads.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Kind, Op};

use crate::decoded::Decoded;

/// A block that another leads to.
#[derive(Clone, Copy)]
struct Successor {
    label: u32,
    /// How many levels deeper it lies.
    deeper: usize,
}

/// The blocks that one leads to.
#[derive(Default)]
struct Successors {
    /// Its branch's targets.
    targets: Vec<Successor>,
    /// Its continue target, and its merge block.
    structure: Vec<Successor>,
}

fn id_operands(instruction: &Decoded<'_>) -> Vec<u32> {
    let ids = instruction.operands.iter().filter(|operand| operand.kind == Kind::IdRef);
    ids.map(|operand| operand.words[0]).collect()
}

impl Successors {
    fn of(block: &[Decoded<'_>]) -> Successors {
        let [.., before, terminator] = block else { return Successors::default() };
        let first_label = match terminator.op() {
            Op::Branch => 0,
            Op::BranchConditional | Op::Switch => 1,
            _ => return Successors::default(),
        };
        let enters_construct = terminator.op() != Op::Branch || before.op() == Op::LoopMerge;
        let deeper = if enters_construct { 2 } else { 0 };
        let labels = id_operands(terminator).into_iter().skip(first_label);
        let targets = labels.map(|label| Successor { label, deeper }).collect();
        let structure = match (before.op(), id_operands(before).as_slice()) {
            (Op::LoopMerge, &[merge, continue_target, ..]) => vec![
                Successor { label: continue_target, deeper: 1 },
                Successor { label: merge, deeper: 0 },
            ],
            (Op::SelectionMerge, &[merge, ..]) => vec![Successor { label: merge, deeper: 0 }],
            _ => Vec::new(),
        };
        Successors { targets, structure }
    }
}

/// How a function's blocks read.
pub(super) struct Arrangement {
    /// The index of each block in reading order, unreachable ones last.
    pub order: Vec<usize>,
    /// The depth of the block with each index.
    pub depths: Vec<usize>,
}

enum Visit {
    Enter(usize),
    Leave(usize),
}

/// Arranges blocks, each of which begins with its label, in reverse post-order.
pub(super) fn arrange(blocks: &[&[Decoded<'_>]]) -> Arrangement {
    let mut by_label = FxHashMap::default();
    for (index, block) in blocks.iter().enumerate() {
        if let Some(label) = block[0].result() {
            by_label.insert(label, index);
        }
    }
    let mut depths = vec![None; blocks.len()];
    let mut seen = vec![false; blocks.len()];
    let mut order = Vec::new();
    let mut stack = Vec::new();
    if !blocks.is_empty() {
        stack.push(Visit::Enter(0));
    }
    while let Some(visit) = stack.pop() {
        let block = match visit {
            Visit::Enter(block) if seen[block] => continue,
            Visit::Enter(block) => block,
            Visit::Leave(block) => {
                order.push(block);
                continue;
            }
        };
        seen[block] = true;
        stack.push(Visit::Leave(block));
        let depth = *depths[block].get_or_insert(0);
        let Successors { targets, structure } = Successors::of(blocks[block]);
        // The first to reach a block decides its depth, and a merge instruction comes before its
        // branch.
        for successor in structure.iter().rev().chain(&targets) {
            if let Some(&next) = by_label.get(&successor.label) {
                depths[next].get_or_insert(depth + successor.deeper);
            }
        }
        for successor in targets.iter().chain(&structure) {
            if let Some(&next) = by_label.get(&successor.label) {
                stack.push(Visit::Enter(next));
            }
        }
    }
    order.reverse();
    order.extend((0..blocks.len()).filter(|&block| !seen[block]));
    Arrangement { order, depths: depths.into_iter().map(Option::unwrap_or_default).collect() }
}
