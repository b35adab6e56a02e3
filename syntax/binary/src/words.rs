//! A module's words as a file holds them.

use std::borrow::Cow;
use std::fmt;

use crate::dumps;

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;

/// The words before the first instruction: magic number, version, generator, id bound and schema.
pub const HEADER_WORDS: usize = 5;

/// A byte order mark, and the first bytes of the magic number as UTF-16.
const WIDENED_MAGIC: &[u8] = b"\xff\xfe\x03\0\x02\0#\0";

/// How many of a file's first bytes tell whether it is assembly.
const SAMPLE_SIZE: usize = 1 << 16;

/// Why bytes are no module.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReadError {
    /// There are none.
    Empty,
    /// They are assembly.
    Text,
    /// They do not begin with the magic number.
    Magic,
    /// They were a binary until something took them for text and wrote them as UTF-16.
    Widened,
    /// They end within the header.
    Short,
    /// They are source code with this many arrays that each hold a binary.
    SeveralArrays(usize),
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            ReadError::Empty => "the file is empty",
            ReadError::Text => "this is SPIR-V assembly, not a binary; `spvasm as` assembles it",
            ReadError::Magic => {
                "this is not a SPIR-V binary, which begins with the word 0x07230203"
            }
            ReadError::Widened => {
                "this binary was saved as UTF-16 text, as PowerShell's `>` does; write it with `-o`"
            }
            ReadError::Short => "the binary ends within its 20-byte header",
            ReadError::SeveralArrays(count) => {
                &format!("the file holds {count} binaries as arrays; give them one at a time")
            }
        };
        out.write_str(message)
    }
}

impl std::error::Error for ReadError {}

/// Whether the bytes begin with the magic number, in either byte order.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// The bytes of each binary in a file: the file itself, or what its text spells out as a
/// hexadecimal dump or as arrays in source code.
pub fn binaries_in(file: &[u8]) -> Vec<Cow<'_, [u8]>> {
    if is_binary(file) {
        return vec![Cow::Borrowed(file)];
    }
    let (text, _, _) = encoding_rs::UTF_8.decode(file);
    dumps::binaries(&text).into_iter().map(Cow::Owned).collect()
}

/// The little-endian bytes of some words.
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The words of a binary in either byte order, and how many bytes are left over. The binary may be
/// spelled out as a hexadecimal dump or as an array in source code.
pub fn read_words(bytes: &[u8]) -> Result<(Vec<u32>, usize), ReadError> {
    if !is_binary(bytes) {
        return match &binaries_in(bytes)[..] {
            [] => Err(why_no_binary(bytes)),
            [binary] => read_words(binary),
            several => Err(ReadError::SeveralArrays(several.len())),
        };
    }
    let is_little_endian = bytes.starts_with(&MAGIC.to_le_bytes());
    let read = if is_little_endian { u32::from_le_bytes } else { u32::from_be_bytes };
    let (words, spare) = bytes.as_chunks();
    if words.len() < HEADER_WORDS {
        return Err(ReadError::Short);
    }
    Ok((words.iter().copied().map(read).collect(), spare.len()))
}

fn why_no_binary(bytes: &[u8]) -> ReadError {
    let sample = &bytes[..bytes.len().min(SAMPLE_SIZE)];
    let has_opcode = sample.windows(3).any(|three| matches!(three, [b'O', b'p', b'A'..=b'Z']));
    if bytes.is_empty() {
        ReadError::Empty
    } else if bytes.starts_with(WIDENED_MAGIC) {
        ReadError::Widened
    } else if has_opcode && !sample.contains(&0) {
        ReadError::Text
    } else {
        ReadError::Magic
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORDS: [u32; 5] = [MAGIC, 0x1_0600, 0, 1, 0];
    const ARRAY: &str = "const uint32_t a[] = {0x07230203, 0x10600, 0, 1, 0};\n";

    #[test]
    fn every_form_gives_the_same_words() {
        let bytes = to_bytes(&WORDS);
        let swapped = to_bytes(&WORDS.map(u32::swap_bytes));
        let listed = |write: fn(&u8) -> String| bytes.iter().map(write).collect::<String>();
        let texts = [
            listed(|byte| format!("{byte:02x} ")),
            listed(|byte| format!("{byte:02x}")),
            "// a\n{0x07230203,0x10600,\n0x0, 0x1, 0x0}".into(),
            format!("\u{feff}#include \"a.h\"\r\nint other[2] = {{3, 2}};\r\n{ARRAY}"),
            "std::array<uint32_t, 5> a{{ /* magic */ 119734787u, // é\n 0x1'0600U, 0, 1, 0, }};"
                .into(),
            "const A: [u32; 5] = [0x0723_0203_u32, 0x1_0600, 0, 1, 0];".into(),
            format!("char a[] = {{{}}};\nint size = 20;", listed(|byte| format!("{byte:#04x},\n"))),
            format!("char a[] = {{{}}};", listed(|byte| format!("{byte}, "))),
        ];
        let utf16 = format!("\u{feff}{ARRAY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let mut forms = vec![bytes.clone(), swapped, utf16];
        forms.extend(texts.map(String::into_bytes));
        for form in forms {
            let shown = String::from_utf8_lossy(&form);
            assert_eq!(read_words(&form), Ok((WORDS.to_vec(), 0)), "{shown}");
        }
        assert_eq!(read_words(&bytes[..19]), Err(ReadError::Short));
        assert_eq!(read_words(ARRAY.repeat(2).as_bytes()), Err(ReadError::SeveralArrays(2)));
    }

    #[test]
    fn an_array_in_a_comment_or_a_string_is_no_binary() {
        for text in [
            format!("; {ARRAY}OpNop"),
            format!("OpSource GLSL 450 %f \"\\\"\n{ARRAY}\""),
            format!("/* OpNop\n{ARRAY}*/"),
            "int OpCount[] = {0x07230203, VERSION};".into(),
        ] {
            assert_eq!(read_words(text.as_bytes()), Err(ReadError::Text), "{text}");
        }
    }
}
