//! Float literals, decimal and hexadecimal, in every width and encoding.
//!
//! As in `spirv-as`, a decimal is rounded to the nearest f32 or f64, and everything else is cut
//! toward zero. Infinities and NaNs are hexadecimal, with the exponent just past the largest:
//! `0x1p+128`, `0x1.8p+128`.

use super::float_format::{F32, F64, Format, Magnitude};
use super::number_type::NumberType;
use super::prefix::{split_sign, strip_hex};
use crate::error::excerpt;

/// The bits of a literal of the type `ty`, which has this format.
pub(super) fn parse(text: &str, format: Format, ty: NumberType) -> Result<u64, String> {
    let (is_negative, body) = split_sign(text);
    let refusal = |why: String| format!("`{}` {why}", excerpt(text));
    let bits = if let Some(hex) = strip_hex(body) {
        let Some(magnitude) = hexadecimal(hex) else {
            let advice = "it needs an exponent after a small `p`, as in `0x1.8p+1`";
            let why = format!("is not a hexadecimal float: {advice}; write raw bits after `!`");
            return Err(refusal(why));
        };
        format.pack(magnitude)
    } else if is_decimal(body) {
        decimal(body, format).ok_or_else(|| refusal(format!("is too large for {ty}")))?
    } else {
        let advice = advice_for_word(body, format);
        return Err(refusal(format!("is not a number of type {ty}{advice}")));
    };
    Ok(if is_negative { bits | format.sign_bit() } else { bits })
}

fn is_decimal(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '.') && text.parse::<f64>().is_ok()
}

/// How to write what `inf` or `nan` means, as the end of a message.
fn advice_for_word(word: &str, format: Format) -> String {
    match word.to_ascii_lowercase().as_str() {
        _ if format.largest_without_infinity().is_some() => String::new(),
        "inf" | "infinity" => format!("; infinity is `{}`", print(format.infinity(), format)),
        "nan" => format!("; a NaN is `{}`", print(format.quiet_nan(), format)),
        _ => String::new(),
    }
}

/// The bits of a decimal without a sign, unless it overflows.
fn decimal(text: &str, format: Format) -> Option<u64> {
    if format == F64 {
        let value: f64 = text.parse().ok()?;
        return if value.is_finite() { Some(value.to_bits()) } else { None };
    }
    let value: f32 = text.parse().ok()?;
    if !value.is_finite() {
        return None;
    }
    let bits = format.narrow(value);
    if bits < format.infinity() {
        return Some(bits);
    }
    // spirv-as makes the largest number of every decimal with the top exponent.
    let largest = format.largest_without_infinity()?;
    if f64::from(value) <= format.value(largest) { Some(largest) } else { None }
}

/// Reads what follows `0x`, dropping the digits that no format can hold.
fn hexadecimal(text: &str) -> Option<Magnitude> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut significand = 0u64;
    let mut power = binary_exponent(exponent)? - 4 * fraction.len() as i64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if significand.leading_zeros() >= 4 {
            significand = (significand << 4) | digit;
        } else {
            power += 4;
        }
    }
    Some(Magnitude { significand, power })
}

/// Reads what follows `p`. It saturates far beyond any format's range.
fn binary_exponent(text: &str) -> Option<i64> {
    let (is_negative, digits) = split_sign(text);
    if digits.is_empty() {
        return None;
    }
    let mut exponent: i64 = 0;
    for digit in digits.chars() {
        exponent = (exponent * 10 + i64::from(digit.to_digit(10)?)).min(1 << 40);
    }
    Some(if is_negative { -exponent } else { exponent })
}

/// Whether it is a hexadecimal float with nothing but an exponent.
pub(super) fn lacks_digits(text: &str) -> bool {
    let (_, body) = split_sign(text);
    let Some(hex) = strip_hex(body) else { return false };
    (hex.starts_with('p') || hex.starts_with(".p")) && hexadecimal(hex).is_some()
}

/// Why a literal that assembles gets a value far from the one that it spells.
pub(super) fn distortion(text: &str, format: Format, ty: NumberType) -> Option<String> {
    let (_, body) = split_sign(text);
    if let Some(hex) = strip_hex(body) {
        let Magnitude { significand, power } = hexadecimal(hex)?;
        let exponent = power + i64::from(significand.checked_ilog2()?);
        if exponent <= format.bias() + 1 {
            return None;
        }
        let shown = excerpt(text);
        let infinity = print(format.infinity(), format);
        return Some(format!(
            "`{shown}` is too large for {ty}; its size assembles as `{infinity}`"
        ));
    }
    let largest = format.value(format.largest_without_infinity()?);
    let value: f32 = body.parse().ok()?;
    if !(format.value(format.infinity())..largest).contains(&value.into()) {
        return None;
    }
    let meant = print(format.narrow(value), format);
    Some(format!(
        "a decimal of this size assembles as {largest} in {ty}; write the size as `{meant}`"
    ))
}

/// Decimal for a normal or zero f32 or f64, and otherwise hexadecimal.
pub(super) fn print(bits: u64, format: Format) -> String {
    let sign = if bits & format.sign_bit() == 0 { "" } else { "-" };
    let is_plain = format.unpack(bits).significand == 0 || format.is_normal(bits);
    if is_plain && (format == F32 || format == F64) {
        let precision = if format == F32 { 9 } else { 17 };
        return format!("{sign}{}", format_general(format.value(bits).abs(), precision));
    }
    hexadecimal_text(bits, format)
}

pub(super) fn hexadecimal_text(bits: u64, format: Format) -> String {
    let sign = if bits & format.sign_bit() == 0 { "" } else { "-" };
    let Magnitude { significand, power } = format.unpack(bits);
    let Some(top_bit) = significand.checked_ilog2() else { return format!("{sign}0x0p+0") };
    let normalized = significand << (63 - top_bit);
    let fraction = format!(".{:016x}", normalized << 1);
    format!("{sign}0x1{}p{:+}", trim_fraction(&fraction), power + i64::from(top_bit))
}

/// Leaves out the zeros that end a fraction, and a point that nothing follows.
pub fn trim_fraction(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}

/// A finite number as C's `%.*g` writes it. The precision is at least 1.
pub fn format_general(value: f64, precision: i32) -> String {
    let scientific = format!("{value:.*e}", precision as usize - 1);
    let (digits, exponent) = scientific.split_once('e').expect("the format has an exponent");
    let exponent: i32 = exponent.parse().expect("the exponent is a number");
    if !(-4..precision).contains(&exponent) {
        return format!("{}e{exponent:+03}", trim_fraction(digits));
    }
    let decimals = (precision - 1 - exponent) as usize;
    trim_fraction(&format!("{value:.decimals$}")).to_owned()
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
            let types = [
                (64, None), (32, None), (16, None), (16, Some(0)), (8, Some(4214)), (8, Some(4215)),
            ];
            for (width, encoding) in types {
                let ty = float(width, encoding);
                let bits = bits >> shift & u64::MAX >> (64 - width);
                prop_assert_eq!(parse_number(&format_number(bits, ty), ty), Ok(bits));
            }
        }
    }
}
