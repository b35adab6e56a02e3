//! How far a text reaches, in lines and columns. A line ends at LF, CRLF or a lone CR.

use std::ops::Add;

use spvasm_tree::line_starts;

/// The unit of a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// Bytes.
    Utf8,
    /// UTF-16 code units.
    Utf16,
    /// Characters.
    Utf32,
}

impl Encoding {
    pub(crate) fn width(self, c: char) -> u32 {
        match self {
            Encoding::Utf8 => c.len_utf8() as u32,
            Encoding::Utf16 => c.len_utf16() as u32,
            Encoding::Utf32 => 1,
        }
    }
}

/// A position. Both numbers start at 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// How far a text reaches. Adding extents is joining texts, as long as no CRLF is cut in two.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Extent {
    pub bytes: u32,
    lines: u32,
    /// The length of the last line, by [`Encoding`].
    columns: [u32; 3],
}

impl Extent {
    pub(crate) fn of(text: &str) -> Extent {
        let bytes = text.as_bytes();
        // Counting one byte is vectorized, and several times faster than visiting each line.
        let lines = if memchr::memchr(b'\r', bytes).is_some() {
            line_starts(text).count()
        } else {
            memchr::memchr_iter(b'\n', bytes).count()
        };
        let last_start = memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |at| at + 1);
        let last = &text[last_start..];
        let columns = if last.is_ascii() {
            [last.len(); 3]
        } else {
            [last.len(), last.encode_utf16().count(), last.chars().count()]
        };
        Extent {
            bytes: text.len() as u32,
            lines: lines as u32,
            columns: columns.map(|count| count as u32),
        }
    }

    /// The position of its end.
    pub(crate) fn position(self, encoding: Encoding) -> LineColumn {
        LineColumn { line: self.lines, column: self.columns[encoding as usize] }
    }
}

impl Add for Extent {
    type Output = Extent;

    #[inline]
    fn add(self, next: Extent) -> Extent {
        let mut columns = next.columns;
        if next.lines == 0 {
            for (column, before) in columns.iter_mut().zip(self.columns) {
                *column += before;
            }
        }
        Extent { bytes: self.bytes + next.bytes, lines: self.lines + next.lines, columns }
    }
}
