//! Searches a run for its next stop, forwards or backwards.

mod conditions;
mod counts;
mod goal;
mod search;
mod stepping;
mod stop;
mod triggers;

pub use self::conditions::Conditions;
pub use self::goal::Goal;
pub use self::search::{Direction, Outcome, Search, tell_fault};
pub use self::stepping::{StepKind, Stepping};
pub use self::stop::{Event, Failure, Note, NoteKind, Reason, Stop, Time};
pub use self::triggers::{
    Breakpoint, DataBreakpoint, FAILED_EXPECTATION, StopFor, Triggers, stops_by_default,
};
