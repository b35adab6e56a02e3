//! The ranges of values that a device may reach in each step of a formula.

use std::f64::consts::PI;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::allowed::{Precision, ulp};
use crate::arithmetic::format::FloatFormat;

/// The error of `Exp` and `Exp2`.
pub(super) fn exp_precision(format: FloatFormat, x: f64) -> Precision {
    let least = if format == FloatFormat::F16 { 1.0 } else { 3.0 };
    Precision::Ulps(least + 2.0 * x.abs())
}

/// The error of `Log` and `Log2`.
pub(super) fn log_precision(format: FloatFormat, x: f64) -> Precision {
    if !(0.5..=2.0).contains(&x) {
        return Precision::Ulps(3.0);
    }
    Precision::Absolute(libm::scalbn(1.0, if format == FloatFormat::F16 { -7 } else { -21 }))
}

/// The error of `Sin` and `Cos`.
pub(super) fn sine_precision(format: FloatFormat, x: f64) -> Precision {
    if x.abs() > PI {
        return Precision::Unspecified;
    }
    Precision::Absolute(libm::scalbn(1.0, if format == FloatFormat::F16 { -7 } else { -11 }))
}

/// The error of `Atan` and `Atan2`.
pub(super) fn atan_precision(format: FloatFormat) -> Precision {
    Precision::Ulps(if format == FloatFormat::F16 { 5.0 } else { 4096.0 })
}

/// The error of `OpFDiv`.
pub(super) fn division_precision(format: FloatFormat, divisor: f64) -> Precision {
    let range = format.smallest_normal()..=1.0 / format.smallest_normal();
    if divisor == 0.0 || range.contains(&divisor.abs()) {
        Precision::Ulps(2.5)
    } else {
        Precision::Unspecified
    }
}

/// The values from `low` to `high`. Where NaN or an overflow is possible, it holds every value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub low: f64,
    pub high: f64,
    pub format: FloatFormat,
}

impl Interval {
    pub fn exactly(format: FloatFormat, value: f64) -> Interval {
        Interval { low: value, high: value, format }
    }

    pub fn constant(self, value: f64) -> Interval {
        Interval::exactly(self.format, value)
    }

    fn everything(self) -> Interval {
        Interval { low: f64::NEG_INFINITY, high: f64::INFINITY, ..self }
    }

    /// The smallest that holds these values.
    fn spanning<const N: usize>(self, values: [f64; N]) -> Interval {
        if values.iter().any(|value| value.is_nan() || value.abs() > self.format.largest()) {
            return self.everything();
        }
        let low = values.into_iter().fold(f64::INFINITY, f64::min);
        let high = values.into_iter().fold(f64::NEG_INFINITY, f64::max);
        Interval { low, high, ..self }
    }

    /// The values of both.
    pub fn or(self, other: Interval) -> Interval {
        self.spanning([self.low, self.high, other.low, other.high])
    }

    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// Itself with an error added. What may be denormal may also be flushed to zero.
    pub fn within(self, precision: Precision) -> Interval {
        let unit = ulp(self.format, self.magnitude());
        let error = match precision {
            Precision::Exact | Precision::RoundedFields(_) => 0.0,
            Precision::CorrectlyRounded => unit,
            Precision::Ulps(count) => count * unit,
            Precision::Absolute(error) | Precision::Inherited(error) => error,
            Precision::Unspecified => f64::INFINITY,
        };
        let wide = self.spanning([self.low - error, self.high + error]);
        let smallest = self.format.smallest_normal();
        if wide.low < smallest && wide.high > -smallest {
            wide.or(self.constant(0.0))
        } else {
            wide
        }
    }

    fn rounded(self) -> Interval {
        self.within(Precision::CorrectlyRounded)
    }

    /// The exact values of a function that only rises or only falls.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Interval {
        if self.magnitude().is_infinite() {
            return self;
        }
        self.spanning([function(self.low), function(self.high)])
    }

    /// The exact values of a function whose extremes lie at the ends of both operands.
    fn corners(self, other: Interval, function: impl Fn(f64, f64) -> f64) -> Interval {
        if self.magnitude().is_infinite() || other.magnitude().is_infinite() {
            return self.everything();
        }
        self.spanning([
            function(self.low, other.low),
            function(self.low, other.high),
            function(self.high, other.low),
            function(self.high, other.high),
        ])
    }

    /// The sum of one or more terms, added in any order.
    pub fn sum(count: usize, term: impl Fn(usize) -> Interval) -> Interval {
        let mut total = term(0);
        let mut magnitudes = total.magnitude();
        for index in 1..count {
            total = total.corners(term(index), |a, b| a + b);
            magnitudes += term(index).magnitude();
        }
        let additions = count.saturating_sub(1) as f64;
        total.within(Precision::Absolute(additions * ulp(total.format, magnitudes)))
    }

    pub fn inverse_sqrt(self) -> Interval {
        self.map(|x| 1.0 / libm::sqrt(x)).within(Precision::Ulps(2.0))
    }

    /// `1 / inversesqrt(x)`, whose errors add up to less than 7 ULP.
    pub fn sqrt(self) -> Interval {
        self.map(libm::sqrt).within(Precision::Ulps(7.0))
    }

    pub fn exp(self) -> Interval {
        self.map(libm::exp).within(exp_precision(self.format, self.magnitude()))
    }

    pub fn exp2(self) -> Interval {
        self.map(libm::exp2).within(exp_precision(self.format, self.magnitude()))
    }

    /// `libm::log` or `libm::log2`.
    pub fn logarithm(self, function: fn(f64) -> f64) -> Interval {
        let exact = self.map(function);
        let at_low = exact.within(log_precision(self.format, self.low));
        at_low.or(exact.within(log_precision(self.format, self.high)))
    }

    /// `libm::sin` or `libm::cos`, of a single value.
    pub fn circular(self, function: fn(f64) -> f64) -> Interval {
        self.map(function).within(sine_precision(self.format, self.magnitude()))
    }

    pub fn atan2(self, x: Interval) -> Interval {
        self.corners(x, libm::atan2).within(atan_precision(self.format))
    }
}

impl Neg for Interval {
    type Output = Interval;

    fn neg(self) -> Interval {
        Interval { low: -self.high, high: -self.low, ..self }
    }
}

impl Add for Interval {
    type Output = Interval;

    fn add(self, other: Interval) -> Interval {
        self.corners(other, |a, b| a + b).rounded()
    }
}

impl Sub for Interval {
    type Output = Interval;

    fn sub(self, other: Interval) -> Interval {
        self.corners(other, |a, b| a - b).rounded()
    }
}

impl Mul for Interval {
    type Output = Interval;

    fn mul(self, other: Interval) -> Interval {
        self.corners(other, |a, b| a * b).rounded()
    }
}

impl Div for Interval {
    type Output = Interval;

    fn div(self, divisor: Interval) -> Interval {
        if divisor.low <= 0.0 && divisor.high >= 0.0 {
            return self.everything();
        }
        let exact = self.corners(divisor, |a, b| a / b);
        exact.within(division_precision(self.format, divisor.magnitude()))
    }
}
