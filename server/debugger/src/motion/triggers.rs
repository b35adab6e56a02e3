//! What stops a run on its way: breakpoints, data breakpoints and faults.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_semantics::Allowances;
use spvasm_simulator::code;
use spvasm_simulator::stepping::{Caught, Hit, Invocation, Site, Watch};

use super::conditions::{Conditions, fill_in};
use super::counts::Counts;
use super::stop::{Event, NoteKind, Reason, Stop, Time};
use crate::code::{Spot, View};
use crate::debuggee::Debuggee;
use crate::values::{Context, Place};

/// The name under which a failed expectation stands among the codes of faults.
pub const FAILED_EXPECTATION: &str = "failed-expectation";

/// Whether a fault stops the run unless the user says otherwise. A warning does not.
pub fn stops_by_default(code: &str) -> bool {
    code != code::SAME_VALUE_RACE
}

/// Whom a breakpoint stops for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StopFor {
    /// The invocation in focus.
    Focus,
    /// Any invocation.
    Any,
}

/// A breakpoint on a line or a function.
pub struct Breakpoint {
    /// The caller's number for it.
    pub id: u64,
    /// Where it stops.
    pub spots: Vec<Spot>,
    /// The language that it is set in. One on a function has none.
    pub view: Option<View>,
    /// What else it asks.
    pub conditions: Conditions,
}

/// A breakpoint on memory. It stops for any invocation, and its condition sees what the access has
/// left.
pub struct DataBreakpoint {
    /// The caller's number for it.
    pub id: u64,
    /// The memory.
    pub place: Place,
    /// Whether a read hits it.
    pub reads: bool,
    /// Whether a write hits it.
    pub writes: bool,
    /// What else it asks.
    pub conditions: Conditions,
}

/// What one invocation's hit of a breakpoint comes to.
enum Response {
    None,
    Log(String),
    Stop,
    /// The condition has no value. The run stops, so that the user can mend it.
    Broken(String),
}

fn respond(
    debuggee: &Debuggee,
    context: &Context,
    counts: &mut Counts,
    id: u64,
    asked: &Conditions,
) -> Response {
    if let Some(condition) = &asked.condition {
        match debuggee.holds(context, condition) {
            Ok(true) => {}
            Ok(false) => return Response::None,
            Err(why) => return Response::Broken(format!("the condition has no value: {why}")),
        }
    }
    if asked.hits.is_some_and(|hits| !hits.admits(counts.add_hit(id))) {
        return Response::None;
    }
    match &asked.message {
        Some(message) => Response::Log(fill_in(debuggee, context, message)),
        None => Response::Stop,
    }
}

pub struct Triggers {
    focus: Invocation,
    stop_for: StopFor,
    breakpoints: Vec<Breakpoint>,
    /// For each step that has breakpoints, their indexes and spots.
    by_site: FxHashMap<Site, Vec<(usize, Spot)>>,
    data_breakpoints: Vec<DataBreakpoint>,
    stopping_codes: FxHashSet<String>,
    allowances: Allowances,
    counts: Counts,
}

impl Triggers {
    pub fn new(debuggee: &Debuggee, focus: Invocation, stop_for: StopFor) -> Triggers {
        let codes = code::ALL.iter().chain(&[FAILED_EXPECTATION]);
        Triggers {
            focus,
            stop_for,
            breakpoints: Vec::new(),
            by_site: FxHashMap::default(),
            data_breakpoints: Vec::new(),
            stopping_codes: codes.filter(|it| stops_by_default(it)).map(|&it| it.into()).collect(),
            allowances: Allowances::of(debuggee.module.db()),
            counts: Counts::new(false),
        }
    }

    pub fn focus(&self) -> Invocation {
        self.focus
    }

    pub fn stop_for(&self) -> StopFor {
        self.stop_for
    }

    pub fn aim(&mut self, focus: Invocation, stop_for: StopFor) {
        if (focus, stop_for) != (self.focus, self.stop_for) {
            self.focus = focus;
            self.stop_for = stop_for;
            self.forget_counts();
        }
    }

    pub fn set_breakpoints(&mut self, breakpoints: Vec<Breakpoint>) {
        self.by_site.clear();
        for (index, breakpoint) in breakpoints.iter().enumerate() {
            for &spot in &breakpoint.spots {
                self.by_site.entry(spot.site).or_default().push((index, spot));
            }
        }
        self.breakpoints = breakpoints;
        self.forget_counts();
    }

    pub fn set_data_breakpoints(&mut self, breakpoints: Vec<DataBreakpoint>) {
        self.data_breakpoints = breakpoints;
        self.forget_counts();
    }

    pub fn set_stopping_codes(&mut self, codes: impl IntoIterator<Item = String>) {
        self.stopping_codes = codes.into_iter().collect();
    }

    pub fn stops_on(&self, code: &str) -> bool {
        self.stopping_codes.contains(code)
    }

    /// Whether `;! allow` silences a fault.
    pub fn allows(&self, caught: &Caught) -> bool {
        self.allowances.allow(caught.fault.code, caught.fault.span.clone())
    }

    /// One for each data breakpoint.
    pub fn watches(&self) -> Vec<Watch> {
        self.data_breakpoints.iter().map(|it| it.place.watch(it.reads, it.writes)).collect()
    }

    fn forget_counts(&mut self) {
        let of_lines = self.breakpoints.iter().map(|it| &it.conditions);
        let mut conditions = of_lines.chain(self.data_breakpoints.iter().map(|it| &it.conditions));
        self.counts = Counts::new(conditions.any(|asked| asked.hits.is_some()));
    }

    /// See [`Counts::rewind_to`].
    pub fn rewind_to(&mut self, time: Time) -> u64 {
        self.counts.rewind_to(time)
    }

    /// The stop for the breakpoints on the next step. Log messages go to `events`.
    pub fn on_arrival(
        &mut self,
        debuggee: &Debuggee,
        time: Time,
        events: &mut Vec<Event>,
    ) -> Option<Stop> {
        if !self.counts.reach(time) || self.by_site.is_empty() {
            return None;
        }
        let here = self.by_site.get(&debuggee.replay.next_site()?)?;
        let invocations = match self.stop_for {
            StopFor::Focus if debuggee.replay.is_next(self.focus) => vec![self.focus],
            StopFor::Focus => return None,
            StopFor::Any => debuggee.replay.next_invocations(),
        };
        let mut stop: Option<Stop> = None;
        for &(index, spot) in here {
            let Breakpoint { id, view, ref conditions, .. } = self.breakpoints[index];
            for &invocation in &invocations {
                let context = debuggee.context_of(invocation, spot.hidden_frames);
                let description =
                    match respond(debuggee, &context, &mut self.counts, id, conditions) {
                        Response::None => continue,
                        Response::Log(text) => {
                            let span = context.inst.map(|inst| debuggee.code.span(&inst));
                            events.push(Event::note(NoteKind::Printed, text, span));
                            continue;
                        }
                        Response::Stop => None,
                        Response::Broken(why) => Some(why),
                    };
                let stop = stop.get_or_insert_with(|| Stop {
                    description,
                    hidden_frames: spot.hidden_frames,
                    ..Stop::new(time, invocation, Reason::Breakpoint { ids: Vec::new(), view })
                });
                // Lanes that are in step share one stop.
                if invocation == self.focus {
                    stop.invocation = invocation;
                }
                if let Reason::Breakpoint { ids, .. } = &mut stop.reason
                    && !ids.contains(&id)
                {
                    ids.push(id);
                }
            }
        }
        stop
    }

    /// The stop for the accesses of the step that was just taken. Of several lanes, the last one's
    /// write stays.
    pub fn on_access(&mut self, debuggee: &Debuggee, time: Time, hits: &[Hit]) -> Option<Stop> {
        if !self.counts.reach(time) {
            return None;
        }
        let mut stop = None;
        for hit in hits {
            let DataBreakpoint { id, place, conditions, .. } = &self.data_breakpoints[hit.watch];
            let context = debuggee.context_of(hit.invocation, 0);
            let description = match respond(debuggee, &context, &mut self.counts, *id, conditions) {
                Response::None | Response::Log(_) => continue,
                Response::Stop => None,
                Response::Broken(why) => Some(why),
            };
            let reason = Reason::Access { id: Some(*id), place: place.clone(), writes: hit.writes };
            stop = Some(Stop { description, ..Stop::new(time, hit.invocation, reason) });
        }
        stop
    }

    /// The stop for the faults of the step that was just taken.
    pub fn on_faults(&self, time: Time, faults: &[Caught]) -> Option<Stop> {
        let caught = faults.iter().find(|it| self.stops_on(it.fault.code) && !self.allows(it))?;
        let reason = Reason::Fault(Box::new(caught.clone()));
        let description = Some(caught.fault.message.clone());
        Some(Stop { description, ..Stop::new(time, caught.fault.invocation, reason) })
    }
}
