//! The order and the depth of a function's blocks, as its structured control flow reads.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Kind, Op};

use crate::Decoded;

/// The blocks that one leads to, each with how much deeper it lies, in the order in which they should read.
#[derive(Default)]
struct Successors {
    /// Its branch's targets.
    targets: Vec<(u32, usize)>,
    /// Its continue target, and its merge block.
    structure: Vec<(u32, usize)>,
}

impl Successors {
    fn of(block: &[Decoded<'_>]) -> Successors {
        let labels = |instruction: &Decoded<'_>| -> Vec<u32> {
            instruction
                .operands
                .iter()
                .filter(|operand| operand.kind == Kind::IdRef)
                .map(|operand| operand.words[0])
                .collect()
        };
        let [.., before, last] = block else { return Successors::default() };
        let structure = match (before.op(), labels(before).as_slice()) {
            (Op::LoopMerge, &[merge, continuing, ..]) => vec![(continuing, 1), (merge, 0)],
            (Op::SelectionMerge, &[merge, ..]) => vec![(merge, 0)],
            _ => Vec::new(),
        };
        let (skipped, deeper) = match last.op() {
            Op::Branch => (0, if before.op() == Op::LoopMerge { 2 } else { 0 }),
            Op::BranchConditional | Op::Switch => (1, 2),
            _ => return Successors::default(),
        };
        Successors {
            targets: labels(last).into_iter().skip(skipped).map(|label| (label, deeper)).collect(),
            structure,
        }
    }
}

/// The index of each block in reading order, unreachable ones last, and each block's depth. A block begins with its label.
pub(super) fn arrange(blocks: &[&[Decoded<'_>]]) -> (Vec<usize>, Vec<usize>) {
    let labelled =
        blocks.iter().enumerate().filter_map(|(index, block)| Some((block[0].result()?, index)));
    let indices: FxHashMap<u32, usize> = labelled.collect();
    let mut depths = vec![None; blocks.len()];
    let mut seen = vec![false; blocks.len()];
    let mut order = Vec::new();
    let mut stack = Vec::from_iter((!blocks.is_empty()).then_some((0, false)));
    while let Some((block, is_done)) = stack.pop() {
        if is_done {
            order.push(block);
        } else if !std::mem::replace(&mut seen[block], true) {
            stack.push((block, true));
            let depth = *depths[block].get_or_insert(0);
            let Successors { targets, structure } = Successors::of(blocks[block]);
            let known = |&(label, deeper): &(u32, usize)| Some((*indices.get(&label)?, deeper));
            // The first to reach a block decides its depth, and a merge instruction comes before its branch.
            for (next, deeper) in structure.iter().rev().chain(&targets).filter_map(known) {
                depths[next].get_or_insert(depth + deeper);
            }
            stack.extend(
                targets.iter().chain(&structure).filter_map(known).map(|(next, _)| (next, false)),
            );
        }
    }
    order.reverse();
    order.extend((0..blocks.len()).filter(|&block| !seen[block]));
    (order, depths.into_iter().map(Option::unwrap_or_default).collect())
}
