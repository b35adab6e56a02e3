//! Numbers as users write them, and their bits in a type.

use std::fmt;

use spvasm_tree::literal::{NumberType, parse_number};

use super::exact::Exact;
use super::format::{FloatFormat, Rounding};
use super::scalar_type::ScalarType;

/// A number without a type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A whole number; it holds any integer of 64 bits.
    Int(i128),
    /// Any other.
    Float(f64),
}

impl Number {
    /// Reads a decimal or hexadecimal number, `inf` or `nan`.
    pub fn parse(text: &str) -> Result<Number, String> {
        let is_negative = text.starts_with('-');
        let digits = text.strip_prefix('-').unwrap_or(text);
        let hexadecimal = digits.strip_prefix("0x");
        let whole = match hexadecimal {
            Some(digits) => u64::from_str_radix(digits, 16),
            None => digits.parse(),
        };
        match whole {
            Ok(0) if is_negative => return Ok(Number::Float(-0.0)),
            Ok(whole) if is_negative => return Ok(Number::Int(-i128::from(whole))),
            Ok(whole) => return Ok(Number::Int(whole.into())),
            Err(_) => {}
        }
        let float = if hexadecimal.is_some() {
            let double = NumberType::Float { width: 64, encoding: None };
            parse_number(text, double).ok().map(f64::from_bits)
        } else {
            text.parse().ok()
        };
        float.map(Number::Float).ok_or_else(|| format!("`{text}` is not a number"))
    }

    /// The nearest double.
    pub fn to_f64(self) -> f64 {
        match self {
            Number::Int(whole) => whole as f64,
            Number::Float(float) => float,
        }
    }

    /// The bits of the nearest float. A NaN keeps its sign.
    pub fn round(self, format: FloatFormat) -> u64 {
        match self {
            Number::Int(whole) => Exact::of_integer(whole).round(format, Rounding::NearestEven),
            Number::Float(float) => {
                let magnitude = format.from_f64(float.abs(), Rounding::NearestEven);
                format.with_sign(magnitude, float.is_sign_negative())
            }
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Int(whole) => write!(out, "{whole}"),
            Number::Float(float) => write!(out, "{float:?}"),
        }
    }
}

impl ScalarType {
    /// The number that some bits stand for.
    pub fn number(self, bits: u64) -> Number {
        match self {
            ScalarType::Float(format) => Number::Float(format.to_f64(bits)),
            ScalarType::Int { signed: true, .. } => Number::Int(self.sign_extend(bits).into()),
            _ => Number::Int(bits.into()),
        }
    }

    /// The bits of a number. A float is rounded, but nothing overflows in silence.
    pub fn encode(self, number: Number) -> Result<u64, String> {
        if let ScalarType::Float(format) = self {
            let bits = number.round(format);
            if number.to_f64().is_finite() && !format.to_f64(bits).is_finite() {
                return Err(format!("{number} is too large for {self}"));
            }
            return Ok(bits);
        }
        let whole = match number {
            Number::Int(whole) => whole,
            Number::Float(float) if float.fract() == 0.0 => float as i128,
            Number::Float(_) => {
                return Err(format!("{number} is not a whole number, which {self} needs"));
            }
        };
        let range = if self.is_signed() { self.signed_range() } else { self.unsigned_range() };
        if !range.contains(&whole) {
            let (least, most) = range.into_inner();
            return Err(format!("{number} does not fit {self}, which holds {least} to {most}"));
        }
        Ok(whole as u64 & self.mask())
    }

    /// The bits of a value's text. A hexadecimal integer may set the sign bit.
    pub fn parse(self, text: &str) -> Result<u64, String> {
        match (self, text) {
            (ScalarType::Bool, "true" | "1") => Ok(1),
            (ScalarType::Bool, "false" | "0") => Ok(0),
            (ScalarType::Bool, _) => Err(format!("`{text}` is neither `true` nor `false`")),
            (ScalarType::Int { width, signed: true }, _) if text.starts_with("0x") => {
                ScalarType::Int { width, signed: false }.parse(text)
            }
            _ => self.encode(Number::parse(text)?),
        }
    }

    /// How many steps between its values lead from one to the other. Both zeros are one value.
    pub fn ulps(self, one: u64, other: u64) -> u128 {
        let rank = |bits: u64| match self {
            ScalarType::Float(format) if bits & format.sign_bit() != 0 => {
                -i128::from(bits ^ format.sign_bit())
            }
            ScalarType::Int { signed: true, .. } => self.sign_extend(bits).into(),
            _ => bits.into(),
        };
        rank(one).abs_diff(rank(other))
    }
}
