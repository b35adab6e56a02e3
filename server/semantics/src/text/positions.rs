//! Offsets to lines and columns, and back. A line ends at LF, CRLF or a lone CR.

use std::ops::Add;

use spvasm_tree::{TextRange, TextSize, line_starts};

use crate::Snapshot;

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
    fn width(self, c: char) -> u32 {
        [c.len_utf8(), c.len_utf16(), 1][self as usize] as u32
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
        let (lines, last) =
            line_starts(text).fold((0, text), |(lines, _), start| (lines + 1, &text[start..]));
        let columns = [last.len(), last.encode_utf16().count(), last.chars().count()]
            .map(|count| count as u32);
        Extent { bytes: text.len() as u32, lines, columns }
    }

    fn position(self, encoding: Encoding) -> LineColumn {
        LineColumn { line: self.lines, column: self.columns[encoding as usize] }
    }
}

impl Add for Extent {
    type Output = Extent;

    fn add(self, next: Extent) -> Extent {
        let columns = std::array::from_fn(|at| {
            next.columns[at] + if next.lines == 0 { self.columns[at] } else { 0 }
        });
        Extent { bytes: self.bytes + next.bytes, lines: self.lines + next.lines, columns }
    }
}

/// Converts many offsets, fastest when they ascend.
pub struct Positions<'a> {
    snapshot: &'a Snapshot,
    encoding: Encoding,
    last: Extent,
}

impl Positions<'_> {
    /// The position of an offset, which must be on a character boundary.
    pub fn at(&mut self, offset: TextSize) -> LineColumn {
        let offset = offset.min(self.snapshot.len());
        let entry = &self.snapshot.shared.entries[self.snapshot.entry_at(offset)];
        if !(entry.start.bytes..=offset.into()).contains(&self.last.bytes) {
            self.last = entry.start;
        }
        let text = entry.chunk.text(self.snapshot);
        let mut end = (u32::from(offset) - entry.start.bytes) as usize;
        end -= usize::from(text[..end].ends_with('\r') && text[end..].starts_with('\n'));
        self.last =
            self.last + Extent::of(&text[(self.last.bytes - entry.start.bytes) as usize..end]);
        self.last.position(self.encoding)
    }
}

impl Snapshot {
    /// A converter for many offsets.
    pub fn positions(&self, encoding: Encoding) -> Positions<'_> {
        Positions { snapshot: self, encoding, last: Extent::default() }
    }

    /// The position of an offset.
    pub fn position(&self, offset: TextSize, encoding: Encoding) -> LineColumn {
        self.positions(encoding).at(offset)
    }

    /// The offset of a position. One past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, position: LineColumn, encoding: Encoding) -> TextSize {
        let entries = &self.shared.entries;
        let entry = &entries
            [entries.partition_point(|entry| entry.start.position(encoding) <= position) - 1];
        let text = entry.chunk.text(self);
        let start = entry.start.position(encoding);
        let (mut at, mut column) = match (position.line - start.line).checked_sub(1) {
            None => (0, start.column),
            Some(breaks) => (line_starts(text).nth(breaks as usize).unwrap_or(text.len()), 0),
        };
        for c in text[at..].chars().take_while(|c| !matches!(c, '\n' | '\r')) {
            column += encoding.width(c);
            if column > position.column {
                break;
            }
            at += c.len_utf8();
        }
        TextSize::new(entry.start.bytes + at as u32)
    }

    /// The range of a line, without its line break.
    pub fn line_range(&self, line: u32) -> TextRange {
        let [start, end] =
            [0, u32::MAX].map(|column| self.offset(LineColumn { line, column }, Encoding::Utf8));
        TextRange::new(start, end)
    }
}
