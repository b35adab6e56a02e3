//! The bits of a float, in every width and encoding.

use spvasm_grammar::FPEncoding;

/// The widths of a float's fields, after its sign bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Format {
    exponent: u32,
    fraction: u32,
}

pub(super) const F64: Format = Format { exponent: 11, fraction: 52 };
pub(super) const F32: Format = Format { exponent: 8, fraction: 23 };
/// It has no infinity: its top exponent holds 256 to 448, and one NaN.
const E4M3: Format = Format { exponent: 4, fraction: 3 };

/// The bits of [`E4M3`]'s largest number, which is 448.
const E4M3_LARGEST: u64 = 0x7e;

/// `significand` times two to the `power`.
#[derive(Clone, Copy)]
pub(super) struct Magnitude {
    pub significand: u64,
    pub power: i64,
}

impl Format {
    pub(super) fn of(width: u32, encoding: Option<u32>) -> Option<Format> {
        match (width, encoding.map(FPEncoding)) {
            (64, None) => Some(F64),
            (32, None) => Some(F32),
            (16, None) => Some(Format { exponent: 5, fraction: 10 }),
            (16, Some(FPEncoding::BFloat16KHR)) => Some(Format { exponent: 8, fraction: 7 }),
            (8, Some(FPEncoding::Float8E4M3EXT)) => Some(E4M3),
            (8, Some(FPEncoding::Float8E5M2EXT)) => Some(Format { exponent: 5, fraction: 2 }),
            (6, Some(FPEncoding::Float6E2M3EXT)) => Some(Format { exponent: 2, fraction: 3 }),
            (6, Some(FPEncoding::Float6E3M2EXT)) => Some(Format { exponent: 3, fraction: 2 }),
            (4, Some(FPEncoding::Float4E2M1EXT)) => Some(Format { exponent: 2, fraction: 1 }),
            _ => None,
        }
    }

    /// The bits of the largest number, in a format whose top exponent holds numbers. The formats
    /// of fewer than 8 bits have neither an infinity nor a NaN.
    pub(super) fn largest_without_infinity(self) -> Option<u64> {
        if self == E4M3 {
            return Some(E4M3_LARGEST);
        }
        let bits = 1 + self.exponent + self.fraction;
        if bits < 8 { Some(self.sign_bit() - 1) } else { None }
    }

    pub(super) fn bias(self) -> i64 {
        (1 << (self.exponent - 1)) - 1
    }

    pub(super) fn sign_bit(self) -> u64 {
        1 << (self.exponent + self.fraction)
    }

    /// The bits of infinity, which are also the mask of the exponent's field.
    pub(super) fn infinity(self) -> u64 {
        self.sign_bit() - (1 << self.fraction)
    }

    pub(super) fn quiet_nan(self) -> u64 {
        self.infinity() | (1 << (self.fraction - 1))
    }

    /// Whether the exponent's field is neither all zeros nor all ones.
    pub(super) fn is_normal(self, bits: u64) -> bool {
        let field = bits & self.infinity();
        field != 0 && field != self.infinity()
    }

    pub(super) fn unpack(self, bits: u64) -> Magnitude {
        let field = (bits & self.infinity()) >> self.fraction;
        let mut significand = bits & ((1 << self.fraction) - 1);
        if field != 0 {
            significand |= 1 << self.fraction;
        }
        let power = field.max(1) as i64 - self.bias() - i64::from(self.fraction);
        Magnitude { significand, power }
    }

    /// The bits of a magnitude, cut toward zero.
    pub(super) fn pack(self, magnitude: Magnitude) -> u64 {
        let Magnitude { significand, power } = magnitude;
        let Some(top_bit) = significand.checked_ilog2() else { return 0 };
        let field = power + i64::from(top_bit) + self.bias();
        if field >= 1 << self.exponent {
            return self.infinity();
        }
        let normalized = significand << (63 - top_bit);
        let subnormal_shift = (1 - field).max(0);
        let dropped = i64::from(63 - self.fraction) + subnormal_shift;
        let kept = if dropped < 64 { normalized >> dropped } else { 0 };
        // The leading one, where there is one, adds the last 1 to the exponent's field.
        let field_less_one = (field - 1).max(0) as u64;
        (field_less_one << self.fraction) + kept
    }

    /// The bits of an f32's magnitude, cut toward zero.
    pub(super) fn narrow(self, value: f32) -> u64 {
        self.pack(F32.unpack(value.to_bits().into()))
    }

    pub(super) fn value(self, bits: u64) -> f64 {
        let magnitude = bits & (self.sign_bit() - 1);
        let largest = self.largest_without_infinity();
        let is_nan = magnitude > largest.unwrap_or(self.infinity());
        let value = if is_nan {
            f64::NAN
        } else if largest.is_none() && magnitude == self.infinity() {
            f64::INFINITY
        } else {
            f64::from_bits(F64.pack(self.unpack(bits)))
        };
        if bits & self.sign_bit() == 0 { value } else { -value }
    }
}
