//! Floats whose operators round as one instruction does, so that a formula can be written as in its
//! specification.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::exact::Exact;
use super::format::{FloatFormat, Rounding};

/// How the floats of one type behave in one instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Environment {
    pub format: FloatFormat,
    pub rounding: Rounding,
    pub flushes_denormals: bool,
}

impl Environment {
    /// The value of some bits, as an operand.
    #[inline]
    pub fn read(self, bits: u64) -> Real {
        self.holding(self.format.to_f64(bits))
    }

    /// The value that stands for a number.
    #[inline]
    pub fn round(self, value: f64) -> Real {
        if self.format == FloatFormat::F32 && self.rounding == Rounding::NearestEven {
            return self.holding(f64::from(value as f32));
        }
        self.read(self.format.from_f64(value, self.rounding))
    }

    /// Like [`round`](Self::round), for a number that an `f64` may not hold.
    pub fn round_exact(self, exact: Exact) -> Real {
        self.read(exact.round(self.format, self.rounding))
    }

    #[inline]
    fn holding(self, mut value: f64) -> Real {
        if self.flushes_denormals && value.abs() < self.format.smallest_normal() {
            value = 0.0_f64.copysign(value);
        }
        Real { value, environment: self }
    }
}

/// A value of a float type.
#[derive(Clone, Copy, Debug)]
pub(super) struct Real {
    pub value: f64,
    pub environment: Environment,
}

impl Real {
    #[inline]
    pub fn bits(self) -> u64 {
        self.environment.format.from_f64(self.value, Rounding::NearestEven)
    }

    /// A number, rounded to the same type.
    #[inline]
    pub fn constant(self, value: f64) -> Real {
        self.environment.round(value)
    }

    /// The correctly rounded result of an addition, a multiplication, a division or a square root.
    ///
    /// To the nearest, the result in `f64` can be rounded again without harm, since an `f64` has
    /// more than twice the precision of each narrower format. Other directions need `exact`, which
    /// gives `None` where infinities, NaNs or zeros decide the result.
    #[inline]
    fn result(self, nearest: f64, exact: impl FnOnce() -> Option<Exact>) -> Real {
        if self.environment.rounding != Rounding::NearestEven
            && let Some(exact) = exact()
        {
            return self.environment.round_exact(exact);
        }
        self.environment.round(nearest)
    }

    fn exact(self) -> Option<Exact> {
        Exact::of(self.value)
    }

    pub fn sqrt(self) -> Real {
        self.result(libm::sqrt(self.value), || self.exact()?.square_root())
    }

    /// `self * factor + addend`, rounded once.
    pub fn fused(self, factor: Real, addend: Real) -> Real {
        let environment = self.environment;
        match (self.exact(), factor.exact(), addend.exact()) {
            (Some(one), Some(other), Some(addend)) => {
                environment.round_exact(one.times(other).plus(addend, environment.rounding))
            }
            _ => environment.round(libm::fma(self.value, factor.value, addend.value)),
        }
    }

    /// Itself times two to a power.
    pub fn scaled(self, power: i128) -> Real {
        match self.exact() {
            Some(exact) => self.environment.round_exact(exact.scaled(power)),
            None => self,
        }
    }
}

impl Neg for Real {
    type Output = Real;

    #[inline]
    fn neg(self) -> Real {
        Real { value: -self.value, ..self }
    }
}

impl Add for Real {
    type Output = Real;

    #[inline]
    fn add(self, other: Real) -> Real {
        let exact = || Some(self.exact()?.plus(other.exact()?, self.environment.rounding));
        self.result(self.value + other.value, exact)
    }
}

impl Sub for Real {
    type Output = Real;

    #[inline]
    fn sub(self, other: Real) -> Real {
        self + -other
    }
}

impl Mul for Real {
    type Output = Real;

    #[inline]
    fn mul(self, other: Real) -> Real {
        self.result(self.value * other.value, || Some(self.exact()?.times(other.exact()?)))
    }
}

impl Div for Real {
    type Output = Real;

    #[inline]
    fn div(self, other: Real) -> Real {
        self.result(self.value / other.value, || self.exact()?.divided_by(other.exact()?))
    }
}
