//! Decides which old instructions an edit leaves in place, and the keys of the new ones.

use std::ops::Range;

use super::draft::Draft;
use crate::inst::{Inst, Key};

/// The distance between keys after a fresh load.
const FRESH_STEP: u64 = 1 << 34;
/// An inserted instruction takes no more than this of a gap, since the next one tends to follow it.
const INSERT_STEP: u64 = 1 << 22;
/// An insertion of more instructions is spaced like a fresh load.
const LARGE_INSERTION: usize = 1024;

/// The gap between two keys is too small for the instructions that belong there.
#[derive(Debug)]
pub(super) struct OutOfKeys;

/// How the new instructions of some chunks relate to the old ones.
pub(super) struct Plan<'a> {
    old: &'a [Inst],
    /// Without one, there are as many as before, and each takes the key of the one that it
    /// replaces.
    splice: Option<Splice>,
}

/// New instructions between a prefix and a suffix of old ones.
struct Splice {
    prefix: usize,
    inserted: usize,
    suffix: usize,
    /// The key before the first new instruction.
    low: u64,
    step: u64,
}

impl<'a> Plan<'a> {
    /// `bounds` are the keys just outside the old instructions.
    pub fn new(
        old: &'a [Inst],
        drafts: &[Draft<'_>],
        bounds: Range<Key>,
    ) -> Result<Plan<'a>, OutOfKeys> {
        let count: usize = drafts.iter().map(Draft::len).sum();
        if count == old.len() {
            return Ok(Plan { old, splice: None });
        }
        let new = drafts.iter().flat_map(|draft| &draft.code);
        let prefix = common_length(old.iter(), new.clone());
        let suffix = common_length(old[prefix..].iter().rev(), new.rev().take(count - prefix));

        let splice = |prefix: usize, suffix: usize, widest_step: u64| {
            let low = old[..prefix].last().map_or(bounds.start, Inst::key).0;
            let high = old.get(old.len() - suffix).map_or(bounds.end, Inst::key).0;
            let inserted = count - prefix - suffix;
            let step = ((high - low) / (inserted as u64 + 1)).min(widest_step);
            if step > 0 { Some(Splice { prefix, inserted, suffix, low, step }) } else { None }
        };
        let is_large = old.is_empty() || count > old.len() + LARGE_INSERTION;
        let narrow = splice(prefix, suffix, if is_large { FRESH_STEP } else { INSERT_STEP });
        // Where the gap is used up, all the instructions of these chunks get new keys.
        let found = narrow.or_else(|| splice(0, 0, FRESH_STEP)).ok_or(OutOfKeys)?;
        Ok(Plan { old, splice: Some(found) })
    }

    /// The new instruction with the index `at`. It is the old object, if that can stay.
    #[inline]
    pub fn instruction(&self, at: usize, new: Inst) -> Inst {
        let Some(splice) = &self.splice else {
            let old = &self.old[at];
            if old.says_the_same(&new) {
                return old.clone();
            }
            return new.with_key(old.key());
        };
        if at < splice.prefix {
            return self.old[at].clone();
        }
        let past_prefix = at - splice.prefix;
        if past_prefix < splice.inserted {
            let key = Key(splice.low + splice.step * (past_prefix as u64 + 1));
            return new.with_key(key);
        }
        let suffix = &self.old[self.old.len() - splice.suffix..];
        suffix[past_prefix - splice.inserted].clone()
    }

    /// The old instructions that are gone, and the new ones that are not old.
    pub fn difference<'n>(&self, new: impl Iterator<Item = &'n Inst>) -> Difference<'a, 'n> {
        let Some(splice) = &self.splice else {
            let (removed, added) = self.old.iter().zip(new).filter(|(old, new)| old != new).unzip();
            return Difference { removed, added };
        };
        Difference {
            removed: self.old[splice.prefix..self.old.len() - splice.suffix].iter().collect(),
            added: new.skip(splice.prefix).take(splice.inserted).collect(),
        }
    }
}

/// Both lists are in the order of the file.
pub(super) struct Difference<'old, 'new> {
    pub removed: Vec<&'old Inst>,
    pub added: Vec<&'new Inst>,
}

/// How many instructions are the same before the first that differs.
fn common_length<'a, 'b>(
    old: impl Iterator<Item = &'a Inst>,
    new: impl Iterator<Item = &'b Inst>,
) -> usize {
    old.zip(new).take_while(|(old, new)| old.says_the_same(new)).count()
}
