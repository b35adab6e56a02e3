//! Numbers and strings as the text format writes them.

mod float;
mod float_format;
mod integer;
mod number_type;
mod prefix;
mod scale;
mod string;

pub use self::float::{format_general, trim_fraction};
use self::float_format::Format;
pub use self::number_type::NumberType;
use self::scale::ExactFormat;
pub use self::string::{quote, unquote};

/// The bits of a number as its one or two words hold them, or a sentence that says what is wrong
/// with it.
pub fn parse_number(text: &str, ty: NumberType) -> Result<u64, String> {
    match ty {
        NumberType::Int { width: width @ ..=64, signed } => integer::parse(text, width, signed),
        NumberType::Float { width, encoding } if let Some(format) = Format::of(width, encoding) => {
            float::parse(text, format, ty)
        }
        _ if let Some(format) = ExactFormat::of(ty) => format.parse(text, ty),
        NumberType::Float { width: 8, encoding: None } => {
            let condition = "its type names an encoding, such as `Float8E4M3EXT`";
            Err(format!("an 8-bit float has literals only if {condition}"))
        }
        _ => Err(format!("{ty} has no literals; write the value as `!` words")),
    }
}

/// The word of a number whose type nothing tells, as after a `!` word. Its spelling decides.
pub fn parse_untyped(text: &str) -> Result<u32, String> {
    let ty = if text.contains('.') {
        NumberType::F32
    } else {
        NumberType::Int { width: 32, signed: text.starts_with('-') }
    };
    parse_number(text, ty).map(|bits| bits as u32)
}

/// The word that a `!` token stands for.
pub fn parse_raw(token: &str) -> Option<u32> {
    let (is_negative, digits) = prefix::split_sign(token.strip_prefix('!')?);
    let magnitude = integer::magnitude(digits).ok()?;
    if is_negative && magnitude != 0 {
        return None;
    }
    u32::try_from(magnitude).ok()
}

/// Why a number that assembles is not what the format allows.
pub fn laxity(text: &str) -> Option<String> {
    if !float::lacks_digits(text) {
        return None;
    }
    Some(format!("`{text}` has no digit before `p`; it assembles as zero"))
}

/// Why a float that assembles gets a value far from the one that it spells.
pub fn distortion(text: &str, ty: NumberType) -> Option<String> {
    let NumberType::Float { width, encoding } = ty else { return None };
    float::distortion(text, Format::of(width, encoding)?, ty)
}

/// A number as `spirv-dis` prints it.
pub fn format_number(bits: u64, ty: NumberType) -> String {
    match ty {
        NumberType::Int { signed: true, width: ..=32 } => (bits as i32).to_string(),
        NumberType::Int { signed: true, .. } => (bits as i64).to_string(),
        NumberType::Float { width, encoding } if let Some(format) = Format::of(width, encoding) => {
            float::print(bits, format)
        }
        _ if let Some(format) = ExactFormat::of(ty) => format.print(bits),
        _ => bits.to_string(),
    }
}

/// The value of a float of any width and encoding that has literals.
pub fn float_value(bits: u64, ty: NumberType) -> Option<f64> {
    let NumberType::Float { width, encoding } = ty else { return None };
    if let Some(format) = ExactFormat::of(ty) {
        return Some(format.value(bits));
    }
    Some(Format::of(width, encoding)?.value(bits))
}
