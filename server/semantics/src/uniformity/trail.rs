//! The chain of reasons from what must be uniform back to a source of divergence.

use crate::inst::Place;
use crate::names::Id;

/// A longer trail loses its middle.
const FIRST_STEPS: usize = 5;
const LAST_STEPS: usize = 3;

/// One link of the chain.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// Where it is.
    pub place: Place,
    /// What it is.
    pub reason: Reason,
}

/// What a link of the chain is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// A call of this function.
    Call(Id),
    /// A branch on this value.
    Branch(Id),
    /// A value that is computed from the next link.
    Value(Id),
    /// A write to this variable.
    Stored(Id),
    /// The source, with a predicate for its id, such as "is different in each invocation".
    Source(Id, &'static str),
}

/// Joins steps into a trail of bounded length. Of two at one place, the later says more.
pub(super) fn trail(steps: impl IntoIterator<Item = Step>) -> Vec<Step> {
    let mut kept: Vec<Step> = Vec::new();
    for step in steps {
        if kept.last().is_some_and(|last| last.place == step.place) {
            kept.pop();
        }
        if kept.len() == FIRST_STEPS + LAST_STEPS {
            kept.remove(FIRST_STEPS);
        }
        kept.push(step);
    }
    kept
}
