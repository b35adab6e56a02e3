//! Keeps what relates a module's chunks to each other current: their order, and its functions.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;

use super::store::{Store, set_if_changed};
use crate::db::Snapshot;
use crate::db::inputs::{Chunk, FIXED, Function, FunctionPart, ModuleId, STEADY};
use crate::db::state::Entry;
use crate::inst::{Inst, Key};

/// A function as the chunks' boundaries show it.
struct Span {
    header: Inst,
    /// Just past the key of its last instruction.
    end: Key,
    is_closed: bool,
    /// Indexes among the module's chunks.
    chunks: Range<usize>,
}

impl Span {
    fn keys(&self) -> Range<Key> {
        self.header.key()..self.end
    }
}

fn spans(entries: &[Entry]) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut open: Option<Span> = None;
    for (at, entry) in entries.iter().enumerate() {
        for boundary in &entry.summary.boundaries {
            let is_end = boundary.op() == Op::FunctionEnd;
            if let Some(mut span) = open.take() {
                span.is_closed = is_end;
                span.end = if is_end { Key(boundary.key().0 + 1) } else { boundary.key() };
                span.chunks.end = at + 1;
                spans.push(span);
            }
            if !is_end {
                open = Some(Span {
                    header: boundary.clone(),
                    end: Key(u64::MAX),
                    is_closed: false,
                    chunks: at..entries.len(),
                });
            }
        }
    }
    spans.extend(open);
    spans
}

/// Gives a function's input, or a new one, the values of a span. `chunks` are all of the module's.
fn store_function(
    db: &mut Snapshot,
    module: ModuleId,
    reused: Option<Function>,
    span: Span,
    chunks: &[Chunk],
) -> Function {
    let keys = span.keys();
    let own_chunks = chunks[span.chunks].to_vec();
    let Some(function) = reused else {
        return Function::builder(module, span.header, keys, span.is_closed, own_chunks)
            .durability(STEADY)
            .module_durability(FIXED)
            .new(db);
    };
    set_if_changed!(db, function.header, set_header, span.header);
    set_if_changed!(db, function.keys, set_keys, keys);
    set_if_changed!(db, function.is_closed, set_is_closed, span.is_closed);
    set_if_changed!(db, function.chunks, set_chunks, own_chunks);
    function
}

impl Store {
    /// Sets the order of a module's chunks, and its functions.
    pub fn link(&mut self, module: usize) {
        let data = &self.db.shared.modules[module];
        let id = data.id;
        let entries = self.db.shared.entries_of(data);
        let chunks: Vec<Chunk> = entries.iter().map(|entry| entry.chunk).collect();
        let spans = spans(entries);

        let db = &mut self.db;
        let spares = &mut self.spares[module].functions;
        let mut old_by_key: FxHashMap<Key, Function> =
            id.functions(db).iter().map(|&old| (old.header(db).key(), old)).collect();
        let mut functions = Vec::with_capacity(spans.len());
        let mut parts_by_chunk = vec![Vec::new(); chunks.len()];
        for span in spans {
            let touched = span.chunks.clone();
            let keys = span.keys();
            let result = span.header.result();
            let reused = old_by_key.remove(&span.header.key()).or_else(|| spares.pop());
            let function = store_function(db, id, reused, span, &chunks);
            functions.push(function);
            let part = FunctionPart { function, id: result, keys, is_long: touched.len() > 1 };
            for parts in &mut parts_by_chunk[touched] {
                parts.push(part.clone());
            }
        }
        spares.extend(old_by_key.into_values());

        for (at, parts) in parts_by_chunk.into_iter().enumerate() {
            let chunk = chunks[at];
            let neighbours = [chunks[..at].last().copied(), chunks.get(at + 1).copied()];
            set_if_changed!(db, chunk.neighbours, set_neighbours, neighbours);
            let own_functions: Vec<Function> = parts.iter().map(|part| part.function).collect();
            set_if_changed!(db, chunk.functions, set_functions, own_functions);
            set_if_changed!(db, chunk.parts, set_parts, parts);
        }
        set_if_changed!(db, id.chunks, set_chunks, chunks);
        set_if_changed!(db, id.functions, set_functions, functions);
    }
}
