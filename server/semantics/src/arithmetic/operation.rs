//! An operator with its types and modes, ready to be applied to values.

use std::fmt;

use super::inputs::{Operands, Scalars};
use super::lanes::{self, Loop};
use super::modes::Modes;
use super::operator::Operator;
use super::row::{Check, Form, Row};
use super::rows;
use super::shape::Shape;
use super::signature::{MOST_OPERANDS, Signature};
use super::undefined::{Undefined, UndefinedKind};

/// A pure operation on numbers or Booleans. It never panics, whatever the bits of its operands.
#[derive(Clone)]
pub struct Operation {
    pub(super) row: &'static Row,
    pub(super) signature: Signature,
    pub(super) fast_loop: Option<Loop>,
}

impl Operation {
    /// The operation, unless the operator is not pure arithmetic or cannot have these shapes.
    ///
    /// `operands` are those that are values: a `PackedVectorFormat` is left out, and so is an
    /// [output pointer](Operator::has_output_pointer). An operator with such a pointer has two
    /// `results`, of which the caller stores the second. So has one that gives a struct.
    pub fn new(
        operator: Operator,
        results: &[Shape],
        operands: &[Shape],
        modes: Modes,
    ) -> Option<Operation> {
        let row = rows::find_for(operator, results, operands)?;
        let signature = Signature::new(results, operands, modes)?;
        if !row.form.accepts(results, operands) {
            return None;
        }
        let fast_loop = lanes::fast_loop(row, &signature);
        Some(Operation { row, signature, fast_loop })
    }

    /// Its operator.
    pub fn operator(&self) -> Operator {
        self.row.operator
    }

    /// The number of scalars in all its results.
    pub fn result_components(&self) -> usize {
        self.signature.results.iter().map(|shape| shape.components()).sum()
    }

    /// Whether it has one result, each component of which depends only on the same component of
    /// each operand. A scalar operand stands for every component.
    pub fn is_componentwise(&self) -> bool {
        self.row.form.is_componentwise()
    }

    /// Computes one component of a [componentwise](Self::is_componentwise) operation for up to 128
    /// lanes side by side, and gives the mask of those that are undefined.
    ///
    /// Each operand has at least as many lanes as `result`.
    #[inline]
    pub fn apply_lanes(&self, result: &mut [u64], operands: &[&[u64]]) -> u128 {
        let left = match self.fast_loop {
            Some(fast_loop) => fast_loop(result, operands),
            None => u128::MAX,
        };
        if left == 0 { 0 } else { self.apply_each_lane(result, operands, left) }
    }

    fn apply_each_lane(&self, result: &mut [u64], operands: &[&[u64]], lanes: u128) -> u128 {
        let operands = Operands { signature: &self.signature, values: operands };
        let mut undefined_lanes = 0;
        for (lane, slot) in result.iter_mut().enumerate().take(128) {
            if lanes >> lane & 1 == 0 {
                continue;
            }
            let (value, undefined) = self.component(&operands.component(lane));
            *slot = value;
            if undefined.is_some() {
                undefined_lanes |= 1 << lane;
            }
        }
        undefined_lanes
    }

    /// Computes one component of a [componentwise](Self::is_componentwise) operation.
    #[inline]
    pub fn apply_component(&self, operands: &[u64]) -> (u64, Option<Undefined>) {
        let mut values = [0; MOST_OPERANDS];
        for (value, operand) in values.iter_mut().zip(operands) {
            *value = *operand;
        }
        self.component(&Scalars { signature: &self.signature, values })
    }

    /// Computes any operation for one invocation. A second result follows the first in `results`.
    pub fn apply(&self, operands: &[&[u64]], results: &mut [u64]) -> Option<Undefined> {
        let operands = Operands { signature: &self.signature, values: operands };
        let [first_shape, second_shape] = self.signature.results;
        let (first, second) = results.split_at_mut(first_shape.components().min(results.len()));
        if let Form::Whole(compute) = self.row.form {
            for (index, slot) in first.iter_mut().enumerate() {
                *slot = compute(&operands, index) & first_shape.scalar.mask();
            }
            return self.check_whole(&operands, first);
        }

        let mut undefined = None;
        for (index, slot) in first.iter_mut().enumerate() {
            let scalars = operands.component(index);
            let value = match (self.row.form, second.get_mut(index)) {
                (Form::Pair(compute), Some(second_slot)) => {
                    let [value, second_value] = compute(&scalars);
                    *second_slot = second_value & second_shape.scalar.mask();
                    value
                }
                (form, _) => form.component(&scalars),
            };
            *slot = value & first_shape.scalar.mask();
            undefined = Undefined::worse(undefined, self.check_component(&scalars, *slot));
        }
        undefined
    }

    #[inline]
    fn component(&self, scalars: &Scalars<'_>) -> (u64, Option<Undefined>) {
        let value = self.row.form.component(scalars) & self.signature.results[0].scalar.mask();
        (value, self.check_component(scalars, value))
    }

    #[inline]
    fn check_component(&self, scalars: &Scalars<'_>, result: u64) -> Option<Undefined> {
        if let Check::Component(check) = self.row.check
            && let Some(mut undefined) = check(scalars)
        {
            if self.signature.modes.poison {
                undefined.kind = UndefinedKind::Value;
            }
            return Some(undefined);
        }
        if !self.signature.modes.not_nan && !self.signature.modes.not_inf {
            return None;
        }
        let operands = scalars.values.each_ref().map(std::slice::from_ref);
        self.check_fast_math(&operands, &[result])
    }

    fn check_whole(&self, operands: &Operands<'_>, result: &[u64]) -> Option<Undefined> {
        if let Check::Whole(check) = self.row.check
            && let Some(undefined) = check(operands)
        {
            return Some(undefined);
        }
        self.check_fast_math(operands.values, result)
    }

    fn check_fast_math(&self, operands: &[&[u64]], result: &[u64]) -> Option<Undefined> {
        let any_float = |test: fn(f64) -> bool| {
            let holds = |shape: &Shape, values: &[u64]| match shape.scalar.format() {
                Some(format) => values.iter().any(|&bits| test(format.to_f64(bits))),
                None => false,
            };
            let mut operands = self.signature.operands.iter().zip(operands);
            holds(&self.signature.results[0], result)
                || operands.any(|(shape, values)| holds(shape, values))
        };
        if self.signature.modes.not_nan && any_float(f64::is_nan) {
            return Undefined::value_if(true, "an operand or the result is NaN, despite `NotNaN`");
        }
        let is_infinite = self.signature.modes.not_inf && any_float(f64::is_infinite);
        Undefined::value_if(is_infinite, "an operand or the result is infinite, despite `NotInf`")
    }
}

impl fmt::Debug for Operation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.operator(), self.signature.results[0].scalar)
    }
}
