//! How control flow makes blocks and values diverge.

use spvasm_grammar::Op;

use super::control::loop_holds;
use super::tracer::{Input, Node, Tracer};
use crate::inst::Inst;
use crate::variables::span::Span;

impl Tracer<'_> {
    /// Depends on whether the group reaches an instruction of a block together.
    pub(super) fn depend_on_reaching(&mut self, block: u32, inst: &Inst) {
        self.depend_on_surviving(block, inst.key());
        self.depend_on(Node::Control { block, within: 0 });
        self.depend_on(Node::Input(Input::Control));
    }

    /// What is made in a loop and used after it depends on the turn in which the loop is left.
    pub(super) fn depend_on_exits(&mut self, made_in: u32, used_in: u32) {
        let mut around = self.control.innermost_loop[made_in as usize];
        while let Some(header) = around
            && !loop_holds(self.cfg, header, used_in)
            && self.budget > 0
        {
            self.depend_on(Node::Control { block: header, within: header });
            around = self.control.outer_loop[header as usize];
        }
    }

    pub(super) fn expand_branch(&mut self, block: u32) -> Option<()> {
        if self.cfg.successors.from(block).len() > 1 {
            let terminator = self.cfg.blocks[block as usize].terminator.as_ref()?;
            self.depend_on_operand(terminator.arg(0)?.id()?, Span::ALL, block);
        }
        Some(())
    }

    pub(super) fn expand_control(&mut self, block: u32, within: u32) -> Option<()> {
        for &decider in self.control.deciders.from(block) {
            if self.cfg.dominators.dominates(within, decider) {
                self.depend_on(Node::Branch(decider));
                if decider != within {
                    self.depend_on(Node::Control { block: decider, within });
                }
            }
        }
        Some(())
    }

    /// Only the branches below a block's immediate dominator choose among its predecessors.
    pub(super) fn expand_join(&mut self, block: u32) -> Option<()> {
        let cfg = self.cfg;
        let is_reached = |from: &&u32| cfg.dominators.reaches(**from);
        let predecessors = cfg.predecessors.from(block).iter().filter(is_reached);
        // Those who enter a structured loop's header together are all in the same turn.
        if cfg.blocks[block as usize].is_loop() || predecessors.clone().count() < 2 {
            return Some(());
        }
        let top = cfg.dominators.parent(block)?;
        let header = &cfg.blocks[top as usize];
        let is_two_way_selection = cfg.merge_of(top) == Some(block)
            && !header.is_loop()
            && header.terminator.as_ref()?.op() == Op::BranchConditional;
        self.depend_on(Node::Branch(top));
        for &from in predecessors.filter(|&&from| from != top) {
            self.depend_on(Node::Branch(from));
            // A branch within an arm that returns or breaks only thins those who take that arm.
            if !is_two_way_selection {
                self.depend_on(Node::Control { block: from, within: top });
            }
        }
        Some(())
    }
}
