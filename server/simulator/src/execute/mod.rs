//! Takes the steps of one subgroup, each for all its active lanes.

mod addresses;
mod arithmetic;
mod atomics;
mod branches;
mod collective;
mod executor;
mod images;
mod matrices;
mod memory;
mod printing;
mod races;
mod stages;

pub use self::collective::Group;
pub use self::executor::{Context, Executor, record};
use crate::machine::State;
use crate::order::{self, Member};
use crate::program::{Action, Arrival, Reach, Site, Step};
use crate::undefined::{Datum, Origin, Why};

/// A subgroup's turn goes on to the end of a loop's turn, but for at most this many times its cost.
const OVERRUN: u64 = 16;

/// How far a subgroup may run.
pub struct Allowance {
    /// How many more steps the caller allows.
    pub steps: u64,
    /// What the subgroup's turn has cost so far.
    pub spent: u64,
    /// The cost after which its turn ends.
    pub turn: u64,
}

/// Why a subgroup stopped.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    OutOfSteps,
    /// Its turn is over, it has finished, or it waits for its workgroup.
    EndOfTurn,
}

impl Executor<'_> {
    pub fn run(&mut self, allowance: &mut Allowance) -> Stop {
        while self.subgroup.flow.state == State::Running {
            if allowance.steps == 0 {
                return Stop::OutOfSteps;
            }
            let site = self.subgroup.flow.site;
            let lanes = self.subgroup.flow.active;
            let step = self.program.step(site);
            self.subgroup.steps += 1;
            let arrival = self.take(step);
            if self.subgroup.traced.is_some() && self.subgroup.flow.state != State::Meeting {
                record(self.program, self.subgroup, &mut self.log.trace, site, lanes);
            }
            allowance.steps -= 1;
            allowance.spent += u64::from(step.cost) + std::mem::take(&mut self.extra_cost);
            // Ending at a back edge lets a loop that repeats itself be seen to do so sooner.
            if allowance.spent >= allowance.turn
                && (matches!(arrival, Arrival::Repeat(_))
                    || allowance.spent >= OVERRUN * allowance.turn)
            {
                break;
            }
        }
        Stop::EndOfTurn
    }

    /// Takes a step, and moves on to the next.
    #[inline]
    fn take(&mut self, step: &Step) -> Arrival {
        let active = self.active();
        match &step.action {
            Action::Branch(edge) => return self.branch(edge),
            Action::BranchIf { condition, if_true, if_false } => {
                return self.branch_if(*condition, if_true, if_false);
            }
            Action::Switch(switch) => return self.switch(switch),
            Action::Call { function, arguments } => return self.call(*function, arguments),
            Action::Return(result) => return self.leave(*result),
            Action::Kill => return self.kill(),
            Action::Unreachable => return self.unreachable(),
            Action::ControlBarrier { execution: Reach::Workgroup, .. } => return self.meet(),
            Action::Collective(collective) if collective.scope == Reach::Workgroup => {
                return self.meet();
            }

            Action::Parameter | Action::Label => {}
            Action::Copy(moves) => self.copy(moves, active),
            Action::Undefine(value) => {
                let origin = self.arise(Why::Undef);
                self.fill(*value, Datum { bits: 0, origin });
            }
            Action::Arithmetic(arithmetic) => self.arithmetic(arithmetic),
            Action::Select { result, condition, if_true, if_false } => {
                self.select(*result, *condition, *if_true, *if_false);
            }
            Action::ExtractDynamic { result, vector, index } => {
                self.extract(*result, *vector, *index)
            }
            Action::InsertDynamic { vector, component, index } => {
                self.insert(*vector, *component, *index);
            }
            Action::Assume(condition) => self.assume(*condition),
            Action::Clock(result) => {
                self.fill((*result).into(), Datum::defined(self.subgroup.steps))
            }

            Action::Forget(range) => {
                for lane in active {
                    let start = self.private_start(lane);
                    self.subgroup
                        .memory
                        .reset(start + range.start..start + range.end, Origin::UNWRITTEN);
                }
            }
            Action::Chain(chain) => self.chain(chain),
            Action::Load { access, result } => self.load(access, *result),
            Action::Store(store) => self.store(store),
            Action::CopyBytes { source, target, size } => self.copy_bytes(source, target, *size),
            Action::LoadHandles { result, pointer, is_combined } => {
                self.load_handles(*result, *pointer, *is_combined);
            }
            Action::AddressOf { result, pointer } => self.address_of(*result, *pointer),
            Action::ArrayLength { result, pointer, offset, stride } => {
                self.array_length(*result, *pointer, *offset, *stride);
            }
            Action::SemanticsOf { result, pointer } => self.semantics_of(*result, *pointer),
            Action::RequireUniform { register, is_pointer } => {
                self.require_uniform(*register, *is_pointer);
            }
            Action::Atomic(atomic) => self.atomic(atomic),
            Action::MemoryBarrier(semantics) => {
                self.subgroup.clocks.memory_barrier(active, *semantics)
            }
            Action::ControlBarrier { execution, semantics } => {
                let members = &mut [Member { clocks: &mut self.subgroup.clocks, lanes: active }];
                let always_acquires = self.program.barriers_always_acquire;
                order::control_barrier(members, *execution, *semantics, always_acquires);
            }
            Action::Demote => self.subgroup.flow.helpers |= active,

            Action::Collective(collective) => self.collective(collective),
            Action::QueryBallot { result, ballot, query } => {
                self.query_ballot(*result, *ballot, *query)
            }
            Action::TransferMatrix(transfer) => self.transfer_matrix(transfer),
            Action::MultiplyMatrices(product) => self.multiply_matrices(product),
            Action::AsyncCopy(copy) => self.async_copy(copy),

            Action::Image(image) => self.image(image),
            Action::Derivative { result, value, axis, is_coarse } => {
                self.derivative(*result, *value, *axis, *is_coarse);
            }
            Action::BuiltIn { result, built_in } => self.built_in(*result, *built_in),
            Action::Varying { result, scalars } => self.varying(*result, scalars),
            Action::Interpolate { result, access, offset } => {
                self.interpolate(*result, access, *offset)
            }
            Action::Attribute { result, column } => self.attribute(*result, column),
            Action::Emit(outputs) => self.emit(outputs),
            Action::Print(print) => self.print(print),
        }
        self.subgroup.flow.site = Site(self.subgroup.flow.site.0 + 1);
        Arrival::Plain
    }

    /// Waits at this step for the rest of the workgroup.
    fn meet(&mut self) -> Arrival {
        self.subgroup.flow.state = State::Meeting;
        Arrival::Plain
    }
}
