//! The database. Each document has one of its own, so closing it frees everything.

use std::sync::Arc;

use salsa::Database;
use spvasm_grammar::Grammar;

use super::inputs::{Chunk, Function, within};
use super::stamps::RecentReads;
use super::state::Shared;
use crate::inst::Inst;

/// What queries take.
#[salsa::db]
pub trait Db: Database {
    /// The database itself. A query must not read its text or positions, which salsa does not
    /// track.
    fn snapshot(&self) -> &Snapshot;
}

/// One state of a document. Clone it for each thread. An edit cancels its queries, and waits until
/// it is dropped.
#[salsa::db]
#[derive(Clone)]
pub struct Snapshot {
    // Dropped before `storage`, so that an edit which has waited for salsa is the only owner.
    pub(crate) shared: Arc<Shared>,
    pub(crate) storage: salsa::Storage<Self>,
    pub(crate) recent_reads: RecentReads,
}

#[salsa::db]
impl Database for Snapshot {}

#[salsa::db]
impl Db for Snapshot {
    #[inline]
    fn snapshot(&self) -> &Snapshot {
        self
    }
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
}
