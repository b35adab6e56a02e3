//! Inputs, outputs and derivatives.

use spvasm_grammar::BuiltIn;
use spvasm_job::{Column, Interpolant};
use spvasm_semantics::arithmetic::{Rounding, ScalarType};

use super::executor::Executor;
use crate::fault::{FaultKind, Sink};
use crate::lanes::Lanes;
use crate::launch::built_ins::{self, Answer, Asker};
use crate::program::{Access, Axis, Leaf, Location, Outputs, Register, Space, Typed, Value};
use crate::undefined::{Datum, Origin};

/// The bits of a number in a scalar type.
pub fn bits_of(scalar: ScalarType, number: f64) -> u64 {
    match scalar.format() {
        Some(format) => format.from_f64(number, Rounding::NearestEven),
        None => number as u64 & scalar.mask(),
    }
}

/// The two lanes of a quad whose difference is a lane's derivative. A coarse one is the same for
/// the whole quad.
pub fn neighbours(lane: usize, axis: Axis, is_coarse: bool) -> [usize; 2] {
    let step = if axis == Axis::X { 1 } else { 2 };
    let first = if is_coarse { lane & !3 } else { lane & !step };
    [first, first + step]
}

impl Executor<'_> {
    pub fn built_in(&mut self, result: Typed, built_in: BuiltIn) {
        let Some(supply) = built_ins::supplier(built_in, self.program.is_kernel) else { return };
        for lane in self.active() {
            let is_helper = self.is_helper(lane);
            let answer =
                supply(Asker { launch: self.launch, agent: self.agent(lane), lane, is_helper });
            for (register, component) in result.value.registers().zip(0..) {
                let bits = match answer {
                    Answer::Integers(values) => values
                        .get(component)
                        .map_or(0, |&value| u64::from(value) & result.scalar.mask()),
                    Answer::Floats(values) => values
                        .get(component)
                        .map_or(0, |&value| bits_of(result.scalar, value.into())),
                    Answer::Mask(lanes) => lanes.word(component as u32, result.scalar.width()),
                };
                self.set(register, lane, Datum::defined(bits));
            }
        }
    }

    pub fn varying(&mut self, result: Value, scalars: &[Interpolant]) {
        let frame = self.launch.frame_size();
        for lane in self.active() {
            let centre = self.launch.pixel_centre(self.agent(lane));
            for (register, scalar) in result.registers().zip(scalars) {
                self.set(register, lane, Datum::defined(scalar.at(frame, centre)));
            }
        }
    }

    pub fn interpolate(&mut self, result: Value, access: &Access, offset: Typed) {
        let frame = self.launch.frame_size();
        for lane in self.active() {
            let pointer = self.get(access.pointer, lane);
            self.load_lane(access, pointer, result, lane);
            let Some(location) = self.program.addresses.locate(pointer.bits, access.extent) else {
                continue;
            };
            let centre = self.launch.pixel_centre(self.agent(lane));
            let position =
                [0, 1].map(|axis| centre[axis] + self.number(offset, axis as u32, lane) as f32);
            let origin = self.origin_of(offset.value, lane);
            for (leaf, register) in access.leaves.iter().zip(result.registers()) {
                if let Some(scalar) =
                    self.program.interpolants.get(&location.plus(leaf.offset as usize).offset)
                {
                    self.set(register, lane, Datum { bits: scalar.at(frame, position), origin });
                }
            }
        }
    }

    pub fn attribute(&mut self, result: Register, column: &Column) {
        for lane in self.active() {
            let offset = column.offset_of(self.launch.row(self.agent(lane)));
            let bits = self.buffers[column.resource].read(offset, column.size);
            self.set(result, lane, Datum::defined(bits));
        }
    }

    fn own_scalar(&self, leaf: Leaf, lane: usize) -> Datum {
        self.subgroup
            .memory
            .read(self.private_start(lane) + leaf.offset as usize, leaf.size as usize)
    }

    /// A scalar that was never written is left out.
    pub fn emit(&mut self, outputs: &Outputs) {
        for lane in self.effective() {
            let mask = outputs.sample_mask.map(|leaf| self.own_scalar(leaf, lane));
            if mask.is_some_and(|mask| mask.origin.is_defined() && mask.bits & 1 == 0) {
                continue;
            }
            let row = self.launch.row(self.agent(lane));
            let mut reported_at = None;
            for output in &outputs.scalars {
                let datum = self.own_scalar(output.leaf, lane);
                if datum.origin == Origin::UNWRITTEN {
                    continue;
                }
                if let Some(cause) = self.shared.origins.cause(datum.origin).cloned()
                    && let Some(store) = cause.output_store
                    && reported_at != Some(store)
                {
                    reported_at = Some(store);
                    let sink = Sink::Output {
                        offset: output.leaf.offset.into(),
                        size: output.leaf.size.into(),
                    };
                    self.fault_at(store, lane, FaultKind::Undefined { cause, sink });
                }
                let column = &output.column;
                let offset = column.offset_of(row);
                let space = Space::Global(column.resource as u32);
                self.touch(lane, Location { space, offset }, column.size, true);
                self.buffers[column.resource].write(
                    offset,
                    column.size,
                    column.convert(datum.bits),
                );
            }
        }
    }

    /// Whether all the lanes of a lane's quad are here. It is a fault if one is not.
    pub fn has_whole_quad(&mut self, lane: usize) -> bool {
        let Some(absent) = Lanes::quad_of(lane).without(self.active()).lowest() else {
            return true;
        };
        let left_at = self.subgroup.parted_at[absent];
        self.fault(lane, FaultKind::DivergentDerivative { absent: self.agent(absent), left_at });
        false
    }

    pub fn derivative(&mut self, result: Typed, value: Value, axis: Axis, is_coarse: bool) {
        let operand = Typed { value, scalar: result.scalar };
        for lane in self.active() {
            let is_whole = self.has_whole_quad(lane);
            let [first, second] = neighbours(lane, axis, is_coarse);
            for component in 0..value.len {
                let mut datum = Datum::default();
                if is_whole {
                    let change = self.number(operand, component, second)
                        - self.number(operand, component, first);
                    let register = value.at(component);
                    datum.bits = bits_of(result.scalar, change);
                    datum.origin =
                        self.get(register, first).origin.or(self.get(register, second).origin);
                }
                self.set(result.value.at(component), lane, datum);
            }
        }
    }
}
