//! A function's blocks and branches.

use std::sync::Arc;

use spvasm_grammar::Op;

use super::dominators::Dominators;
use super::graph::Graph;
use super::labels::{Labels, labels};
use crate::db::Db;
use crate::db::inputs::{Function, within};
use crate::inst::{Arg, Inst, Key};
use crate::names::Id;

/// Whether an opcode ends a block.
#[inline]
pub fn is_terminator(op: Op) -> bool {
    matches!(
        op,
        Op::Branch
            | Op::BranchConditional
            | Op::Switch
            | Op::Return
            | Op::ReturnValue
            | Op::Kill
            | Op::Unreachable
            | Op::TerminateInvocation
            | Op::IgnoreIntersectionKHR
            | Op::TerminateRayKHR
            | Op::EmitMeshTasksEXT
            | Op::AbortKHR
    )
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
        let positions = match inst.op() {
            Op::Branch | Op::SelectionMerge => 0..1,
            Op::LoopMerge => 0..2,
            Op::BranchConditional => 1..3,
            Op::Switch => 1..usize::MAX,
            _ => 0..0,
        };
        // In a switch, a literal stands between one label and the next.
        let step = if inst.op() == Op::Switch { 2 } else { 1 };
        inst.args_from(positions.start).take(positions.len()).step_by(step)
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
    labels: Arc<Labels>,
    merges: Vec<Merge>,
}

/// The blocks that a block's merge instruction names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Merge {
    merge_block: Option<u32>,
    continue_target: Option<u32>,
}

impl Cfg {
    /// The block with a label.
    #[inline]
    pub fn block(&self, label: Id) -> Option<u32> {
        self.labels.block(label)
    }

    /// The block that holds an instruction of this function. Parameters are in none.
    #[inline]
    pub fn block_at(&self, key: Key) -> Option<u32> {
        self.labels.block_at(key)
    }

    /// A header's merge block.
    pub fn merge_of(&self, header: u32) -> Option<u32> {
        self.merges[header as usize].merge_block
    }

    /// A loop header's continue target.
    pub fn continue_of(&self, header: u32) -> Option<u32> {
        self.merges[header as usize].continue_target
    }
}

/// The labels, merge instructions and terminators among some instructions.
pub(crate) fn skeleton(code: &[Inst]) -> Vec<Inst> {
    let shapes_flow =
        |op: Op| matches!(op, Op::Label | Op::SelectionMerge | Op::LoopMerge) || is_terminator(op);
    code.iter().filter(|inst| shapes_flow(inst.op())).cloned().collect()
}

/// Makes a graph in one pass over a function's skeleton.
struct Builder<'a> {
    labels: &'a Labels,
    blocks: Vec<Block>,
    merges: Vec<Merge>,
    edges: Vec<(u32, u32)>,
    /// For each block, the last block that was seen to branch to it.
    last_predecessor: Vec<Option<u32>>,
    is_sound: bool,
}

impl Builder<'_> {
    fn new(labels: &Labels) -> Builder<'_> {
        let count = labels.count();
        Builder {
            labels,
            blocks: Vec::with_capacity(count),
            merges: vec![Merge::default(); count],
            edges: Vec::with_capacity(count * 3 / 2),
            last_predecessor: vec![None; count],
            is_sound: labels.are_distinct(),
        }
    }

    #[inline]
    fn add(&mut self, inst: &Inst) {
        self.is_sound &= inst.is_whole();
        let is_open = self.is_open();
        if inst.op() == Op::Label {
            self.is_sound &= !is_open;
            self.blocks.push(Block { label: inst.clone(), merge: None, terminator: None });
        } else if !is_open {
            self.is_sound = false;
        } else if matches!(inst.op(), Op::SelectionMerge | Op::LoopMerge) {
            self.add_merge(inst);
        } else {
            self.add_terminator(inst);
        }
    }

    /// Whether the last block still lacks its terminator.
    fn is_open(&self) -> bool {
        self.blocks.last().is_some_and(|block| block.terminator.is_none())
    }

    /// The block that an operand names. If there is none, the graph is not sound.
    #[inline]
    fn resolve(&mut self, label: Arg<'_>) -> Option<u32> {
        let block = label.id().and_then(|id| self.labels.block(id));
        self.is_sound &= block.is_some();
        block
    }

    fn add_merge(&mut self, inst: &Inst) {
        let header = self.blocks.len() - 1;
        self.blocks[header].merge = Some(inst.clone());
        let mut named = Block::labels_in(inst);
        let merge_block = named.next().and_then(|label| self.resolve(label));
        let continue_target = named.next().and_then(|label| self.resolve(label));
        self.merges[header] = Merge { merge_block, continue_target };
    }

    fn add_terminator(&mut self, inst: &Inst) {
        let from = self.blocks.len() as u32 - 1;
        self.blocks[from as usize].terminator = Some(inst.clone());
        for label in Block::labels_in(inst) {
            let Some(to) = self.resolve(label) else { continue };
            if self.last_predecessor[to as usize] != Some(from) {
                self.last_predecessor[to as usize] = Some(from);
                self.edges.push((from, to));
            }
        }
    }
}

#[salsa::tracked]
fn cfg(db: &dyn Db, function: Function) -> Cfg {
    let labels = labels(db, function);
    let keys = function.keys(db);
    let mut builder = Builder::new(labels);
    for &chunk in function.chunks(db) {
        for inst in within(chunk.skeleton(db), keys) {
            builder.add(inst);
        }
    }
    let is_sound = builder.is_sound && !builder.is_open();
    let Builder { blocks, merges, edges, .. } = builder;
    let successors = Graph::new(blocks.len(), edges.iter().copied());
    let predecessors = Graph::new(blocks.len(), edges.iter().map(|&(from, to)| (to, from)));
    let dominators = if blocks.is_empty() {
        Dominators::default()
    } else {
        Dominators::new(&successors, &predecessors, 0)
    };
    Cfg { blocks, successors, predecessors, dominators, is_sound, labels: labels.clone(), merges }
}

impl Function {
    /// Its control-flow graph.
    pub fn cfg(self, db: &dyn Db) -> &Cfg {
        cfg(db, self)
    }
}
