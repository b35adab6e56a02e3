//! The state of a subgroup, and what the subgroups of a workgroup share.

use super::flow::Flow;
use super::registers::Registers;
use crate::agent::Agent;
use crate::lanes::Lanes;
use crate::launch::Launch;
use crate::memory::{LocalMemory, Shadow};
use crate::order::{Clocks, Releases};
use crate::program::{Program, Site};
use crate::undefined::{Origin, Origins};

/// The values of the constants, with which every subgroup starts.
pub struct Constants {
    pub registers: Registers,
    pub origins: Origins,
}

#[derive(Clone)]
pub struct Subgroup {
    /// The invocation in its first lane.
    pub first: Agent,
    /// The lanes that hold an invocation.
    pub launched: Lanes,
    pub traced: Option<usize>,
    pub flow: Flow,
    pub registers: Registers,
    /// The variables of one lane after those of another.
    pub memory: LocalMemory,
    pub clocks: Clocks,
    /// One for each of the program's loops.
    pub loops: Vec<LoopState>,
    /// How many steps it has taken.
    pub steps: u64,
    /// For each lane, the last branch at which it parted from others.
    pub parted_at: Vec<Option<Site>>,
    /// The last return from the entry point's function.
    pub returned_at: Site,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LoopState {
    /// How often the back edge has been taken since the loop was entered.
    pub turns: u64,
    /// The subgroup's number of steps when it was entered.
    pub entered_at: u64,
}

impl Subgroup {
    pub fn new(program: &Program, registers: Registers) -> Subgroup {
        Subgroup {
            first: Agent(0),
            launched: Lanes::NONE,
            traced: None,
            flow: Flow::default(),
            registers,
            memory: LocalMemory::new(program.private_size * program.subgroup_size),
            clocks: Clocks::default(),
            loops: vec![LoopState::default(); program.loops.len()],
            steps: 0,
            parted_at: vec![None; program.subgroup_size],
            returned_at: Site(0),
        }
    }

    /// The bytes that a subgroup takes.
    pub fn footprint(program: &Program) -> u64 {
        let registers = u64::from(program.registers) * Registers::COST;
        let memory = program.private_size as u64 * LocalMemory::COST;
        (registers + memory) * program.subgroup_size as u64
    }

    /// Makes it the subgroup that starts with an invocation. The program itself resets its
    /// variables.
    pub fn start(&mut self, launch: &Launch, first: Agent) {
        self.first = first;
        self.launched = launch.launched_lanes(first);
        let lane = launch.traced.map(|traced| traced.0.wrapping_sub(first.0) as usize);
        self.traced = lane.filter(|&lane| self.launched.has(lane));
        self.flow.start(launch.start, self.launched, launch.helper_lanes(first));
        self.clocks = Clocks::new(first);
        self.loops.fill(LoopState::default());
        self.steps = 0;
        self.parted_at.fill(None);
    }

    /// Whether it would go on exactly as another does.
    pub fn is_in_state_of(&self, other: &Subgroup) -> bool {
        self.flow == other.flow && self.registers == other.registers && self.memory == other.memory
    }
}

/// What a workgroup's subgroups share.
#[derive(Clone)]
pub struct WorkgroupMemory {
    pub memory: LocalMemory,
    pub shadow: Option<Shadow>,
    pub releases: Releases,
    pub origins: Origins,
}

impl WorkgroupMemory {
    pub fn new(program: &Program, origins: Origins) -> WorkgroupMemory {
        let plan = &program.workgroup_memory;
        WorkgroupMemory {
            memory: LocalMemory::new(plan.size),
            shadow: plan.granule.map(|granule| Shadow::new(plan.size, granule)),
            releases: Releases::default(),
            origins,
        }
    }

    /// The most bytes that it takes.
    pub fn footprint(program: &Program) -> u64 {
        program.workgroup_memory.size as u64 * (LocalMemory::COST + Shadow::GREATEST_COST)
    }

    pub fn start(&mut self, program: &Program, constants: &Constants) {
        let plan = &program.workgroup_memory;
        self.memory.reset(0..plan.size, Origin::UNWRITTEN);
        for range in &plan.zeroed {
            self.memory.reset(range.clone(), Origin::DEFINED);
        }
        if let Some(shadow) = &mut self.shadow {
            shadow.clear();
        }
        self.releases.clear();
        self.origins.reset(&constants.origins);
    }
}
