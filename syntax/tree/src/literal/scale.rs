//! Literals of the two microscaling encodings that are not a sign, an exponent and a fraction.
//!
//! As in `spirv-as`, nothing is rounded: a literal must be one of the encoding's values.

use spvasm_grammar::FPEncoding;

use super::float;
use super::float_format::F64;
use super::number_type::NumberType;
use crate::error::excerpt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ExactFormat {
    /// A power of two, with a bias of 127. All ones are a NaN.
    E8M0,
    /// A signed count of sixty-fourths.
    MxInt8,
}

impl ExactFormat {
    pub(super) fn of(ty: NumberType) -> Option<ExactFormat> {
        let NumberType::Float { width: 8, encoding: Some(encoding) } = ty else { return None };
        match FPEncoding(encoding) {
            FPEncoding::Float8UnsignedE8M0EXT => Some(ExactFormat::E8M0),
            FPEncoding::MXInt8EXT => Some(ExactFormat::MxInt8),
            _ => None,
        }
    }

    /// The number that the bits are written as. For E8M0's NaN that is two to the 128.
    fn spelled(self, bits: u8) -> f64 {
        match self {
            ExactFormat::E8M0 => 2f64.powi(i32::from(bits) - 127),
            ExactFormat::MxInt8 => f64::from(bits as i8) / 64.0,
        }
    }

    pub(super) fn value(self, bits: u64) -> f64 {
        if self == ExactFormat::E8M0 && bits as u8 == u8::MAX {
            return f64::NAN;
        }
        self.spelled(bits as u8)
    }

    pub(super) fn parse(self, text: &str, ty: NumberType) -> Result<u64, String> {
        let wanted = f64::from_bits(float::parse(text, F64, ty)?);
        if let Some(bits) = (0..=u8::MAX).find(|&bits| self.spelled(bits) == wanted) {
            return Ok(bits.into());
        }
        let values = match self {
            ExactFormat::E8M0 => "a power of two",
            ExactFormat::MxInt8 => "a multiple of 1/64 between -2 and 2",
        };
        Err(format!("`{}` is not a value of {ty}, which is {values}", excerpt(text)))
    }

    pub(super) fn print(self, bits: u64) -> String {
        float::hexadecimal_text(self.spelled(bits as u8).to_bits(), F64)
    }
}

#[test]
fn microscaling_literals_have_the_bits_and_the_text_of_the_reference_tools() {
    use super::{format_number, parse_number};
    let float =
        |width, encoding: FPEncoding| NumberType::Float { width, encoding: Some(encoding.0) };
    let e8m0 = float(8, FPEncoding::Float8UnsignedE8M0EXT);
    let mxint8 = float(8, FPEncoding::MXInt8EXT);
    let e2m1 = float(4, FPEncoding::Float4E2M1EXT);
    for (ty, text, bits, printed) in [
        (float(6, FPEncoding::Float6E2M3EXT), "-1.3", 0x2a, "-0x1.4p+0"),
        (float(6, FPEncoding::Float6E3M2EXT), "28", 0x1f, "0x1.cp+4"),
        (e2m1, "1.99", 0x03, "0x1.8p+0"),
        (e8m0, "0x1p+9", 0x88, "0x1p+9"),
        (mxint8, "0x1p-4", 0x04, "0x1p-4"),
    ] {
        assert_eq!(parse_number(text, ty), Ok(bits));
        assert_eq!(format_number(bits, ty), printed);
    }
    for (ty, text) in [(e2m1, "7"), (e8m0, "0"), (mxint8, "0.3")] {
        assert!(parse_number(text, ty).is_err(), "{text}");
    }
}
