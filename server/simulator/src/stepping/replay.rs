//! Moves a run from one moment to another.

use spvasm_job::{Error, Job};
use spvasm_semantics::{Inst, Module};

use super::checkpoints::Checkpoints;
use super::effects::{Caught, Effects, Hit};
use super::pages::Pages;
use super::watches::{Armed, Watch};
use crate::fault::Fault;
use crate::launch::Launch;
use crate::machine::Subgroup;
use crate::program::Site;
use crate::report::Names;
use crate::schedule::{Execution, Pause, Plan};
use crate::simulator::plan;

/// The most steps that are taken without a look at the checkpoints.
const BATCH: u64 = 256;

/// A run at one moment. Unless it is over, some subgroup is about to take a step.
pub struct Replay<'a> {
    pub(super) module: Module<'a>,
    pub(super) job: &'a Job,
    pub(super) plan: Plan,
    pub(super) execution: Execution,
    moment: u64,
    checkpoints: Checkpoints,
    watches: Vec<Armed>,
}

/// Starts workgroups and ends turns until a step is next, or the run is over.
fn settle(plan: &Plan, execution: &mut Execution) {
    while !execution.is_over(plan) && execution.advance(plan, &mut 0) != Pause::OutOfSteps {}
}

impl<'a> Replay<'a> {
    /// The start of a job of a valid module. Its checkpoints will take at most `memory_limit` bytes.
    pub fn new(module: Module<'a>, job: &'a Job, memory_limit: usize) -> Result<Self, Error> {
        let plan = plan(module, job)?;
        let mut execution = Execution::new(&plan, job);
        settle(&plan, &mut execution);
        let pages = Pages::new(&plan.program, job, &execution.buffers);
        let checkpoints = Checkpoints::new(pages, &mut execution, memory_limit);
        let mut replay =
            Replay { module, job, plan, execution, moment: 0, checkpoints, watches: Vec::new() };
        replay.observe();
        Ok(replay)
    }

    pub(super) fn names(&self) -> Names<'_> {
        Names { module: self.module, program: &self.plan.program, job: self.job }
    }

    /// How many steps have been taken.
    pub fn moment(&self) -> u64 {
        self.moment
    }

    /// Whether the last dispatch has ended.
    pub fn is_over(&self) -> bool {
        self.execution.is_over(&self.plan)
    }

    /// The index of the dispatch that runs, or of the last once the run is over.
    pub fn dispatch(&self) -> usize {
        self.execution.dispatch.min(self.plan.launches.len() - 1)
    }

    pub(super) fn launch(&self) -> &Launch {
        &self.plan.launches[self.dispatch()]
    }

    pub(super) fn next_subgroup(&self) -> Option<&Subgroup> {
        let workgroup = self.execution.resident.front()?;
        Some(&workgroup.subgroups[workgroup.current])
    }

    /// The step that is taken next.
    pub fn next_site(&self) -> Option<Site> {
        Some(self.next_subgroup()?.flow.site)
    }

    /// The instruction that a step is part of.
    pub fn inst(&self, site: Site) -> &Inst {
        &self.plan.program.step(site).inst
    }

    /// The first step of each instruction in a function. Those of a block follow each other.
    pub fn instruction_starts(&self) -> impl Iterator<Item = Site> {
        let steps = self.plan.program.steps.iter().zip(0..);
        let starts = steps.filter(|(step, _)| step.starts_instruction && step.function.is_some());
        starts.map(|(_, index)| Site(index))
    }

    /// The bytes that the checkpoints take.
    pub fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.footprint()
    }

    /// The last moment, up to this one, that can be reached without taking a step.
    pub fn checkpoint_at_or_before(&self, moment: u64) -> u64 {
        self.checkpoints.at_or_before(moment)
    }

    /// Replaces the watches.
    pub fn watch(&mut self, watches: Vec<Watch>) {
        if !self.watches.iter().map(|armed| &armed.watch).eq(&watches) {
            let arm = |watch| Armed::new(&self.plan.program, watch);
            self.watches = watches.into_iter().map(arm).collect();
            self.observe();
        }
    }

    fn observe(&mut self) {
        self.plan.program.addresses.observe(|space| {
            self.checkpoints.pages.follows(space) || self.watches.iter().any(|it| it.follows(space))
        });
    }

    /// The faults so far, each as it first happened.
    pub fn faults(&self) -> Vec<Caught> {
        self.faults_from(0)
    }

    fn faults_from(&self, first: usize) -> Vec<Caught> {
        let catch =
            |fault: &Fault| Caught::new(self.names(), &self.plan.launches[fault.dispatch], fault);
        self.execution.log.faults[first..].iter().map(catch).collect()
    }

    /// Takes one step, unless the run is over.
    pub fn step(&mut self) -> Effects {
        let mut effects = Effects::default();
        let Some(site) = self.next_site() else { return effects };
        let dispatch = self.execution.dispatch;
        let known_faults = self.execution.log.faults.len();
        self.take_steps(1);

        let log = &mut self.execution.log;
        // The code that sets up an invocation has no instruction to stop at.
        if !self.watches.is_empty() && self.plan.program.step(site).function.is_some() {
            let launch = &self.plan.launches[dispatch];
            for touch in &log.touches {
                for (watch, armed) in self.watches.iter().enumerate() {
                    if armed.is_hit_by(launch, touch) {
                        let invocation = launch.invocation(touch.agent);
                        effects.hits.push(Hit { watch, invocation, writes: touch.writes });
                    }
                }
            }
            effects.hits.dedup();
        }
        for message in log.messages.drain(..) {
            effects.printed.push(message.text);
        }
        if log.faults.len() > known_faults {
            effects.faults = self.faults_from(known_faults);
        }
        self.finish_steps(dispatch);
        effects
    }

    /// Moves towards a moment by at most `most_steps`, and says whether it is there, or at the end before it.
    pub fn seek(&mut self, moment: u64, most_steps: u64) -> bool {
        if moment < self.moment || self.checkpoints.at_or_before(moment) > self.moment {
            self.moment = self.checkpoints.restore(moment, &self.plan, &mut self.execution);
        }
        let end = moment.min(self.moment.saturating_add(most_steps));
        while self.moment < end && !self.is_over() {
            let dispatch = self.execution.dispatch;
            self.take_steps(BATCH.min(end - self.moment));
            self.execution.log.messages.clear();
            self.finish_steps(dispatch);
        }
        self.moment == moment || self.is_over()
    }

    fn take_steps(&mut self, most: u64) {
        let mut left = most;
        if self.execution.advance(&self.plan, &mut left) != Pause::OutOfSteps {
            settle(&self.plan, &mut self.execution);
        }
        self.moment += most - left;
    }

    fn finish_steps(&mut self, earlier_dispatch: usize) {
        let pages = &mut self.checkpoints.pages;
        for touch in self.execution.log.touches.drain(..) {
            pages.note(&touch);
        }
        if self.execution.dispatch != earlier_dispatch {
            pages.forget_saved();
        }
        self.checkpoints.consider(self.moment, &self.plan, &mut self.execution);
    }
}
