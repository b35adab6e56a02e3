//! Integer literals: decimal, hexadecimal after `0x`, and octal after `0`.

use std::num::IntErrorKind;

use super::number_type::NumberType;
use super::prefix::{split_sign, strip_hex};
use crate::error::excerpt;

/// The value of an integer without a sign.
pub(super) fn magnitude(text: &str) -> Result<u64, IntErrorKind> {
    let (digits, radix) = match strip_hex(text) {
        Some(digits) => (digits, 16),
        None if text.starts_with('0') => (text, 8),
        None => (text, 10),
    };
    if digits.starts_with('+') {
        return Err(IntErrorKind::InvalidDigit);
    }
    u64::from_str_radix(digits, radix).map_err(|error| *error.kind())
}

/// The words of an integer up to 64 bits wide. A signed one is sign-extended to fill them.
pub(super) fn parse(text: &str, width: u32, signed: bool) -> Result<u64, String> {
    let ty = NumberType::Int { width, signed };
    let all_bits = (1i128 << width) - 1;
    let most = if signed { all_bits >> 1 } else { all_bits };
    let least = if signed { -most - 1 } else { 0 };
    let refusal = |why: String| Err(format!("`{}` {why}", excerpt(text)));
    let too_big = || refusal(format!("does not fit in {ty}, which holds {least} to {most}"));

    let (is_negative, digits) = split_sign(text);
    let magnitude = match magnitude(digits) {
        Ok(magnitude) => i128::from(magnitude),
        Err(IntErrorKind::PosOverflow) => return too_big(),
        Err(_) if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) => {
            return refusal("is not an integer: a leading 0 makes it octal".into());
        }
        Err(_) => return refusal(format!("is not an integer, which {ty} needs")),
    };
    if is_negative && !signed {
        return refusal(format!("has a minus, but {ty} is unsigned"));
    }
    // Hexadecimal without a sign spells out the bits, the sign bit among them.
    let sets_sign_bit = strip_hex(text).is_some() && magnitude > most && magnitude <= all_bits;
    let value = if is_negative {
        -magnitude
    } else if sets_sign_bit {
        magnitude - all_bits - 1
    } else {
        magnitude
    };
    if value < least || value > most {
        return too_big();
    }
    Ok(if width > 32 { value as u64 } else { u64::from(value as u32) })
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn every_base_and_sign() {
        for (text, bits) in [
            ("010", 8),
            ("+7", 7),
            ("-128", 0xffff_ff80),
            ("0xFF", 0xffff_ffff),
            ("-0x1", 0xffff_ffff),
        ] {
            assert_eq!(parse(text, 8, true), Ok(bits), "{text}");
        }
        assert_eq!(parse("0xffffffffffff", 48, true), Ok(u64::MAX));
        assert_eq!(parse("18446744073709551615", 64, false), Ok(u64::MAX));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        assert_eq!(
            parse("128", 8, true).unwrap_err(),
            "`128` does not fit in i8, which holds -128 to 127"
        );
        assert_eq!(parse("-0", 8, false).unwrap_err(), "`-0` has a minus, but u8 is unsigned");
        assert_eq!(
            parse("09", 8, false).unwrap_err(),
            "`09` is not an integer: a leading 0 makes it octal"
        );
        for text in ["", "0x", "0x+1", "++1", "1.0", "+0x80", "0x100"] {
            assert!(parse(text, 8, true).is_err(), "{text}");
        }
    }
}
