//! The state of one request, and what all kinds of item share.

use spvasm_semantics::writer::Writer;
use spvasm_semantics::{TextRange, TextSize};
use spvasm_tree::Edit;

use super::item::{Completions, Item, LIMIT};
use super::ranking::Missing;
use crate::support::needs::enable;
use crate::typing::cursor::Cursor;

pub(super) struct Completer<'a> {
    pub cursor: Cursor<'a>,
    /// It writes the edits of one item at a time.
    pub writer: Writer<'a>,
    pub found: Completions,
}

impl<'a> Completer<'a> {
    pub fn new(cursor: Cursor<'a>) -> Self {
        let writer = match cursor.indent() {
            Some(indent) if cursor.starts_instruction() => {
                Writer::typing(cursor.module, indent.start())
            }
            _ => Writer::new(cursor.module),
        };
        let found = Completions { range: cursor.word, ..Completions::default() };
        Completer { cursor, writer, found }
    }

    /// The first candidates that the list has room for. Only those need to be made into items.
    pub fn best<T, R: Ord>(&mut self, mut candidates: Vec<T>, rank: impl Fn(&T) -> R) -> Vec<T> {
        let room = LIMIT.saturating_sub(self.found.items.len());
        self.found.is_incomplete |= candidates.len() > room;
        candidates.sort_by_key(rank);
        candidates.truncate(room);
        candidates
    }

    pub fn add(&mut self, item: Item) {
        self.found.items.push(item);
    }

    /// Makes an item declare the capabilities and extensions that it needs.
    pub fn declare_needs(&mut self, item: &mut Item, missing: &Missing) {
        let Some(needs) = missing else {
            item.note = Some("not for this target".into());
            return;
        };
        if needs.is_empty() {
            return;
        }
        let names: Vec<_> = needs.iter().map(|need| need.name()).collect();
        item.note = Some(format!("adds {}", names.join(", ")));
        enable(&mut self.writer, needs);
        item.edits = self.writer.finish();
    }

    /// Lays out an item that starts its line in the style of the file.
    pub fn align(&mut self, item: &mut Item) {
        let Some(indent_range) = self.cursor.indent() else { return };
        let style = self.writer.style_at(self.cursor.offset);
        let indent = self.cursor.module.db().slice(indent_range);
        // The part of the typed indent that the item's first line keeps.
        let mut kept = 0;
        for text in std::iter::once(&mut item.text).chain(&mut item.snippet) {
            let lines: Vec<_> = text.split('\n').map(|line| style.line(&indent, line)).collect();
            let laid_out = lines.join(style.line_end);
            kept = indent.bytes().zip(laid_out.bytes()).take_while(|(old, new)| old == new).count();
            *text = laid_out[kept..].to_owned();
        }
        if kept < indent.len() {
            let start = indent_range.start() + TextSize::of(&indent[..kept]);
            let surplus = TextRange::new(start, indent_range.end());
            let index = item.edits.partition_point(|edit| edit.range.start() <= start);
            item.edits.insert(index, Edit { range: surplus, text: String::new() });
        }
    }

    pub fn finish(mut self) -> Completions {
        let start = TextRange::empty(self.found.range.start());
        for item in &mut self.found.items {
            absorb_insertions(item, start);
        }
        // An editor selects the first item. If that is the word as it stands, Enter can end the
        // line.
        let word = self.cursor.module.db().slice(self.found.range);
        if let Some(index) = self.found.items.iter().position(|item| item.label == word) {
            self.found.items[..=index].rotate_right(1);
        }
        self.found
    }
}

/// Moves what an item inserts at its own start into its text, since editors refuse two edits there.
fn absorb_insertions(item: &mut Item, start: TextRange) {
    let insertions = item.edits.extract_if(.., |edit| edit.range == start);
    let above: String = insertions.map(|edit| edit.text).collect();
    item.text.insert_str(0, &above);
    if let Some(snippet) = &mut item.snippet {
        snippet.insert_str(0, &above);
    }
}
