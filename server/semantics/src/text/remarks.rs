//! The comments that say something to us: `;!`, `; Version:` and `RUN:`.

use spvasm_tree::{TextRange, TextSize, comments};

use crate::db::Snapshot;
use crate::db::state::Entry;
use crate::module::Module;
use crate::target::IgnoredVersion;

fn remarks_in<'a>(
    db: &'a Snapshot,
    entries: &'a [Entry],
) -> impl Iterator<Item = (TextRange, &'a str)> {
    entries.iter().flat_map(move |entry| {
        let start = entry.range().start();
        let ranges = entry.summary.remarks.iter();
        ranges.map(move |&range| (range + start, &entry.chunk.text(db)[range]))
    })
}

impl Snapshot {
    /// The comments that say something to us, in order, with their ranges.
    pub fn remarks(&self) -> impl Iterator<Item = (TextRange, &str)> {
        remarks_in(self, &self.shared.entries)
    }
}

/// Salsa does not track these: they are for the editor, never for a query.
impl<'a> Module<'a> {
    /// Its part of [`Snapshot::remarks`].
    pub fn remarks(self) -> impl Iterator<Item = (TextRange, &'a str)> {
        remarks_in(self.db, self.entries())
    }

    /// Where its first instruction starts, or where it ends if it has none.
    pub fn header_end(self) -> TextSize {
        let first = &self.entries()[0];
        match first.summary.spans.first() {
            Some(span) => first.range().start() + span.start(),
            None => first.range().end(),
        }
    }

    /// The first comment that is meant to state its version, where no comment does state it.
    pub fn ignored_version(self) -> Option<IgnoredVersion> {
        let header_end = self.header_end();
        let mut ignored = None;
        for (range, comment) in self.remarks() {
            let Some(version) = comments::intended_version(comment) else { continue };
            let is_misspelt = comments::stated_version(comment).is_none();
            let is_late = range.start() >= header_end;
            if !is_misspelt && !is_late {
                return None;
            }
            ignored.get_or_insert(IgnoredVersion { range, version, is_misspelt, is_late });
        }
        ignored
    }
}
