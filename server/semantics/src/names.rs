//! Numbers for the names of a module's ids.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// An id of one module. The number is ours, not the binary's, and says nothing about order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub(crate) u32);

/// A name keeps its number for the life of the document, so queries may read this without telling salsa.
#[derive(Clone, Default)]
pub(crate) struct Names {
    text: String,
    ends: Vec<u32>,
    /// Each id with its hash, so that growing the table reads no text.
    table: HashTable<(Id, u32)>,
}

fn hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name.as_bytes()) as u32
}

/// hashbrown takes its tags from the top bits.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Names {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.table.reserve(more, |row| widen(row.1));
    }

    #[inline]
    pub(crate) fn name(&self, id: Id) -> &str {
        let at = id.0 as usize;
        &self.text[at.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
            ..self.ends[at] as usize]
    }

    #[inline]
    pub(crate) fn find(&self, name: &str) -> Option<Id> {
        let hash = hash(name);
        self.table
            .find(widen(hash), |row| row.1 == hash && self.name(row.0) == name)
            .map(|row| row.0)
    }

    /// The names that hold a text, by one search through all of them.
    pub(crate) fn containing(&self, fragment: &str) -> impl Iterator<Item = Id> + use<'_> {
        let length = fragment.len();
        memchr::memmem::find_iter(self.text.as_bytes(), fragment).into_owned().filter_map(
            move |start| {
                let at = self.ends.partition_point(|&end| end as usize <= start);
                (start + length <= *self.ends.get(at)? as usize).then_some(Id(at as u32))
            },
        )
    }

    pub(crate) fn intern(&mut self, name: &str) -> Id {
        self.find(name).unwrap_or_else(|| {
            let id = Id(self.ends.len() as u32);
            let hash = hash(name);
            self.text.push_str(name);
            self.ends.push(self.text.len() as u32);
            self.table.insert_unique(widen(hash), (id, hash), |row| widen(row.1));
            id
        })
    }

    /// Skips numbers, so that the next name gets a multiple of `step`.
    pub(crate) fn align(&mut self, step: usize) {
        self.ends.resize(self.ends.len().next_multiple_of(step), self.text.len() as u32);
    }
}
