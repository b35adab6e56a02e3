//! Where a run has stopped, and what it says on its way.

use std::ops::Range;

use spvasm_run::WrongValue;
use spvasm_simulator::stepping::{Caught, Invocation};

use crate::code::View;
use crate::values::Place;

/// What can stop a run at one moment, in order. Each stop shows the state before that moment's
/// step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Nothing has happened yet.
    Start,
    /// An instruction is reached.
    Arrival,
    /// Its step accesses watched memory.
    Access,
    /// Its step has a fault.
    Fault,
}

/// A point in the order of all that can stop a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    pub moment: u64,
    pub phase: Phase,
}

impl Time {
    pub fn start_of(moment: u64) -> Time {
        Time { moment, phase: Phase::Start }
    }
}

/// Where the run stands still.
#[derive(Clone)]
pub struct Stop {
    /// The invocation that it is about.
    pub invocation: Invocation,
    /// Why it stands.
    pub reason: Reason,
    /// A sentence on that, if the reason does not say all.
    pub description: Option<String>,
    pub(crate) time: Time,
    /// How many inlined calls begin here that the source view has not stepped into yet.
    pub(crate) hidden_frames: usize,
}

/// Why the run stands still.
#[derive(Clone)]
pub enum Reason {
    /// An invocation is at its first instruction.
    Entry,
    /// A step has ended.
    Step,
    /// The user has asked for it.
    Pause,
    /// Breakpoints are hit.
    Breakpoint {
        /// Their numbers.
        ids: Vec<u64>,
        /// The language that the first is set in. One on a function has none.
        view: Option<View>,
    },
    /// The instruction accesses watched memory.
    Access {
        /// The data breakpoint's number, unless this answers a question.
        id: Option<u64>,
        /// The memory.
        place: Place,
        /// Whether it writes.
        writes: bool,
    },
    /// The instruction has a fault.
    Fault(Box<Caught>),
    /// The run has ended, and this expectation has failed.
    Expectation(Box<Failure>),
}

/// An expectation that has failed.
#[derive(Clone)]
pub struct Failure {
    /// Its bytes in the module's text, unless it stands elsewhere.
    pub span: Option<Range<usize>>,
    /// How it has failed.
    pub why: String,
    /// The first scalar that differs, unless the expectation could not be compared at all.
    pub wrong: Option<WrongValue>,
}

impl Stop {
    pub(crate) fn new(time: Time, invocation: Invocation, reason: Reason) -> Stop {
        Stop { invocation, reason, description: None, time, hidden_frames: 0 }
    }
}

/// What the user is told.
pub enum Event {
    /// A line for the console.
    Note(Note),
    /// The run stands still.
    Stopped,
    /// The run has ended.
    Ended {
        /// Whether it had no fault, and met its expectations.
        has_passed: bool,
    },
}

/// A line for the console.
pub struct Note {
    /// Who says it.
    pub kind: NoteKind,
    /// It has no line break at its end.
    pub text: String,
    /// The bytes of the module's text that it is about.
    pub span: Option<Range<usize>>,
}

/// Who says a note.
#[derive(Clone, Copy, PartialEq)]
pub enum NoteKind {
    /// The module, or a log message.
    Printed,
    /// The debugger.
    Remark,
    /// The debugger, of a fault or a failure.
    Complaint,
}

impl Event {
    pub(crate) fn note(
        kind: NoteKind,
        text: impl Into<String>,
        span: Option<Range<usize>>,
    ) -> Event {
        Event::Note(Note { kind, text: text.into(), span })
    }
}
