//! Keeps what relates chunks to each other current: their order, their positions, the functions and the target.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;

use super::Document;
use crate::db::{Entry, FIXED, STEADY, Shared};
use crate::target::Stated;
use crate::text::Extent;
use crate::{Chunk, Function, Inst, Key, Target};

/// Salsa's setters do not compare, and every set makes its readers run again.
macro_rules! set_if_changed {
    ($db:expr, $input:ident . $get:ident, $set:ident, $value:expr) => {{
        let value = $value;
        if *$input.$get(&*$db) != value {
            salsa::Setter::to($input.$set(&mut *$db), value);
        }
    }};
}
pub(super) use set_if_changed;

impl Shared {
    /// Puts a module's new entries in the place of `window`, and moves those after them.
    pub(super) fn splice(&mut self, module: usize, window: Range<usize>, entries: Vec<Entry>) {
        let moved = |at: usize, by: usize| at + by - window.len();
        self.modules[module].entries.end = moved(self.modules[module].entries.end, entries.len());
        for later in &mut self.modules[module + 1..] {
            later.entries =
                moved(later.entries.start, entries.len())..moved(later.entries.end, entries.len());
        }
        self.entries.splice(window.clone(), entries);
        let mut start = self.entries[..window.start]
            .last()
            .map_or(Extent::default(), |entry| entry.start + entry.extent);
        for entry in &mut self.entries[window.start..] {
            entry.start = start;
            start = start + entry.extent;
        }
    }
}

/// A function as the chunks' boundaries show it.
struct Span {
    header: Inst,
    end: Key,
    is_closed: bool,
    chunks: Range<usize>,
}

fn spans(entries: &[Entry]) -> Vec<Span> {
    const OPEN: Key = Key(u64::MAX);
    let mut spans: Vec<Span> = Vec::new();
    for (at, entry) in entries.iter().enumerate() {
        for boundary in &entry.boundaries {
            if let Some(open) = spans.last_mut().filter(|span| span.end == OPEN) {
                open.is_closed = boundary.op() == Op::FunctionEnd;
                open.end = Key(boundary.key().0 + u64::from(open.is_closed));
                open.chunks.end = at + 1;
            }
            if boundary.op() == Op::Function {
                spans.push(Span {
                    header: boundary.clone(),
                    end: OPEN,
                    is_closed: false,
                    chunks: at..entries.len(),
                });
            }
        }
    }
    spans
}

impl Document {
    /// Sets the order of a module's chunks, and its functions.
    pub(super) fn link(&mut self, module: usize) {
        let data = &self.shared.modules[module];
        let id = data.id;
        let entries = &self.shared.entries[data.entries.clone()];
        let (chunks, spans): (Vec<Chunk>, _) =
            (entries.iter().map(|entry| entry.chunk).collect(), spans(entries));
        let db = &mut self.db;
        let spare = &mut self.spare[module].1;
        let mut old: FxHashMap<Key, Function> =
            id.functions(db).iter().map(|&old| (old.header(db).key(), old)).collect();
        let mut functions = Vec::with_capacity(spans.len());
        let mut of_chunk = vec![Vec::new(); chunks.len()];
        for Span { header, end, is_closed, chunks: span } in spans {
            let keys = header.key()..end;
            let held = chunks[span.clone()].to_vec();
            let function = match old.remove(&header.key()).or_else(|| spare.pop()) {
                Some(function) => {
                    set_if_changed!(db, function.header, set_header, header);
                    set_if_changed!(db, function.keys, set_keys, keys);
                    set_if_changed!(db, function.is_closed, set_is_closed, is_closed);
                    set_if_changed!(db, function.chunks, set_chunks, held);
                    function
                }
                None => Function::builder(id, header, keys, is_closed, held)
                    .durability(STEADY)
                    .module_durability(FIXED)
                    .new(db),
            };
            functions.push(function);
            of_chunk[span].iter_mut().for_each(|list| list.push(function));
        }
        spare.extend(old.into_values());
        for (at, (&chunk, functions)) in chunks.iter().zip(of_chunk).enumerate() {
            set_if_changed!(
                db,
                chunk.neighbours,
                set_neighbours,
                [chunks[..at].last().copied(), chunks.get(at + 1).copied()]
            );
            set_if_changed!(db, chunk.functions, set_functions, functions);
        }
        set_if_changed!(db, id.chunks, set_chunks, chunks);
        set_if_changed!(db, id.functions, set_functions, functions);
    }

    /// Decides each module's target from the settings and the comments.
    pub(super) fn retarget(&mut self) {
        let mut of_file = Stated::default();
        let mut of_modules = Vec::new();
        for module in self.modules() {
            let header_end = module.header_end();
            let mut stated = Stated::default();
            for (range, comment) in module.remarks() {
                stated.read(comment, range.start() < header_end);
            }
            of_file.fall_back_on(stated);
            of_modules.push((module.id(), stated));
        }
        for (id, mut stated) in of_modules {
            // A module's own comments outrank those of the rest of its file.
            stated.fall_back_on(of_file);
            let target = Target::decide(&self.settings, stated);
            set_if_changed!(&mut self.db, id.target, set_target, target);
        }
    }
}
