//! A function's branches, in the numbers of its blocks.
//!
//! Each chunk turns its own labels into numbers. So after an edit to one branch, the graph of a
//! huge function is put together from small arrays, and no other instruction is read.

use std::ops::Range;
use std::sync::Arc;

use spvasm_grammar::Op;

use super::block::Block;
use super::dominators::Dominators;
use super::graph::{Graph, GraphBuilder};
use super::labels::{Labels, labels};
use crate::db::Db;
use crate::db::inputs::{Chunk, Function, FunctionPart, within};
use crate::inst::{Arg, Inst};

/// The graph of a function. Blocks are numbered in the order of the file; 0 is the entry.
#[derive(Debug, PartialEq, Eq)]
pub struct Branches {
    /// The numbers of the blocks.
    pub labels: Arc<Labels>,
    /// Each block's branch targets, once each.
    pub successors: Graph,
    /// The blocks that branch to each block, once each and in ascending order.
    pub predecessors: Graph,
    /// Dominance from the entry block.
    pub dominators: Dominators,
    /// Whether every block has one label and one terminator, and every target is a block of the
    /// function.
    ///
    /// If not, that has its own finding, and the graph is too doubtful for others.
    pub is_sound: bool,
    endings: Vec<Ending>,
}

/// How a block ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Ending {
    /// The opcode of its first terminator.
    pub terminator: Option<Op>,
    /// The merge block, if it is a header.
    pub merge_block: Option<u32>,
    /// The continue target, if it is a loop's header.
    pub continue_target: Option<u32>,
}

impl Branches {
    /// The number of blocks.
    pub fn block_count(&self) -> usize {
        self.endings.len()
    }

    /// How a block ends.
    #[inline]
    pub fn ending(&self, block: u32) -> Ending {
        self.endings[block as usize]
    }
}

/// An instruction of a skeleton.
#[derive(PartialEq, Eq)]
enum Step {
    Label,
    /// `named` is a part of [`Steps::blocks`]: the merge block, and a loop's continue target.
    Merge {
        named: Range<u32>,
    },
    Terminator {
        op: Op,
        targets: Range<u32>,
    },
}

/// The part of one function's skeleton that lies in a chunk.
#[derive(PartialEq, Eq)]
struct Steps {
    steps: Vec<Step>,
    /// The blocks that the steps name. A label that is no block of the function gives `None`.
    blocks: Vec<Option<u32>>,
    is_sound: bool,
}

impl Steps {
    fn of(skeleton: &[Inst], labels: &Labels) -> Steps {
        let mut steps = Vec::with_capacity(skeleton.len());
        let mut blocks = Vec::with_capacity(skeleton.len());
        let resolve = |label: Arg<'_>| labels.block(label.id()?);
        for inst in skeleton {
            let start = blocks.len() as u32;
            blocks.extend(Block::labels_in(inst).map(resolve));
            let named = start..blocks.len() as u32;
            steps.push(match inst.op() {
                Op::Label => Step::Label,
                Op::SelectionMerge | Op::LoopMerge => Step::Merge { named },
                op => Step::Terminator { op, targets: named },
            });
        }
        let is_sound = skeleton.iter().all(Inst::is_whole) && !blocks.contains(&None);
        Steps { steps, blocks, is_sound }
    }

    #[inline]
    fn blocks_in(&self, part: &Range<u32>) -> &[Option<u32>] {
        &self.blocks[part.start as usize..part.end as usize]
    }
}

/// One for each long function of the chunk.
#[salsa::tracked(returns(deref))]
fn chunk_steps(db: &dyn Db, chunk: Chunk) -> Vec<(Function, Steps)> {
    let mut all = Vec::new();
    for part in chunk.long_parts(db) {
        let skeleton = part.among(chunk.skeleton(db));
        all.push((part.function, Steps::of(skeleton, labels(db, part.function))));
    }
    all
}

/// Makes a graph in one pass over a function's steps.
struct Builder {
    labels: Arc<Labels>,
    endings: Vec<Ending>,
    successors: GraphBuilder,
    /// For each block, the last block that was seen to branch to it.
    last_predecessor: Vec<u32>,
    /// Whether the last block still lacks its terminator.
    is_open: bool,
    is_sound: bool,
}

impl Builder {
    fn new(labels: Arc<Labels>) -> Builder {
        let count = labels.count();
        Builder {
            endings: Vec::with_capacity(count),
            successors: GraphBuilder::with_capacity(count, count * 3 / 2),
            last_predecessor: vec![u32::MAX; count],
            is_open: false,
            is_sound: labels.are_distinct(),
            labels,
        }
    }

    fn add(&mut self, steps: &Steps) {
        self.is_sound &= steps.is_sound;
        for step in &steps.steps {
            match step {
                Step::Label => self.begin_block(),
                _ if !self.is_open => self.is_sound = false,
                Step::Merge { named } => self.add_merge(steps.blocks_in(named)),
                Step::Terminator { op, targets } => self.end_block(*op, steps.blocks_in(targets)),
            }
        }
    }

    #[inline]
    fn begin_block(&mut self) {
        self.is_sound &= !self.is_open;
        self.is_open = true;
        self.endings.push(Ending::default());
        self.successors.add_node();
    }

    #[inline]
    fn add_merge(&mut self, named: &[Option<u32>]) {
        let header = self.endings.len() - 1;
        self.endings[header].merge_block = named.first().copied().flatten();
        self.endings[header].continue_target = named.get(1).copied().flatten();
    }

    #[inline]
    fn end_block(&mut self, op: Op, targets: &[Option<u32>]) {
        let from = self.endings.len() as u32 - 1;
        self.endings[from as usize].terminator = Some(op);
        self.is_open = false;
        for &to in targets.iter().flatten() {
            if self.last_predecessor[to as usize] != from {
                self.last_predecessor[to as usize] = from;
                self.successors.add_edge(to);
            }
        }
    }

    fn finish(self) -> Branches {
        let successors = self.successors.finish();
        let predecessors = successors.reversed();
        let dominators = if self.endings.is_empty() {
            Dominators::default()
        } else {
            Dominators::new(&successors, &predecessors, 0)
        };
        Branches {
            labels: self.labels,
            successors,
            predecessors,
            dominators,
            is_sound: self.is_sound && !self.is_open,
            endings: self.endings,
        }
    }
}

/// The graph of a function whose whole skeleton is at hand.
fn of_skeleton(skeleton: &[Inst], labels: Arc<Labels>) -> Branches {
    let steps = Steps::of(skeleton, &labels);
    let mut builder = Builder::new(labels);
    builder.add(&steps);
    builder.finish()
}

#[salsa::tracked]
pub(super) fn branches(db: &dyn Db, function: Function) -> Arc<Branches> {
    let labels = labels(db, function);
    if let [chunk] = *function.chunks(db) {
        let skeleton = within(chunk.skeleton(db), function.keys(db));
        return Arc::new(of_skeleton(skeleton, labels.clone()));
    }
    let mut builder = Builder::new(labels.clone());
    for &chunk in function.chunks(db) {
        for (owner, steps) in chunk_steps(db, chunk) {
            if *owner == function {
                builder.add(steps);
            }
        }
    }
    Arc::new(builder.finish())
}

impl Chunk {
    /// The [branches](Function::branches) of a function that lies within it, made on the spot.
    ///
    /// Salsa visits every query after an edit, and a module can have tens of thousands of small
    /// functions. Making a small graph again costs less than a query for each.
    pub fn branches_of_short(self, db: &dyn Db, part: &FunctionPart) -> Branches {
        let labels: Vec<&Inst> = part.among(self.labels(db)).iter().collect();
        of_skeleton(part.among(self.skeleton(db)), Arc::new(Labels::new(&labels)))
    }
}

impl Function {
    /// Its graph, without the instructions of its blocks.
    pub fn branches(self, db: &dyn Db) -> &Branches {
        branches(db, self)
    }
}
