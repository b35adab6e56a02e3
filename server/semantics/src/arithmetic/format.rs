//! The encodings of floats, and their values as `f64`, which holds every value of each.

use half::f16;
use spvasm_grammar::{FPEncoding, FPRoundingMode};

/// How a float is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatFormat {
    /// IEEE 754's binary16.
    F16,
    /// IEEE 754's binary32.
    F32,
    /// IEEE 754's binary64.
    F64,
    /// bfloat16: the high half of a binary32.
    BF16,
    /// 8 bits, of which 4 are the exponent. It has no infinity, and one NaN for each sign.
    F8E4M3,
    /// 8 bits, of which 5 are the exponent: the high half of a binary16.
    F8E5M2,
}

/// Which neighbour stands for a number that a format does not hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// The nearer; in a tie, the one with an even significand.
    #[default]
    NearestEven,
    /// The one of smaller magnitude.
    TowardZero,
    /// The greater.
    TowardPositive,
    /// The lesser.
    TowardNegative,
}

impl Rounding {
    /// The rounding that an operand of `FPRoundingMode` or `vstore_half_r` names.
    pub fn of(mode: FPRoundingMode) -> Option<Rounding> {
        match mode {
            FPRoundingMode::RTE => Some(Rounding::NearestEven),
            FPRoundingMode::RTZ => Some(Rounding::TowardZero),
            FPRoundingMode::RTP => Some(Rounding::TowardPositive),
            FPRoundingMode::RTN => Some(Rounding::TowardNegative),
            _ => None,
        }
    }

    /// Rounds to a whole number.
    pub fn to_whole(self, value: f64) -> f64 {
        match self {
            Rounding::NearestEven => libm::roundeven(value),
            Rounding::TowardZero => libm::trunc(value),
            Rounding::TowardPositive => libm::ceil(value),
            Rounding::TowardNegative => libm::floor(value),
        }
    }
}

impl FloatFormat {
    /// The format that the operands of an `OpTypeFloat` declare.
    pub fn declared(width: u32, encoding: Option<FPEncoding>) -> Option<FloatFormat> {
        match (width, encoding) {
            (16, None) => Some(FloatFormat::F16),
            (32, None) => Some(FloatFormat::F32),
            (64, None) => Some(FloatFormat::F64),
            (16, Some(FPEncoding::BFloat16KHR)) => Some(FloatFormat::BF16),
            (8, Some(FPEncoding::Float8E4M3EXT)) => Some(FloatFormat::F8E4M3),
            (8, Some(FPEncoding::Float8E5M2EXT)) => Some(FloatFormat::F8E5M2),
            _ => None,
        }
    }

    /// The encoding operand of its `OpTypeFloat`. IEEE 754's formats have none.
    pub fn encoding(self) -> Option<FPEncoding> {
        match self {
            FloatFormat::F16 | FloatFormat::F32 | FloatFormat::F64 => None,
            FloatFormat::BF16 => Some(FPEncoding::BFloat16KHR),
            FloatFormat::F8E4M3 => Some(FPEncoding::Float8E4M3EXT),
            FloatFormat::F8E5M2 => Some(FPEncoding::Float8E5M2EXT),
        }
    }

    /// Its size in bits.
    pub const fn width(self) -> u32 {
        match self {
            FloatFormat::F8E4M3 | FloatFormat::F8E5M2 => 8,
            FloatFormat::F16 | FloatFormat::BF16 => 16,
            FloatFormat::F32 => 32,
            FloatFormat::F64 => 64,
        }
    }

    /// The bits of the significand that are stored.
    pub const fn fraction_bits(self) -> u32 {
        match self {
            FloatFormat::F16 => 10,
            FloatFormat::F32 => 23,
            FloatFormat::F64 => 52,
            FloatFormat::BF16 => 7,
            FloatFormat::F8E4M3 => 3,
            FloatFormat::F8E5M2 => 2,
        }
    }

    /// The power of two of its smallest normal value.
    pub const fn min_exponent(self) -> i32 {
        let exponent_bits = self.width() - 1 - self.fraction_bits();
        2 - (1 << (exponent_bits - 1))
    }

    /// Its sign bit.
    pub const fn sign_bit(self) -> u64 {
        1 << (self.width() - 1)
    }

    /// The bits of positive infinity, or of NaN in the format that has no infinity.
    pub const fn infinity_bits(self) -> u64 {
        match self {
            FloatFormat::F8E4M3 => 0x7f,
            _ => self.sign_bit() - (1 << self.fraction_bits()),
        }
    }

    /// The bits of its positive quiet NaN.
    pub const fn nan_bits(self) -> u64 {
        self.infinity_bits() | 1 << (self.fraction_bits() - 1)
    }

    /// The bits of its largest finite value.
    pub const fn largest_bits(self) -> u64 {
        self.infinity_bits() - 1
    }

    /// Its largest finite value.
    pub fn largest(self) -> f64 {
        self.to_f64(self.largest_bits())
    }

    /// Its smallest positive normal value.
    pub fn smallest_normal(self) -> f64 {
        self.to_f64(1 << self.fraction_bits())
    }

    /// The value of some bits. Those above its width are ignored.
    #[inline]
    pub fn to_f64(self, bits: u64) -> f64 {
        match self {
            FloatFormat::F64 => f64::from_bits(bits),
            FloatFormat::F32 => f32::from_bits(bits as u32).into(),
            FloatFormat::F16 => f16::from_bits(bits as u16).into(),
            FloatFormat::BF16 => FloatFormat::F32.to_f64(bits << 16),
            FloatFormat::F8E5M2 => FloatFormat::F16.to_f64(bits << 8),
            FloatFormat::F8E4M3 if bits & 0x7f == 0x7f => f64::NAN,
            FloatFormat::F8E4M3 => {
                // The same fields in a binary16, whose exponent's bias is greater by 8.
                let sign = (bits & 0x80) << 8;
                let magnitude = (bits & 0x7f) << 7;
                FloatFormat::F16.to_f64(sign | magnitude) * 256.0
            }
        }
    }

    /// The bits of a magnitude, with a sign.
    pub(super) fn with_sign(self, magnitude: u64, is_negative: bool) -> u64 {
        if is_negative { magnitude | self.sign_bit() } else { magnitude }
    }
}
