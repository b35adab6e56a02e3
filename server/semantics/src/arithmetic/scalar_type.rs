//! The types of single values.

use std::fmt;
use std::ops::RangeInclusive;

use spvasm_grammar::FPEncoding;
use spvasm_tree::literal::NumberType;

use super::format::{FloatFormat, Rounding};
use crate::types::Ty;

/// The type of a single value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarType {
    /// A Boolean, whose bits are 0 or 1.
    Bool,
    /// An integer. Operations ignore its signedness; only its text depends on that.
    Int {
        /// In bits, from 1 to 64.
        width: u32,
        /// Whether it is declared as signed.
        signed: bool,
    },
    /// A float.
    Float(FloatFormat),
}

#[allow(missing_docs, reason = "each is the type that it prints as")]
impl ScalarType {
    pub const U8: ScalarType = ScalarType::Int { width: 8, signed: false };
    pub const U16: ScalarType = ScalarType::Int { width: 16, signed: false };
    pub const U32: ScalarType = ScalarType::Int { width: 32, signed: false };
    pub const U64: ScalarType = ScalarType::Int { width: 64, signed: false };
    pub const I8: ScalarType = ScalarType::Int { width: 8, signed: true };
    pub const I16: ScalarType = ScalarType::Int { width: 16, signed: true };
    pub const I32: ScalarType = ScalarType::Int { width: 32, signed: true };
    pub const I64: ScalarType = ScalarType::Int { width: 64, signed: true };
    pub const F16: ScalarType = ScalarType::Float(FloatFormat::F16);
    pub const F32: ScalarType = ScalarType::Float(FloatFormat::F32);
    pub const F64: ScalarType = ScalarType::Float(FloatFormat::F64);
    pub const BF16: ScalarType = ScalarType::Float(FloatFormat::BF16);
    pub const F8E4M3: ScalarType = ScalarType::Float(FloatFormat::F8E4M3);
    pub const F8E5M2: ScalarType = ScalarType::Float(FloatFormat::F8E5M2);
}

impl ScalarType {
    /// A declared scalar type, unless it has over 64 bits or an unknown encoding.
    pub fn of(ty: Ty<'_>) -> Option<ScalarType> {
        if ty.is_bool() {
            return Some(ScalarType::Bool);
        }
        ScalarType::of_number(ty.number_type()?)
    }

    /// The type that reads literals in this way.
    pub fn of_number(number: NumberType) -> Option<ScalarType> {
        match number {
            NumberType::Int { width: width @ 1..=64, signed } => {
                Some(ScalarType::Int { width, signed })
            }
            NumberType::Int { .. } => None,
            NumberType::Float { width, encoding } => {
                FloatFormat::declared(width, encoding.map(FPEncoding)).map(ScalarType::Float)
            }
        }
    }

    /// How its literals are read. A Boolean has none.
    pub fn number_type(self) -> Option<NumberType> {
        match self {
            ScalarType::Bool => None,
            ScalarType::Int { width, signed } => Some(NumberType::Int { width, signed }),
            ScalarType::Float(format) => {
                let encoding = format.encoding().map(u32::from);
                Some(NumberType::Float { width: format.width(), encoding })
            }
        }
    }

    /// The bits of a value: 1 for a Boolean.
    #[inline]
    pub fn width(self) -> u32 {
        match self {
            ScalarType::Bool => 1,
            ScalarType::Int { width, .. } => width,
            ScalarType::Float(format) => format.width(),
        }
    }

    /// The bytes that hold a value: 4 for a Boolean, as in Vulkan's interface.
    #[inline]
    pub fn bytes(self) -> usize {
        match self {
            ScalarType::Bool => 4,
            _ => self.width().div_ceil(8).next_power_of_two() as usize,
        }
    }

    /// Its format, if it is a float.
    #[inline]
    pub fn format(self) -> Option<FloatFormat> {
        match self {
            ScalarType::Float(format) => Some(format),
            _ => None,
        }
    }

    /// Whether it is a float of any format.
    #[inline]
    pub fn is_float(self) -> bool {
        self.format().is_some()
    }

    /// Whether it is an integer that is declared as signed.
    pub fn is_signed(self) -> bool {
        matches!(self, ScalarType::Int { signed: true, .. })
    }

    /// The bits that a value may set.
    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    /// A value's bits, read as a signed integer.
    #[inline]
    pub fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64 - self.width();
        (bits << unused) as i64 >> unused
    }

    /// The numbers that its bits stand for as a signed integer.
    pub fn signed_range(self) -> RangeInclusive<i128> {
        let largest = i128::from(self.mask() >> 1);
        -largest - 1..=largest
    }

    /// The numbers that its bits stand for as an unsigned integer.
    pub fn unsigned_range(self) -> RangeInclusive<i128> {
        0..=self.mask().into()
    }

    /// The shortest decimal text that reads back as the same value.
    pub fn show(self, bits: u64) -> String {
        match self {
            ScalarType::Bool => (bits != 0).to_string(),
            ScalarType::Int { signed: true, .. } => self.sign_extend(bits).to_string(),
            ScalarType::Int { signed: false, .. } => bits.to_string(),
            ScalarType::Float(format) => show_float(format, bits),
        }
    }
}

fn show_float(format: FloatFormat, bits: u64) -> String {
    let value = format.to_f64(bits);
    if value.is_nan() {
        return "nan".into();
    }
    if format == FloatFormat::F32 {
        return format!("{:?}", value as f32);
    }
    // A whole number keeps its digits: the largest f16 is shown as 65504, and not as 65500.
    if format != FloatFormat::F64 && value.fract() != 0.0 {
        for digits in 0..6 {
            let short = format!("{value:.digits$e}").parse().unwrap_or(value);
            if format.from_f64(short, Rounding::NearestEven) == bits {
                return format!("{short:?}");
            }
        }
    }
    format!("{value:?}")
}

impl fmt::Display for ScalarType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ScalarType::Bool => out.write_str("bool"),
            ScalarType::Int { width, signed: true } => write!(out, "i{width}"),
            ScalarType::Int { width, signed: false } => write!(out, "u{width}"),
            ScalarType::Float(FloatFormat::BF16) => out.write_str("bf16"),
            ScalarType::Float(FloatFormat::F8E4M3) => out.write_str("f8e4m3"),
            ScalarType::Float(FloatFormat::F8E5M2) => out.write_str("f8e5m2"),
            ScalarType::Float(format) => write!(out, "f{}", format.width()),
        }
    }
}
