//! Float literals, decimal and hexadecimal, in every width and encoding.
//!
//! As in `spirv-as`, a decimal is rounded to the nearest f32 or f64, and everything else is cut toward zero.
//! Infinities and NaNs are hexadecimal, with the exponent just past the largest: `0x1p+128`, `0x1.8p+128`.

use spvasm_grammar::FPEncoding;

use super::{NumberType, split_sign, strip_hex};
use crate::bind::excerpt;

/// The widths of a float's fields, after its sign bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Format {
    exponent: u32,
    fraction: u32,
}

const F64: Format = Format { exponent: 11, fraction: 52 };
const F32: Format = Format { exponent: 8, fraction: 23 };
/// It has no infinity: its top exponent holds 256 to 448, and one NaN.
const E4M3: Format = Format { exponent: 4, fraction: 3 };

/// `significand` times two to the `power`.
#[derive(Clone, Copy)]
struct Magnitude {
    significand: u64,
    power: i64,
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
            _ => None,
        }
    }

    fn bias(self) -> i64 {
        (1 << (self.exponent - 1)) - 1
    }

    fn sign(self) -> u64 {
        1 << (self.exponent + self.fraction)
    }

    fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction)
    }

    fn unpack(self, bits: u64) -> Magnitude {
        let field = (bits & self.infinity()) >> self.fraction;
        let fraction = bits & ((1 << self.fraction) - 1);
        let significand = fraction | u64::from(field != 0) << self.fraction;
        Magnitude {
            significand,
            power: field.max(1) as i64 - self.bias() - i64::from(self.fraction),
        }
    }

    fn pack(self, Magnitude { significand, power }: Magnitude) -> u64 {
        let Some(top) = significand.checked_ilog2() else { return 0 };
        let field = power + i64::from(top) + self.bias();
        if field >= 1 << self.exponent {
            return self.infinity();
        }
        let cut = i64::from(63 - self.fraction) + (1 - field).max(0);
        let kept = if cut < 64 { significand << (63 - top) >> cut } else { 0 };
        // The leading one, where there is one, adds the last 1 to the exponent's field.
        (((field - 1).max(0) as u64) << self.fraction) + kept
    }

    pub(super) fn parse(self, text: &str, ty: NumberType) -> Result<u64, String> {
        let (negative, body) = split_sign(text);
        let shown = || excerpt(text);
        let bits = if let Some(hex) = strip_hex(body) {
            let advice = "it needs an exponent after a small `p`, as in `0x1.8p+1`; write raw bits after `!`";
            self.pack(
                hexadecimal(hex)
                    .ok_or_else(|| format!("`{}` is not a hexadecimal float: {advice}", shown()))?,
            )
        } else if body.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && body.parse::<f64>().is_ok()
        {
            self.decimal(body).ok_or_else(|| format!("`{}` is too large for {ty}", shown()))?
        } else {
            let advice = match body.to_ascii_lowercase().as_str() {
                "inf" | "infinity" if self != E4M3 => {
                    format!("; infinity is `{}`", self.print(self.infinity()))
                }
                "nan" if self != E4M3 => {
                    format!(
                        "; a NaN is `{}`",
                        self.print(self.infinity() | 1 << (self.fraction - 1))
                    )
                }
                _ => String::new(),
            };
            return Err(format!("`{}` is not a number of type {ty}{advice}", shown()));
        };
        Ok(bits | if negative { self.sign() } else { 0 })
    }

    /// The bits of a decimal without a sign, unless it overflows.
    fn decimal(self, text: &str) -> Option<u64> {
        if self == F64 {
            return text.parse().ok().filter(|value: &f64| value.is_finite()).map(f64::to_bits);
        }
        let value = text.parse().ok().filter(|value: &f32| value.is_finite())?;
        match self.pack(F32.unpack(value.to_bits().into())) {
            bits if bits < self.infinity() => Some(bits),
            // spirv-as makes 448 of every decimal with the top exponent.
            _ => (self == E4M3 && value <= 448.0).then_some(0x7e),
        }
    }

    pub(super) fn distortion(self, text: &str, ty: NumberType) -> Option<String> {
        let body = split_sign(text).1;
        if let Some(hex) = strip_hex(body) {
            let Magnitude { significand, power } = hexadecimal(hex)?;
            let overflows = power + i64::from(significand.checked_ilog2()?) > self.bias() + 1;
            return overflows.then(|| {
                format!(
                    "`{}` is too large for {ty}; its size assembles as `{}`",
                    excerpt(text),
                    self.print(self.infinity())
                )
            });
        }
        let value = (self == E4M3)
            .then(|| body.parse::<f32>().ok())?
            .filter(|value| (256.0..448.0).contains(value))?;
        let meant = self.print(self.pack(F32.unpack(value.to_bits().into())));
        Some(format!(
            "a decimal of this size assembles as 448 in {ty}; write the size as `{meant}`"
        ))
    }

    pub(super) fn value(self, bits: u64) -> f64 {
        let size = bits & (self.sign() - 1);
        let value = match size.cmp(&self.infinity()) {
            _ if self == E4M3 && size == 0x7f => f64::NAN,
            std::cmp::Ordering::Equal if self != E4M3 => f64::INFINITY,
            std::cmp::Ordering::Greater if self != E4M3 => f64::NAN,
            _ => f64::from_bits(F64.pack(self.unpack(bits))),
        };
        if bits & self.sign() == 0 { value } else { -value }
    }

    /// Decimal for a normal or zero f32 or f64, and otherwise hexadecimal.
    pub(super) fn print(self, bits: u64) -> String {
        let sign = if bits & self.sign() == 0 { "" } else { "-" };
        let Magnitude { significand, power } = self.unpack(bits);
        let is_plain =
            significand == 0 || ![0, self.infinity()].contains(&(bits & self.infinity()));
        if is_plain && (self == F32 || self == F64) {
            return format!(
                "{sign}{}",
                format_general(self.value(bits).abs(), if self == F32 { 9 } else { 17 })
            );
        }
        let Some(top) = significand.checked_ilog2() else { return format!("{sign}0x0p+0") };
        let digits = format!(".{:016x}", significand << (63 - top) << 1);
        format!("{sign}0x1{}p{:+}", trim_fraction(&digits), power + i64::from(top))
    }
}

/// Reads what follows `0x`, dropping the digits that no format can hold.
fn hexadecimal(text: &str) -> Option<Magnitude> {
    let (digits, exponent) = text.split_once('p')?;
    let (negative, exponent) = split_sign(exponent);
    let step =
        |sum: i64, digit: char| Some((sum * 10 + i64::from(digit.to_digit(10)?)).min(1 << 40));
    let exponent = exponent.chars().try_fold(0, step).filter(|_| !exponent.is_empty())?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut significand = 0u64;
    let mut power = if negative { -exponent } else { exponent } - 4 * fraction.len() as i64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        match significand >> 60 {
            0 => significand = significand << 4 | digit,
            _ => power += 4,
        }
    }
    Some(Magnitude { significand, power })
}

/// Whether it is a hexadecimal float with nothing but an exponent.
pub(super) fn lacks_digits(text: &str) -> bool {
    let hex = strip_hex(split_sign(text).1);
    hex.is_some_and(|hex| {
        (hex.starts_with('p') || hex.starts_with(".p")) && hexadecimal(hex).is_some()
    })
}

/// Leaves out the zeros that end a fraction, and a point that nothing follows.
pub fn trim_fraction(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}

/// A finite number as C's `%.*g` writes it. The precision is at least 1.
pub fn format_general(value: f64, precision: i32) -> String {
    let scientific = format!("{value:.*e}", precision as usize - 1);
    let (digits, exponent) = scientific.split_once('e').expect("the format has an exponent");
    match exponent.parse().expect("the exponent is a number") {
        exponent if (-4..precision).contains(&exponent) => {
            trim_fraction(&format!("{value:.*}", (precision - 1 - exponent) as usize)).to_owned()
        }
        exponent => format!("{}e{exponent:+03}", trim_fraction(digits)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::literal::{
        NumberType, distortion, float_value, format_number, laxity, parse_number,
    };

    const fn float(width: u32, encoding: Option<u32>) -> NumberType {
        NumberType::Float { width, encoding }
    }

    #[test]
    fn rounding_and_edges() {
        let rows = [
            ("0.1", float(32, None), 0x3dcc_cccd),
            ("0x1.fffffffp0", float(32, None), 0x3fff_ffff),
            ("-0x1.8p+128", float(32, None), 0xffc0_0000),
            ("0x1.8p+129", float(32, None), 0x7f80_0000),
            ("0x1p-149", float(32, None), 1),
            ("1.999999", float(16, None), 0x3fff),
            ("65535", float(16, None), 0x7bff),
            ("0.3", float(16, Some(0)), 0x3e99),
            ("448", float(8, Some(4214)), 0x7e),
        ];
        for (text, ty, bits) in rows {
            assert_eq!(parse_number(text, ty), Ok(bits), "{text}");
        }
        assert_eq!(float_value(0x7e, float(8, Some(4214))), Some(448.0));
        assert_eq!(float_value(0x8001, float(16, None)), Some(-(2f64.powi(-24))));
    }

    #[test]
    fn what_is_refused_or_lax() {
        for text in ["inf", "nan", "1e", ".", "1.5f", "0x10", "0x1P0", "+-1", "65536"] {
            assert!(parse_number(text, float(16, None)).is_err(), "{text}");
        }
        assert_eq!(parse_number("0x.p-3", float(32, None)), Ok(0));
        assert!(
            distortion("0x1p+129", float(32, None)).is_some()
                && distortion("0x1.8p+128", float(32, None)).is_none()
        );
        assert!(distortion("-320", float(8, Some(4214))).unwrap().ends_with("`0x1.4p+8`"));
        assert!(laxity("0x.p-3").is_some() && laxity("0x.8p-3").is_none());
    }

    proptest! {
        #[test]
        fn any_bits_survive_printing(bits: u64, shift in 0..64u32) {
            let types = [(64, None), (32, None), (16, None), (16, Some(0)), (8, Some(4214)), (8, Some(4215))];
            for (width, encoding) in types {
                let ty = float(width, encoding);
                let bits = bits >> shift & u64::MAX >> (64 - width);
                prop_assert_eq!(parse_number(&format_number(bits, ty), ty), Ok(bits));
            }
        }
    }
}
