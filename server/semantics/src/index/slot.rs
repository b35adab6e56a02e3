//! The instructions that the index keeps under one key.

use smallvec::SmallVec;

use crate::inst::Inst;

/// Instructions in the order of the file.
pub(super) type Slot = SmallVec<[Inst; 1]>;

pub(super) fn remove(slot: &mut Slot, inst: &Inst) {
    if let Ok(at) = slot.binary_search_by_key(&inst.key(), Inst::key) {
        slot.remove(at);
    }
}

#[inline]
pub(super) fn insert(slot: &mut Slot, inst: &Inst) {
    if slot.last().is_none_or(|last| last.key() < inst.key()) {
        slot.push(inst.clone());
    } else if let Err(at) = slot.binary_search_by_key(&inst.key(), Inst::key) {
        slot.insert(at, inst.clone());
    }
}
