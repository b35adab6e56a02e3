//! Formats the messages of `NonSemantic.DebugPrintf` and of OpenCL's `printf`: C's conversions, and
//! `%vN` for vectors.

use spvasm_tree::literal::trim_fraction;

/// Bounds what a width or a precision can allocate.
const WIDEST: usize = 256;

/// Whose `printf` it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// `NonSemantic.DebugPrintf`. Components are separated by `, `, and `%ul` is a 64-bit number in
    /// hexadecimal, as in the validation layer.
    Debug,
    /// `OpenCL.std`. Components are separated by `,`.
    OpenCl,
}

/// A scalar argument, or one component of a vector.
#[derive(Clone, Debug, PartialEq)]
pub enum Component {
    /// An integer, a boolean or a pointer.
    Integer {
        /// Its bits, extended with zeros.
        bits: u64,
        /// Its width in bits.
        width: u32,
    },
    /// A float of any width.
    Float(f64),
    /// The string that a pointer points to.
    Text(String),
}

/// The components of one argument.
pub type Argument = Vec<Component>;

/// The message. A conversion without an argument, or one that is not known, stays as it is written.
pub fn format(format: &str, arguments: &[Argument], dialect: Dialect) -> String {
    let separator = if dialect == Dialect::Debug { ", " } else { "," };
    let mut out = String::new();
    let mut rest = format;
    let mut arguments = arguments.iter();
    while let Some((before, after)) = rest.split_once('%') {
        out += before;
        if let Some((conversion, tail)) = Conversion::parse(after, dialect)
            && let Some(argument) = arguments.next()
        {
            let components: Vec<_> = argument.iter().map(|it| conversion.apply(it)).collect();
            out += &components.join(separator);
            rest = tail;
        } else {
            out.push('%');
            rest = after.strip_prefix('%').unwrap_or(after);
        }
    }
    out + rest
}

/// What follows a `%`.
struct Conversion<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    /// The width in bits that `h` or `hh` cuts an integer to.
    narrowed: Option<u32>,
    letter: char,
}

/// A converted value before it is padded.
struct Converted {
    /// The sign and any `0x`, which zeros of padding follow.
    prefix: String,
    digits: String,
    takes_zeros: bool,
}

/// Splits a text after its leading characters of a set.
fn split_leading<'a>(text: &'a str, set: &str) -> (&'a str, &'a str) {
    let end = text.find(|c| !set.contains(c)).unwrap_or(text.len());
    text.split_at(end)
}

fn split_number(text: &str) -> (usize, &str) {
    let (digits, rest) = split_leading(text, "0123456789");
    let number = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(WIDEST) };
    (number.min(WIDEST), rest)
}

impl<'a> Conversion<'a> {
    /// The conversion at the start of a text, and the text after it.
    fn parse(text: &'a str, dialect: Dialect) -> Option<(Conversion<'a>, &'a str)> {
        let (flags, rest) = split_leading(text, "-+ #0");
        let (width, mut rest) = split_number(rest);
        let mut precision = None;
        if let Some(after_point) = rest.strip_prefix('.') {
            let (number, after_number) = split_number(after_point);
            precision = Some(number);
            rest = after_number;
        }
        if let Some(after_v) = rest.strip_prefix('v') {
            rest = split_number(after_v).1;
        }
        let (length, rest) = split_leading(rest, "hl");
        let narrowed = match length {
            "hh" => Some(8),
            "h" => Some(16),
            _ => None,
        };
        let (letter, rest) = match rest.strip_prefix("ul") {
            Some(rest) if dialect == Dialect::Debug && length.is_empty() => ('x', rest),
            _ => {
                let letter = rest.chars().next().filter(|&c| "diuoxXfFeEgGaApcs".contains(c))?;
                (letter, &rest[1..])
            }
        };
        Some((Conversion { flags, width, precision, narrowed, letter }, rest))
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn apply(&self, component: &Component) -> String {
        let wants_float = "fFeEgGaA".contains(self.letter);
        let converted = match *component {
            Component::Text(ref text) => return self.pad(self.text(text)),
            Component::Float(float) if wants_float => self.float(float),
            Component::Float(float) => self.integer((float as f32).to_bits().into(), 32),
            Component::Integer { bits, width: 64 } if wants_float => {
                self.float(f64::from_bits(bits))
            }
            Component::Integer { bits, .. } if wants_float => {
                self.float(f32::from_bits(bits as u32).into())
            }
            Component::Integer { bits, .. } if self.letter == 'c' => {
                return self.pad(self.text(&char::from(bits as u8).to_string()));
            }
            Component::Integer { bits, width } => self.integer(bits, width),
        };
        let padded = self.pad(converted);
        if self.letter.is_ascii_uppercase() { padded.to_uppercase() } else { padded }
    }

    fn pad(&self, Converted { prefix, digits, takes_zeros }: Converted) -> String {
        let width = self.width;
        if self.has('-') {
            format!("{:<width$}", prefix + &digits)
        } else if self.has('0') && takes_zeros {
            let width = width.saturating_sub(prefix.len());
            format!("{prefix}{digits:0>width$}")
        } else {
            format!("{:>width$}", prefix + &digits)
        }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative {
            "-"
        } else if self.has('+') {
            "+"
        } else if self.has(' ') {
            " "
        } else {
            ""
        }
    }

    fn text(&self, text: &str) -> Converted {
        let digits = text.chars().take(self.precision.unwrap_or(usize::MAX)).collect();
        Converted { prefix: String::new(), digits, takes_zeros: false }
    }

    fn integer(&self, bits: u64, width: u32) -> Converted {
        let spare = 64 - self.narrowed.map_or(width, |narrowed| narrowed.min(width));
        let unsigned = bits << spare >> spare;
        let signed = (bits << spare) as i64 >> spare;
        let (prefix, mut digits) = match self.letter {
            'd' | 'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            'o' => ("", format!("{unsigned:o}")),
            'x' | 'X' if self.has('#') && unsigned != 0 => ("0x", format!("{unsigned:x}")),
            'x' | 'X' => ("", format!("{unsigned:x}")),
            'p' => ("0x", format!("{unsigned:x}")),
            _ => ("", unsigned.to_string()),
        };
        match self.precision {
            Some(0) if unsigned == 0 => digits.clear(),
            Some(least) => digits = format!("{digits:0>least$}"),
            None => {}
        }
        if self.letter == 'o' && self.has('#') && !digits.starts_with('0') {
            digits.insert(0, '0');
        }
        Converted { prefix: prefix.into(), digits, takes_zeros: self.precision.is_none() }
    }

    fn float(&self, float: f64) -> Converted {
        let mut prefix = self.sign(float.is_sign_negative()).to_owned();
        if !float.is_finite() {
            let digits = if float.is_nan() { "nan" } else { "inf" };
            return Converted { prefix, digits: digits.into(), takes_zeros: false };
        }
        let size = float.abs();
        let precision = self.precision.unwrap_or(6);
        let (mut significand, exponent) = match self.letter.to_ascii_lowercase() {
            'f' => (format!("{size:.precision$}"), String::new()),
            'e' => scientific(size, precision),
            'g' => general(size, precision.max(1), self.has('#')),
            _ => {
                prefix += "0x";
                hexadecimal(size, self.precision)
            }
        };
        if self.has('#') && !significand.contains('.') {
            significand.push('.');
        }
        Converted { prefix, digits: significand + &exponent, takes_zeros: true }
    }
}

/// The rounded digits of a finite float, and its power of ten.
fn decimal_parts(float: f64, precision: usize) -> (String, i32) {
    let text = format!("{float:.precision$e}");
    let (digits, exponent) = text.split_once('e').expect("the float is finite");
    (digits.into(), exponent.parse().expect("Rust wrote it"))
}

/// The significand and the exponent of `%e`.
fn scientific(float: f64, precision: usize) -> (String, String) {
    let (digits, exponent) = decimal_parts(float, precision);
    (digits, format!("e{exponent:+03}"))
}

/// The significand and the exponent of `%g`.
fn general(float: f64, significant: usize, keeps_zeros: bool) -> (String, String) {
    let (_, power) = decimal_parts(float, significant - 1);
    let (digits, exponent) = if (-4..significant as i32).contains(&power) {
        let precision = (significant as i32 - 1 - power) as usize;
        (format!("{float:.precision$}"), String::new())
    } else {
        scientific(float, significant - 1)
    };
    if keeps_zeros || !digits.contains('.') {
        return (digits, exponent);
    }
    (trim_fraction(&digits).into(), exponent)
}

/// The significand and the exponent of `%a`. A precision rounds to the nearest, with ties to even.
fn hexadecimal(float: f64, precision: Option<usize>) -> (String, String) {
    const FRACTION_BITS: usize = 52;
    const FRACTION_DIGITS: usize = FRACTION_BITS / 4;
    const FRACTION_MASK: u64 = (1 << FRACTION_BITS) - 1;
    let bits = float.to_bits();
    let exponent = if float == 0.0 { 0 } else { (bits >> FRACTION_BITS).max(1) as i64 - 1023 };
    let mut significand = u64::from(float.is_normal()) << FRACTION_BITS | bits & FRACTION_MASK;
    if let Some(precision @ ..FRACTION_DIGITS) = precision {
        let dropped = FRACTION_BITS - 4 * precision;
        let is_odd = significand >> dropped & 1;
        significand += (1 << (dropped - 1)) - 1 + is_odd;
    }
    let whole = significand >> FRACTION_BITS;
    let fraction = format!("{:013x}", significand & FRACTION_MASK);
    let fraction = match precision {
        Some(precision) => format!("{fraction:0<precision$.precision$}"),
        None => fraction.trim_end_matches('0').into(),
    };
    let point = if fraction.is_empty() { "" } else { "." };
    (format!("{whole}{point}{fraction}"), format!("p{exponent:+}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word(value: i32) -> Argument {
        vec![Component::Integer { bits: u64::from(value as u32), width: 32 }]
    }

    fn debug(text: &str, arguments: &[Argument]) -> String {
        format(text, arguments, Dialect::Debug)
    }

    #[test]
    fn integers_are_formatted_as_in_c() {
        for (text, value, expected) in [
            ("%d", -1, "-1"),
            ("%u", -1, "4294967295"),
            ("%+u", 1, "1"),
            ("%04x", 255, "00ff"),
            ("%#06X", 255, "0X00FF"),
            ("%#x", 0, "0"),
            ("%#o", 8, "010"),
            ("%-3i|", 7, "7  |"),
            ("%+d 100%%", 7, "+7 100%"),
            ("%.4d", -42, "-0042"),
            ("%08.4d", 42, "    0042"),
            ("[%.0d]", 0, "[]"),
            ("%hhd", 255, "-1"),
            ("%3c", 65, "  A"),
        ] {
            assert_eq!(debug(text, &[word(value)]), expected, "{text}");
        }
    }

    #[test]
    fn floats_are_formatted_as_in_c() {
        for (text, value, expected) in [
            ("%f", 1.5, "1.500000"),
            ("%07.2f", -1.25, "-001.25"),
            ("%#.0f", 2.0, "2."),
            ("%e", 12345.678, "1.234568e+04"),
            ("%g", 0.0001, "0.0001"),
            ("%g", 100.0, "100"),
            ("%#g", 1.0, "1.00000"),
            ("%G", 1e10, "1E+10"),
            ("%a", 3.0, "0x1.8p+1"),
            ("%.2a", 0.1, "0x1.9ap-4"),
            ("%.0a", 1.5, "0x2p+0"),
            ("%010a", 1.0, "0x00001p+0"),
            ("%08f", f64::INFINITY, "     inf"),
            ("%F", f64::NEG_INFINITY, "-INF"),
        ] {
            assert_eq!(debug(text, &[vec![Component::Float(value)]]), expected, "{text}");
        }
    }

    #[test]
    fn the_dialects_differ_in_vectors_and_in_ul() {
        let pair = [vec![Component::Float(1.0), Component::Float(2.0)]];
        assert_eq!(debug("(%.1v2f) %d %q", &pair), "(1.0, 2.0) %d %q");
        assert_eq!(format("%.1v2hlf", &pair, Dialect::OpenCl), "1.0,2.0");
        let long = [vec![Component::Integer { bits: 255, width: 64 }]];
        assert_eq!(debug("%ul", &long), "ff");
        assert_eq!(debug("%lu", &long), "255");
        assert_eq!(format("%ul", &long, Dialect::OpenCl), "255l");
        let text = [vec![Component::Text("hello".into())]];
        assert_eq!(format("%6.4s", &text, Dialect::OpenCl), "  hell");
    }
}
