//! Numbers and strings as the text format writes them.

use std::borrow::Cow;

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
}

/// The bits of a number as its one or two words hold them, or a sentence that says what is wrong with it.
pub fn parse_number(text: &str, ty: NumberType) -> Result<u64, String> {
    let malformed = || format!("`{text}` is not a number of this type");
    match ty {
        NumberType::Int { width, .. } => {
            let digits = text.trim_start_matches(['-', '+']);
            let value = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16));
            let value = value.map_err(|_| malformed())?;
            let value = if text.starts_with('-') { value.wrapping_neg() } else { value };
            Ok(if width > 32 { value } else { value & 0xffff_ffff })
        }
        NumberType::Float { width: 64, .. } => text.parse().map(f64::to_bits).map_err(|_| malformed()),
        NumberType::Float { .. } => text.parse().map(|value| f32::to_bits(value).into()).map_err(|_| malformed()),
    }
}

/// A number as `spirv-dis` prints it.
pub fn format_number(bits: u64, ty: NumberType) -> String {
    match ty {
        NumberType::Int { signed: true, width: ..=32 } => (bits as i32).to_string(),
        NumberType::Int { signed: true, .. } => (bits as i64).to_string(),
        NumberType::Int { .. } => bits.to_string(),
        NumberType::Float { width: 64, .. } => f64::from_bits(bits).to_string(),
        NumberType::Float { .. } => f32::from_bits(bits as u32).to_string(),
    }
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
