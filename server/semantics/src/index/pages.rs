//! Instructions by id, with a stamp for each page of consecutive ids.

use salsa::{Database, Durability};

use super::slot::{self, Slot};
use crate::db::stamps::Stamp;
use crate::inst::Inst;
use crate::names::Id;

/// The ids on one page.
pub(crate) const PAGE: usize = 256;

/// A slot for each id.
#[derive(Clone, Default)]
pub(crate) struct Pages {
    /// It grows to hold the highest id that has an instruction.
    slots: Vec<Slot>,
    /// A page has its stamp before any id on it exists.
    stamps: Vec<Stamp>,
}

impl Pages {
    pub(super) fn grow(&mut self, db: &impl Database, ids: usize) {
        let new_stamp = || Stamp::with_durability(db, Durability::LOW);
        self.stamps.resize_with(ids.div_ceil(PAGE), new_stamp);
    }

    /// The instructions of an id, and the stamp that a query must read with them.
    #[inline]
    pub(crate) fn get(&self, id: Id) -> (&[Inst], Stamp) {
        (self.slots.get(id.index()).map_or(&[], |slot| slot), self.stamps[id.index() / PAGE])
    }

    /// Like [`Index::update`](super::Index::update). Each instruction is kept under its `ids`.
    pub(super) fn update<'a, Ids: IntoIterator<Item = Id>>(
        &mut self,
        removed: &[&'a Inst],
        added: &[&'a Inst],
        ids: impl Fn(&'a Inst) -> Ids,
    ) -> Vec<Stamp> {
        let mut is_stale = vec![false; self.stamps.len()];
        for inst in removed.iter().rev() {
            for id in ids(inst) {
                slot::remove(self.slot(id), inst);
                is_stale[id.index() / PAGE] = true;
            }
        }
        for inst in added {
            for id in ids(inst) {
                slot::insert(self.slot(id), inst);
                is_stale[id.index() / PAGE] = true;
            }
        }
        let stale = self.stamps.iter().zip(is_stale).filter(|&(_, is_stale)| is_stale);
        stale.map(|(&stamp, _)| stamp).collect()
    }

    #[inline]
    fn slot(&mut self, id: Id) -> &mut Slot {
        if self.slots.len() <= id.index() {
            // Growing by doubling would waste megabytes in a large module.
            if self.slots.capacity() <= id.index() {
                self.slots.reserve_exact(self.stamps.len() * PAGE * 9 / 8 - self.slots.len());
            }
            self.slots.resize_with((id.index() + 1).next_multiple_of(64), Slot::new);
        }
        &mut self.slots[id.index()]
    }
}
