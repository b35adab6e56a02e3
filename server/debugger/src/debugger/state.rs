//! A debugger's state, and its settings.

use std::ops::Range;
use std::time::Duration;

use spvasm_run::WrongValue;
use spvasm_simulator::stepping::Invocation;

use crate::code::View;
use crate::debuggee::{Debuggee, Result};
use crate::inspect::Frame;
use crate::motion::{Breakpoint, DataBreakpoint, Failure, Search, Stop, StopFor, Triggers};

/// How a run begins.
pub enum Start {
    /// It goes on until a breakpoint or a fault.
    Running,
    /// It stops at the first instruction of the focus.
    AtEntry,
    /// It never stops.
    WithoutStops,
    /// It goes to its end, and then back to a write.
    Asking(Question),
}

/// The memory whose last write is asked for, once a run has ended.
pub enum Question {
    /// A path.
    Place(String),
    /// The first wrong value of the first failed expectation, or of the one that overlaps these
    /// bytes.
    Failure(Option<Range<usize>>),
}

/// A run that the user moves through.
///
/// A command only begins a motion. While [`is_running`](Self::is_running), the caller calls
/// [`advance`](Self::advance), and may answer the user between two calls.
pub struct Debugger<'a> {
    pub(super) debuggee: Debuggee<'a>,
    pub(super) triggers: Triggers,
    pub(super) view: View,
    /// The last stop. The run is there unless it is searching.
    pub(super) stop: Option<Stop>,
    pub(super) search: Option<Search<'a>>,
    /// The stops that the latest steps forwards have left, so that a step back undoes one.
    pub(super) trail: Vec<Stop>,
    pub(super) question: Option<Question>,
    pub(super) never_stops: bool,
    /// Whether the focus had begun when the run last turned back.
    pub(super) had_focus_begun: bool,
    /// The expectations that have failed, once the run has got to its end.
    pub(super) failures: Vec<Failure>,
    pub(super) patience: Duration,
    /// How long the run has moved since it last stopped or started a workgroup.
    pub(super) spent_in_workgroup: Duration,
}

impl<'a> Debugger<'a> {
    /// It stands before the first step until it is [started](Self::start).
    ///
    /// A workgroup that goes on for `patience` without a stop is taken to be in an endless loop.
    pub fn new(
        mut debuggee: Debuggee<'a>,
        focus: Invocation,
        stop_for: StopFor,
        patience: Duration,
    ) -> Result<Self> {
        debuggee.require(focus)?;
        debuggee.replay.set_focus(focus);
        Ok(Debugger {
            triggers: Triggers::new(&debuggee, focus, stop_for),
            debuggee,
            view: View::Assembly,
            stop: None,
            search: None,
            trail: Vec::new(),
            question: None,
            never_stops: false,
            had_focus_begun: false,
            failures: Vec::new(),
            patience,
            spent_in_workgroup: Duration::ZERO,
        })
    }

    /// The module and its run.
    pub fn debuggee(&self) -> &Debuggee<'a> {
        &self.debuggee
    }

    /// Whether a motion is under way.
    pub fn is_running(&self) -> bool {
        self.search.is_some()
    }

    /// Where the run stands still, if it does.
    pub fn stop(&self) -> Option<&Stop> {
        if self.is_running() { None } else { self.stop.as_ref() }
    }

    /// Like [`stop`](Self::stop), for a command that needs one.
    pub fn stopped(&self) -> Result<&Stop> {
        match self.stop() {
            Some(stop) => Ok(stop),
            None if self.is_running() => Err("the module is running; pause it first".into()),
            None => Err("the run has not started".into()),
        }
    }

    /// An invocation's frames, from the innermost. There is at least one.
    pub fn frames(&self, invocation: Invocation) -> Result<Vec<Frame>> {
        Ok(self.debuggee.frames(self.stopped()?, self.view, invocation))
    }

    /// The invocation that steps, and that breakpoints stop for.
    pub fn focus(&self) -> Invocation {
        self.triggers.focus()
    }

    /// Whom breakpoints stop for.
    pub fn stop_for(&self) -> StopFor {
        self.triggers.stop_for()
    }

    /// The language that steps count in, and that frames are shown in.
    pub fn view(&self) -> View {
        self.view
    }

    /// The first wrong value of the first expectation that has failed.
    pub fn wrong_value(&self) -> Option<&WrongValue> {
        self.failures.iter().find_map(|failure| failure.wrong.as_ref())
    }

    /// Changes the language. The run stays where it is.
    pub fn set_view(&mut self, view: View) -> Result<()> {
        if view == View::Source && self.debuggee.code.files().is_empty() {
            return Err("the module has no lines of a source; compile it with `-g`".into());
        }
        self.view = view;
        self.trail.clear();
        Ok(())
    }

    pub(super) fn move_focus(&mut self, invocation: Invocation) -> Result<()> {
        self.debuggee.require(invocation)?;
        if invocation != self.focus() {
            self.trail.clear();
            self.triggers.aim(invocation, self.stop_for());
            self.debuggee.replay.set_focus(invocation);
        }
        Ok(())
    }

    /// Chooses whom breakpoints stop for.
    pub fn set_stop_for(&mut self, stop_for: StopFor) {
        self.change_triggers(|triggers| triggers.aim(triggers.focus(), stop_for));
    }

    /// Replaces the breakpoints on lines and functions.
    pub fn set_breakpoints(&mut self, breakpoints: Vec<Breakpoint>) {
        self.change_triggers(|triggers| triggers.set_breakpoints(breakpoints));
    }

    /// Replaces the breakpoints on memory.
    pub fn set_data_breakpoints(&mut self, breakpoints: Vec<DataBreakpoint>) {
        self.change_triggers(|triggers| triggers.set_data_breakpoints(breakpoints));
    }

    /// Chooses the faults that stop the run, by their codes.
    pub fn set_stopping_codes(&mut self, codes: impl IntoIterator<Item = String>) {
        self.triggers.set_stopping_codes(codes);
    }

    fn change_triggers(&mut self, change: impl FnOnce(&mut Triggers)) {
        change(&mut self.triggers);
        if let Some(search) = &mut self.search {
            search.begin_again(&self.debuggee);
        }
    }
}
