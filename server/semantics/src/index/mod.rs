//! Instructions by what they are about. Salsa tracks each page of ids, and each bucket of lists, by
//! a stamp.
//!
//! Ids are numbered in order of definition, so a chunk reads only a few pages: its own, and those
//! of the types and constants. That keeps salsa's edges near the number of chunks.

mod lists;
mod notes;
mod pages;
mod slot;

use salsa::Database;

use self::lists::Lists;
pub(crate) use self::lists::{List, is_listed};
use self::notes::subjects;
pub(crate) use self::notes::{applies_group, real_uses};
pub(crate) use self::pages::PAGE;
use self::pages::Pages;
use crate::db::stamps::Stamp;
use crate::inst::Inst;
use crate::parallel;

#[derive(Clone, Default)]
pub(crate) struct Index {
    pub definitions: Pages,
    pub notes: Pages,
    pub lists: Lists,
}

impl Index {
    pub(crate) fn new(db: &impl Database) -> Index {
        Index { lists: Lists::new(db), ..Index::default() }
    }

    /// Adds the pages that so many ids need.
    pub(crate) fn grow(&mut self, db: &impl Database, ids: usize) {
        self.definitions.grow(db, ids);
        self.notes.grow(db, ids);
    }

    /// Takes `removed` out and puts `added` in. It gives the stamps that must be renewed.
    #[must_use]
    pub(crate) fn update(&mut self, removed: &[&Inst], added: &[&Inst]) -> Vec<Stamp> {
        let update_pages = || {
            parallel::join(
                added.len(),
                || self.definitions.update(removed, added, Inst::result),
                || self.notes.update(removed, added, subjects),
            )
        };
        let update_lists = || self.lists.update(removed, added);
        let ((of_definitions, of_notes), of_lists) =
            parallel::join(added.len(), update_pages, update_lists);
        of_definitions.into_iter().chain(of_notes).chain(of_lists).collect()
    }
}
