//! The name that an undefined id was probably meant to have.

use spvasm_grammar::closest;

use crate::db::Db;
use crate::db::inputs::Chunk;
use crate::inst::Key;
use crate::module::{Direction, Module};
use crate::names::Id;

/// How many definitions are looked at above a place, and below it.
const REACH_UP: usize = 768;
const REACH_DOWN: usize = 256;

#[derive(PartialEq, Eq)]
struct Definition {
    key: Key,
    id: Id,
}

/// Most edits leave this as it was, and then no search runs again.
#[salsa::tracked(returns(deref))]
fn definitions(db: &dyn Db, chunk: Chunk) -> Vec<Definition> {
    let code = chunk.code(db).iter();
    code.filter_map(|inst| Some(Definition { key: inst.key(), id: inst.result()? })).collect()
}

/// The ids that are defined around a key, which lies in `chunk`.
fn defined_near(module: Module<'_>, chunk: Chunk, key: Key) -> impl Iterator<Item = Id> {
    let db = module.db();
    let own = definitions(db, chunk);
    let (before, after) = own.split_at(own.partition_point(|it| it.key < key));
    let earlier = module.walk(chunk, Direction::Up).flat_map(|it| definitions(db, it).iter().rev());
    let later = module.walk(chunk, Direction::Down).flat_map(|it| definitions(db, it));
    let above = before.iter().rev().chain(earlier).take(REACH_UP);
    let below = after.iter().chain(later).take(REACH_DOWN);
    above.chain(below).map(|definition| definition.id)
}

#[salsa::tracked(returns(copy))]
fn similar_id(db: &dyn Db, chunk: Chunk, key: Key, id: Id) -> Option<Id> {
    let module = Module::new(db, chunk.module(db));
    let mut candidates: Vec<Id> = defined_near(module, chunk, key).collect();
    if let Some(first) = module.functions().first() {
        candidates.extend(defined_near(module, first.chunks(db)[0], first.header(db).key()));
    }
    let from_start = module.chunks().iter().flat_map(|&chunk| definitions(db, chunk));
    candidates.extend(from_start.take(REACH_UP).map(|definition| definition.id));
    candidates.sort_unstable();
    candidates.dedup();
    let names = candidates.into_iter().map(|candidate| module.name(candidate));
    module.data.names.find(closest(module.name(id), names)?)
}

impl<'a> Module<'a> {
    /// The defined name that an undefined id at `key` is most likely a misspelling of.
    ///
    /// To keep a keystroke cheap it looks only near the use, at the start of the module, and around
    /// the start of the first function.
    pub fn similar_name(self, id: Id, key: Key) -> Option<&'a str> {
        // A number is never a misspelling of another number.
        if self.name(id).bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let similar = similar_id(self.db, self.chunk_of(key), key, id)?;
        Some(self.name(similar))
    }
}
