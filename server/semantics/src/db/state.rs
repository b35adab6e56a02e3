//! What a document keeps outside salsa: positions, names, and summaries of its chunks.

use std::ops::Range;

use spvasm_grammar::Grammar;
use spvasm_tree::{TextRange, TextSize};

use super::id_set::IdSet;
use super::imports::{Imports, NamedImport};
use super::inputs::{Chunk, ModuleId};
use crate::index::Index;
use crate::inst::{Inst, Key};
use crate::names::Names;
use crate::text::extent::Extent;

/// The part of a snapshot that salsa does not track.
#[derive(Clone)]
pub(crate) struct Shared {
    pub grammar: &'static Grammar,
    /// About how many instructions a chunk holds. It is fixed when the file is loaded.
    pub chunk_size: usize,
    pub modules: Vec<ModuleData>,
    /// The file's chunks in order. There is at least one.
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub(crate) struct ModuleData {
    pub id: ModuleId,
    pub names: Names,
    pub index: Index,
    /// How often each id is used, names and decorations aside.
    pub uses: Vec<u32>,
    pub instruction_count: usize,
    pub imports: Imports,
    /// Its part of [`Shared::entries`].
    pub entries: Range<usize>,
}

/// A chunk's position, and what is known of it without reading it.
#[derive(Clone)]
pub(crate) struct Entry {
    pub chunk: Chunk,
    /// An index into [`Shared::modules`].
    pub module: usize,
    /// The extent of all the text before it.
    pub start: Extent,
    pub extent: Extent,
    /// The key of its first instruction.
    pub first: Key,
    /// It is boxed so that the entries, which every edit walks, lie close together.
    pub summary: Box<Summary>,
}

/// What reading a chunk's text learns beside its instructions. Ranges count from the chunk's start.
#[derive(Clone, Default)]
pub(crate) struct Summary {
    /// The range of each instruction, so that locating one parses nothing else.
    pub spans: Vec<TextRange>,
    /// The extent of the text before every few instructions, so that finding a line reads little.
    pub waypoints: Vec<Extent>,
    /// The comments that say something to us: `;!`, `; Version:` and `RUN:`.
    pub remarks: Vec<TextRange>,
    pub has_unclosed_string: bool,
    /// Its `OpExtInstImport`s.
    pub imports: Vec<NamedImport>,
    /// The sets that its extended instructions name, as they were bound.
    pub sets: Vec<NamedImport>,
    /// The ids that it defines or uses.
    pub mentioned: IdSet,
    /// Its `OpFunction`s and `OpFunctionEnd`s.
    pub boundaries: Vec<Inst>,
}

impl Entry {
    /// The bytes of the file that it holds.
    pub(crate) fn range(&self) -> TextRange {
        TextRange::at(self.start.bytes.into(), self.extent.bytes.into())
    }

    /// The furthest of its start and its waypoints that passes a test, from the start of the file.
    pub(crate) fn last_waypoint(&self, is_passed: impl Fn(Extent) -> bool) -> Extent {
        let waypoints = &self.summary.waypoints;
        let passed = waypoints.partition_point(|&waypoint| is_passed(self.start + waypoint));
        waypoints[..passed].last().map_or(self.start, |&waypoint| self.start + waypoint)
    }
}

impl Shared {
    /// The length of the text.
    pub(crate) fn len(&self) -> TextSize {
        self.entries.last().map_or(0.into(), |last| last.range().end())
    }

    /// The index of the last chunk that starts at or before an offset.
    pub(crate) fn entry_at(&self, offset: TextSize) -> usize {
        self.entries.partition_point(|entry| entry.start.bytes <= offset.into()) - 1
    }

    /// The index of the chunk that holds an instruction.
    pub(crate) fn entry_of(&self, key: Key) -> usize {
        self.entries.partition_point(|entry| entry.first <= key).saturating_sub(1)
    }

    /// Where the chunk with an index starts. Past the last, that is the end of the text.
    pub(crate) fn start_of(&self, index: usize) -> TextSize {
        self.entries.get(index).map_or(self.len(), |entry| entry.range().start())
    }

    pub(crate) fn entries_of(&self, module: &ModuleData) -> &[Entry] {
        &self.entries[module.entries.clone()]
    }

    /// Puts a module's new entries in the place of `window`, and moves those after them.
    pub(crate) fn splice(&mut self, module: usize, window: Range<usize>, entries: Vec<Entry>) {
        let moved = |index: usize| index + entries.len() - window.len();
        self.modules[module].entries.end = moved(self.modules[module].entries.end);
        for later in &mut self.modules[module + 1..] {
            later.entries = moved(later.entries.start)..moved(later.entries.end);
        }
        let first = window.start;
        self.entries.splice(window, entries);
        let before = self.entries[..first].last();
        let mut start = before.map_or(Extent::default(), |entry| entry.start + entry.extent);
        for entry in &mut self.entries[first..] {
            entry.start = start;
            start = start + entry.extent;
        }
    }
}
