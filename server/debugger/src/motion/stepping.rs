//! Where a step ends.

use spvasm_simulator::stepping::{Activity, Invocation, Site};

use crate::code::{Instruction, Level, View};
use crate::debuggee::Debuggee;

/// The kinds of step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepKind {
    /// To the next instruction or line, into a call.
    In,
    /// To the next one in this function.
    Over,
    /// To the function that called this one.
    Out,
    /// To the instruction before, or the start of the line before, over any call.
    Back,
}

/// A step of one invocation.
pub struct Stepping<'a> {
    kind: StepKind,
    view: View,
    /// How many functions it starts in. If it is not under way, no depth is greater.
    depth: usize,
    /// The source's functions that it starts in, without the hidden ones.
    levels: Vec<Level<'a>>,
    /// The step that it is shown at, until it has taken that.
    pending: Option<Site>,
}

impl<'a> Stepping<'a> {
    pub fn new(
        debuggee: &Debuggee<'a>,
        invocation: Invocation,
        kind: StepKind,
        view: View,
        hidden_frames: usize,
    ) -> Stepping<'a> {
        let stack = debuggee.replay.stack(invocation);
        let site = stack.first().copied();
        let mut levels = Vec::new();
        if let Some(instruction) = site.and_then(|site| debuggee.code.holding(site)) {
            levels.clone_from(&instruction.levels);
            levels.truncate(levels.len().saturating_sub(hidden_frames));
        }
        let has_taken_it = debuggee.replay.activity(invocation) == Activity::AtBarrier;
        Stepping {
            kind,
            view,
            depth: if stack.is_empty() { usize::MAX } else { stack.len() },
            levels,
            pending: if has_taken_it || kind == StepKind::Back { None } else { site },
        }
    }

    /// Whether it ends where the invocation is about to take a step, and then how many frames are
    /// hidden.
    pub fn ends_at(&mut self, debuggee: &Debuggee<'a>, site: Site) -> Option<usize> {
        if self.pending.take() == Some(site) {
            return None;
        }
        let instruction = debuggee.code.starting_at(site).filter(|it| it.is_stop(self.view))?;
        let depth = debuggee.replay.next_depth();
        let is_within_reach = match self.kind {
            StepKind::In => true,
            StepKind::Out if self.view == View::Assembly => depth < self.depth,
            StepKind::Over | StepKind::Out | StepKind::Back => depth <= self.depth,
        };
        if !is_within_reach {
            return None;
        }
        if self.view == View::Assembly {
            return Some(0);
        }
        let shown = self.levels_shown(instruction, depth)?;
        Some(instruction.levels.len() - shown)
    }

    /// How many of an instruction's levels a stop at it shows, if the step ends there.
    fn levels_shown(&self, instruction: &Instruction, depth: usize) -> Option<usize> {
        let levels = &instruction.levels;
        if depth != self.depth || self.levels.is_empty() {
            // It enters a function at its outermost line, and comes back to where the call was
            // made.
            let shown =
                if depth < self.depth && self.depth != usize::MAX { levels.len() } else { 1 };
            return match self.kind {
                StepKind::Out if depth == self.depth => None,
                StepKind::Back if !levels[shown - 1].begins_line => None,
                _ => Some(shown),
            };
        }
        let pairs = levels.iter().zip(&self.levels);
        let shared = pairs.take_while(|(now, then)| now.call == then.call).count();
        let has_left_frame = shared < self.levels.len();
        let is_other_line = levels[shared - 1].line != self.levels[shared - 1].line;
        match self.kind {
            StepKind::Back => {
                let was_within_line = has_left_frame || !self.levels[shared - 1].begins_line;
                let is_earlier_line = is_other_line || was_within_line;
                if levels[shared - 1].begins_line && is_earlier_line { Some(shared) } else { None }
            }
            _ if has_left_frame => Some(shared),
            StepKind::In | StepKind::Over if is_other_line => Some(shared),
            StepKind::In if levels.len() > shared => Some(shared + 1),
            StepKind::In | StepKind::Over | StepKind::Out => None,
        }
    }
}
