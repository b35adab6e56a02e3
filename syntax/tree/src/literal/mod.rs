//! Numbers and strings as the text format writes them.

mod float;
mod integer;

use std::borrow::Cow;
use std::fmt;

use spvasm_grammar::{FPEncoding, Op};

use float::Format;
pub use float::{format_general, trim_fraction};

/// The type that decides how a number becomes words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NumberType {
    /// `OpTypeInt`.
    Int {
        /// In bits.
        width: u32,
        /// Whether it is signed.
        signed: bool,
    },
    /// `OpTypeFloat`.
    Float {
        /// In bits.
        width: u32,
        /// The `FPEncoding` operand, if there is one.
        encoding: Option<u32>,
    },
}

impl NumberType {
    /// The type of a plain literal operand.
    pub const WORD: NumberType = NumberType::Int { width: 32, signed: false };
    /// The type of a `LiteralFloat` operand.
    pub const F32: NumberType = NumberType::Float { width: 32, encoding: None };

    /// The type that an `OpTypeInt` or `OpTypeFloat` declares, given the words after its result.
    pub fn declared(op: Op, operands: &[u32]) -> Option<NumberType> {
        match (op, operands) {
            (Op::TypeInt, &[width, signed]) => Some(NumberType::Int { width, signed: signed != 0 }),
            (Op::TypeFloat, &[width]) => Some(NumberType::Float { width, encoding: None }),
            (Op::TypeFloat, &[width, encoding]) => {
                Some(NumberType::Float { width, encoding: Some(encoding) })
            }
            _ => None,
        }
    }

    /// In bits.
    pub fn width(self) -> u32 {
        let (NumberType::Int { width, .. } | NumberType::Float { width, .. }) = self;
        width
    }

    /// How many words a number of this type takes.
    pub fn words(self) -> usize {
        self.width().div_ceil(32).max(1) as usize
    }

    /// Whether the text format can write numbers of this type.
    pub fn has_literals(self) -> bool {
        match self {
            NumberType::Int { width, .. } => width <= 64,
            NumberType::Float { width, encoding } => Format::of(width, encoding).is_some(),
        }
    }
}

impl fmt::Display for NumberType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            NumberType::Int { width, signed } => {
                write!(out, "{}{width}", if signed { 'i' } else { 'u' })
            }
            NumberType::Float { width, encoding: None } => write!(out, "f{width}"),
            NumberType::Float { width, encoding: Some(encoding) } => {
                write!(out, "f{width} {}", FPEncoding(encoding))
            }
        }
    }
}

/// The bits of a number as its one or two words hold them, or a sentence that says what is wrong with it.
pub fn parse_number(text: &str, ty: NumberType) -> Result<u64, String> {
    match ty {
        NumberType::Int { width: width @ ..=64, signed } => integer::parse(text, width, signed),
        NumberType::Float { width, encoding } if let Some(format) = Format::of(width, encoding) => {
            format.parse(text, ty)
        }
        NumberType::Float { width: 8, encoding: None } => {
            Err("an 8-bit float has literals only if its type names an encoding, such as `Float8E4M3EXT`".into())
        }
        _ => Err(format!("{ty} has no literals; write the value as `!` words")),
    }
}

/// The word of a number whose type nothing tells, as after a `!` word. Its spelling decides.
pub fn parse_untyped(text: &str) -> Result<u32, String> {
    let ty = match text.contains('.') {
        true => NumberType::F32,
        false => NumberType::Int { width: 32, signed: text.starts_with('-') },
    };
    parse_number(text, ty).map(|bits| bits as u32)
}

/// The word that a `!` token stands for.
pub fn parse_raw(token: &str) -> Option<u32> {
    let (negative, magnitude) = integer::magnitude(token.strip_prefix('!')?).ok()?;
    u32::try_from(magnitude).ok().filter(|&word| !negative || word == 0)
}

/// Why a number that assembles is not what the format allows.
pub fn laxity(text: &str) -> Option<String> {
    float::lacks_digits(text)
        .then(|| format!("`{text}` has no digit before `p`; it assembles as zero"))
}

/// Why a float that assembles gets a value far from the one that it spells.
pub fn distortion(text: &str, ty: NumberType) -> Option<String> {
    let NumberType::Float { width, encoding } = ty else { return None };
    Format::of(width, encoding)?.distortion(text, ty)
}

/// A number as `spirv-dis` prints it.
pub fn format_number(bits: u64, ty: NumberType) -> String {
    match ty {
        NumberType::Int { signed: true, width: ..=32 } => (bits as i32).to_string(),
        NumberType::Int { signed: true, .. } => (bits as i64).to_string(),
        NumberType::Float { width, encoding } if let Some(format) = Format::of(width, encoding) => {
            format.print(bits)
        }
        _ => bits.to_string(),
    }
}

/// The value of a float of any width and encoding that has literals.
pub fn float_value(bits: u64, ty: NumberType) -> Option<f64> {
    let NumberType::Float { width, encoding } = ty else { return None };
    Some(Format::of(width, encoding)?.value(bits))
}

/// The value of a string token. A backslash keeps the next character, whatever it is.
pub fn unquote(token: &str) -> Cow<'_, str> {
    let inner = token.strip_prefix('"').unwrap_or(token);
    let inner = inner.strip_suffix('"').unwrap_or(inner);
    if !inner.contains('\\') {
        return inner.into();
    }
    let mut escaped = false;
    let keep = |&c: &char| {
        escaped = c == '\\' && !escaped;
        !escaped
    };
    inner.chars().filter(keep).collect::<String>().into()
}

/// The string token for a value.
pub fn quote(value: &str) -> String {
    format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))
}

/// `text` without its sign, and whether that was a minus.
fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn strip_hex(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}
