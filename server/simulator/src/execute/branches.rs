//! Branches, calls and returns.

use super::executor::Executor;
use crate::fault::{FaultKind, Sink};
use crate::lanes::Lanes;
use crate::program::{Arrival, Edge, Move, Register, Switch};

impl Executor<'_> {
    /// Sends some lanes along an edge, to wait at its block.
    #[inline]
    fn follow(&mut self, edge: &Edge, lanes: Lanes) {
        if lanes.is_empty() {
            return;
        }
        if lanes != self.active() {
            let site = self.subgroup.flow.site;
            for lane in lanes {
                self.subgroup.parted_at[lane] = Some(site);
            }
        }
        self.copy(&edge.phis, lanes);
        let target = self.program.blocks[edge.block as usize];
        self.subgroup.flow.wait(target, edge.rank, edge.arrival, lanes);
    }

    #[inline]
    fn resume(&mut self) -> Arrival {
        let arrival = self.subgroup.flow.resume();
        match arrival {
            Arrival::Plain => {}
            Arrival::Enter(index) => {
                let state = &mut self.subgroup.loops[index as usize];
                state.turns = 0;
                state.entered_at = self.subgroup.steps;
            }
            Arrival::Repeat(index) => self.subgroup.loops[index as usize].turns += 1,
        }
        arrival
    }

    #[inline]
    fn require_defined_selector(&mut self, selector: Register) {
        if self.subgroup.registers.may_be_undefined(selector) {
            for lane in self.active() {
                self.require_defined(lane, self.get(selector, lane).origin, Sink::Branch);
            }
        }
    }

    pub fn branch(&mut self, edge: &Edge) -> Arrival {
        self.follow(edge, self.active());
        self.resume()
    }

    pub fn branch_if(&mut self, condition: Register, if_true: &Edge, if_false: &Edge) -> Arrival {
        self.require_defined_selector(condition);
        let active = self.active();
        let conditions = &self.subgroup.registers.lanes(condition)[..active.end()];
        let taken = Lanes::where_true(conditions) & active;
        self.follow(if_true, taken);
        self.follow(if_false, active.without(taken));
        self.resume()
    }

    pub fn switch(&mut self, switch: &Switch) -> Arrival {
        self.require_defined_selector(switch.selector);
        let mut remaining = self.active();
        while let Some(first) = remaining.lowest() {
            let selectors = self.subgroup.registers.lanes(switch.selector);
            let selector = selectors[first];
            let mut alike = Lanes::NONE;
            for lane in remaining {
                if selectors[lane] == selector {
                    alike |= Lanes::only(lane);
                }
            }
            let case = switch.cases.binary_search_by_key(&selector, |case| case.literal);
            let edge = case.map_or(0, |at| switch.cases[at].edge);
            self.follow(&switch.edges[edge], alike);
            remaining = remaining.without(alike);
        }
        self.resume()
    }

    pub fn call(&mut self, function: u32, arguments: &[Move]) -> Arrival {
        self.copy(arguments, self.active());
        self.subgroup.flow.call(self.program.functions[function as usize].start);
        Arrival::Plain
    }

    pub fn leave(&mut self, result: Option<Move>) -> Arrival {
        self.copy(result.as_slice(), self.active());
        if self.subgroup.flow.calls.len() == 1 {
            self.subgroup.returned_at = self.subgroup.flow.site;
        }
        self.resume()
    }

    pub fn kill(&mut self) -> Arrival {
        let flow = &mut self.subgroup.flow;
        flow.alive = flow.alive.without(flow.active);
        self.subgroup.returned_at = flow.site;
        self.resume()
    }

    pub fn unreachable(&mut self) -> Arrival {
        for lane in self.active() {
            self.fault(lane, FaultKind::Unreachable);
        }
        self.kill()
    }
}
