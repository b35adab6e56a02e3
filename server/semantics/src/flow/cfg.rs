//! A function's blocks and branches.

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;

use super::{Dominators, Graph};
use crate::db::within;
use crate::{Arg, Db, Function, Id, Inst, Key};

/// Whether an opcode ends a block.
#[inline]
pub fn is_terminator(op: Op) -> bool {
    use Op as O;
    matches!(
        op,
        O::Branch
            | O::BranchConditional
            | O::Switch
            | O::Return
            | O::ReturnValue
            | O::Kill
            | O::Unreachable
    ) || matches!(
        op,
        O::TerminateInvocation
            | O::IgnoreIntersectionKHR
            | O::TerminateRayKHR
            | O::EmitMeshTasksEXT
    ) || op == O::AbortKHR
}

/// A block. It reaches from its label to the next one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// Its `OpLabel`.
    pub label: Inst,
    /// Its `OpSelectionMerge` or `OpLoopMerge`.
    pub merge: Option<Inst>,
    /// Its first terminator.
    pub terminator: Option<Inst>,
}

impl Block {
    /// The operands of its terminator that name blocks.
    pub fn targets(&self) -> impl Iterator<Item = Arg<'_>> + Clone {
        self.terminator.iter().flat_map(Block::labels_in)
    }

    /// The operands of a branch or a merge instruction that name blocks.
    pub fn labels_in(inst: &Inst) -> impl Iterator<Item = Arg<'_>> + Clone {
        let (first, count, step) = match inst.op() {
            Op::Branch | Op::SelectionMerge => (0, 1, 1),
            Op::LoopMerge => (0, 2, 1),
            Op::BranchConditional => (1, 2, 1),
            Op::Switch => (1, usize::MAX, 2),
            _ => (0, 0, 1),
        };
        inst.args_from(first).take(count).step_by(step)
    }

    /// Whether it has `OpLoopMerge`.
    pub fn is_loop(&self) -> bool {
        self.merge.as_ref().is_some_and(|merge| merge.op() == Op::LoopMerge)
    }
}

/// The control-flow graph of a function. Blocks are numbered in the order of the file; 0 is the entry.
#[derive(Debug, PartialEq, Eq)]
pub struct Cfg {
    /// The blocks.
    pub blocks: Vec<Block>,
    /// Each block's branch targets, once each.
    pub successors: Graph,
    /// The blocks that branch to each block, once each.
    pub predecessors: Graph,
    /// Dominance from the entry block.
    pub dominators: Dominators,
    /// Whether every block has one label and one terminator, and every target is a block of the function.
    ///
    /// If not, that has its own finding, and the graph is too doubtful for others.
    pub is_sound: bool,
    starts: Vec<Key>,
    /// Each block's merge block and continue target.
    stated: Vec<[Option<u32>; 2]>,
    by_label: FxHashMap<Id, u32>,
}

impl Cfg {
    /// The block with a label.
    #[inline]
    pub fn block(&self, label: Id) -> Option<u32> {
        self.by_label.get(&label).copied()
    }

    /// The block that holds an instruction of this function. Parameters are in none.
    #[inline]
    pub fn block_at(&self, key: Key) -> Option<u32> {
        (self.starts.partition_point(|&start| start <= key) as u32).checked_sub(1)
    }

    /// A header's merge block.
    pub fn merge_of(&self, header: u32) -> Option<u32> {
        self.stated[header as usize][0]
    }

    /// A loop header's continue target.
    pub fn continue_of(&self, header: u32) -> Option<u32> {
        self.stated[header as usize][1]
    }
}

/// What of some instructions shapes control flow.
pub(crate) fn skeleton(code: &[Inst]) -> Vec<Inst> {
    let shapes =
        |op: Op| matches!(op, Op::Label | Op::SelectionMerge | Op::LoopMerge) || is_terminator(op);
    code.iter().filter(|inst| shapes(inst.op())).cloned().collect()
}

#[salsa::tracked]
fn cfg(db: &dyn Db, function: Function) -> Cfg {
    let mut blocks = Vec::<Block>::new();
    let mut is_sound = true;
    let keys = function.keys(db);
    for inst in function.chunks(db).iter().flat_map(|&chunk| within(chunk.skeleton(db), keys)) {
        is_sound &= inst.is_whole();
        match (inst.op(), blocks.last_mut().filter(|block| block.terminator.is_none())) {
            (Op::Label, _) => {
                blocks.push(Block { label: inst.clone(), merge: None, terminator: None })
            }
            (Op::SelectionMerge | Op::LoopMerge, Some(block)) => block.merge = Some(inst.clone()),
            (_, Some(block)) => block.terminator = Some(inst.clone()),
            (_, None) => is_sound = false,
        }
    }
    let mut by_label = FxHashMap::with_capacity_and_hasher(blocks.len(), Default::default());
    by_label
        .extend(blocks.iter().zip(0..).filter_map(|(block, at)| Some((block.label.result()?, at))));
    is_sound &= by_label.len() == blocks.len();
    let find = |label: Arg<'_>| by_label.get(&label.id()?).copied();
    let mut edges = Vec::with_capacity(blocks.len() * 3 / 2);
    let mut last_from = vec![u32::MAX; blocks.len()];
    let mut stated = vec![[None; 2]; blocks.len()];
    for (block, from) in blocks.iter().zip(0..) {
        is_sound &= block.terminator.is_some();
        for (slot, label) in
            stated[from as usize].iter_mut().zip(block.merge.iter().flat_map(Block::labels_in))
        {
            *slot = find(label);
            is_sound &= slot.is_some();
        }
        for target in block.targets().map(find) {
            is_sound &= target.is_some();
            edges.extend(
                target
                    .filter(|&to| std::mem::replace(&mut last_from[to as usize], from) != from)
                    .map(|to| (from, to)),
            );
        }
    }
    let successors = Graph::new(blocks.len(), edges.iter().copied());
    let predecessors = successors.reversed();
    let dominators = if blocks.is_empty() {
        Dominators::default()
    } else {
        Dominators::new(&successors, &predecessors, 0)
    };
    let starts = blocks.iter().map(|block| block.label.key()).collect();
    Cfg { blocks, successors, predecessors, dominators, is_sound, starts, stated, by_label }
}

impl Function {
    /// Its control-flow graph.
    pub fn cfg(self, db: &dyn Db) -> &Cfg {
        cfg(db, self)
    }
}
