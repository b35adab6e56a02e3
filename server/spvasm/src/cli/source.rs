//! A file's bytes as text, and text back as the bytes of the same file.

use std::path::Path;

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use spvasm_tree::{SyntaxKind, lex};
use spvasm_validate::code;

use super::files::{name, read, write};
use super::report::Finding;

/// A file's text, and how to write it back.
pub struct Source {
    /// The text, without a byte order mark.
    pub text: String,
    /// Whether some bytes were not valid in the encoding, and now read as U+FFFD.
    is_lossy: bool,
    /// The encoding that a byte order mark named.
    mark: Option<&'static Encoding>,
}

impl Source {
    /// Reads UTF-8, or UTF-16 with a byte order mark.
    pub fn decode(bytes: &[u8]) -> Source {
        let (text, _, is_lossy) = UTF_8.decode(bytes);
        Source {
            text: text.into_owned(),
            is_lossy,
            mark: Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
        }
    }

    /// The text of a file.
    pub fn read(path: &Path) -> Result<Source> {
        read(path).map(|bytes| Source::decode(&bytes))
    }

    /// The first string that lost bytes in decoding, and so would not assemble to what the file holds.
    pub fn damaged_string(&self) -> Option<Finding> {
        let mut tokens = lex(&self.text).take_while(|_| self.is_lossy);
        let string = tokens
            .find(|token| token.kind == SyntaxKind::String && token.text.contains('\u{fffd}'))?;
        Some(Finding::error(
            code::LITERAL,
            string.range(),
            "this string is not UTF-8, as SPIR-V requires; save the file as UTF-8",
        ))
    }

    /// Writes a new version of the text in the encoding that it came in, unless that would lose bytes.
    pub fn write_back(&self, path: &Path, text: &str) -> Result<()> {
        ensure!(
            !self.is_lossy,
            "{} is left alone, since some of its bytes would be lost; save it as UTF-8",
            name(path)
        );
        let Some(encoding) = self.mark else { return write(path, text.as_bytes()) };
        let text = format!("\u{feff}{text}");
        let unit = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        write(
            path,
            &if encoding == UTF_8 {
                text.into_bytes()
            } else {
                text.encode_utf16().flat_map(unit).collect()
            },
        )
    }
}
