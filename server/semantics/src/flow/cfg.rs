//! A function's graph together with the instructions of its blocks.

use std::sync::Arc;

use super::block::{Block, BlockParts};
use super::branches::{Branches, branches};
use super::dominators::Dominators;
use super::graph::Graph;
use crate::db::Db;
use crate::db::inputs::{Function, within};
use crate::inst::Key;
use crate::module::{Direction, Module};
use crate::names::Id;

/// The control-flow graph of a function. Blocks are numbered in the order of the file; 0 is the
/// entry.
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
    /// Whether every block has one label and one terminator, and every target is a block of the
    /// function.
    ///
    /// If not, that has its own finding, and the graph is too doubtful for others.
    pub is_sound: bool,
    branches: Arc<Branches>,
}

impl Cfg {
    /// The block with a label.
    #[inline]
    pub fn block(&self, label: Id) -> Option<u32> {
        self.branches.labels.block(label)
    }

    /// The block that holds an instruction of this function. Parameters are in none.
    #[inline]
    pub fn block_at(&self, key: Key) -> Option<u32> {
        self.branches.labels.block_at(key)
    }

    /// A header's merge block.
    pub fn merge_of(&self, header: u32) -> Option<u32> {
        self.branches.ending(header).merge_block
    }

    /// A loop header's continue target.
    pub fn continue_of(&self, header: u32) -> Option<u32> {
        self.branches.ending(header).continue_target
    }
}

#[salsa::tracked]
fn cfg(db: &dyn Db, function: Function) -> Cfg {
    let branches = branches(db, function);
    let keys = function.keys(db);
    let skeleton = function.chunks(db).iter().flat_map(|chunk| within(chunk.skeleton(db), keys));
    let mut blocks = Vec::with_capacity(branches.block_count());
    for parts in BlockParts::all_in(skeleton) {
        blocks.push(Block {
            label: parts.label.clone(),
            merge: parts.merge.cloned(),
            terminator: parts.terminator.cloned(),
        });
    }
    Cfg {
        blocks,
        successors: branches.successors.clone(),
        predecessors: branches.predecessors.clone(),
        dominators: branches.dominators.clone(),
        is_sound: branches.is_sound,
        branches: branches.clone(),
    }
}

impl Function {
    /// Its control-flow graph.
    ///
    /// This reads every block again after an edit to one. What runs at each keystroke asks for its
    /// [`branches`](Self::branches), and for the few [blocks](Self::block) that it needs.
    pub fn cfg(self, db: &dyn Db) -> &Cfg {
        cfg(db, self)
    }

    /// The instructions of the block with a number.
    pub fn block(self, db: &dyn Db, block: u32) -> BlockParts<'_> {
        let module = Module::new(db, self.module(db));
        let keys = self.labels(db).key(block)..self.keys(db).end;
        let first = module.chunk_of(keys.start);
        let chunks = std::iter::once(first).chain(module.walk(first, Direction::Down));
        let skeleton = chunks.flat_map(|chunk| within(chunk.skeleton(db), &keys));
        BlockParts::all_in(skeleton).next().expect("a block begins at its label")
    }
}
