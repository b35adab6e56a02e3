//! The operands of one application of an operation, as its row reads them.
//!
//! Nothing here panics: an operand or a component that is missing reads as zero.

use super::modes::Modes;
use super::real::{Environment, Real};
use super::scalar_type::ScalarType;
use super::shape::Shape;
use super::signature::{MOST_OPERANDS, Signature};

/// The same component of each operand.
#[derive(Clone, Copy)]
pub(super) struct Scalars<'a> {
    pub signature: &'a Signature,
    pub values: [u64; MOST_OPERANDS],
}

impl Scalars<'_> {
    #[inline]
    pub fn modes(&self) -> &Modes {
        &self.signature.modes
    }

    #[inline]
    pub fn ty(&self, operand: usize) -> ScalarType {
        self.signature.operands[operand].scalar
    }

    #[inline]
    pub fn result_type(&self) -> ScalarType {
        self.signature.results[0].scalar
    }

    /// The width of the first operand.
    #[inline]
    pub fn width(&self) -> u32 {
        self.ty(0).width()
    }

    #[inline]
    pub fn bits(&self, operand: usize) -> u64 {
        self.values[operand] & self.ty(operand).mask()
    }

    #[inline]
    pub fn unsigned(&self, operand: usize) -> i128 {
        self.bits(operand).into()
    }

    #[inline]
    pub fn signed(&self, operand: usize) -> i128 {
        self.ty(operand).sign_extend(self.values[operand]).into()
    }

    #[inline]
    pub fn real(&self, operand: usize) -> Real {
        self.signature.environment(self.ty(operand)).read(self.values[operand])
    }

    #[inline]
    pub fn float(&self, operand: usize) -> f64 {
        self.real(operand).value
    }

    #[inline]
    pub fn result_environment(&self) -> Environment {
        self.signature.environment(self.result_type())
    }

    /// The bits of a test's result. In a vector of integers, OpenCL C sets them all.
    #[inline]
    pub fn truth(&self, holds: bool) -> u64 {
        if holds && self.signature.results[0].rows > 1 { u64::MAX } else { holds.into() }
    }

    /// The bits of a float result.
    #[inline]
    pub fn round(&self, value: f64) -> u64 {
        self.result_environment().round(value).bits()
    }
}

/// Every component of each operand.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    pub signature: &'a Signature,
    pub values: &'a [&'a [u64]],
}

impl<'a> Operands<'a> {
    #[inline]
    pub fn get(&self, operand: usize) -> Composite<'a> {
        let shape = self.signature.operands[operand];
        let values = self.values.get(operand).copied().unwrap_or_default();
        Composite { shape, values, environment: self.signature.environment(shape.scalar) }
    }

    #[inline]
    pub fn result(&self) -> Shape {
        self.signature.results[0]
    }

    #[inline]
    pub fn result_environment(&self) -> Environment {
        self.signature.environment(self.result().scalar)
    }

    /// One component of each operand. A scalar stands for every component.
    pub fn component(&self, index: usize) -> Scalars<'a> {
        let mut values = [0; MOST_OPERANDS];
        for (value, operand) in values.iter_mut().zip(self.values) {
            *value = operand.get(index).or(operand.first()).copied().unwrap_or(0);
        }
        Scalars { signature: self.signature, values }
    }
}

/// One operand: a scalar, a vector or a matrix.
#[derive(Clone, Copy)]
pub(super) struct Composite<'a> {
    pub shape: Shape,
    pub environment: Environment,
    values: &'a [u64],
}

impl Composite<'_> {
    #[inline]
    pub fn count(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn bits(&self, index: usize) -> u64 {
        self.values.get(index).map_or(0, |bits| bits & self.shape.scalar.mask())
    }

    #[inline]
    pub fn real(&self, index: usize) -> Real {
        self.environment.read(self.values.get(index).copied().unwrap_or(0))
    }

    /// A component of a matrix.
    #[inline]
    pub fn at(&self, row: usize, column: usize) -> Real {
        self.real(column * self.shape.rows + row)
    }
}
