//! The instructions that give a function its blocks: labels, merges and terminators.

use spvasm_grammar::Op;

use crate::inst::{Arg, Inst};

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

/// The labels, merge instructions and terminators among some instructions.
pub(crate) fn skeleton(code: &[Inst]) -> Vec<Inst> {
    let shapes_flow =
        |op: Op| matches!(op, Op::Label | Op::SelectionMerge | Op::LoopMerge) || is_terminator(op);
    code.iter().filter(|inst| shapes_flow(inst.op())).cloned().collect()
}

/// The label, merge instruction and terminator of a block, borrowed.
#[derive(Debug, Clone, Copy)]
pub struct BlockParts<'a> {
    /// Its `OpLabel`.
    pub label: &'a Inst,
    /// Its `OpSelectionMerge` or `OpLoopMerge`.
    pub merge: Option<&'a Inst>,
    /// Its first terminator.
    pub terminator: Option<&'a Inst>,
}

impl<'a> BlockParts<'a> {
    /// The blocks of a function's skeleton. What stands outside a block is passed over.
    pub(super) fn all_in(
        skeleton: impl Iterator<Item = &'a Inst>,
    ) -> impl Iterator<Item = BlockParts<'a>> {
        let mut skeleton = skeleton.peekable();
        std::iter::from_fn(move || {
            let label = skeleton.find(|inst| inst.op() == Op::Label)?;
            let mut parts = BlockParts { label, merge: None, terminator: None };
            while let Some(inst) = skeleton.next_if(|inst| inst.op() != Op::Label) {
                if is_terminator(inst.op()) {
                    parts.terminator = Some(inst);
                    break;
                }
                parts.merge = Some(inst);
            }
            Some(parts)
        })
    }

    /// The operands of its terminator that name blocks.
    pub fn targets(self) -> impl Iterator<Item = Arg<'a>> + Clone {
        self.terminator.into_iter().flat_map(Block::labels_in)
    }
}
