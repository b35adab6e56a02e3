//! Offsets to lines and columns, and back.

use spvasm_tree::{TextRange, TextSize, line_starts};

use super::extent::{Encoding, Extent, LineColumn};
use crate::db::Snapshot;

/// Converts many offsets, fastest when they ascend.
pub struct Positions<'a> {
    snapshot: &'a Snapshot,
    encoding: Encoding,
    /// The extent of the text up to the last offset.
    last: Extent,
}

impl Positions<'_> {
    /// The position of an offset, which must be on a character boundary.
    pub fn at(&mut self, offset: TextSize) -> LineColumn {
        let shared = &self.snapshot.shared;
        let offset = offset.min(shared.len());
        let entry = &shared.entries[shared.entry_at(offset)];
        let waypoint = entry.last_waypoint(|waypoint| waypoint.bytes <= offset.into());
        let goes_on_from_last = (waypoint.bytes..=offset.into()).contains(&self.last.bytes);
        if !goes_on_from_last {
            self.last = waypoint;
        }
        let text = entry.chunk.text(self.snapshot);
        let start = (self.last.bytes - entry.start.bytes) as usize;
        let mut end = usize::from(offset - entry.range().start());
        let splits_crlf = text[..end].ends_with('\r') && text[end..].starts_with('\n');
        if splits_crlf {
            end -= 1;
        }
        self.last = self.last + Extent::of(&text[start..end]);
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
        let after = entries.partition_point(|entry| entry.start.position(encoding) <= position);
        let entry = &entries[after - 1];
        let waypoint = entry.last_waypoint(|waypoint| waypoint.position(encoding) <= position);
        let text = &entry.chunk.text(self)[(waypoint.bytes - entry.start.bytes) as usize..];
        let start = waypoint.position(encoding);
        let mut at = 0;
        let mut column = start.column;
        if position.line > start.line {
            let line_breaks = (position.line - start.line) as usize;
            at = line_starts(text).nth(line_breaks - 1).unwrap_or(text.len());
            column = 0;
        }
        for c in text[at..].chars().take_while(|c| !matches!(c, '\n' | '\r')) {
            column += encoding.width(c);
            if column > position.column {
                break;
            }
            at += c.len_utf8();
        }
        TextSize::new(waypoint.bytes + at as u32)
    }

    /// The range of a line, without its line break.
    pub fn line_range(&self, line: u32) -> TextRange {
        let start = self.offset(LineColumn { line, column: 0 }, Encoding::Utf8);
        let end = self.offset(LineColumn { line, column: u32::MAX }, Encoding::Utf8);
        TextRange::new(start, end)
    }
}
