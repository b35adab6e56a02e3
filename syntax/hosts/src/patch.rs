//! Follows a keystroke in a region without decoding the region again.

use std::ops::Range;
use std::sync::Arc;

use spvasm_tree::{TextRange, TextSize};

use crate::content::Content;
use crate::placeholders::Placeholders;
use crate::region::Region;

/// An edit of the host that is the same edit of a region's text.
pub(crate) struct Patch<'a> {
    segment: usize,
    /// What it replaces in the region's text.
    range: TextRange,
    insert: &'a str,
}

impl Region {
    /// The patch for an edit of the host, if the edit can neither make nor change an escape or a
    /// hole.
    ///
    /// `host` has the edit already, and the region does not. `literal` is the old range of the
    /// edited literal.
    pub(crate) fn patch_for<'a>(
        &self,
        host: &str,
        literal: TextRange,
        range: TextRange,
        insert: &'a str,
    ) -> Option<Patch<'a>> {
        let is_plain = self.recipe.placeholders == Placeholders::Template
            && self.recipe.replaced_words.is_empty()
            && self.content.holes().is_empty();
        let follows_dollar = host[..range.start().into()].ends_with('$');
        if !is_plain || follows_dollar || insert.contains(['\\', '$']) {
            return None;
        }
        let part = self.only_part_at(literal)?;
        let within = range - literal.start();
        let segments = &self.content.segments;
        let before =
            segments.partition_point(|it| (it.part, it.host.start()) < (part, within.start()));
        // Text that is typed straight after an escape may lengthen it, so the segment begins
        // earlier.
        let index = if within.start() == TextSize::new(0) { before } else { before - 1 };
        let segment = &segments[index];
        let is_emptied = segment.host == within && insert.is_empty();
        if !segment.is_verbatim || !segment.host.contains_range(within) || is_emptied {
            return None;
        }
        let range = within - segment.host.start() + segment.text.start();
        Some(Patch { segment: index, range, insert })
    }

    /// The index of the part with a range, unless the region names its string twice.
    fn only_part_at(&self, range: TextRange) -> Option<usize> {
        let mut parts = self.recipe.parts.iter();
        let index = parts.position(|part| part.range == range)?;
        if parts.any(|part| part.range == range) { None } else { Some(index) }
    }

    /// Changes the text in place. The content becomes another object, though nothing is copied.
    pub(crate) fn apply(&mut self, patch: &Patch<'_>) {
        let content = Arc::make_mut(&mut self.content);
        content.replace(patch);
        content.judge(self.recipe.extent);
    }
}

impl Content {
    fn replace(&mut self, patch: &Patch<'_>) {
        self.text.replace_range(Range::<usize>::from(patch.range), patch.insert);
        let inserted = TextSize::of(patch.insert);
        let moved = |offset: TextSize| offset + inserted - patch.range.len();
        let moved_range =
            |range: TextRange| TextRange::new(moved(range.start()), moved(range.end()));
        let [edited, later @ ..] = &mut self.segments[patch.segment..] else { return };
        edited.text = TextRange::new(edited.text.start(), moved(edited.text.end()));
        edited.host = TextRange::new(edited.host.start(), moved(edited.host.end()));
        for segment in later {
            segment.text = moved_range(segment.text);
            if segment.part == edited.part {
                segment.host = moved_range(segment.host);
            }
        }
    }
}
