//! The steps that a whole workgroup takes together: control barriers and group operations.

use crate::agent::Agent;
use crate::execute::{Context, Group, record};
use crate::fault::{Absence, FaultKind};
use crate::machine::{State, Subgroup, WorkgroupMemory};
use crate::order::{self, Member};
use crate::program::{Action, Program, Reach, Site};

/// Takes the step at which subgroups wait, once no other can go on.
///
/// Where they diverge, that is reported, and those that wait go on as if they had met.
pub fn hold(context: &mut Context, subgroups: &mut [Subgroup], shared: &mut WorkgroupMemory) {
    let program = context.program;
    report_divergence(context, subgroups);

    let mut members = Vec::new();
    let mut barrier = None;
    let mut collectives = Vec::new();
    for subgroup in subgroups.iter_mut().filter(|it| it.flow.state == State::Meeting) {
        match &program.step(subgroup.flow.site).action {
            Action::ControlBarrier { semantics, .. } => {
                barrier.get_or_insert(*semantics);
                members.push(Member { clocks: &mut subgroup.clocks, lanes: subgroup.flow.active });
            }
            Action::Collective(collective) => collectives.push((subgroup.flow.site, collective)),
            _ => {}
        }
    }
    if let Some(semantics) = barrier {
        order::control_barrier(
            &mut members,
            Reach::Workgroup,
            semantics,
            program.barriers_always_acquire,
        );
    }
    collectives.dedup_by_key(|&mut (site, _)| site);
    for (site, collective) in collectives {
        let origins = &mut shared.origins;
        Group { launch: context.launch, log: context.log, origins, subgroups, site }
            .perform(collective);
    }

    for subgroup in subgroups.iter_mut().filter(|it| it.flow.state == State::Meeting) {
        let site = subgroup.flow.site;
        record(program, subgroup, &mut context.log.trace, site, subgroup.flow.active);
        subgroup.flow.site = Site(site.0 + 1);
        subgroup.flow.state = State::Running;
    }
}

/// Every invocation must be at the same dynamic instance of the instruction as the first that
/// waits.
fn report_divergence(context: &mut Context, subgroups: &[Subgroup]) {
    let is_waiting = |subgroup: &&Subgroup| subgroup.flow.state == State::Meeting;
    let Some(first) = subgroups.iter().find(is_waiting) else { return };
    let program = context.program;
    if subgroups.iter().all(|other| absence(program, first, other).is_none()) {
        return;
    }
    for subgroup in subgroups.iter().filter(is_waiting) {
        let mut others = std::iter::once(subgroup).chain(subgroups);
        let Some((absent, absence)) = others.find_map(|other| absence(program, subgroup, other))
        else {
            continue;
        };
        for lane in subgroup.flow.active {
            let kind = FaultKind::DivergentBarrier { absent, absence };
            context.log.fault(
                context.launch.index,
                subgroup.flow.site,
                subgroup.first.lane(lane),
                kind,
            );
        }
    }
}

/// An invocation of `other` that is not where the active lanes of `waiting` are.
fn absence(program: &Program, waiting: &Subgroup, other: &Subgroup) -> Option<(Agent, Absence)> {
    let Some(present) = other.flow.active.lowest() else {
        return Some((other.first, Absence::Returned(other.returned_at)));
    };
    if let Some(lane) = other.launched.without(other.flow.active).lowest() {
        return Some((other.first.lane(lane), Absence::Branched(other.parted_at[lane])));
    }
    let agent = other.first.lane(present);
    if other.flow.site != waiting.flow.site {
        return Some((agent, Absence::OtherBarrier(other.flow.site)));
    }
    for (own, theirs) in waiting.flow.stack().zip(other.flow.stack()) {
        if own != theirs {
            return Some((agent, Absence::OtherCall(theirs)));
        }
        for index in program.loops_around(own) {
            if waiting.loops[index].turns != other.loops[index].turns {
                return Some((agent, Absence::OtherTurn(index)));
            }
        }
    }
    None
}
