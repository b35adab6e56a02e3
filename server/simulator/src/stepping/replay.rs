//! Moves a run from one moment to another.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_job::{Error, Job};
use spvasm_semantics::{Inst, Module};

use super::checkpoints::Checkpoints;
use super::effects::{Caught, Effects, Hit};
use super::pages::Pages;
use super::watches::{Armed, Watch};
use crate::agent::Agent;
use crate::execute::Context;
use crate::fault::Fault;
use crate::launch::{Invocation, Launch};
use crate::machine::{Log, Subgroup};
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
    focus: Focus,
}

/// The invocation whose faults are reported even if another has had them first.
#[derive(Default)]
struct Focus {
    /// Its agent in each dispatch.
    agents: Vec<Option<Agent>>,
    /// The earliest moment at which a step has been seen to have a kind of fault in it.
    first_faults: FxHashMap<(Site, &'static str), u64>,
}

/// Starts workgroups and ends turns until a step is next, or the run is over.
fn settle(plan: &Plan, execution: &mut Execution) {
    while !execution.is_over(plan) && execution.advance(plan, &mut 0) != Pause::OutOfSteps {}
}

impl<'a> Replay<'a> {
    /// The start of a job of a valid module. Its checkpoints will take at most `memory_limit`
    /// bytes.
    pub fn new(module: Module<'a>, job: &'a Job, memory_limit: usize) -> Result<Self, Error> {
        let plan = plan(module, job)?;
        let mut execution = Execution::new(&plan, job);
        settle(&plan, &mut execution);
        let pages = Pages::new(&plan.program, job, &execution.buffers);
        let checkpoints = Checkpoints::new(pages, &mut execution, memory_limit);
        let mut replay = Replay {
            module,
            job,
            plan,
            execution,
            moment: 0,
            checkpoints,
            watches: Vec::new(),
            focus: Focus::default(),
        };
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

    /// Chooses the invocation whose faults are reported even if another has had them first.
    pub fn set_focus(&mut self, invocation: Invocation) {
        let agents = self.plan.launches.iter().map(|launch| launch.agent(invocation)).collect();
        self.focus = Focus { agents, first_faults: FxHashMap::default() };
    }

    fn catch(&self, fault: &Fault) -> Caught {
        Caught::new(self.names(), &self.plan.launches[fault.dispatch], fault)
    }

    /// The faults so far, each as it first happened.
    pub fn faults(&self) -> Vec<Caught> {
        self.execution.log.faults.iter().map(|fault| self.catch(fault)).collect()
    }

    /// The dispatch, and how many of its workgroups have started.
    pub fn progress(&self) -> (usize, u32) {
        (self.execution.dispatch, self.execution.started)
    }

    /// The fault of a loop that is turning, for a run that has taken too long.
    pub fn turning_loop(&self) -> Option<Caught> {
        let mut log = Log::default();
        let program = &self.plan.program;
        let buffers = &self.execution.buffers;
        let mut context = Context { program, launch: self.launch(), buffers, log: &mut log };
        self.execution.resident.front()?.blame_loops(&mut context, false);
        Some(self.catch(log.faults.first()?))
    }

    /// Takes one step, unless the run is over.
    pub fn step(&mut self) -> Effects {
        let Some(site) = self.next_site() else { return Effects::default() };
        let moment = self.moment;
        let dispatch = self.execution.dispatch;
        // The first step also reports the faults of the constants.
        let known_faults = if moment == 0 { 0 } else { self.execution.log.faults.len() };
        self.execution.log.focus = self.focus.agents.get(dispatch).copied().flatten();
        self.take_steps(1);
        self.execution.log.focus = None;
        let effects = Effects {
            hits: self.hits(dispatch, site),
            faults: self.take_new_faults(moment, known_faults),
            printed: self.execution.log.messages.drain(..).map(|message| message.text).collect(),
        };
        self.finish_steps(dispatch);
        effects
    }

    fn hits(&self, dispatch: usize, site: Site) -> Vec<Hit> {
        let mut hits = Vec::new();
        // The code that sets up an invocation has no instruction to stop at.
        if self.watches.is_empty() || self.plan.program.step(site).function.is_none() {
            return hits;
        }
        let launch = &self.plan.launches[dispatch];
        for touch in &self.execution.log.touches {
            for (watch, armed) in self.watches.iter().enumerate() {
                if armed.is_hit_by(launch, touch) {
                    let invocation = launch.invocation(touch.agent);
                    hits.push(Hit { watch, invocation, writes: touch.writes });
                }
            }
        }
        hits.dedup();
        hits
    }

    /// Where the focus and another lane have the same fault in one step, that of the focus is
    /// given.
    fn take_new_faults(&mut self, moment: u64, known_faults: usize) -> Vec<Caught> {
        let log = &mut self.execution.log;
        if log.faults.len() == known_faults && log.faults_in_focus.is_empty() {
            return Vec::new();
        }
        let key = |fault: &Fault| (fault.site, fault.kind.code());
        let mut faults = std::mem::take(&mut log.faults_in_focus);
        faults.retain(|fault| {
            let first = self.focus.first_faults.entry(key(fault)).or_insert(moment);
            *first = moment.min(*first);
            *first == moment
        });
        faults.extend_from_slice(&log.faults[known_faults..]);
        let mut seen = FxHashSet::default();
        faults.iter().filter(|fault| seen.insert(key(fault))).map(|it| self.catch(it)).collect()
    }

    /// Moves towards a moment by at most `most_steps`, and says whether it is there, or at the end
    /// before it.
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
