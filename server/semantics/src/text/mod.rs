//! The text of a snapshot, and the way between it and instructions. Salsa tracks none of the positions.

mod positions;
mod source_map;

use spvasm_tree::{TextRange, TextSize};

pub(crate) use self::positions::Extent;
pub use self::positions::{Encoding, LineColumn, Positions};
pub use self::source_map::{Hit, Piece};
use crate::Snapshot;
use crate::db::Entry;

impl Snapshot {
    /// The length of the text.
    pub fn len(&self) -> TextSize {
        self.shared.entries.last().map_or(0, |last| last.start.bytes + last.extent.bytes).into()
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.len() == 0.into()
    }

    /// A copy of all the text.
    pub fn text(&self) -> String {
        self.slice(TextRange::up_to(self.len()))
    }

    /// A copy of part of the text.
    pub fn slice(&self, range: TextRange) -> String {
        let mut text = String::with_capacity(range.len().into());
        for piece in self.pieces(range) {
            text += piece
                .range
                .intersect(range)
                .map_or("", |part| &piece.text()[part - piece.range.start()]);
        }
        text
    }

    /// The comments that say something to us (`;!`, `; Version:` and `RUN:`), in order, with their ranges.
    pub fn remarks(&self) -> impl Iterator<Item = (TextRange, &str)> {
        self.remarks_of(&self.shared.entries)
    }

    pub(crate) fn remarks_of<'a>(
        &'a self,
        entries: &'a [Entry],
    ) -> impl Iterator<Item = (TextRange, &'a str)> {
        entries.iter().flat_map(|entry| {
            let read = |&range: &TextRange| {
                (range + TextSize::new(entry.start.bytes), &entry.chunk.text(self)[range])
            };
            entry.outline.remarks.iter().map(read)
        })
    }

    /// The index of the last chunk that starts at or before an offset.
    pub(crate) fn entry_at(&self, offset: TextSize) -> usize {
        self.shared.entries.partition_point(|entry| entry.start.bytes <= offset.into()) - 1
    }
}
