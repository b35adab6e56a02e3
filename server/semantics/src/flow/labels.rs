//! The numbers of a function's blocks. They outlast an edit to its branches.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::db::Db;
use crate::db::inputs::{Function, within};
use crate::inst::{Inst, Key};
use crate::names::Id;

/// A function's labels. Blocks are numbered in the order of the file; 0 is the entry.
#[derive(Debug, PartialEq, Eq)]
pub struct Labels {
    keys: Vec<Key>,
    by_id: FxHashMap<Id, u32>,
}

impl Labels {
    pub(super) fn new(labels: &[&Inst]) -> Labels {
        let mut by_id = FxHashMap::with_capacity_and_hasher(labels.len(), Default::default());
        for (block, label) in labels.iter().enumerate() {
            if let Some(id) = label.result() {
                by_id.insert(id, block as u32);
            }
        }
        let keys = labels.iter().map(|label| label.key()).collect();
        Labels { keys, by_id }
    }

    /// The block with a label.
    #[inline]
    pub fn block(&self, label: Id) -> Option<u32> {
        self.by_id.get(&label).copied()
    }

    /// The block that holds an instruction of this function. Parameters are in none.
    #[inline]
    pub fn block_at(&self, key: Key) -> Option<u32> {
        let started = self.keys.partition_point(|&start| start <= key);
        (started as u32).checked_sub(1)
    }

    /// Whether a block holds an instruction of this function. Unlike `block_at`, it does not
    /// search.
    #[inline]
    pub fn holds(&self, block: u32, key: Key) -> bool {
        let next = self.keys.get(block as usize + 1);
        self.keys[block as usize] <= key && next.is_none_or(|&next| key < next)
    }

    /// The key of a block's label.
    #[inline]
    pub fn key(&self, block: u32) -> Key {
        self.keys[block as usize]
    }

    pub(super) fn count(&self) -> usize {
        self.keys.len()
    }

    /// Whether each has an id of its own.
    pub(super) fn are_distinct(&self) -> bool {
        self.by_id.len() == self.keys.len()
    }
}

#[salsa::tracked]
pub(super) fn labels(db: &dyn Db, function: Function) -> Arc<Labels> {
    let own_keys = function.keys(db);
    let mut own: Vec<&Inst> = Vec::new();
    for &chunk in function.chunks(db) {
        own.extend(within(chunk.labels(db), own_keys));
    }
    Arc::new(Labels::new(&own))
}

impl Function {
    /// The numbers of its blocks, which are those of its [graph](Self::cfg).
    pub fn labels(self, db: &dyn Db) -> &Labels {
        labels(db, self)
    }
}
