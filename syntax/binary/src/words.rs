//! A module's words as a file holds them.

use std::fmt;

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;

/// The words before the first instruction: magic number, version, generator, id bound and schema.
pub const HEADER_WORDS: usize = 5;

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
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            ReadError::Empty => "the file is empty",
            ReadError::Text => "this is SPIR-V assembly, not a binary; `spvasm as` assembles it",
            ReadError::Magic => {
                "this is not a SPIR-V binary, which begins with the word 0x07230203"
            }
            ReadError::Widened => {
                "this binary was saved as UTF-16 text, as PowerShell's `>` does; write it with `-o`"
            }
            ReadError::Short => "the binary ends within its 20-byte header",
        })
    }
}

impl std::error::Error for ReadError {}

/// Whether the bytes begin with the magic number, in either byte order.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// The little-endian bytes of some words.
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The words of a binary in either byte order, or of a hexadecimal dump of one, and how many bytes are left over.
pub fn read_words(bytes: &[u8]) -> Result<(Vec<u32>, usize), ReadError> {
    if !is_binary(bytes) {
        let is_opcode = |three: &[u8]| matches!(three, [b'O', b'p', b'A'..=b'Z']);
        let start = &bytes[..bytes.len().min(1 << 16)];
        return match hexadecimal(bytes).filter(|bytes| is_binary(bytes)) {
            Some(bytes) => read_words(&bytes),
            None if bytes.starts_with(b"\xff\xfe\x03\0\x02\0#\0") => Err(ReadError::Widened),
            None if bytes.is_empty() => Err(ReadError::Empty),
            None if !start.contains(&0) && start.windows(3).any(is_opcode) => Err(ReadError::Text),
            None => Err(ReadError::Magic),
        };
    }
    let read = if bytes.starts_with(&MAGIC.to_le_bytes()) {
        u32::from_le_bytes
    } else {
        u32::from_be_bytes
    };
    let (words, rest) = bytes.as_chunks();
    if words.len() < HEADER_WORDS {
        return Err(ReadError::Short);
    }
    Ok((words.iter().copied().map(read).collect(), rest.len()))
}

/// The bytes of a list of hexadecimal words or bytes, such as a C array's contents. The first item tells which.
fn hexadecimal(dump: &[u8]) -> Option<Vec<u8>> {
    let items = str::from_utf8(dump).ok()?.lines().flat_map(|line| {
        let code = line.split("//").next().unwrap_or_default();
        code.split([' ', '\t', ',', '{', '}']).filter(|item| !item.is_empty())
    });
    let mut bytes = Vec::new();
    let mut size = None;
    for item in items {
        let digits = ["0x", "0X", "x", "X"]
            .iter()
            .find_map(|prefix| item.strip_prefix(prefix))
            .unwrap_or(item);
        let size = *size.get_or_insert(if digits.len() > 2 { 4 } else { 1 });
        for at in (0..digits.len()).step_by(2 * size) {
            let value =
                u32::from_str_radix(digits.get(at..digits.len().min(at + 2 * size))?, 16).ok()?;
            bytes.extend(&value.to_le_bytes()[..size]);
        }
    }
    Some(bytes)
}

#[test]
fn every_form_gives_the_same_words() {
    let words = [MAGIC, 0x1_0600, 0, 1, 0];
    let swapped = to_bytes(&words.map(u32::swap_bytes));
    let as_bytes: String = to_bytes(&words).iter().map(|byte| format!("{byte:02x} ")).collect();
    for bytes in [
        &to_bytes(&words),
        &swapped,
        as_bytes.as_bytes(),
        b"// a\n{0x07230203,0x10600,\n0x0, 0x1, 0x0}",
    ] {
        assert_eq!(read_words(bytes), Ok((words.to_vec(), 0)));
    }
    assert_eq!(read_words(&swapped[..19]), Err(ReadError::Short));
    assert_eq!(read_words(b"OpCapability Shader"), Err(ReadError::Text));
}
