//! Searches a run for a stop, a slice at a time, so that its caller can answer the user in between.
//!
//! Going backwards replays the stretch since a checkpoint, and takes the last stop in it. If there
//! is none, it goes on with the stretch before.

use spvasm_simulator::stepping::{Activity, Caught, Effects, Invocation};

use super::goal::Goal;
use super::stop::{Event, NoteKind, Phase, Stop, Time};
use super::triggers::Triggers;
use crate::debuggee::Debuggee;

/// The steps in a slice, when each is looked at and when none is.
const LOOKED_AT: u64 = 1 << 10;
const PASSED_OVER: u64 = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forwards,
    Backwards,
}

/// How a search has ended.
pub enum Outcome {
    /// The run is at the stop's moment.
    Found(Box<Stop>),
    /// The run is over.
    End,
    /// There is no stop before the origin. The run is at some earlier moment.
    Start,
}

/// The moments that a search backwards is looking at.
struct Stretch {
    start: u64,
    end: u64,
    last_stop: Option<Stop>,
}

pub struct Search<'a> {
    direction: Direction,
    /// A stop lies after it, or before it.
    origin: Time,
    goal: Goal<'a>,
    /// Whether breakpoints and faults end it too.
    heeds_triggers: bool,
    /// Whether what the module prints on the way, and its faults, go untold.
    is_quiet: bool,
    has_begun: bool,
    /// The moment to go to before anything else.
    destination: Option<u64>,
    stretch: Option<Stretch>,
    /// How far the subgroup of the focus has got at the origin.
    steps_of_focus: Option<(usize, u64)>,
    found: Option<Stop>,
}

impl<'a> Search<'a> {
    /// A search for a goal alone.
    pub fn new(direction: Direction, origin: Time, goal: Goal<'a>) -> Search<'a> {
        Search {
            direction,
            origin,
            goal,
            heeds_triggers: false,
            is_quiet: false,
            has_begun: false,
            destination: None,
            stretch: None,
            steps_of_focus: None,
            found: None,
        }
    }

    /// Lets breakpoints and faults end it too.
    pub fn heeding_triggers(self) -> Search<'a> {
        Search { heeds_triggers: true, ..self }
    }

    /// Keeps it from telling what it passes.
    pub fn quietly(self) -> Search<'a> {
        Search { is_quiet: true, ..self }
    }

    /// The way to a stop that is known.
    pub fn to(stop: Stop) -> Search<'a> {
        let mut search = Search::new(Direction::Forwards, stop.time, Goal::None);
        search.has_begun = true;
        search.go_to(stop);
        search
    }

    pub fn goal(&self) -> &Goal<'a> {
        &self.goal
    }

    /// Whether it goes forwards through steps at which a fault would stop it.
    pub fn is_exploring(&self) -> bool {
        self.direction == Direction::Forwards && self.heeds_triggers && self.destination.is_none()
    }

    /// Whether it only has to get to its stop.
    pub fn has_found(&self) -> bool {
        self.found.is_some()
    }

    /// The earliest time that the user may be shown, if the search is given up.
    pub fn progress(&self, debuggee: &Debuggee) -> Time {
        let now = Time::start_of(debuggee.replay.moment());
        match self.direction {
            Direction::Forwards if self.destination.is_some() => self.origin,
            Direction::Forwards => self.origin.max(now),
            Direction::Backwards => now,
        }
    }

    /// Takes up triggers that have changed.
    pub fn begin_again(&mut self, debuggee: &Debuggee) {
        if self.has_begun && self.found.is_none() && self.heeds_triggers {
            if self.direction == Direction::Forwards {
                self.origin = self.progress(debuggee);
            }
            self.has_begun = false;
        }
    }

    /// Does a slice of its work.
    pub fn advance(
        &mut self,
        debuggee: &mut Debuggee<'a>,
        triggers: &mut Triggers,
        events: &mut Vec<Event>,
    ) -> Option<Outcome> {
        if !self.has_begun {
            self.begin(debuggee, triggers);
        }
        if let Some(moment) = self.destination {
            if !debuggee.replay.seek(moment, PASSED_OVER) {
                return None;
            }
            self.destination = None;
        }
        if let Some(stop) = self.found.take() {
            return Some(Outcome::Found(Box::new(stop)));
        }
        match self.direction {
            Direction::Forwards => self.forwards(debuggee, triggers, events),
            Direction::Backwards => self.backwards(debuggee, triggers),
        }
    }

    fn begin(&mut self, debuggee: &mut Debuggee, triggers: &mut Triggers) {
        self.has_begun = true;
        self.steps_of_focus = debuggee.replay.steps_of(triggers.focus());
        if self.heeds_triggers {
            debuggee.replay.watch(triggers.watches());
        } else {
            debuggee.replay.watch(Vec::from_iter(self.goal.watch()));
        }
        match self.direction {
            Direction::Forwards => _ = self.look_from(self.origin, triggers),
            Direction::Backwards => {
                let has_own_moment = self.origin.phase > Phase::Arrival;
                self.look_before(
                    self.origin.moment + u64::from(has_own_moment),
                    debuggee,
                    triggers,
                );
            }
        }
    }

    /// Goes to a time, or further back if there are hits to count, and gives that moment.
    fn look_from(&mut self, time: Time, triggers: &mut Triggers) -> u64 {
        let moment = if self.heeds_triggers { triggers.rewind_to(time) } else { time.moment };
        self.destination = Some(moment);
        moment
    }

    fn look_before(&mut self, end: u64, debuggee: &Debuggee, triggers: &mut Triggers) {
        let checkpoint = debuggee.replay.checkpoint_at_or_before(end.saturating_sub(1));
        let start = self.look_from(Time::start_of(checkpoint), triggers);
        self.stretch = Some(Stretch { start, end, last_stop: None });
    }

    fn go_to(&mut self, stop: Stop) {
        self.destination = Some(stop.time.moment);
        self.found = Some(stop);
    }

    fn forwards(
        &mut self,
        debuggee: &mut Debuggee<'a>,
        triggers: &mut Triggers,
        events: &mut Vec<Event>,
    ) -> Option<Outcome> {
        for _ in 0..LOOKED_AT {
            if debuggee.replay.is_over() {
                return Some(Outcome::End);
            }
            let moment = debuggee.replay.moment();
            let origin = self.origin;
            let is_ahead = |phase| Time { moment, phase } > origin;
            let told = events.len();
            let arrival = self.on_arrival(debuggee, triggers, events);
            if !is_ahead(Phase::Arrival) {
                events.truncate(told);
            } else if let Some(stop) = arrival {
                return Some(Outcome::Found(Box::new(stop)));
            }

            let (stops, effects) = self.take_step(debuggee, triggers);
            let stop = stops.into_iter().flatten().find(|stop| stop.time > origin);
            let is_fault_ahead = stop.as_ref().is_none_or(|stop| stop.time.phase == Phase::Fault);
            if is_fault_ahead && is_ahead(Phase::Fault) && !self.is_quiet {
                tell_effects(effects, triggers, events);
            }
            if let Some(stop) = stop {
                self.go_to(stop);
                break;
            }
        }
        None
    }

    fn backwards(
        &mut self,
        debuggee: &mut Debuggee<'a>,
        triggers: &mut Triggers,
    ) -> Option<Outcome> {
        let mut stretch = self.stretch.take()?;
        if debuggee.replay.moment() == stretch.start && matches!(self.goal, Goal::Step(_)) {
            self.narrow_to_focus(&mut stretch, debuggee, triggers.focus());
        }
        let mut unheard = Vec::new();
        for _ in 0..LOOKED_AT {
            if debuggee.replay.moment() >= stretch.end || debuggee.replay.is_over() {
                return self.end_stretch(stretch, debuggee, triggers);
            }
            let arrival = self.on_arrival(debuggee, triggers, &mut unheard);
            let ([access, fault], _) = self.take_step(debuggee, triggers);
            let mut stops = [arrival, access, fault].into_iter().flatten();
            if let Some(stop) = stops.rfind(|stop| stop.time < self.origin) {
                stretch.last_stop = Some(stop);
            }
        }
        self.stretch = Some(stretch);
        None
    }

    /// At the start of a stretch, leaves out what cannot hold a step of the focus.
    fn narrow_to_focus(&self, stretch: &mut Stretch, debuggee: &Debuggee, focus: Invocation) {
        let replay = &debuggee.replay;
        if self.steps_of_focus.is_some() && replay.steps_of(focus) == self.steps_of_focus {
            // Only other subgroups have run from here to the origin.
            stretch.end = stretch.start;
        }
        if replay.dispatch() == 0 && replay.activity(focus) == Activity::NotStarted {
            // This is the last stretch to look at.
            stretch.start = 0;
        }
    }

    fn end_stretch(
        &mut self,
        stretch: Stretch,
        debuggee: &Debuggee,
        triggers: &mut Triggers,
    ) -> Option<Outcome> {
        match stretch.last_stop {
            Some(stop) => self.go_to(stop),
            None if stretch.start == 0 => return Some(Outcome::Start),
            None => self.look_before(stretch.start, debuggee, triggers),
        }
        None
    }

    /// The stop before the next step. A breakpoint outranks the goal.
    fn on_arrival(
        &mut self,
        debuggee: &Debuggee<'a>,
        triggers: &mut Triggers,
        events: &mut Vec<Event>,
    ) -> Option<Stop> {
        let time = Time { moment: debuggee.replay.moment(), phase: Phase::Arrival };
        let mut stop = None;
        if self.heeds_triggers {
            stop = triggers.on_arrival(debuggee, time, events);
        }
        // Moments before the origin are passed only to count their hits.
        if self.direction == Direction::Forwards && time.moment < self.origin.moment {
            return None;
        }
        let reached = self.goal.on_arrival(debuggee, triggers.focus(), time);
        stop.or(reached)
    }

    /// Takes a step, and gives the stops for its accesses and for its faults.
    fn take_step(
        &self,
        debuggee: &mut Debuggee,
        triggers: &mut Triggers,
    ) -> ([Option<Stop>; 2], Effects) {
        let moment = debuggee.replay.moment();
        let site = debuggee.replay.next_site().unwrap_or_default();
        let effects = debuggee.replay.step();
        let access_time = Time { moment, phase: Phase::Access };
        if !self.heeds_triggers {
            return ([self.goal.on_access(site, access_time, &effects.hits), None], effects);
        }
        let access = triggers.on_access(debuggee, access_time, &effects.hits);
        let fault = triggers.on_faults(Time { moment, phase: Phase::Fault }, &effects.faults);
        ([access, fault], effects)
    }
}

fn tell_effects(effects: Effects, triggers: &Triggers, events: &mut Vec<Event>) {
    for text in effects.printed {
        events.push(Event::note(NoteKind::Printed, text, None));
    }
    for caught in effects.faults.iter().filter(|caught| !triggers.allows(caught)) {
        tell_fault(caught, events);
    }
}

/// A fault, and a line for each instruction that takes part in it.
pub fn tell_fault(caught: &Caught, events: &mut Vec<Event>) {
    let fault = &caught.fault;
    let severity = if fault.is_warning { "warning" } else { "error" };
    let heading = format!("{severity}[{}]: {}", fault.code, fault.message);
    events.push(Event::note(NoteKind::Complaint, heading, Some(fault.span.clone())));
    for related in &fault.related {
        let text = format!("  {}", related.message);
        events.push(Event::note(NoteKind::Complaint, text, Some(related.span.clone())));
    }
    if let Some(help) = &fault.help {
        events.push(Event::note(NoteKind::Remark, format!("  help: {help}"), None));
    }
}
