//! Arithmetic on finite numbers with enough bits that one rounding, in any direction and to any
//! format, is correct.

use std::cmp::Ordering;

use super::format::{FloatFormat, Rounding};

/// Where [`Exact::normalized`] puts the leading bit. The sum of two such significands stays below
/// 2^127.
const LEADING_BIT: u32 = 125;

/// `significand` times two to the `exponent`.
///
/// Where an operation drops bits that are not all zero, it sets the lowest bit that it keeps. That
/// bit lies far below the precision of any format, and tells rounding that the result is inexact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exact {
    is_negative: bool,
    significand: u128,
    exponent: i32,
}

impl Exact {
    /// A value, unless it is infinite or NaN.
    pub fn of(value: f64) -> Option<Exact> {
        if !value.is_finite() {
            return None;
        }
        let field = (value.to_bits() >> 52 & 0x7ff) as i32;
        let fraction = u128::from(value.to_bits() & ((1 << 52) - 1));
        let significand = if field == 0 { fraction } else { fraction | 1 << 52 };
        let exponent = field.max(1) - 1075;
        Some(Exact { is_negative: value.is_sign_negative(), significand, exponent })
    }

    /// An integer.
    pub fn of_integer(value: i128) -> Exact {
        Exact { is_negative: value < 0, significand: value.unsigned_abs(), exponent: 0 }
    }

    /// Itself times two to a power.
    pub fn scaled(self, power: i128) -> Exact {
        // Any power beyond this overflows or underflows in every format.
        let power = power.clamp(-10_000, 10_000) as i32;
        Exact { exponent: self.exponent + power, ..self }
    }

    fn normalized(self) -> Exact {
        let shift = LEADING_BIT - self.significand.checked_ilog2().unwrap_or(0);
        Exact {
            is_negative: self.is_negative,
            significand: self.significand << shift,
            exponent: self.exponent - shift as i32,
        }
    }

    /// The product of two values of [`Exact::of`].
    pub fn times(self, other: Exact) -> Exact {
        Exact {
            is_negative: self.is_negative != other.is_negative,
            significand: self.significand * other.significand,
            exponent: self.exponent + other.exponent,
        }
    }

    /// The sum of two values or products. The rounding decides the sign of a zero.
    pub fn plus(self, other: Exact, rounding: Rounding) -> Exact {
        let mut sum = match (self.significand, other.significand) {
            (0, _) => other,
            (_, 0) => self,
            _ => Exact::sum_of_normalized(self.normalized(), other.normalized()),
        };
        if sum.significand == 0 && self.is_negative != other.is_negative {
            sum.is_negative = rounding == Rounding::TowardNegative;
        }
        sum
    }

    fn sum_of_normalized(one: Exact, other: Exact) -> Exact {
        let is_larger = (one.exponent, one.significand) >= (other.exponent, other.significand);
        let (large, small) = if is_larger { (one, other) } else { (other, one) };
        let shift = large.exponent.abs_diff(small.exponent).min(127);
        let kept = small.significand >> shift;
        let aligned = kept | u128::from(kept << shift != small.significand);
        let significand = if large.is_negative == small.is_negative {
            large.significand + aligned
        } else {
            large.significand - aligned
        };
        Exact { significand, ..large }
    }

    /// The quotient of two values of [`Exact::of`], unless the divisor is zero.
    pub fn divided_by(self, divisor: Exact) -> Option<Exact> {
        let dividend = self.normalized();
        let quotient = dividend.significand.checked_div(divisor.significand)?;
        let is_inexact = quotient * divisor.significand != dividend.significand;
        Some(Exact {
            is_negative: dividend.is_negative != divisor.is_negative,
            significand: quotient | u128::from(is_inexact),
            exponent: dividend.exponent - divisor.exponent,
        })
    }

    /// The square root, unless the sign is negative.
    pub fn square_root(self) -> Option<Exact> {
        if self.is_negative {
            return None;
        }
        let mut square = self.normalized();
        if square.exponent % 2 != 0 {
            square.significand <<= 1;
            square.exponent -= 1;
        }
        let root = square.significand.isqrt();
        let is_inexact = root * root != square.significand;
        let significand = root | u128::from(is_inexact);
        Some(Exact { is_negative: false, significand, exponent: square.exponent / 2 })
    }

    /// Its bits in a format.
    pub fn round(self, format: FloatFormat, rounding: Rounding) -> u64 {
        let Some(leading_bit) = self.significand.checked_ilog2() else {
            return format.with_sign(0, self.is_negative);
        };
        let is_directed_outward = match rounding {
            Rounding::NearestEven | Rounding::TowardZero => false,
            Rounding::TowardPositive => !self.is_negative,
            Rounding::TowardNegative => self.is_negative,
        };

        // A denormal has the exponent of the smallest normal value, without the leading bit.
        let exponent = (self.exponent + leading_bit as i32).max(format.min_exponent());
        let last_place = exponent - format.fraction_bits() as i32;
        let (mut kept, rest) = split(self.significand, last_place - self.exponent);
        let rounds_outward = match rest {
            None => false,
            Some(_) if rounding != Rounding::NearestEven => is_directed_outward,
            Some(Ordering::Equal) => kept % 2 == 1,
            Some(against_half) => against_half == Ordering::Greater,
        };
        kept += u128::from(rounds_outward);

        // The leading bit of `kept` adds the last 1 to the exponent's field.
        let field = u128::from(exponent.abs_diff(format.min_exponent()));
        let magnitude = (field << format.fraction_bits()) + kept;
        let magnitude = if magnitude <= format.largest_bits().into() {
            magnitude as u64
        } else if rounding == Rounding::NearestEven || is_directed_outward {
            format.infinity_bits()
        } else {
            format.largest_bits()
        };
        format.with_sign(magnitude, self.is_negative)
    }
}

impl FloatFormat {
    /// The bits of a value, correctly rounded. Every NaN becomes the positive quiet NaN.
    #[inline]
    pub fn from_f64(self, value: f64, rounding: Rounding) -> u64 {
        if value.is_nan() {
            return self.nan_bits();
        }
        match (self, rounding) {
            (FloatFormat::F64, _) => value.to_bits(),
            (FloatFormat::F32, Rounding::NearestEven) => (value as f32).to_bits().into(),
            _ => match Exact::of(value) {
                Some(exact) => exact.round(self, rounding),
                None => self.with_sign(self.infinity_bits(), value < 0.0),
            },
        }
    }
}

/// A significand without its `dropped` low bits, and how those compare with half of the last bit
/// that is kept, unless they are all zero.
fn split(significand: u128, dropped: i32) -> (u128, Option<Ordering>) {
    if dropped <= 0 {
        return (significand << -dropped, None);
    }
    if dropped >= 128 {
        return (0, Some(Ordering::Less));
    }
    let rest = significand & ((1 << dropped) - 1);
    let half = 1 << (dropped - 1);
    let against_half = if rest == 0 { None } else { Some(rest.cmp(&half)) };
    (significand >> dropped, against_half)
}
