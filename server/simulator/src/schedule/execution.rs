//! Runs a job's workgroups on one thread, in order.
//!
//! A workgroup runs to its end before the next starts, unless it may be waiting for another. Then
//! more are started, and they take turns.

use std::collections::VecDeque;
use std::sync::Arc;

use spvasm_job::{Job, write_addresses};

use super::workgroup::{Pause, Workgroup};
use crate::execute::Context;
use crate::launch::Launch;
use crate::limits;
use crate::machine::{Constants, Log, Registers};
use crate::memory::{Buffer, Shadow};
use crate::program::Program;
use crate::refusal::{Refusal, Result};
use crate::undefined::{Datum, Origins};

/// All of a run that never changes.
pub struct Plan {
    pub program: Program,
    pub launches: Vec<Launch>,
}

impl Plan {
    pub fn new(program: Program, job: &Job) -> Result<Plan> {
        let mut launches = Vec::new();
        for index in 0..job.dispatches.len() {
            let launch = Launch::new(&program, job, index)?;
            let footprint = Workgroup::footprint(&program, &launch);
            if footprint > limits::RESIDENT_BYTES {
                let what = "bytes for the values and variables of a workgroup";
                return Err(Refusal::limit(limits::RESIDENT_BYTES, what, footprint));
            }
            launches.push(launch);
        }
        Ok(Plan { program, launches })
    }

    /// Roughly what share of the run is done when a dispatch has started some workgroups.
    pub fn share_done(&self, dispatch: usize, started: u32) -> f64 {
        let of_dispatch = f64::from(started.saturating_sub(1))
            / f64::from(self.launches[dispatch].workgroups.max(1));
        (dispatch as f64 + of_dispatch) / self.launches.len() as f64
    }

    /// How many workgroups of a dispatch there is room for at one time.
    pub fn room(&self, launch: &Launch) -> usize {
        let room = limits::RESIDENT_BYTES / Workgroup::footprint(&self.program, launch).max(1);
        limits::RESIDENT_WORKGROUPS.min(room as usize)
    }
}

/// A run that has got some way.
#[derive(Clone)]
pub struct Execution {
    pub buffers: Vec<Buffer>,
    pub log: Log,
    pub constants: Arc<Constants>,
    /// The index of the dispatch that runs.
    pub dispatch: usize,
    /// How many of its workgroups have started.
    pub started: u32,
    /// Those that have started and not finished. The first runs next.
    pub resident: VecDeque<Workgroup>,
    /// One that has finished, whose memory the next can take over.
    spare: Option<Workgroup>,
}

impl Execution {
    /// Takes the job's inputs, and computes the constants.
    pub fn new(plan: &Plan, job: &Job) -> Execution {
        let program = &plan.program;
        let addresses = program.resource_addresses(job);
        let mut buffers = Vec::new();
        for resource in &job.resources {
            if resource.addresses.is_empty() {
                buffers.push(Buffer::new(&resource.bytes));
            } else {
                let mut bytes = resource.bytes.clone();
                write_addresses(&mut bytes, &resource.addresses, &addresses);
                buffers.push(Buffer::new(&bytes));
            }
        }
        for variable in &program.buffers[job.resources.len()..] {
            buffers.push(Buffer::new(&vec![0; variable.size]));
        }
        let mut log = Log::default();
        log.trace.turn = job.turn;
        let constants = Arc::new(compute_constants(program, &buffers, &mut log));
        let mut execution = Execution {
            buffers,
            log,
            constants,
            dispatch: 0,
            started: 0,
            resident: VecDeque::new(),
            spare: None,
        };
        execution.restart_dispatch(plan);
        execution
    }

    /// Forgets every access, as the barrier between two dispatches allows.
    pub fn restart_dispatch(&mut self, plan: &Plan) {
        self.started = 0;
        self.resident.clear();
        self.spare = None;
        self.log.releases.clear();
        self.renew_shadows(plan);
    }

    /// Gives the buffers empty records of accesses, or none once the run is over.
    pub fn renew_shadows(&mut self, plan: &Plan) {
        let is_over = self.is_over(plan);
        for (buffer, planned) in self.buffers.iter_mut().zip(&plan.program.buffers) {
            buffer.shadow = None;
            if !is_over {
                buffer.shadow = planned.granule.map(|granule| Shadow::new(planned.size, granule));
            }
        }
    }

    pub fn next_dispatch(&mut self, plan: &Plan) {
        self.dispatch += 1;
        self.restart_dispatch(plan);
    }

    pub fn is_over(&self, plan: &Plan) -> bool {
        self.dispatch == plan.launches.len()
    }

    /// Whether every workgroup of the current dispatch has finished.
    pub fn is_dispatch_over(&self, plan: &Plan) -> bool {
        self.resident.is_empty() && self.started == plan.launches[self.dispatch].workgroups
    }

    /// Starts another workgroup, if the dispatch has one and there is room.
    fn admit(&mut self, plan: &Plan) -> bool {
        let launch = &plan.launches[self.dispatch];
        let has_room = self.resident.is_empty() || self.resident.len() < plan.room(launch);
        if self.started == launch.workgroups || !has_room {
            return false;
        }
        let mut workgroup = match self.spare.take() {
            Some(spare) => spare,
            None => Workgroup::new(&plan.program, launch, &self.constants),
        };
        workgroup.start(&plan.program, launch, &self.constants, self.started);
        self.resident.push_back(workgroup);
        self.started += 1;
        true
    }

    /// Runs one workgroup for a while, taking at most `steps` steps. The run must not be over.
    ///
    /// After [`Pause::OutOfSteps`], the first resident workgroup's current subgroup takes the next
    /// step.
    pub fn advance(&mut self, plan: &Plan, steps: &mut u64) -> Pause {
        if self.resident.is_empty() && !self.admit(plan) {
            self.next_dispatch(plan);
            return Pause::Finished;
        }
        let launch = &plan.launches[self.dispatch];
        let mut context =
            Context { program: &plan.program, launch, buffers: &self.buffers, log: &mut self.log };
        let workgroup = &mut self.resident[0];
        let pause = if workgroup.stuck_since == Some(context.log.changes) {
            Pause::Yielded
        } else {
            workgroup.advance(&mut context, steps)
        };
        match pause {
            Pause::OutOfSteps => return pause,
            Pause::Finished => self.spare = self.resident.pop_front(),
            Pause::Yielded => self.pass_turn(plan),
        }
        self.log.polled = false;
        pause
    }

    fn pass_turn(&mut self, plan: &Plan) {
        let changes = self.log.changes;
        let is_stuck = |workgroup: &Workgroup| workgroup.stuck_since == Some(changes);
        let may_be_waiting = self.log.polled || is_stuck(&self.resident[0]);
        let has_admitted = may_be_waiting && self.admit(plan);
        if !has_admitted && self.resident.iter().all(is_stuck) {
            self.blame_loops(plan, true);
            self.resident.clear();
        } else {
            self.resident.rotate_left(1);
        }
    }

    /// Reports the loops that the resident workgroups are turning in, and says whether there are
    /// any.
    pub fn blame_loops(&mut self, plan: &Plan, was_seen_to_repeat: bool) -> bool {
        let launch = &plan.launches[self.dispatch];
        let mut context =
            Context { program: &plan.program, launch, buffers: &self.buffers, log: &mut self.log };
        let mut workgroups: Vec<&Workgroup> = self.resident.iter().collect();
        workgroups.sort_by_key(|workgroup| workgroup.subgroups[0].first);
        let mut has_blamed = false;
        for workgroup in workgroups {
            has_blamed |= workgroup.blame_loops(&mut context, was_seen_to_repeat);
        }
        has_blamed
    }
}

/// Runs the first steps of the program as one invocation. They also initialize a kernel's
/// variables.
fn compute_constants(program: &Program, buffers: &[Buffer], log: &mut Log) -> Constants {
    let mut registers = Registers::new(program.registers, program.subgroup_size);
    for literal in &program.literals {
        registers.set(literal.register, 0, Datum::defined(literal.bits));
    }
    let literals = Constants { registers, origins: Origins::default() };
    let launch = Launch::of_constants(program);
    let mut workgroup = Workgroup::new(program, &launch, &literals);
    workgroup.start(program, &launch, &literals, 0);
    let mut context = Context { program, launch: &launch, buffers, log };
    let mut steps = u64::MAX;
    while workgroup.advance(&mut context, &mut steps) != Pause::Finished {}

    let mut registers = workgroup.subgroups.swap_remove(0).registers;
    registers.spread_first_lane();
    Constants { registers, origins: workgroup.shared.origins }
}
