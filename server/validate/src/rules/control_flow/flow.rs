//! A function's graph, with the names and places of its blocks for findings.

use spvasm_semantics::{BlockParts, Branches};

use crate::rules::prelude::*;

/// A function being checked.
///
/// The rules work on the numbers of `branches`. They look up a block's instructions only to word a
/// finding, which keeps an edit to a huge function cheap.
#[derive(Clone, Copy)]
pub(super) struct Flow<'c, 'a> {
    pub cx: &'c Cx<'a>,
    pub function: Function,
    pub branches: &'c Branches,
}

impl<'c, 'a> Flow<'c, 'a> {
    /// The numbers of all blocks.
    pub fn blocks(self) -> std::ops::Range<u32> {
        0..self.branches.block_count() as u32
    }

    pub fn block(self, block: u32) -> BlockParts<'a> {
        self.function.block(self.cx.db(), block)
    }

    /// A block for a message.
    pub fn name(self, block: u32) -> String {
        match self.block(block).label.result() {
            Some(id) => self.cx.show(id),
            None => String::new(),
        }
    }

    /// The id that a block's label defines.
    pub fn label(self, block: u32) -> Place {
        self.block(block).label.name_place()
    }

    /// The operand by which one block branches to another.
    pub fn edge(self, from: u32, to: u32) -> Place {
        let block = self.block(from);
        let label = self.block(to).label.result();
        match block.targets().find(|target| target.id() == label) {
            Some(target) => target.into(),
            None => block.label.into(),
        }
    }

    /// An operand of a header's merge instruction.
    pub fn merge_operand(self, header: u32, position: usize) -> Place {
        match self.block(header).merge.and_then(|merge| merge.arg(position)) {
            Some(operand) => operand.into(),
            None => self.label(header),
        }
    }
}

/// The positions of the operands of a merge instruction.
pub(super) const MERGE_BLOCK: usize = 0;
pub(super) const CONTINUE_TARGET: usize = 1;
