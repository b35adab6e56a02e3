//! Runs a workgroup. Its subgroups take turns, so one that spins lets the others go on.

use super::meeting;
use crate::execute::{Allowance, Context, Executor, Stop};
use crate::fault::FaultKind;
use crate::launch::Launch;
use crate::machine::{Constants, State, Subgroup, WorkgroupMemory};
use crate::memory::LocalMemory;
use crate::program::Program;

/// The cost of a subgroup's turn.
const TURN: u64 = 4096;
/// The least cost between two looks at a workgroup from outside.
const INTERVAL: u64 = 4 * TURN;
/// Comparing this many bytes of state costs as much as one step.
const BYTES_PER_STEP: u64 = 64;

/// Why a workgroup stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    OutOfSteps,
    /// It has run for a while.
    Yielded,
    Finished,
}

#[derive(Clone)]
pub struct Workgroup {
    pub subgroups: Vec<Subgroup>,
    pub shared: WorkgroupMemory,
    /// The subgroup whose turn it is.
    pub current: usize,
    spent_in_turn: u64,
    spent_in_interval: u64,
    interval: u64,
    yields: u64,
    earlier: Option<Box<Earlier>>,
    /// The log's number of changes when it was seen to repeat itself. It can only go on differently
    /// once global memory has changed.
    pub stuck_since: Option<u64>,
    scratch: Vec<u64>,
}

/// The state at an earlier yield. It is renewed after 1, 2, 4... yields, as in Brent's search for a
/// cycle.
#[derive(Clone)]
struct Earlier {
    subgroups: Vec<Subgroup>,
    memory: LocalMemory,
    changes: u64,
}

impl Workgroup {
    pub fn new(program: &Program, launch: &Launch, constants: &Constants) -> Workgroup {
        let subgroup = Subgroup::new(program, constants.registers.clone());
        Workgroup {
            subgroups: vec![subgroup; launch.subgroups()],
            shared: WorkgroupMemory::new(program, constants.origins.clone()),
            current: 0,
            spent_in_turn: 0,
            spent_in_interval: 0,
            interval: INTERVAL + Workgroup::footprint(program, launch) / 2 / BYTES_PER_STEP,
            yields: 0,
            earlier: None,
            stuck_since: None,
            scratch: vec![0; program.subgroup_size],
        }
    }

    /// The most bytes that one takes, with its earlier state.
    pub fn footprint(program: &Program, launch: &Launch) -> u64 {
        2 * launch.subgroups() as u64 * Subgroup::footprint(program)
            + WorkgroupMemory::footprint(program)
    }

    /// Makes it the workgroup with an index.
    pub fn start(&mut self, program: &Program, launch: &Launch, constants: &Constants, index: u32) {
        for (subgroup, at) in self.subgroups.iter_mut().zip(0..) {
            subgroup.start(launch, launch.geometry.agent(index, at * launch.subgroup_size as u32));
            subgroup.registers.reset_origins(&constants.registers);
        }
        self.shared.start(program, constants);
        self.current = 0;
        self.spent_in_turn = 0;
        self.spent_in_interval = 0;
        self.yields = 0;
        self.earlier = None;
        self.stuck_since = None;
    }

    /// Takes at most `steps` steps, and subtracts those that it takes.
    pub fn advance(&mut self, context: &mut Context, steps: &mut u64) -> Pause {
        loop {
            let mut allowance = Allowance { steps: *steps, spent: self.spent_in_turn, turn: TURN };
            let mut executor = Executor {
                program: context.program,
                launch: context.launch,
                buffers: context.buffers,
                log: context.log,
                subgroup: &mut self.subgroups[self.current],
                shared: &mut self.shared,
                scratch: &mut self.scratch,
                extra_cost: 0,
            };
            let stop = executor.run(&mut allowance);
            *steps = allowance.steps;
            if stop == Stop::OutOfSteps {
                self.spent_in_turn = allowance.spent;
                return Pause::OutOfSteps;
            }
            self.spent_in_turn = 0;
            self.spent_in_interval += allowance.spent;
            self.current += 1;
            if self.current < self.subgroups.len() {
                continue;
            }

            self.current = 0;
            let is_any = |state: State| self.subgroups.iter().any(|it| it.flow.state == state);
            if !is_any(State::Running) {
                if !is_any(State::Meeting) {
                    return Pause::Finished;
                }
                meeting::hold(context, &mut self.subgroups, &mut self.shared);
            }
            if self.spent_in_interval >= self.interval {
                self.spent_in_interval = 0;
                self.look_for_a_cycle(context.log.changes);
                return Pause::Yielded;
            }
        }
    }

    fn look_for_a_cycle(&mut self, changes: u64) {
        self.stuck_since = None;
        if let Some(earlier) = &self.earlier
            && earlier.changes == changes
            && self
                .subgroups
                .iter()
                .zip(&earlier.subgroups)
                .all(|(now, then)| now.is_in_state_of(then))
            && earlier.memory == self.shared.memory
        {
            self.stuck_since = Some(changes);
            return;
        }
        self.yields += 1;
        if self.yields.is_power_of_two() {
            let subgroups = self.subgroups.clone();
            self.earlier =
                Some(Box::new(Earlier { subgroups, memory: self.shared.memory.clone(), changes }));
        }
    }

    /// Reports the loops that its subgroups are turning in, and says whether there are any.
    pub fn blame_loops(&self, context: &mut Context, was_seen_to_repeat: bool) -> bool {
        let program = context.program;
        let mut has_blamed = false;
        for (at, subgroup) in self.subgroups.iter().enumerate() {
            let earlier_steps =
                self.earlier.as_ref().map_or(0, |earlier| earlier.subgroups[at].steps);
            let is_blocked =
                subgroup.flow.state == State::Meeting && subgroup.steps == earlier_steps;
            if subgroup.flow.state == State::Finished || is_blocked {
                continue;
            }
            // An inner loop that has been entered since then does end.
            let mut loops = subgroup.flow.stack().flat_map(|site| program.loops_around(site));
            let Some(index) =
                loops.find(|&index| subgroup.loops[index].entered_at <= earlier_steps)
            else {
                continue;
            };
            let kind = FaultKind::EndlessLoop {
                index,
                turns: subgroup.loops[index].turns,
                was_seen_to_repeat,
            };
            for lane in subgroup.flow.active {
                let agent = subgroup.first.lane(lane);
                context.log.fault(
                    context.launch.index,
                    program.loops[index].start,
                    agent,
                    kind.clone(),
                );
            }
            has_blamed = true;
        }
        has_blamed
    }
}
