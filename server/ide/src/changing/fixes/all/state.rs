//! A text between two rounds of fixes, and which of its errors the fixes have brought.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_semantics::{Document, Settings, Snapshot, TextSize};
use spvasm_tree::Edit;

use crate::diagnostics::{Diagnostic, diagnostics};

/// The most findings that one round looks at.
const MOST_FINDINGS: usize = 100_000;

/// How an error that the original text did not have first appeared.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct NewError {
    /// The index of the round that brought it.
    pub round: usize,
    /// Its message then. Later rounds may rename the ids in it.
    pub message: String,
}

/// A text, and what is wrong with it.
pub(super) struct State {
    pub snapshot: Snapshot,
    pub diagnostics: Vec<Diagnostic>,
    /// The errors that are new, by their index in `diagnostics`.
    pub new_errors: FxHashMap<usize, NewError>,
}

impl State {
    /// A state in which no error counts as new.
    pub fn of(snapshot: Snapshot) -> State {
        let diagnostics = diagnostics(&snapshot, MOST_FINDINGS, TextSize::new(0)).items;
        State { snapshot, diagnostics, new_errors: FxHashMap::default() }
    }

    pub fn load(text: &str, settings: &Settings) -> State {
        State::of(Document::new(text, settings.clone()).snapshot())
    }

    fn error_indexes(&self) -> impl Iterator<Item = usize> {
        (0..self.diagnostics.len()).filter(|&index| self.diagnostics[index].is_error())
    }

    /// Works out which errors are new, given the state before a round and that round's edits.
    ///
    /// An error is an earlier one if it has that one's code, and its place or its message. `mended`
    /// are the indexes of the diagnostics that the edits were for. If one of those is still there,
    /// its fix was wrong, and it counts as new.
    pub fn compare(
        &mut self,
        before: &State,
        edits: &[Edit],
        mended: &FxHashSet<usize>,
        round: usize,
    ) {
        let shifts = Shifts::new(edits);
        let mut pairing = Pairing {
            earlier: before.error_indexes().filter(|index| !mended.contains(index)).collect(),
            later: self.error_indexes().collect(),
            earlier_by_later: FxHashMap::default(),
        };
        let old = &before.diagnostics;
        let new = &self.diagnostics;
        pairing.pair_by(
            |index| (old[index].code, shifts.apply(old[index].range.start())),
            |index| (new[index].code, new[index].range.start()),
        );
        pairing.pair_by(
            |index| (old[index].code, &old[index].message),
            |index| (new[index].code, &new[index].message),
        );

        for (later, earlier) in pairing.earlier_by_later {
            if let Some(error) = before.new_errors.get(&earlier) {
                self.new_errors.insert(later, error.clone());
            }
        }
        for later in pairing.later {
            self.new_errors.insert(later, NewError { round, message: new[later].message.clone() });
        }
    }
}

/// Pairs the errors of two states, which are given by their indexes.
struct Pairing {
    /// Those of the earlier state that have no partner yet.
    earlier: Vec<usize>,
    /// Those of the later state that have no partner yet.
    later: Vec<usize>,
    earlier_by_later: FxHashMap<usize, usize>,
}

impl Pairing {
    fn pair_by<K: Hash + Eq>(
        &mut self,
        earlier_key: impl Fn(usize) -> K,
        later_key: impl Fn(usize) -> K,
    ) {
        let mut waiting = FxHashMap::<K, Vec<usize>>::default();
        for &earlier in self.earlier.iter().rev() {
            waiting.entry(earlier_key(earlier)).or_default().push(earlier);
        }
        for later in std::mem::take(&mut self.later) {
            match waiting.get_mut(&later_key(later)).and_then(Vec::pop) {
                Some(earlier) => _ = self.earlier_by_later.insert(later, earlier),
                None => self.later.push(later),
            }
        }
        self.earlier = waiting.into_values().flatten().collect();
        self.earlier.sort_unstable();
    }
}

/// Where offsets go under some edits.
struct Shifts<'a> {
    edits: &'a [Edit],
    /// Where the text of each edit ends afterwards.
    new_ends: Vec<TextSize>,
}

impl<'a> Shifts<'a> {
    fn new(edits: &'a [Edit]) -> Self {
        let mut new_ends = Vec::new();
        let mut old_end = TextSize::new(0);
        let mut new_end = TextSize::new(0);
        for edit in edits {
            new_end += edit.range.start() - old_end + TextSize::of(&edit.text);
            old_end = edit.range.end();
            new_ends.push(new_end);
        }
        Shifts { edits, new_ends }
    }

    fn apply(&self, offset: TextSize) -> TextSize {
        let edits_before = self.edits.partition_point(|edit| edit.range.end() <= offset);
        match edits_before.checked_sub(1) {
            Some(last) => self.new_ends[last] + (offset - self.edits[last].range.end()),
            None => offset,
        }
    }
}
