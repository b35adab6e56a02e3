//! Single numbers: their types, their bits and their text.

use std::fmt;

use half::{bf16, f16};
use spvasm_tree::literal::{NumberType, parse_number};

/// The type of a single value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// Four bytes, as Vulkan holds a boolean.
    Bool,
    /// An unsigned integer of this many bytes.
    Uint(u8),
    /// A signed integer of this many bytes.
    Int(u8),
    /// An IEEE 754 float of this many bytes.
    Float(u8),
    /// A bfloat16.
    BFloat16,
    /// An 8-bit float with 4 bits of exponent and no infinity.
    E4M3,
    /// An 8-bit float with 5 bits of exponent.
    E5M2,
    /// A buffer's device address.
    Address,
}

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
        let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        let hex = digits.strip_prefix("0x");
        let whole = hex.map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16));
        let double = NumberType::Float { width: 64, encoding: None };
        let float = || {
            hex.map_or_else(
                || text.parse().ok(),
                |_| parse_number(text, double).ok().map(f64::from_bits),
            )
        };
        match whole {
            Ok(0) if sign < 0 => Ok(Number::Float(-0.0)),
            Ok(whole) => Ok(Number::Int(sign * i128::from(whole))),
            Err(_) => float().map(Number::Float).ok_or_else(|| format!("`{text}` is not a number")),
        }
    }

    /// The nearest double.
    pub fn to_f64(self) -> f64 {
        match self {
            Number::Int(whole) => whole as f64,
            Number::Float(float) => float,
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

impl Scalar {
    /// The types that can be named, as in `f32(...)`.
    pub const NAMED: [Scalar; 14] = {
        use Scalar::*;
        [
            Uint(1),
            Uint(2),
            Uint(4),
            Uint(8),
            Int(1),
            Int(2),
            Int(4),
            Int(8),
            Float(2),
            Float(4),
            Float(8),
            BFloat16,
            E4M3,
            E5M2,
        ]
    };

    pub(crate) fn named(name: &str) -> Option<Scalar> {
        Scalar::NAMED.into_iter().find(|it| it.to_string() == name)
    }

    /// Its size in bytes.
    pub fn size(self) -> usize {
        match self {
            Scalar::Uint(size) | Scalar::Int(size) | Scalar::Float(size) => size.into(),
            Scalar::E4M3 | Scalar::E5M2 => 1,
            Scalar::BFloat16 => 2,
            Scalar::Bool => 4,
            Scalar::Address => 8,
        }
    }

    /// Whether it is a float of any encoding.
    pub fn is_float(self) -> bool {
        matches!(self, Scalar::Float(_) | Scalar::BFloat16 | Scalar::E4M3 | Scalar::E5M2)
    }

    fn mask(self) -> u64 {
        u64::MAX >> (64 - 8 * self.size())
    }

    /// The bits at an offset. Past the end, they are 0.
    pub fn read(self, bytes: &[u8], at: usize) -> u64 {
        let mut bits = [0; 8];
        if let Some(held) = bytes.get(at..at + self.size()) {
            bits[..held.len()].copy_from_slice(held);
        }
        u64::from_le_bytes(bits)
    }

    /// Stores bits at an offset.
    pub fn write(self, bytes: &mut [u8], at: usize, bits: u64) {
        bytes[at..][..self.size()].copy_from_slice(&bits.to_le_bytes()[..self.size()]);
    }

    /// The bits of a literal. A hexadecimal integer may set the sign bit.
    pub(crate) fn parse(self, text: &str) -> Result<u64, String> {
        match (self, text) {
            (Scalar::Bool, "true" | "1") => Ok(1),
            (Scalar::Bool, "false" | "0") => Ok(0),
            (Scalar::Bool, _) => Err(format!("`{text}` is neither `true` nor `false`")),
            (Scalar::Int(size), _) if text.starts_with("0x") => Scalar::Uint(size).parse(text),
            _ => self.bits(Number::parse(text)?),
        }
    }

    /// The bits of a number. A float is rounded, but nothing overflows in silence.
    pub fn bits(self, number: Number) -> Result<u64, String> {
        if self.is_float() {
            let bits = self.round(number.to_f64());
            let overflows = number.to_f64().is_finite() && !self.number(bits).to_f64().is_finite();
            return if overflows {
                Err(format!("{number} is too large for {self}"))
            } else {
                Ok(bits)
            };
        }
        let whole = match number {
            Number::Int(whole) => whole,
            Number::Float(float) if float.fract() == 0.0 => float as i128,
            Number::Float(_) => {
                return Err(format!("{number} is not a whole number, which {self} needs"));
            }
        };
        let all = i128::from(self.mask());
        let (min, max) =
            if matches!(self, Scalar::Int(_)) { (-1 - all / 2, all / 2) } else { (0, all) };
        match (min..=max).contains(&whole) {
            true => Ok(whole as u64 & self.mask()),
            false => Err(format!("{number} does not fit {self}, which holds {min} to {max}")),
        }
    }

    fn round(self, float: f64) -> u64 {
        match self {
            Scalar::Float(8) => float.to_bits(),
            Scalar::Float(4) => (float as f32).to_bits().into(),
            Scalar::Float(_) => f16::from_f64(float).to_bits().into(),
            Scalar::BFloat16 => bf16::from_f64(float).to_bits().into(),
            _ => {
                // An 8-bit float has so few values that the nearest can be looked for. Ties go to even bits.
                let value = |bits| self.number(bits).to_f64();
                let size = float.abs();
                let beyond = (0..0x7f).find(|&bits| value(bits) >= size).unwrap_or(0x7f);
                let below = beyond.saturating_sub(1);
                let up = value(beyond) - size;
                let down = size - value(below);
                let nearest = if up.is_finite() && (down < up || down == up && below % 2 == 0) {
                    below
                } else {
                    beyond
                };
                nearest | u64::from(float.is_sign_negative()) << 7
            }
        }
    }

    /// The number that some bits stand for.
    pub fn number(self, bits: u64) -> Number {
        let spare = 64 - 8 * self.size();
        Number::Float(match self {
            Scalar::Bool | Scalar::Uint(_) | Scalar::Address => return Number::Int(bits.into()),
            Scalar::Int(_) => return Number::Int(((bits << spare) as i64 >> spare).into()),
            Scalar::Float(8) => f64::from_bits(bits),
            Scalar::Float(4) => f32::from_bits(bits as u32).into(),
            Scalar::Float(_) => f16::from_bits(bits as u16).into(),
            Scalar::BFloat16 => bf16::from_bits(bits as u16).into(),
            Scalar::E5M2 => f16::from_bits((bits as u16) << 8).into(),
            Scalar::E4M3 if bits & 0x7f == 0x7f => f64::NAN,
            Scalar::E4M3 => {
                f64::from(f16::from_bits(((bits & 0x80) << 8 | (bits & 0x7f) << 7) as u16)) * 256.0
            }
        })
    }

    /// The shortest text that reads back as the same bits.
    pub fn show(self, bits: u64) -> String {
        match (self, self.number(bits)) {
            (Scalar::Bool, _) => (bits != 0).to_string(),
            (Scalar::Address, _) => format!("{bits:#x}"),
            (_, Number::Float(float)) if float.is_nan() => "nan".into(),
            (Scalar::Float(4), _) => format!("{:?}", f32::from_bits(bits as u32)),
            (_, Number::Float(float)) if self.size() < 4 => {
                // Whole numbers keep their digits: 65504 is not shown as 65500.
                let rounded = (0..6).filter_map(|digits| format!("{float:.digits$e}").parse().ok());
                let short = rounded
                    .filter(|_| float.fract() != 0.0)
                    .find(|&short| self.round(short) == bits);
                format!("{:?}", short.unwrap_or(float))
            }
            (_, number) => number.to_string(),
        }
    }

    /// How many representable values lie from one to the other.
    pub fn ulps(self, a: u64, b: u64) -> u128 {
        let sign = 1 << (8 * self.size() - 1);
        let rank = |bits: u64| match self.number(bits) {
            Number::Int(whole) => whole,
            Number::Float(_) if bits & sign != 0 => -i128::from(bits ^ sign),
            Number::Float(_) => bits.into(),
        };
        rank(a).abs_diff(rank(b))
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Scalar::Uint(size) => write!(out, "u{}", size * 8),
            Scalar::Int(size) => write!(out, "i{}", size * 8),
            Scalar::Float(size) => write!(out, "f{}", size * 8),
            Scalar::Bool => out.write_str("bool"),
            Scalar::BFloat16 => out.write_str("bf16"),
            Scalar::E4M3 => out.write_str("f8e4m3"),
            Scalar::E5M2 => out.write_str("f8e5m2"),
            Scalar::Address => out.write_str("address"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_small_float_reads_back_from_its_text() {
        for scalar in [Scalar::Float(2), Scalar::BFloat16, Scalar::E4M3, Scalar::E5M2] {
            for bits in (0..=scalar.mask())
                .step_by(scalar.size().pow(4) | 1)
                .filter(|&bits| scalar.show(bits) != "nan")
            {
                assert_eq!(scalar.parse(&scalar.show(bits)), Ok(bits), "{scalar} {bits:#x}");
            }
        }
        assert_eq!(Scalar::Float(2).show(0x2e66), "0.1");
        assert_eq!(Scalar::E4M3.show(0x7e), "448.0");
    }

    #[test]
    fn nothing_overflows_in_silence() {
        assert_eq!(Scalar::Int(1).parse("-128"), Ok(0x80));
        assert_eq!(Scalar::Int(1).parse("0xff"), Ok(0xff));
        assert_eq!(Scalar::Uint(8).parse("18446744073709551615"), Ok(u64::MAX));
        assert_eq!(
            Scalar::Int(1).parse("128").unwrap_err(),
            "128 does not fit i8, which holds -128 to 127"
        );
        assert_eq!(
            Scalar::Uint(4).parse("1.5").unwrap_err(),
            "1.5 is not a whole number, which u32 needs"
        );
        assert_eq!(Scalar::Float(2).parse("70000").unwrap_err(), "70000 is too large for f16");
    }

    #[test]
    fn ulps_cross_zero() {
        assert_eq!(Scalar::Float(4).ulps(0x8000_0001, 0x0000_0002), 3);
    }
}
