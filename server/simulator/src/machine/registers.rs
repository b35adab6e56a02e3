//! A subgroup's registers. The lanes of each lie side by side, so that loops over them vectorize.

use crate::lanes::Lanes;
use crate::program::{Move, Register};
use crate::undefined::{Datum, Origin};

#[derive(Clone, Debug)]
pub struct Registers {
    lanes: usize,
    bits: Vec<u64>,
    origins: Vec<Origin>,
    /// For each register, whether any lane may be undefined. Most work never looks at `origins`.
    may_be_undefined: Vec<bool>,
}

/// The flags are left out. They depend on which way a step took, and a debugger changes that.
impl PartialEq for Registers {
    fn eq(&self, other: &Registers) -> bool {
        self.bits == other.bits && self.origins == other.origins
    }
}

impl Registers {
    /// The bytes that one lane of one register takes.
    pub const COST: u64 = 10;

    /// Registers that are all zero.
    pub fn new(count: u32, lanes: usize) -> Registers {
        let count = count as usize;
        Registers {
            lanes,
            bits: vec![0; count * lanes],
            origins: vec![Origin::DEFINED; count * lanes],
            may_be_undefined: vec![false; count],
        }
    }

    #[inline]
    fn start(&self, register: Register) -> usize {
        register.0 as usize * self.lanes
    }

    #[inline]
    pub fn may_be_undefined(&self, register: Register) -> bool {
        self.may_be_undefined[register.0 as usize]
    }

    /// The bits of every lane.
    #[inline]
    pub fn lanes(&self, register: Register) -> &[u64] {
        &self.bits[self.start(register)..][..self.lanes]
    }

    #[inline]
    pub fn get(&self, register: Register, lane: usize) -> Datum {
        let at = self.start(register) + lane;
        Datum { bits: self.bits[at], origin: self.origins[at] }
    }

    #[inline]
    pub fn set(&mut self, register: Register, lane: usize, datum: Datum) {
        let at = self.start(register) + lane;
        self.bits[at] = datum.bits;
        self.origins[at] = datum.origin;
        if !datum.origin.is_defined() {
            self.may_be_undefined[register.0 as usize] = true;
        }
    }

    /// Sets some lanes to the defined values at their indexes in `values`.
    #[inline]
    pub fn set_lanes(&mut self, register: Register, lanes: Lanes, values: &[u64]) {
        let start = self.start(register);
        let end = lanes.end();
        let target = &mut self.bits[start..start + end];
        if lanes == Lanes::below(end) {
            target.copy_from_slice(&values[..end]);
        } else {
            for lane in lanes {
                target[lane] = values[lane];
            }
        }
        self.define(register, lanes);
    }

    #[inline]
    fn define(&mut self, register: Register, lanes: Lanes) {
        if !self.may_be_undefined(register) {
            return;
        }
        let start = self.start(register);
        let origins = &mut self.origins[start..start + self.lanes];
        for lane in lanes {
            origins[lane] = Origin::DEFINED;
        }
        self.may_be_undefined[register.0 as usize] = origins.iter().any(|it| !it.is_defined());
    }

    #[inline]
    pub fn copy(&mut self, copy: Move, lanes: Lanes) {
        let end = lanes.end();
        let is_dense = lanes == Lanes::below(end);
        for (to, from) in copy.to.registers().zip(copy.from.registers()) {
            if is_dense && !self.may_be_undefined(from) {
                let source = self.start(from);
                let target = self.start(to);
                self.bits.copy_within(source..source + end, target);
                self.define(to, lanes);
            } else {
                for lane in lanes {
                    self.set(to, lane, self.get(from, lane));
                }
            }
        }
    }

    /// Gives every lane the values of the first.
    pub fn spread_first_lane(&mut self) {
        for lanes in self.bits.chunks_mut(self.lanes) {
            lanes.fill(lanes[0]);
        }
        for lanes in self.origins.chunks_mut(self.lanes) {
            lanes.fill(lanes[0]);
        }
    }

    /// Drops the origins that an earlier workgroup left, which mean nothing to the next.
    pub fn reset_origins(&mut self, constants: &Registers) {
        if self.may_be_undefined != constants.may_be_undefined {
            self.origins.copy_from_slice(&constants.origins);
            self.may_be_undefined.copy_from_slice(&constants.may_be_undefined);
        }
    }
}
