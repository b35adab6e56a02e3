//! What a step can reach, and the small things that every kind of step does.

use crate::agent::Agent;
use crate::fault::{FaultKind, Sink};
use crate::lanes::Lanes;
use crate::launch::Launch;
use crate::limits;
use crate::machine::{Log, Subgroup, Trace, WorkgroupMemory};
use crate::memory::Buffer;
use crate::program::{Action, Move, Program, Register, Site, Typed, Value};
use crate::undefined::{Datum, Origin, Why};

/// What a workgroup runs in.
pub struct Context<'a> {
    pub program: &'a Program,
    pub launch: &'a Launch,
    pub buffers: &'a [Buffer],
    pub log: &'a mut Log,
}

/// A subgroup as it runs.
pub struct Executor<'a> {
    pub program: &'a Program,
    pub launch: &'a Launch,
    pub buffers: &'a [Buffer],
    pub log: &'a mut Log,
    pub subgroup: &'a mut Subgroup,
    pub shared: &'a mut WorkgroupMemory,
    /// Room for one register's lanes.
    pub scratch: &'a mut [u64],
    /// What the current step costs beyond what the program says.
    pub extra_cost: u64,
}

impl Executor<'_> {
    #[inline]
    pub fn active(&self) -> Lanes {
        self.subgroup.flow.active
    }

    /// The active lanes whose effects count.
    #[inline]
    pub fn effective(&self) -> Lanes {
        self.active().without(self.subgroup.flow.helpers)
    }

    #[inline]
    pub fn is_helper(&self, lane: usize) -> bool {
        self.subgroup.flow.helpers.has(lane)
    }

    #[inline]
    pub fn agent(&self, lane: usize) -> Agent {
        self.subgroup.first.lane(lane)
    }

    /// Where a lane's variables start in the subgroup's memory.
    #[inline]
    pub fn private_start(&self, lane: usize) -> usize {
        lane * self.program.private_size
    }

    #[inline]
    pub fn get(&self, register: Register, lane: usize) -> Datum {
        self.subgroup.registers.get(register, lane)
    }

    #[inline]
    pub fn set(&mut self, register: Register, lane: usize, datum: Datum) {
        self.subgroup.registers.set(register, lane, datum);
    }

    /// One component of an integer or float operand, as a number.
    pub fn number(&self, operand: Typed, component: u32, lane: usize) -> f64 {
        let bits = self.get(operand.value.at(component), lane).bits;
        match operand.scalar.format() {
            Some(format) => format.to_f64(bits),
            None => operand.scalar.sign_extend(bits) as f64,
        }
    }

    /// The origin of the first undefined scalar of a value.
    pub fn origin_of(&self, value: Value, lane: usize) -> Origin {
        let origins = value.registers().map(|register| self.get(register, lane).origin);
        origins.fold(Origin::DEFINED, Origin::or)
    }

    #[inline]
    pub fn copy(&mut self, moves: &[Move], lanes: Lanes) {
        for &copy in moves {
            self.subgroup.registers.copy(copy, lanes);
        }
    }

    /// Sets every scalar of a value in every active lane.
    pub fn fill(&mut self, value: Value, datum: Datum) {
        for register in value.registers() {
            for lane in self.active() {
                self.set(register, lane, datum);
            }
        }
    }

    /// The origin of a value that the current step leaves undefined.
    #[cold]
    pub fn arise(&mut self, why: Why) -> Origin {
        self.shared.origins.arise(self.subgroup.flow.site, why)
    }

    /// Reports a fault of the current step. A helper invocation computes with values from outside
    /// the frame, and has no effect, so it has no faults.
    #[cold]
    pub fn fault(&mut self, lane: usize, kind: FaultKind) {
        self.fault_at(self.subgroup.flow.site, lane, kind);
    }

    #[cold]
    pub fn fault_at(&mut self, site: Site, lane: usize, kind: FaultKind) {
        if !self.is_helper(lane) {
            self.log.fault(self.launch.index, site, self.agent(lane), kind);
        }
    }

    /// Reports a value that matters, if it is undefined.
    #[inline]
    pub fn require_defined(&mut self, lane: usize, origin: Origin, sink: Sink) {
        if !origin.is_defined()
            && let Some(cause) = self.shared.origins.cause(origin)
        {
            self.fault(lane, FaultKind::Undefined { cause: cause.clone(), sink });
        }
    }
}

/// Adds a step that `lanes` have taken to the trace, if the traced invocation is among them.
pub fn record(program: &Program, subgroup: &Subgroup, trace: &mut Trace, site: Site, lanes: Lanes) {
    let Some(lane) = subgroup.traced.filter(|&lane| lanes.has(lane)) else { return };
    let step = program.step(site);
    if step.function.is_none() || !step.ends_instruction {
        return;
    }
    if matches!(step.action, Action::Label) {
        trace.push(site, std::iter::empty());
    } else if let Some(value) = program.result_of(site)
        && (1..=limits::TRACED_COMPOSITE).contains(&value.len)
    {
        trace.push(site, value.registers().map(|register| subgroup.registers.get(register, lane)));
    }
}
