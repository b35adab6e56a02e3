//! What a search is for, besides the breakpoints on its way.

use spvasm_simulator::stepping::{Hit, Invocation, Site, Watch};

use super::stepping::Stepping;
use super::stop::{Reason, Stop, Time};
use crate::code::{Spot, View};
use crate::debuggee::Debuggee;
use crate::values::Place;

pub enum Goal<'a> {
    /// Nothing: only a breakpoint or a fault ends the search.
    None,
    /// The next instruction of any invocation.
    Anyone(View, Reason),
    /// The next instruction of the focus, in this dispatch or a later one.
    Entry { view: View, dispatch: usize },
    /// The end of a step of the focus.
    Step(Stepping<'a>),
    /// The focus at one of some spots.
    Reach(Vec<Spot>),
    /// An access to memory, by anyone or by one invocation at one step.
    Access { place: Place, writes: bool, by: Option<(Invocation, Site)> },
}

impl<'a> Goal<'a> {
    /// The stop before the next step, if that is the goal.
    pub fn on_arrival(
        &mut self,
        debuggee: &Debuggee<'a>,
        focus: Invocation,
        time: Time,
    ) -> Option<Stop> {
        let replay = &debuggee.replay;
        let site = replay.next_site()?;
        let stop_in = |view| debuggee.code.starting_at(site).filter(|it| it.is_stop(view));
        let at = |invocation, reason, hidden_frames| {
            Some(Stop { hidden_frames, ..Stop::new(time, invocation, reason) })
        };
        match self {
            Goal::None | Goal::Access { .. } => None,
            Goal::Anyone(view, reason) => {
                stop_in(*view)?;
                let first = *replay.next_invocations().first()?;
                at(if replay.is_next(focus) { focus } else { first }, reason.clone(), 0)
            }
            _ if !replay.is_next(focus) => None,
            Goal::Entry { dispatch, .. } if replay.dispatch() < *dispatch => None,
            Goal::Entry { view, .. } => {
                at(focus, Reason::Entry, stop_in(*view)?.levels.len().saturating_sub(1))
            }
            Goal::Step(stepping) => at(focus, Reason::Step, stepping.ends_at(debuggee, site)?),
            Goal::Reach(spots) => {
                at(focus, Reason::Step, spots.iter().find(|spot| spot.site == site)?.hidden_frames)
            }
        }
    }

    /// The memory that it must hear of.
    pub fn watch(&self) -> Option<Watch> {
        let Goal::Access { place, writes, .. } = self else { return None };
        Some(place.watch(!writes, *writes))
    }

    /// The stop for the accesses of the step at `site`. Of several lanes, the last one's write
    /// stays.
    pub fn on_access(&self, site: Site, time: Time, hits: &[Hit]) -> Option<Stop> {
        let Goal::Access { place, by, .. } = self else { return None };
        let hit = hits.iter().rfind(|hit| by.is_none_or(|by| by == (hit.invocation, site)))?;
        let reason = Reason::Access { id: None, place: place.clone(), writes: hit.writes };
        Some(Stop::new(time, hit.invocation, reason))
    }
}
