//! A debugger for SPIR-V on the simulator. It knows no protocol.
//!
//! A [`Debuggee`] is a module with its run at one moment. `code` says where that run can stop,
//! `values` and `expression` read it, and `inspect` arranges what they read as frames, scopes and
//! variables. A [`Debugger`] moves it: `motion` searches the run, forwards or backwards, for the
//! next stop.

mod code;
mod debuggee;
mod debugger;
mod expression;
mod inspect;
mod motion;
mod types;
mod values;

pub use spvasm_simulator::code as fault_codes;
pub use spvasm_simulator::stepping::{Activity, Caught, Invocation};

pub use crate::code::{Code, Line, Spot, View};
pub use crate::debuggee::{Debuggee, Result};
pub use crate::debugger::{Debugger, Question, Start};
pub use crate::inspect::{
    Completions, Frame, InlineValue, Node, Page, Scope, Shown, SourcePlace, Variable,
};
pub use crate::motion::{
    Breakpoint, Conditions, DataBreakpoint, Event, FAILED_EXPECTATION, Failure, Note, NoteKind,
    Reason, StepKind, Stop, StopFor, stops_by_default,
};
pub use crate::values::Place;
