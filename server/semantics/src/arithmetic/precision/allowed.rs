//! The kinds of error that Vulkan allows, and whether a result lies within one.

use std::fmt;

use crate::arithmetic::format::FloatFormat;
use crate::arithmetic::scalar_type::ScalarType;

/// The unit in the last place at a value. Vulkan asks of a double only the precision of a single.
pub(super) fn ulp(format: FloatFormat, value: f64) -> f64 {
    let fraction_bits = format.fraction_bits().min(FloatFormat::F32.fraction_bits());
    let exponent = libm::ilogb(value).clamp(format.min_exponent(), f64::MAX_EXP);
    libm::scalbn(1.0, exponent - fraction_bits as i32)
}

/// The error that is allowed in one component of a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// None. The two zeros count as one value, and so do all NaNs.
    Exact,
    /// Either neighbour of the exact result.
    CorrectlyRounded,
    /// This many units in the last place. For a double, they are units of single precision.
    Ulps(f64),
    /// This absolute error.
    Absolute(f64),
    /// This absolute error, which the errors of a formula's steps add up to for these operands.
    Inherited(f64),
    /// Each packed field of this many bits may be rounded either way.
    RoundedFields(u32),
    /// Any result.
    Unspecified,
}

impl Precision {
    /// Whether a device may give `theirs` where we give `ours`.
    pub fn allows(self, ty: ScalarType, ours: u64, theirs: u64) -> bool {
        let format = ty.format().unwrap_or(FloatFormat::F64);
        let expected = format.to_f64(ours);
        let found = format.to_f64(theirs);
        if ours == theirs || ty.is_float() && expected.is_nan() && found.is_nan() {
            return true;
        }
        let error = match self {
            Precision::Unspecified => return true,
            Precision::Exact => return ty.ulps(ours, theirs) == 0,
            Precision::CorrectlyRounded => return ty.ulps(ours, theirs) <= 1 && !found.is_nan(),
            Precision::RoundedFields(width) => return fields_are_close(ours, theirs, width),
            // Our own result is rounded too.
            Precision::Ulps(count) => (count + 0.5) * ulp(format, expected),
            Precision::Absolute(error) => error + 0.5 * ulp(format, expected),
            Precision::Inherited(error) => error,
        };
        if found.is_infinite() {
            return expected * found.signum() + error > format.largest();
        }
        (found - expected).abs() <= error
    }
}

fn fields_are_close(ours: u64, theirs: u64, width: u32) -> bool {
    let field = ScalarType::Int { width, signed: true };
    (0..64).step_by(width as usize).all(|shift| {
        let difference = (ours >> shift).wrapping_sub(theirs >> shift);
        field.sign_extend(difference).unsigned_abs() <= 1
    })
}

impl fmt::Display for Precision {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Precision::Exact => out.write_str("no error"),
            Precision::CorrectlyRounded => out.write_str("rounding in either direction"),
            Precision::Ulps(count) => {
                write!(out, "an error of {} ULP", (count * 10.0).round() / 10.0)
            }
            Precision::Absolute(error) | Precision::Inherited(error) => {
                write!(out, "an error of {error:.1e}")
            }
            Precision::RoundedFields(_) => out.write_str("rounding each field in either direction"),
            Precision::Unspecified => out.write_str("any result"),
        }
    }
}
