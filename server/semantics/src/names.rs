//! Numbers for the names of a module's ids.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// An id of one module. The number is ours, not the binary's, and says nothing about order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub(crate) u32);

impl Id {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A name keeps its number for the life of the document, so queries may read this without telling
/// salsa.
#[derive(Clone, Default)]
pub(crate) struct Names {
    /// Every name, in the order of their ids.
    text: String,
    /// For each id, where its name ends in `text`.
    ends: Vec<u32>,
    table: HashTable<Row>,
}

/// An id with the hash of its name, so that growing the table reads no text.
#[derive(Clone, Copy)]
struct Row {
    id: Id,
    hash: u32,
}

/// The bytes of a name that room is made for.
const TYPICAL_LENGTH: usize = 8;

#[inline]
fn hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name.as_bytes()) as u32
}

/// hashbrown takes its tags from the top bits.
#[inline]
fn widen(hash: u32) -> u64 {
    (u64::from(hash) << 32) | u64::from(hash)
}

impl Names {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.table.reserve(more, |row| widen(row.hash));
        self.ends.reserve(more);
        self.text.reserve(more * TYPICAL_LENGTH);
    }

    #[inline]
    fn bytes_of(&self, id: Id) -> Range<usize> {
        let start = if id.index() == 0 { 0 } else { self.ends[id.index() - 1] };
        start as usize..self.ends[id.index()] as usize
    }

    #[inline]
    pub(crate) fn name(&self, id: Id) -> &str {
        &self.text[self.bytes_of(id)]
    }

    #[inline]
    pub(crate) fn find(&self, name: &str) -> Option<Id> {
        self.find_hashed(name, hash(name))
    }

    #[inline]
    fn find_hashed(&self, name: &str, hash: u32) -> Option<Id> {
        let is_same = |row: &Row| {
            row.hash == hash && &self.text.as_bytes()[self.bytes_of(row.id)] == name.as_bytes()
        };
        self.table.find(widen(hash), is_same).map(|row| row.id)
    }

    /// The names that hold a text, by one search through all of them.
    pub(crate) fn containing(&self, fragment: &str) -> impl Iterator<Item = Id> + use<'_> {
        let length = fragment.len();
        let starts = memchr::memmem::find_iter(self.text.as_bytes(), fragment).into_owned();
        starts.filter_map(move |start| {
            let index = self.ends.partition_point(|&end| end as usize <= start);
            let end = *self.ends.get(index)? as usize;
            if start + length <= end { Some(Id(index as u32)) } else { None }
        })
    }

    #[inline]
    pub(crate) fn intern(&mut self, name: &str) -> Id {
        let hash = hash(name);
        if let Some(id) = self.find_hashed(name, hash) {
            return id;
        }
        let id = Id(self.ends.len() as u32);
        self.text.push_str(name);
        self.ends.push(self.text.len() as u32);
        self.table.insert_unique(widen(hash), Row { id, hash }, |row| widen(row.hash));
        id
    }

    /// Skips numbers, so that the next name gets a multiple of `step`.
    pub(crate) fn align(&mut self, step: usize) {
        self.ends.resize(self.ends.len().next_multiple_of(step), self.text.len() as u32);
    }
}
