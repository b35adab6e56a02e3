//! Integer literals: decimal, hexadecimal after `0x`, and octal after `0`.

use std::num::IntErrorKind;

use super::{NumberType, split_sign, strip_hex};
use crate::bind::excerpt;

/// Whether it has a minus, and its value without that.
pub(super) fn magnitude(text: &str) -> Result<(bool, u64), IntErrorKind> {
    let (negative, body) = split_sign(text);
    let (digits, radix) =
        strip_hex(body).map_or((body, if body.starts_with('0') { 8 } else { 10 }), |hex| (hex, 16));
    if digits.starts_with('+') {
        return Err(IntErrorKind::InvalidDigit);
    }
    u64::from_str_radix(digits, radix).map(|value| (negative, value)).map_err(|error| *error.kind())
}

/// The words of an integer up to 64 bits wide. A signed one is sign-extended to fill them.
pub(super) fn parse(text: &str, width: u32, signed: bool) -> Result<u64, String> {
    let ty = NumberType::Int { width, signed };
    let all = (1i128 << width) - 1;
    let (least, most) = if signed { (-(all >> 1) - 1, all >> 1) } else { (0, all) };
    let too_big =
        || format!("`{}` does not fit in {ty}, which holds {least} to {most}", excerpt(text));
    let value = match magnitude(text) {
        Ok((true, _)) if !signed => {
            return Err(format!("`{}` has a minus, but {ty} is unsigned", excerpt(text)));
        }
        Ok((true, value)) => -i128::from(value),
        // Plain hexadecimal spells out the bits, the sign bit among them.
        Ok((false, bits))
            if strip_hex(text).is_some() && (most + 1..=all).contains(&bits.into()) =>
        {
            i128::from(bits) - all - 1
        }
        Ok((false, value)) => value.into(),
        Err(IntErrorKind::PosOverflow) => return Err(too_big()),
        Err(_) if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) => {
            return Err(format!(
                "`{}` is not an integer: a leading 0 makes it octal",
                excerpt(text)
            ));
        }
        Err(_) => return Err(format!("`{}` is not an integer, which {ty} needs", excerpt(text))),
    };
    if !(least..=most).contains(&value) {
        return Err(too_big());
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
