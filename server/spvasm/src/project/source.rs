//! A file's bytes as text, and text back as the bytes of the same file.

use std::path::Path;

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use spvasm_semantics::TextRange;
use spvasm_tree::{SyntaxKind, lex};

use super::files::{name, read};
use super::write::rewrite;

/// A file's text, and how to write it back.
pub struct Source {
    /// The text, without a byte order mark.
    pub text: String,
    /// Whether some bytes were not valid in the encoding, and now read as U+FFFD.
    is_lossy: bool,
    /// The encoding that a byte order mark named.
    marked_encoding: Option<&'static Encoding>,
}

impl Source {
    /// Reads UTF-8, or UTF-16 with a byte order mark.
    pub fn decode(bytes: &[u8]) -> Source {
        let (text, _, is_lossy) = UTF_8.decode(bytes);
        let marked_encoding = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        Source { text: text.into_owned(), is_lossy, marked_encoding }
    }

    /// The text of a file.
    pub fn read(path: &Path) -> Result<Source> {
        let bytes = read(path)?;
        Ok(Source::decode(&bytes))
    }

    /// The first string that lost bytes in decoding. It would not assemble to what the file holds.
    pub fn damaged_string(&self) -> Option<TextRange> {
        if !self.is_lossy {
            return None;
        }
        let mut strings = lex(&self.text).filter(|token| token.kind == SyntaxKind::String);
        let damaged = strings.find(|token| token.text.contains('\u{fffd}'))?;
        Some(damaged.range())
    }

    /// Writes a new version of the text in the encoding that it came in. It refuses if that would
    /// lose bytes, or if the file no longer holds `self.text`.
    pub fn write_back(&self, path: &Path, text: &str) -> Result<()> {
        ensure!(
            !self.is_lossy,
            "{} is left alone, since some of its bytes would be lost; save it as UTF-8",
            name(path)
        );
        rewrite(path, &self.encode(&self.text), &self.encode(text))
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.marked_encoding else { return text.into() };
        let marked = format!("\u{feff}{text}");
        if encoding == UTF_8 {
            marked.into_bytes()
        } else if encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::Source;

    #[test]
    fn a_file_that_changed_since_it_was_read_is_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.spvasm");
        fs::write(&path, "\u{feff}OpNop\n").unwrap();
        let source = Source::read(&path).unwrap();
        for saved in ["\u{feff}OpNop\n; a new line\n", "\u{feff}OpNip\n", "OpNop\n"] {
            fs::write(&path, saved).unwrap();
            let error = source.write_back(&path, "fixed").unwrap_err();
            assert!(format!("{error:#}").contains("it changed while"), "{error:#}");
            assert_eq!(fs::read_to_string(&path).unwrap(), saved);
        }
        fs::remove_file(&path).unwrap();
        assert!(source.write_back(&path, "fixed").is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

        Source::decode(b"").write_back(&path, "created").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "created");

        // The second write is that of a file which was named twice.
        fs::write(&path, "\u{feff}OpNop\n").unwrap();
        source.write_back(&path, "fixed").unwrap();
        source.write_back(&path, "fixed").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "\u{feff}fixed");
    }
}
