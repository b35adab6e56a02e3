//! How a host writes text.

use crate::cpp::lexer::{quoted_length, raw_length};

/// The ways in which a host holds text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quoting {
    /// Lines, each after the same indentation or quotation marks as the first.
    Lines,
    /// A C++ raw string, whose delimiter has this many bytes.
    Raw { delimiter: u8 },
    /// A C string with escapes.
    Quoted,
    /// A C character with escapes, which no edit may change.
    Character,
}

impl Quoting {
    /// Whether a backslash begins an escape.
    pub(crate) fn has_escapes(self) -> bool {
        matches!(self, Quoting::Quoted | Quoting::Character)
    }

    /// Whether the literal whose text begins at `start` certainly ends at `end`.
    pub(crate) fn ends_at(self, host: &str, start: usize, end: usize) -> bool {
        let length = match self {
            Quoting::Lines | Quoting::Character => None,
            Quoting::Raw { delimiter } => {
                raw_length(raw_delimiter(host, start, delimiter), &host[start..])
            }
            Quoting::Quoted => quoted_length(b'"', &host[start..]).ok(),
        };
        length == Some(end - start)
    }
}

/// The delimiter of the raw string whose text begins at `start`.
pub(crate) fn raw_delimiter(host: &str, start: usize, length: u8) -> &str {
    let parenthesis = start - 1;
    &host[parenthesis - usize::from(length)..parenthesis]
}
