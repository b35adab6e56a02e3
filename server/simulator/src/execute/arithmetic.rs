//! Arithmetic and selection, and how undefined values pass through them.

use smallvec::SmallVec;
use spvasm_semantics::arithmetic::{Undefined, UndefinedKind};

use super::executor::Executor;
use crate::fault::{FaultKind, Sink};
use crate::lanes::Lanes;
use crate::program::{Arithmetic, Register, Typed, Value};
use crate::undefined::{Datum, Origin, Why};

type Scalars = SmallVec<[u64; 4]>;

impl Executor<'_> {
    #[inline]
    pub fn arithmetic(&mut self, arithmetic: &Arithmetic) {
        if arithmetic.operation.is_componentwise() {
            for component in 0..arithmetic.result.len {
                self.compute_component(arithmetic, component);
            }
        } else {
            self.compute_whole(arithmetic);
        }
    }

    /// Computes all the lanes at once, and goes lane by lane only where something is undefined.
    #[inline]
    fn compute_component(&mut self, arithmetic: &Arithmetic, component: u32) {
        let active = self.active();
        let registers = &self.subgroup.registers;
        let mut operands: [&[u64]; 4] = [&[]; 4];
        let mut may_be_undefined = false;
        for (lanes, operand) in operands.iter_mut().zip(&arithmetic.operands) {
            let register = operand.value.component(component);
            *lanes = registers.lanes(register);
            may_be_undefined |= registers.may_be_undefined(register);
        }
        let operands = &operands[..arithmetic.operands.len()];
        let results = &mut self.scratch[..active.end()];
        let undefined = Lanes(arithmetic.operation.apply_lanes(results, operands)) & active;
        self.subgroup.registers.set_lanes(arithmetic.result.at(component), active, results);

        for lane in if may_be_undefined { active } else { undefined } {
            self.follow_undefined(arithmetic, component, lane);
        }
    }

    fn follow_undefined(&mut self, arithmetic: &Arithmetic, component: u32, lane: usize) {
        let mut operands = Scalars::new();
        let mut origin = Origin::DEFINED;
        let mut is_absorbed = false;
        for operand in &arithmetic.operands {
            let datum = self.get(operand.value.component(component), lane);
            operands.push(datum.bits);
            origin = origin.or(datum.origin);
            is_absorbed |= arithmetic.absorbing.map(Datum::defined) == Some(datum);
        }
        let (bits, undefined) = arithmetic.operation.apply_component(&operands);
        if is_absorbed {
            origin = Origin::DEFINED;
        } else if let Some(undefined) = undefined
            && origin.is_defined()
        {
            origin = self.undefined_case(lane, undefined, operands);
        }
        self.set(arithmetic.result.at(component), lane, Datum { bits, origin });
    }

    /// Reports undefined behaviour at once. An undefined value only gets its origin.
    #[cold]
    fn undefined_case(&mut self, lane: usize, undefined: Undefined, operands: Scalars) -> Origin {
        let reason = undefined.reason;
        match undefined.kind {
            UndefinedKind::Value => return self.arise(Why::Result { reason, operands }),
            UndefinedKind::Behaviour => self.fault(lane, FaultKind::Behaviour { reason, operands }),
            UndefinedKind::Wrap => self.fault(lane, FaultKind::Wrap { reason, operands }),
        }
        Origin::DEFINED
    }

    /// An operation such as a dot product. Its whole result is undefined if any operand's scalar
    /// is.
    fn compute_whole(&mut self, arithmetic: &Arithmetic) {
        let mut scalars: SmallVec<[u64; 32]> = SmallVec::new();
        let mut results: SmallVec<[u64; 16]> =
            SmallVec::from_elem(0, arithmetic.result.len as usize);
        for lane in self.active() {
            let mut origin = Origin::DEFINED;
            scalars.clear();
            for register in arithmetic.operands.iter().flat_map(|operand| operand.value.registers())
            {
                let datum = self.get(register, lane);
                scalars.push(datum.bits);
                origin = origin.or(datum.origin);
            }
            let mut operands: SmallVec<[&[u64]; 4]> = SmallVec::new();
            let mut rest = &scalars[..];
            for operand in &arithmetic.operands {
                let (own, after) = rest.split_at(operand.value.len as usize);
                operands.push(own);
                rest = after;
            }
            if let Some(undefined) = arithmetic.operation.apply(&operands, &mut results)
                && origin.is_defined()
            {
                origin = self.undefined_case(lane, undefined, Scalars::new());
            }
            for (register, &bits) in arithmetic.result.registers().zip(&results) {
                self.set(register, lane, Datum { bits, origin });
            }
        }
    }

    /// The value that is not chosen does not matter. An undefined condition matters unless both are
    /// the same.
    pub fn select(&mut self, result: Value, condition: Value, if_true: Value, if_false: Value) {
        for component in 0..result.len {
            for lane in self.active() {
                let condition = self.get(condition.component(component), lane);
                let if_true = self.get(if_true.at(component), lane);
                let if_false = self.get(if_false.at(component), lane);
                let mut chosen = if condition.bits != 0 { if_true } else { if_false };
                if !condition.origin.is_defined() && if_true != if_false {
                    chosen.origin = condition.origin;
                }
                self.set(result.at(component), lane, chosen);
            }
        }
    }

    /// The register of a vector's component, unless the index is a fault.
    fn dynamic_component(&mut self, vector: Value, index: Typed, lane: usize) -> Option<Register> {
        let datum = self.get(index.register(), lane);
        self.require_defined(lane, datum.origin, Sink::Operand);
        if datum.bits < u64::from(vector.len) {
            return Some(vector.at(datum.bits as u32));
        }
        let index = index.scalar.sign_extend(datum.bits);
        self.fault(lane, FaultKind::Component { index, length: vector.len });
        None
    }

    pub fn extract(&mut self, result: Register, vector: Value, index: Typed) {
        for lane in self.active() {
            let component = self.dynamic_component(vector, index, lane);
            let datum = component.map(|register| self.get(register, lane)).unwrap_or_default();
            self.set(result, lane, datum);
        }
    }

    pub fn insert(&mut self, vector: Value, component: Register, index: Typed) {
        for lane in self.active() {
            if let Some(register) = self.dynamic_component(vector, index, lane) {
                self.set(register, lane, self.get(component, lane));
            }
        }
    }

    pub fn assume(&mut self, condition: Register) {
        for lane in self.active() {
            if self.get(condition, lane) == Datum::defined(0) {
                let reason = "the condition that it assumes is false";
                self.fault(lane, FaultKind::Behaviour { reason, operands: Scalars::new() });
            }
        }
    }
}
