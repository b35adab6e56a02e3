//! Where each invocation is.

use super::replay::Replay;
use crate::agent::Agent;
use crate::lanes::Lanes;
use crate::launch::{Invocation, Launch};
use crate::machine::{Flow, State, Subgroup};
use crate::program::Site;
use crate::schedule::Workgroup;

/// What an invocation is doing in the current dispatch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// The dispatch has no such invocation.
    Absent,
    /// Its workgroup has not started.
    NotStarted,
    /// It takes its subgroup's next step.
    Active,
    /// It waits until other lanes have gone their way.
    Inactive,
    /// It waits for its workgroup.
    AtBarrier,
    /// It has ended.
    Finished,
}

/// An invocation of a workgroup that is running.
#[derive(Clone, Copy)]
pub(super) struct Lane<'a> {
    pub workgroup: &'a Workgroup,
    pub subgroup: &'a Subgroup,
    pub index: usize,
}

/// A lane's next step, and how many of its subgroup's calls it is inside.
fn position(flow: &Flow, lane: usize) -> Option<(Site, usize)> {
    if flow.active.has(lane) {
        return Some((flow.site, flow.calls.len()));
    }
    if !flow.alive.has(lane) {
        return None;
    }
    if let Some(at) = flow.waiting.iter().position(|waiting| waiting.lanes.has(lane)) {
        let depth = flow.calls.iter().filter(|call| call.waiting <= at).count();
        return Some((flow.waiting[at].site, depth));
    }
    // It has returned from a call in which other lanes still are.
    let depth = flow.calls.iter().rposition(|call| call.lanes.has(lane))?;
    Some((flow.calls[depth].site, depth))
}

fn invocations_of(launch: &Launch, first: Agent, lanes: Lanes) -> Vec<Invocation> {
    lanes.into_iter().map(|lane| launch.invocation(first.lane(lane))).collect()
}

impl Replay<'_> {
    pub(super) fn lane(&self, invocation: Invocation) -> Option<Lane<'_>> {
        let launch = self.launch();
        let agent = launch.agent(invocation).or_else(|| launch.helper(invocation))?;
        for workgroup in &self.execution.resident {
            let first = workgroup.subgroups[0].first;
            if launch.geometry.workgroup_of(first) == launch.geometry.workgroup_of(agent) {
                let local = launch.geometry.local_of(agent) as usize;
                let subgroup = &workgroup.subgroups[local / launch.subgroup_size];
                return Some(Lane { workgroup, subgroup, index: local % launch.subgroup_size });
            }
        }
        None
    }

    /// An invocation in words, such as `pixel 3,4`.
    pub fn name_of(&self, invocation: Invocation) -> String {
        self.launch().name_of(invocation)
    }

    /// Whether some dispatch has an invocation.
    pub fn has(&self, invocation: Invocation) -> bool {
        self.plan.launches.iter().any(|launch| launch.agent(invocation).is_some())
    }

    /// Whether an invocation takes the next step.
    pub fn is_next(&self, invocation: Invocation) -> bool {
        let (Some(next), Some(lane)) = (self.next_subgroup(), self.lane(invocation)) else {
            return false;
        };
        lane.subgroup.first == next.first && next.flow.active.has(lane.index)
    }

    /// The invocations that take the next step, without the helpers.
    pub fn next_invocations(&self) -> Vec<Invocation> {
        let Some(next) = self.next_subgroup() else { return Vec::new() };
        invocations_of(self.launch(), next.first, next.flow.active.without(next.flow.helpers))
    }

    /// How many functions the invocations that take the next step are in.
    pub fn next_depth(&self) -> usize {
        self.next_subgroup().map_or(0, |next| next.flow.calls.len())
    }

    /// What an invocation is doing.
    pub fn activity(&self, invocation: Invocation) -> Activity {
        let launch = self.launch();
        let Some(lane) = self.lane(invocation) else {
            let Some(agent) = launch.agent(invocation) else { return Activity::Absent };
            let has_started = launch.geometry.workgroup_of(agent) < self.execution.started;
            let is_finished = has_started || self.is_over();
            return if is_finished { Activity::Finished } else { Activity::NotStarted };
        };
        let flow = &lane.subgroup.flow;
        if flow.active.has(lane.index) {
            let is_meeting = flow.state == State::Meeting;
            return if is_meeting { Activity::AtBarrier } else { Activity::Active };
        }
        match position(flow, lane.index) {
            Some((_, 1..)) => Activity::Inactive,
            _ => Activity::Finished,
        }
    }

    /// The dispatch, and how many steps an invocation's subgroup has taken in it, if that is
    /// running.
    pub fn steps_of(&self, invocation: Invocation) -> Option<(usize, u64)> {
        Some((self.dispatch(), self.lane(invocation)?.subgroup.steps))
    }

    /// Whether an invocation runs only for its neighbours' derivatives.
    pub fn is_helper(&self, invocation: Invocation) -> bool {
        self.lane(invocation).is_some_and(|lane| lane.subgroup.flow.helpers.has(lane.index))
    }

    /// An invocation's next step, and then the call of each function that it is in. It is empty
    /// before the entry point's function, and after it.
    pub fn stack(&self, invocation: Invocation) -> Vec<Site> {
        let Some(lane) = self.lane(invocation) else { return Vec::new() };
        let flow = &lane.subgroup.flow;
        let Some((site, depth)) = position(flow, lane.index) else { return Vec::new() };
        let mut sites = vec![site];
        sites.extend(flow.calls[..depth].iter().rev().map(|call| call.site));
        // The last is in the code that calls the entry point's function.
        sites.pop();
        sites
    }

    /// The invocations of an invocation's subgroup, by lane, if it is running.
    pub fn subgroup_of(&self, invocation: Invocation) -> Vec<Invocation> {
        let Some(Lane { subgroup, .. }) = self.lane(invocation) else { return Vec::new() };
        invocations_of(self.launch(), subgroup.first, subgroup.launched)
    }

    /// The invocations of an invocation's workgroup, if it is running.
    pub fn workgroup_of(&self, invocation: Invocation) -> Vec<Invocation> {
        let Some(lane) = self.lane(invocation) else { return Vec::new() };
        let of = |it: &Subgroup| invocations_of(self.launch(), it.first, it.launched);
        lane.workgroup.subgroups.iter().flat_map(of).collect()
    }
}
