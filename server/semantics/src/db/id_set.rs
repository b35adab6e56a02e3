//! A compact set of ids.

use rustc_hash::FxHashMap;

use crate::names::Id;

/// A set of ids as a sparse bit set. A chunk's ids are mostly consecutive, so it takes a few words.
#[derive(Clone, Default)]
pub(crate) struct IdSet {
    words: FxHashMap<u32, u64>,
}

impl IdSet {
    #[inline]
    pub(crate) fn insert(&mut self, id: Id) {
        *self.words.entry(id.0 / u64::BITS).or_default() |= bit(id);
    }

    pub(crate) fn contains(&self, id: Id) -> bool {
        self.words.get(&(id.0 / u64::BITS)).is_some_and(|word| word & bit(id) != 0)
    }
}

fn bit(id: Id) -> u64 {
    1 << (id.0 % u64::BITS)
}
