//! A host file that can be edited.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spvasm_tree::{TextRange, TextSize, line_starts};

use crate::evidence::{Evidence, mentions_opcode};
use crate::host::Host;
use crate::offsets::size;
use crate::quoting::Quoting;
use crate::region::Region;

/// The text of a host file with its regions.
#[derive(Debug, Clone)]
pub struct HostFile {
    host: &'static Host,
    text: String,
    /// Where each line starts.
    line_starts: Vec<TextSize>,
    regions: Vec<Region>,
}

/// Whether a fresh read would take a string for a region on the strength of its own literals.
fn is_assembly_by_itself(host: &str, region: &Region) -> bool {
    let parts = region.recipe.parts.iter();
    let mut own = parts.filter(|part| part.borrowed_from.is_none() && part.quoting().is_some());
    own.any(|part| mentions_opcode(&host[part.range])) && Evidence::of(region).is_assembly()
}

impl HostFile {
    /// Reads a text of less than 4 GiB.
    pub fn new(host: &'static Host, text: String) -> HostFile {
        let line_starts = [0].into_iter().chain(line_starts(&text)).map(size).collect();
        let regions = host.regions(&text);
        HostFile { host, text, line_starts, regions }
    }

    /// Its kind.
    pub fn host(&self) -> &'static Host {
        self.host
    }

    /// All its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its regions, in the order of their starts.
    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// The line that holds an offset, from 0.
    pub fn line_of(&self, offset: TextSize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32 - 1
    }

    /// The range of a line, without its line break. A line past the last is empty, at the end of
    /// the text.
    pub fn line_range(&self, line: u32) -> TextRange {
        let start_of = |line: usize| self.line_starts.get(line).copied();
        let start = start_of(line as usize).unwrap_or(TextSize::of(&self.text));
        let end = start_of(line as usize + 1).unwrap_or(TextSize::of(&self.text));
        let text = self.text[TextRange::new(start, end)].trim_end_matches(['\n', '\r']);
        TextRange::at(start, TextSize::of(text))
    }

    /// The index of the region in whose text an offset lies.
    ///
    /// A constant string is part of every region that names it. The first whole module among those
    /// is preferred, since it defines the ids that the string uses.
    pub fn region_at(&self, offset: TextSize) -> Option<usize> {
        let holders = self.regions.iter().enumerate().filter(|(_, it)| it.offset(offset).is_some());
        holders.min_by_key(|(_, region)| !region.is_whole()).map(|(index, _)| index)
    }

    /// The index of the region that has text on a line, from 0, or else whose code is on it.
    pub fn region_on_line(&self, line: u32) -> Option<usize> {
        let line = self.line_range(line);
        let on_line = |region: &&Region| region.range().intersect(line).is_some();
        let innermost = self.regions.iter().filter(on_line).min_by_key(|it| it.range().len())?;
        self.regions.iter().position(|region| std::ptr::eq(region, innermost))
    }

    /// The whole module that a line, from 0, is part of. A debugger runs its text, and maps offsets
    /// with it.
    pub fn module_on_line(&self, line: u32) -> Option<&Region> {
        let region = &self.regions[self.region_on_line(line)?];
        if region.is_whole() {
            return Some(region);
        }
        let own_start = region.host_offset(region.covered(region.range())?.start());
        let holder = &self.regions[self.region_at(own_start)?];
        if holder.is_whole() { Some(holder) } else { None }
    }

    /// Replaces a range of the text, which must lie within it and on character boundaries.
    ///
    /// Typing within a literal changes only the regions that hold it. Any other edit reads the file
    /// again. Either way, a region whose text stays the same keeps its [`Region::content`].
    pub fn edit(&mut self, range: TextRange, insert: &str) {
        self.text.replace_range(Range::<usize>::from(range), insert);
        let new_end = range.start() + TextSize::of(insert);
        self.update_lines(range, new_end);
        if !self.edit_in_literal(range, insert) {
            self.read_again();
        }
    }

    fn update_lines(&mut self, range: TextRange, new_end: TextSize) {
        // An edit can join or part a CR and an LF, so the lines that it touches are found again in
        // full.
        let first = self.line_starts.partition_point(|&start| start < range.start()).max(1);
        let last = self.line_starts.partition_point(|&start| start <= range.end());
        for start in &mut self.line_starts[last..] {
            *start = *start - range.end() + new_end;
        }
        let from = self.line_starts[first - 1];
        let found = line_starts(&self.text[from.into()..]).map(|start| from + size(start));
        let found: Vec<TextSize> = found.take_while(|&start| start <= new_end).collect();
        self.line_starts.splice(first..last, found);
    }

    /// Follows an edit that leaves the host's tokens as they were. It tells whether it could.
    fn edit_in_literal(&mut self, range: TextRange, insert: &str) -> bool {
        let new_end = range.start() + TextSize::of(insert);
        let near = self.regions.iter().filter(|region| region.range().contains_range(range));
        let Some(part) = near.filter_map(|region| region.literal_around(range)).next() else {
            return false;
        };
        let literal = part.range;
        let end = literal.end() - range.end() + new_end;
        let stays =
            |quoting: Quoting| quoting.ends_at(&self.text, literal.start().into(), end.into());
        if !part.quoting().is_some_and(stays) {
            return false;
        }
        // A region can only borrow strings that stand before it.
        for region in self.regions.iter_mut().filter(|it| it.range().end() >= literal.end()) {
            let holds = region.recipe.parts.iter().any(|part| part.range.contains_range(literal));
            if !holds {
                region.shift(literal, range.end(), new_end);
                continue;
            }
            let patch = region.patch_for(&self.text, literal, range, insert);
            region.shift(literal, range.end(), new_end);
            match patch {
                Some(patch) => region.apply(&patch),
                None => *region = Region::decode(&self.text, std::mem::take(&mut region.recipe)),
            }
            let is_owner = region.range().contains_inclusive(literal.start());
            let is_still_assembly = match is_owner {
                true => is_assembly_by_itself(&self.text, region),
                false => Evidence::of(region).allows_assembly(),
            };
            if !is_still_assembly {
                return false;
            }
        }
        true
    }

    fn read_again(&mut self) {
        let old = std::mem::replace(&mut self.regions, self.host.regions(&self.text));
        let mut unused: FxHashMap<&str, Vec<&Region>> = FxHashMap::default();
        for region in old.iter().rev() {
            unused.entry(region.text()).or_default().push(region);
        }
        for region in &mut self.regions {
            let same_text = unused.get_mut(region.text()).and_then(Vec::pop);
            if let Some(earlier) = same_text.filter(|it| it.content == region.content) {
                region.content = Arc::clone(&earlier.content);
            }
        }
    }
}
