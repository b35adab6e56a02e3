//! What happens when a search ends.

use std::time::{Duration, Instant};

use super::state::Debugger;
use crate::code::View;
use crate::motion::{
    Direction, Event, Goal, NoteKind, Outcome, Reason, Search, Stop, Time, tell_fault,
};
use crate::values::Place;

impl Debugger<'_> {
    /// Does a slice of the motion that is under way, and gives what the user should be told.
    pub fn advance(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        let Some(mut search) = self.search.take() else { return events };
        let began = Instant::now();
        let progress = self.debuggee.replay.progress();
        let outcome = search.advance(&mut self.debuggee, &mut self.triggers, &mut events);
        self.spent_in_workgroup += began.elapsed();
        if self.debuggee.replay.progress() != progress || !search.is_exploring() {
            self.spent_in_workgroup = Duration::ZERO;
        }
        match outcome.or_else(|| self.suspect_loop(&mut events)) {
            None => self.search = Some(search),
            Some(Outcome::Found(stop)) => self.arrive(*stop, &mut events),
            Some(Outcome::Start) => self.find_nothing_before(search.goal()),
            Some(Outcome::End) => self.reach_end(&mut events),
        }
        events
    }

    /// The stop for a loop that has outlasted the patience. The user may go on from it.
    fn suspect_loop(&mut self, events: &mut Vec<Event>) -> Option<Outcome> {
        if self.spent_in_workgroup <= self.patience {
            return None;
        }
        self.spent_in_workgroup = Duration::ZERO;
        let caught = self.debuggee.replay.turning_loop()?;
        let time = Time::start_of(self.debuggee.replay.moment());
        let stop = self.triggers.on_faults(time, std::slice::from_ref(&caught))?;
        tell_fault(&caught, events);
        Some(Outcome::Found(Box::new(stop)))
    }

    pub(super) fn arrive(&mut self, mut stop: Stop, events: &mut Vec<Event>) {
        if let Reason::Breakpoint { view: Some(view), .. } = stop.reason
            && view != self.view
        {
            self.view = view;
            self.trail.clear();
        }
        if let Reason::Access { place, writes, .. } = &stop.reason
            && stop.description.is_none()
        {
            stop.description = Some(self.describe_access(&stop, place, *writes));
        }
        // The user has asked to be taken to this invocation. A helper cannot have the focus.
        if let Reason::Access { id: None, .. } = stop.reason {
            _ = self.move_focus(stop.invocation);
        }
        self.spent_in_workgroup = Duration::ZERO;
        // A fault has told of itself.
        if let Some(description) = &stop.description
            && !matches!(stop.reason, Reason::Fault(_) | Reason::Expectation(_))
        {
            events.push(Event::note(NoteKind::Remark, description, None));
        }
        self.stop = Some(stop);
        events.push(Event::Stopped);
    }

    /// It takes the step to see what that writes, and comes back.
    fn describe_access(&mut self, stop: &Stop, place: &Place, writes: bool) -> String {
        let debuggee = &mut self.debuggee;
        let who = debuggee.name_of(stop.invocation);
        let name = &place.name;
        let old = debuggee.show_briefly(place.invocation, &place.value);
        if !writes {
            return format!("{who} reads {name}, which is {old}");
        }
        // A stage's outputs reach their resource only when the invocation ends.
        if debuggee.is_stage_output(place) {
            return format!("{who} writes {name}");
        }
        debuggee.replay.step();
        let new = debuggee.show_briefly(place.invocation, &place.value);
        debuggee.replay.seek(stop.time.moment, u64::MAX);
        format!("{who} writes {name}: {old} becomes {new}")
    }

    fn find_nothing_before(&mut self, goal: &Goal) {
        let Some(last) = self.stop.clone() else { return };
        let description = match goal {
            Goal::None => return self.go_to_start(),
            Goal::Access { place, .. } => format!("nothing has written {} before this", place.name),
            _ => format!("{} has no earlier step", self.debuggee.name_of(self.focus())),
        };
        let stop = Stop { reason: Reason::Step, description: Some(description), ..last };
        self.search = Some(Search::to(stop));
    }

    /// To the first instruction of the focus or, if that had not begun at the last stop, of the
    /// run.
    fn go_to_start(&mut self) {
        let goal = if self.had_focus_begun {
            Goal::Entry { view: self.view, dispatch: 0 }
        } else {
            Goal::Anyone(View::Assembly, Reason::Entry)
        };
        self.search = Some(Search::new(Direction::Forwards, Time::start_of(0), goal).quietly());
    }
}
