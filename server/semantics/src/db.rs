//! The database and its inputs. Each document has a database of its own, so closing it frees everything.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spvasm_grammar::Grammar;
use spvasm_tree::{Import, SyntaxError, TextRange};

use crate::index::Index;
use crate::names::Names;
use crate::text::Extent;
use crate::{Inst, Key, Module, Target};

/// For a field that is never set again. Salsa records no edge to it, and so has none to check at each revision.
pub(crate) const FIXED: salsa::Durability = salsa::Durability::NEVER_CHANGE;

/// For what most edits leave alone. Salsa passes a query that read nothing else without looking at its edges.
pub(crate) const STEADY: salsa::Durability = salsa::Durability::HIGH;

/// What queries take.
#[salsa::db]
pub trait Db: salsa::Database {
    /// The database itself. A query must not read its text or positions, which salsa does not track.
    fn snapshot(&self) -> &Snapshot;
}

/// One state of a document. Clone it for each thread. An edit cancels its queries, and waits until it is dropped.
#[salsa::db]
#[derive(Clone)]
pub struct Snapshot {
    // Dropped before `storage`, so that an edit which has waited for salsa is the only owner.
    pub(crate) shared: Arc<Shared>,
    pub(crate) storage: salsa::Storage<Self>,
}

#[salsa::db]
impl salsa::Database for Snapshot {}

#[salsa::db]
impl Db for Snapshot {
    #[inline]
    fn snapshot(&self) -> &Snapshot {
        self
    }
}

/// What the edit layer keeps outside salsa.
#[derive(Clone)]
pub(crate) struct Shared {
    pub grammar: &'static Grammar,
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
    pub imports: FxHashMap<String, Import>,
    /// Its part of [`Shared::entries`].
    pub entries: Range<usize>,
}

/// A chunk's position, and what an edit needs to know of it without reading it.
#[derive(Clone)]
pub(crate) struct Entry {
    pub chunk: Chunk,
    pub module: usize,
    pub start: Extent,
    pub extent: Extent,
    pub first: Key,
    pub outline: Outline,
    /// Its `OpFunction`s and `OpFunctionEnd`s.
    pub boundaries: Vec<Inst>,
}

/// What splitting learns of a chunk's text.
#[derive(Clone, Default)]
pub(crate) struct Outline {
    /// Where its first instruction starts, if it has one.
    pub code_start: Option<u32>,
    /// Where its first instruction ends. An edit before that can move the chunk's start.
    pub head: usize,
    pub has_unclosed_string: bool,
    pub imports: Vec<(String, Import)>,
    /// The comments that say something to us: `;!`, `; Version:` and `RUN:`.
    pub remarks: Vec<TextRange>,
}

/// A module of the file, as a key for queries. [`Module::new`] reads it.
#[salsa::input(debug)]
pub struct ModuleId {
    /// Its index in the file.
    #[returns(copy)]
    pub index: usize,
    /// What it is checked against.
    pub target: Target,
    /// Its chunks in order.
    #[returns(deref)]
    pub chunks: Vec<Chunk>,
    /// Its functions in order.
    #[returns(deref)]
    pub functions: Vec<Function>,
}

/// A few hundred instructions: the unit of parsing and of checking.
#[salsa::input(debug)]
pub struct Chunk {
    /// The module, which never changes.
    #[returns(copy)]
    pub module: ModuleId,
    /// Its text, from the first token of an instruction to the first token of the next chunk's.
    #[returns(deref)]
    pub text: String,
    /// Its instructions.
    #[returns(deref)]
    pub code: Vec<Inst>,
    /// Its labels, merges and terminators. An edit to anything else leaves them, and so the graphs, as they were.
    #[returns(deref)]
    pub skeleton: Vec<Inst>,
    /// Its syntax errors.
    #[returns(deref)]
    pub errors: Vec<(Key, SyntaxError)>,
    /// The chunks before and after it in the module.
    pub neighbours: [Option<Chunk>; 2],
    /// The functions that have an instruction in it, in order.
    #[returns(deref)]
    pub functions: Vec<Function>,
}

impl Chunk {
    /// All of `chunks`, nearest to the index `start` first.
    pub fn outwards(chunks: &[Chunk], start: usize) -> impl Iterator<Item = Chunk> {
        let (before, after) = chunks.split_at(start.min(chunks.len()));
        let pairs = (0..before.len().max(after.len()))
            .flat_map(|far| [after.get(far), before.iter().nth_back(far)]);
        pairs.flatten().copied()
    }
}

/// A function: from `OpFunction` to `OpFunctionEnd`, or to the next `OpFunction` if that is missing.
#[salsa::input(debug)]
pub struct Function {
    /// The module, which never changes.
    #[returns(copy)]
    pub module: ModuleId,
    /// Its `OpFunction`.
    pub header: Inst,
    /// The keys of its instructions.
    pub keys: Range<Key>,
    /// Whether it has its `OpFunctionEnd`.
    pub is_closed: bool,
    /// The chunks that hold them.
    #[returns(deref)]
    pub chunks: Vec<Chunk>,
}

/// The part of a run of instructions that lies within `keys`.
pub(crate) fn within<'a>(code: &'a [Inst], keys: &Range<Key>) -> &'a [Inst] {
    let from = |key: Key| code.partition_point(|inst| inst.key() < key);
    &code[from(keys.start)..from(keys.end)]
}

impl Function {
    /// Its instructions in one chunk.
    pub fn code_in(self, db: &dyn Db, chunk: Chunk) -> &[Inst] {
        within(chunk.code(db), self.keys(db))
    }

    /// All its instructions. A query that reads them runs again after every edit to the function.
    pub fn code(self, db: &dyn Db) -> impl DoubleEndedIterator<Item = &Inst> {
        self.chunks(db).iter().flat_map(move |&chunk| self.code_in(db, chunk))
    }
}

impl Snapshot {
    /// The grammar that the file is read with.
    #[inline]
    pub fn grammar(&self) -> &'static Grammar {
        self.shared.grammar
    }

    /// The file's modules. There is at least one.
    pub fn modules(&self) -> impl ExactSizeIterator<Item = Module<'_>> {
        self.shared.modules.iter().map(|data| Module::new(self, data.id))
    }
}
