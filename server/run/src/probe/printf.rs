//! Formats `NonSemantic.DebugPrintf` messages, with C's conversions and `%vN` for vectors.

use spvasm_tree::literal::{format_general, trim_fraction};

use crate::data::{Number, Scalar};

/// The scalars of one argument.
pub type Argument = Vec<(Scalar, u64)>;

/// A conversion without an argument, or one that is not known, stays as it is written.
pub fn format(format: &str, arguments: &[Argument]) -> String {
    let mut out = String::new();
    let mut rest = format;
    let mut arguments = arguments.iter();
    while let Some((before, after)) = rest.split_once('%') {
        out += before;
        let end = after.find(|c: char| !"-+ #.0123456789vlh".contains(c)).unwrap_or(after.len());
        let (options, tail) = after.split_at(end);
        let conversion = tail.chars().next().filter(|&c| "diuoxXfFeEgGaAp".contains(c));
        rest = match conversion.and_then(|conversion| Some((conversion, arguments.next()?))) {
            Some((conversion, lanes)) => {
                let wide = lanes.iter().any(|it| it.0.size() == 8);
                let lanes: Vec<_> = lanes
                    .iter()
                    .map(|&(scalar, bits)| convert(options, conversion, scalar, bits))
                    .collect();
                out += &lanes.join(", ");
                // The validation layer spells `%lu` as `%ul` too.
                tail.strip_prefix("ul").filter(|_| wide).unwrap_or(&tail[1..])
            }
            None => {
                out.push('%');
                after.strip_prefix('%').unwrap_or(after)
            }
        };
    }
    out + rest
}

fn convert(options: &str, conversion: char, scalar: Scalar, bits: u64) -> String {
    /// Bounds what a width or a precision can allocate.
    const WIDEST: usize = 256;
    let options = options.split(['v', 'l', 'h']).next().unwrap_or_default();
    let (flags, sizes) =
        options.split_at(options.find(|c| !"-+ #0".contains(c)).unwrap_or(options.len()));
    let (width, precision) =
        sizes.split_once('.').map_or((sizes, None), |(width, precision)| (width, Some(precision)));
    let size = |digits: &str| digits.parse().unwrap_or(0).min(WIDEST);
    let width = size(width);
    let precision = precision.map_or(6, size);
    let float = if scalar.is_float() || scalar.size() != 4 {
        scalar.number(bits).to_f64()
    } else {
        f32::from_bits(bits as u32).into()
    };
    let mut text = match conversion.to_ascii_lowercase() {
        'd' | 'i' => Scalar::Int(scalar.size() as u8).number(bits).to_string(),
        'u' => bits.to_string(),
        'o' => format!("{bits:o}"),
        'p' => format!("{bits:#x}"),
        'x' if flags.contains('#') => format!("{bits:#x}"),
        'x' => format!("{bits:x}"),
        _ if !float.is_finite() => Number::Float(float).to_string().to_lowercase(),
        'f' => format!("{float:.precision$}"),
        'e' => scientific(float, precision),
        'a' => hexadecimal(float),
        _ => format_general(float, precision.max(1) as i32),
    };
    if let Some(sign) =
        ['+', ' '].into_iter().find(|&sign| flags.contains(sign) && !text.starts_with('-'))
    {
        text.insert(0, sign);
    }
    let text = if conversion.is_ascii_uppercase() { text.to_uppercase() } else { text };
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+', ' '])));
    match (flags.contains('-'), flags.contains('0')) {
        (true, _) => format!("{text:<width$}"),
        (_, true) => format!("{sign}{digits:0>0$}", width.saturating_sub(sign.len())),
        _ => format!("{text:>width$}"),
    }
}

fn scientific(float: f64, precision: usize) -> String {
    let text = format!("{float:.precision$e}");
    let (digits, exponent) = text.split_once('e').expect("the float is finite");
    format!("{digits}e{:+03}", exponent.parse::<i32>().expect("Rust wrote it"))
}

fn hexadecimal(float: f64) -> String {
    let sign = if float.is_sign_negative() { "-" } else { "" };
    let bits = float.abs().to_bits();
    let digits = format!("{}.{:013x}", u8::from(float.is_normal()), bits & ((1 << 52) - 1));
    let exponent = if float == 0.0 { 0 } else { (bits >> 52).max(1) as i64 - 1023 };
    format!("{sign}0x{}p{exponent:+}", trim_fraction(&digits))
}

#[test]
fn formats_as_c_does() {
    let float = |value: f32| vec![(Scalar::Float(4), u64::from(value.to_bits()))];
    let word = |value: i32| vec![(Scalar::Uint(4), u64::from(value as u32))];
    assert_eq!(
        format("%d %u %04x|%-3i|%+d 100%%", &[word(-1), word(-1), word(255), word(7), word(7)]),
        "-1 4294967295 00ff|7  |+7 100%"
    );
    let floats = [1.5, -1.25, 12345.678, 0.0001, 1e10, 3.0].map(float);
    assert_eq!(
        format("%f %07.2f %e %g %G %a", &floats),
        "1.500000 -001.25 1.234568e+04 0.0001 1E+10 0x1.8p+1"
    );
    assert_eq!(format("(%.1v2f) %d %s", &[[float(1.0), float(2.0)].concat()]), "(1.0, 2.0) %d %s");
}
