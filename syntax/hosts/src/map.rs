//! Offsets of a region to those of its host, and back.

use spvasm_tree::{TextRange, TextSize};

use crate::content::Segment;
use crate::recipe::Part;
use crate::region::Region;

impl Region {
    pub(crate) fn part_of(&self, segment: &Segment) -> &Part {
        &self.recipe.parts[segment.part]
    }

    /// The segment that holds the character at an offset, or else the last.
    pub(crate) fn segment_from(&self, offset: TextSize) -> &Segment {
        let segments = &self.content.segments;
        let index = segments.partition_point(|segment| segment.text.end() <= offset);
        &segments[index.min(segments.len() - 1)]
    }

    /// The segment that holds the character before an offset, or else the first.
    pub(crate) fn segment_up_to(&self, offset: TextSize) -> &Segment {
        let segments = &self.content.segments;
        let index = segments.partition_point(|segment| segment.text.end() < offset);
        &segments[index.min(segments.len() - 1)]
    }

    /// The segment that text inserted at an offset would join: that of the line which the offset is
    /// on.
    pub(crate) fn segment_at(&self, offset: TextSize) -> &Segment {
        let before = &self.text().as_bytes()[..usize::from(offset).min(self.text().len())];
        match before.last() {
            None | Some(b'\n' | b'\r') => self.segment_from(offset),
            Some(_) => self.segment_up_to(offset),
        }
    }

    /// The host's offset for an offset within a segment. An offset inside an escape stands for its
    /// start.
    pub(crate) fn host_offset_in(&self, segment: &Segment, offset: TextSize) -> TextSize {
        let within = if offset >= segment.text.end() {
            segment.host.end()
        } else if segment.is_verbatim {
            segment.host.start() + (offset - segment.text.start())
        } else {
            segment.host.start()
        };
        self.part_of(segment).range.start() + within
    }

    /// The host's offset for a position in the region's text.
    pub fn host_offset(&self, offset: TextSize) -> TextSize {
        self.host_offset_in(self.segment_at(offset), offset)
    }

    /// The host's bytes for a range of the region's text, with any quotes and comments between its
    /// literals.
    ///
    /// A range that goes on in a string that stands elsewhere is cut at the end of its first
    /// literal.
    pub fn host_range(&self, range: TextRange) -> TextRange {
        if range.is_empty() {
            return TextRange::empty(self.host_offset(range.start()));
        }
        let first = self.segment_from(range.start());
        let last = self.segment_up_to(range.end());
        let start = self.host_offset_in(first, range.start());
        let end = match last.is_verbatim {
            true => self.host_offset_in(last, range.end()),
            false => self.host_offset_in(last, last.text.end()),
        };
        let is_one_string = self.part_of(first).borrowed_from == self.part_of(last).borrowed_from;
        if is_one_string && start <= end {
            return TextRange::new(start, end);
        }
        TextRange::new(start, self.part_of(first).range.end())
    }

    /// The segments of the part with an index.
    pub(crate) fn segments_of(&self, part: usize) -> &[Segment] {
        let segments = &self.content.segments;
        let start = segments.partition_point(|segment| segment.part < part);
        let end = segments.partition_point(|segment| segment.part <= part);
        &segments[start..end]
    }

    /// The index of the literal that holds an offset of the host. Its ends count as inside.
    pub(crate) fn literal_at(&self, host: TextSize) -> Option<usize> {
        let holds = |part: &Part| part.quoting().is_some() && part.range.contains_inclusive(host);
        self.recipe.parts.iter().position(holds)
    }

    /// The region's offset for one of the host, or `None` outside the region's literals.
    pub fn offset(&self, host: TextSize) -> Option<TextSize> {
        self.offset_in(self.literal_at(host)?, host)
    }

    /// The region's offset for one of the host that lies in the part with an index.
    fn offset_in(&self, part: usize, host: TextSize) -> Option<TextSize> {
        let within = host - self.recipe.parts[part].range.start();
        let segments = self.segments_of(part);
        let index = segments.partition_point(|segment| segment.host.end() <= within);
        Some(match segments.get(index) {
            Some(segment) if segment.is_verbatim => {
                segment.text.start() + (within - segment.host.start())
            }
            Some(segment) => segment.text.start(),
            None => segments.last()?.text.end(),
        })
    }

    /// The part of the region's text whose own literals lie within a range of the host, if there is
    /// any.
    pub fn covered(&self, host: TextRange) -> Option<TextRange> {
        let mut covered: Option<TextRange> = None;
        for (index, part) in self.recipe.parts.iter().enumerate() {
            if part.borrowed_from.is_some() || part.quoting().is_none() {
                continue;
            }
            let Some(common) = part.range.intersect(host) else { continue };
            let start = self.offset_in(index, common.start())?;
            let here = TextRange::new(start, self.offset_in(index, common.end())?.max(start));
            covered = Some(covered.map_or(here, |earlier| earlier.cover(here)));
        }
        covered
    }

    /// Whether a range of the region's text is written in one literal, and not by code.
    pub fn is_literal(&self, range: TextRange) -> bool {
        let first = self.segment_from(range.start());
        self.part_of(first).quoting().is_some()
            && first.part == self.segment_up_to(range.end()).part
    }

    /// Whether it names a constant string.
    pub fn borrows_any(&self) -> bool {
        self.recipe.parts.iter().any(|part| part.borrowed_from.is_some())
    }

    /// Whether a range of the host touches a constant string that the region only names.
    pub fn borrows(&self, host: TextRange) -> bool {
        let mut borrowed = self.recipe.parts.iter().filter(|part| part.borrowed_from.is_some());
        borrowed.any(|part| part.range.intersect(host).is_some())
    }

    /// Whether the character at an offset belongs to a constant string that the region only names.
    pub fn is_borrowed(&self, offset: TextSize) -> bool {
        self.part_of(self.segment_from(offset)).borrowed_from.is_some()
    }
}
