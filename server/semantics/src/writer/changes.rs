//! The writer, and its changes to instructions that exist.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_tree::{Edit, TextRange, TextSize, apply_edits};

use super::lines;
use super::slot::Slot;
use super::style::{LINE_BREAKS, Style};
use crate::db::Chunk;
use crate::inst::{Inst, Place};
use crate::module::Module;
use crate::section::Section;

/// Gathers the edits of one change to one module.
pub struct Writer<'a> {
    /// The module as it is before the change.
    pub module: Module<'a>,
    edits: Vec<Edit>,
    /// What the change adds: the names of its ids, its declarations, and what it has claimed.
    pub(super) introduced: FxHashSet<String>,
    /// The `%name` of each type and constant that the change has asked for, by its text after `=`.
    pub(super) declared: FxHashMap<String, String>,
    /// The last number that made a name unique, by that name.
    pub(super) last_numbers: FxHashMap<String, usize>,
    /// The start of a line that is being typed.
    ///
    /// The parser may take that line for more operands of the instruction before it.
    pub(super) typed_line: Option<TextSize>,
    pub(super) styles: FxHashMap<Chunk, Style>,
    pub(super) section_ends: Vec<(Section, Slot)>,
}

impl<'a> Writer<'a> {
    /// A writer with no edits yet.
    pub fn new(module: Module<'a>) -> Self {
        Writer {
            module,
            edits: Vec::new(),
            introduced: FxHashSet::default(),
            declared: FxHashMap::default(),
            last_numbers: FxHashMap::default(),
            typed_line: None,
            styles: FxHashMap::default(),
            section_ends: Vec::new(),
        }
    }

    /// A writer for a completion on the line that starts at an offset.
    pub fn typing(module: Module<'a>, line_start: TextSize) -> Self {
        Writer { typed_line: Some(line_start), ..Writer::new(module) }
    }

    /// The edits so far, in order. The writer is then ready for another change.
    pub fn finish(&mut self) -> Vec<Edit> {
        let mut edits = std::mem::take(&mut self.edits);
        self.discard();
        // At one offset, insertions come first, and then the longest replacement.
        edits.sort_by_key(|edit| {
            (edit.range.start(), !edit.range.is_empty(), Reverse(edit.range.end()))
        });
        let mut kept = Vec::new();
        let mut covered = TextSize::new(0);
        for edit in edits {
            // An edit within a removed instruction is dropped.
            let is_clear = edit.range.start() >= covered;
            covered = covered.max(edit.range.end());
            if is_clear {
                kept.push(edit);
            }
        }
        kept
    }

    /// The module's text after the change, without the other modules of its file.
    pub fn finish_as_text(&mut self) -> String {
        let range = self.module.range();
        let mut edits = self.finish();
        for edit in &mut edits {
            edit.range -= range.start();
        }
        apply_edits(&self.module.db().slice(range), &edits)
    }

    /// Forgets the change so far.
    pub fn discard(&mut self) {
        self.edits.clear();
        self.introduced.clear();
        self.declared.clear();
        self.last_numbers.clear();
    }

    /// What the change so far adds to the module. No change that is applied with it may add the
    /// same.
    pub fn introduced(&self) -> Vec<String> {
        self.introduced.iter().cloned().collect()
    }

    /// Notes something that the change adds, such as a decoration, and tells whether that is new.
    pub fn claim(&mut self, what: String) -> bool {
        self.introduced.insert(what)
    }

    /// Puts a text in place of a range.
    pub fn edit(&mut self, range: TextRange, text: impl Into<String>) {
        self.edits.push(Edit { range, text: text.into() });
    }

    /// Puts a text in place of a token.
    pub fn replace(&mut self, place: impl Into<Place>, text: impl Into<String>) {
        self.edit(self.module.db().range(place), text);
    }

    /// Adds an operand after an instruction's last one, and so before any stray tokens below.
    pub fn append(&mut self, inst: &Inst, operand: &str) {
        let last = match inst.args_from(0).next_back() {
            Some(arg) => Place::from(arg),
            None => inst.whole_place(),
        };
        let end = self.module.db().range(last).end();
        self.edit(TextRange::empty(end), format!(" {operand}"));
    }

    /// Removes a token, and the spaces before it.
    pub fn remove_token(&mut self, place: impl Into<Place>) {
        let place = place.into();
        let token = self.module.db().range(place);
        let piece = self.module.db().piece_of(place.key);
        let before = &piece.text()[..usize::from(token.start() - piece.range.start())];
        let start = piece.range.start() + TextSize::of(before.trim_end_matches([' ', '\t']));
        self.edit(TextRange::new(start, token.end()), "");
    }

    /// Removes an instruction, and its line if nothing else is there. Comments stay.
    pub fn remove(&mut self, inst: &Inst) {
        self.edit(lines::range_to_remove(self.module, inst), "");
    }

    /// Writes an instruction on a line of its own.
    pub fn insert(&mut self, slot: &Slot, code: &str) {
        self.insert_lines(slot, &slot.style.line(&slot.indent, code));
    }

    /// Writes whole lines as they are.
    pub fn insert_lines(&mut self, slot: &Slot, lines: &str) {
        let line_end = slot.style.line_end;
        let lines = lines.trim_end_matches(LINE_BREAKS);
        let text = if !slot.is_inline {
            format!("{lines}{line_end}")
        } else if slot.offset == self.module.db().len() {
            format!("{line_end}{lines}")
        } else {
            format!("{line_end}{lines}{line_end}")
        };
        self.edit(TextRange::empty(slot.offset), text);
    }

    /// Moves an instruction with the comments above and after it. It gives `false` if it is there.
    #[must_use]
    pub fn move_to(&mut self, inst: &Inst, slot: &Slot) -> bool {
        let own_lines = lines::with_comments(self.module, inst);
        let range = own_lines.unwrap_or_else(|| lines::extent(self.module, inst));
        if range.contains_inclusive(slot.offset) {
            return false;
        }
        let text = self.module.db().slice(range);
        self.edit(range, "");
        if own_lines.is_some() {
            self.insert_lines(slot, &text);
        } else {
            self.insert(slot, &text);
        }
        true
    }
}
