//! Salsa's inputs for the parts of a file: modules, chunks and functions.

use std::ops::Range;

use spvasm_tree::SyntaxError;

use crate::inst::{Inst, Key};
use crate::names::Id;
use crate::target::Target;

/// For a field that is never set again. Salsa records no edge to it, and so has none to check at
/// each revision.
pub(crate) const FIXED: salsa::Durability = salsa::Durability::NEVER_CHANGE;

/// For what most edits leave alone. Salsa passes a query that read nothing else without looking at
/// its edges.
pub(crate) const STEADY: salsa::Durability = salsa::Durability::HIGH;

/// For what only an edit to control flow changes. It lies between the code and what is [`STEADY`].
pub(crate) const FLOW: salsa::Durability = salsa::Durability::MEDIUM;

/// How many instructions the head of a chunk has, and its tail.
pub(crate) const EDGE: usize = 4;

/// A module of the file, as a key for queries. [`Module::new`](crate::Module::new) reads it.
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
    /// The number of its instructions, rounded up to a power of two so that it seldom changes.
    pub most_instructions: usize,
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
    /// Its first few instructions. The rules of the chunk before seldom look further, so an edit
    /// to the others does not run them again.
    #[returns(deref)]
    pub(crate) head: Vec<Inst>,
    /// Its last few instructions, likewise.
    #[returns(deref)]
    pub(crate) tail: Vec<Inst>,
    /// Its labels, merges and terminators. An edit to anything else leaves them, and so the graphs,
    /// as they were.
    #[returns(deref)]
    pub skeleton: Vec<Inst>,
    /// Its labels. An edit to a branch leaves them, and so the numbers of blocks, as they were.
    #[returns(deref)]
    pub(crate) labels: Vec<Inst>,
    /// Its syntax errors.
    #[returns(deref)]
    pub errors: Vec<(Key, SyntaxError)>,
    /// The chunks before and after it in the module.
    pub neighbours: [Option<Chunk>; 2],
    /// The functions that have an instruction in it, in order.
    #[returns(deref)]
    pub functions: Vec<Function>,
    /// The same, with what the queries of a chunk need of each. Reading that here costs salsa one
    /// edge, and not several for each function.
    #[returns(deref)]
    pub parts: Vec<FunctionPart>,
}

/// A function, as one of its chunks sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FunctionPart {
    /// The function.
    pub function: Function,
    /// The id that its `OpFunction` defines.
    pub id: Option<Id>,
    /// The keys of all its instructions, in this chunk and in others.
    pub keys: Range<Key>,
    /// Whether it lies in more than one chunk.
    pub is_long: bool,
}

impl FunctionPart {
    /// The function's instructions among those of a chunk.
    pub fn among<'a>(&self, code: &'a [Inst]) -> &'a [Inst] {
        within(code, &self.keys)
    }
}

impl Chunk {
    /// Its [`parts`](Self::parts) of the functions that lie in other chunks too.
    pub fn long_parts(self, db: &dyn salsa::Database) -> impl Iterator<Item = &FunctionPart> {
        self.parts(db).iter().filter(|part| part.is_long)
    }

    /// All of `chunks`, nearest to the index `start` first.
    pub fn outwards(chunks: &[Chunk], start: usize) -> impl Iterator<Item = Chunk> {
        let (before, after) = chunks.split_at(start.min(chunks.len()));
        let distances = 0..before.len().max(after.len());
        let pairs =
            distances.map(|distance| [after.get(distance), before.iter().nth_back(distance)]);
        pairs.flatten().flatten().copied()
    }
}

/// A function: from `OpFunction` to `OpFunctionEnd`, or to the next `OpFunction` if that is
/// missing.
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
    &code[count_before(code, keys.start)..count_before(code, keys.end)]
}

/// How many instructions of a run stand before a key.
///
/// Each step of a binary search reads another allocation. Keys are evenly spaced unless the run
/// has been edited, so the answer is first guessed from those at its ends.
#[inline]
pub(crate) fn count_before(code: &[Inst], key: Key) -> usize {
    let [first, .., last] = code else {
        return code.partition_point(|inst| inst.key() < key);
    };
    if key <= first.key() {
        return 0;
    }
    if key > last.key() {
        return code.len();
    }
    let step = last.key().distance(first.key()) / (code.len() as u64 - 1);
    let guess = key.distance(first.key()).div_ceil(step) as usize;
    match code.get(guess - 1..=guess) {
        Some([before, after]) if before.key() < key && key <= after.key() => guess,
        _ => code.partition_point(|inst| inst.key() < key),
    }
}
