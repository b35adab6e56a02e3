//! Finding the instructions that mention an id, without reading the whole module.

use super::view::Module;
use crate::db::{Chunk, Db};
use crate::inst::{Arg, Inst};
use crate::names::Id;

/// Some ids, as a key for queries.
#[salsa::interned]
struct SortedIds<'db> {
    #[returns(deref)]
    ids: Vec<Id>,
}

#[salsa::tracked(returns(deref))]
fn mentioning_in<'db>(db: &'db dyn Db, chunk: Chunk, wanted: SortedIds<'db>) -> Vec<Inst> {
    let wanted = wanted.ids(db);
    let mentions_one = |inst: &&Inst| {
        inst.operands().filter_map(Arg::id).any(|id| wanted.binary_search(&id).is_ok())
    };
    chunk.code(db).iter().filter(mentions_one).cloned().collect()
}

impl<'a> Module<'a> {
    /// The instructions that define or use any of some ids, in order.
    ///
    /// This is the form for a query: after an edit only the edited chunk is searched again, and the
    /// query runs again only if one of these instructions has changed.
    pub fn mentioning(self, ids: impl IntoIterator<Item = Id>) -> Vec<&'a Inst> {
        let mut ids: Vec<Id> = ids.into_iter().collect();
        if ids.is_empty() {
            return Vec::new();
        }
        ids.sort_unstable();
        let wanted = SortedIds::new(self.db, ids);
        self.chunks().iter().flat_map(|&chunk| mentioning_in(self.db, chunk, wanted)).collect()
    }
}

/// Salsa does not track these: they are for the editor, never for a query.
impl<'a> Module<'a> {
    /// The chunks that define or use an id, in order. No instruction is read to find them.
    pub fn chunks_mentioning(self, id: Id) -> impl DoubleEndedIterator<Item = Chunk> {
        let entries = self.entries().iter();
        entries.filter(move |entry| entry.summary.mentioned.contains(id)).map(|entry| entry.chunk)
    }

    /// The operands that define, use, name or decorate an id, in order.
    pub fn mentions(self, id: Id) -> impl Iterator<Item = Arg<'a>> {
        let code = self.chunks_mentioning(id).flat_map(move |chunk| chunk.code(self.db));
        code.flat_map(Inst::operands).filter(move |arg| arg.id() == Some(id))
    }
}
