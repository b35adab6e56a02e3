//! Applies rounds of fixes, and withdraws the fixes that leave a new error.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_semantics::{Settings, Snapshot};
use spvasm_tree::apply_edits;

use super::round::{self, Candidate};
use super::state::{NewError, State};
use crate::changing::fixes::fixers::FIXERS;
use crate::support::walk::check_cancelled;

/// Real files settle within ten rounds. The bound is for mistakes that each hide the next.
const MOST_ROUNDS: usize = 200;

/// How many bytes may be checked in all to find the harmful fixes among others.
///
/// Past that, a kind of fix is withdrawn as a whole. So the time stays linear in the file's size.
const TRIAL_BYTES: usize = 32 << 20;

/// The bounds on the number of those checks, whatever the file's size.
const FEWEST_TRIALS: usize = 16;
const MOST_TRIALS: usize = 256;

/// A round that has been applied, with what it takes to go back to before it.
struct Round {
    /// The index in [`FIXERS`] of its kind, unless it mends a near miss.
    fixer: Option<usize>,
    candidates: Vec<Candidate>,
    text_before: String,
    new_errors_before: FxHashMap<usize, NewError>,
}

pub(super) struct Search<'a> {
    /// The caller's snapshot, which tells when the request is cancelled.
    original: &'a Snapshot,
    settings: &'a Settings,
    state: State,
    rounds: Vec<Round>,
    /// The names of the fixes that did harm.
    withdrawn_fixes: FxHashSet<String>,
    /// The indexes in [`FIXERS`] of the kinds that are no longer tried.
    withdrawn_fixers: FxHashSet<usize>,
    trials_left: usize,
}

impl<'a> Search<'a> {
    pub fn new(original: &'a Snapshot, settings: &'a Settings) -> Self {
        let trials = TRIAL_BYTES / usize::from(original.len()).max(1);
        Search {
            original,
            settings,
            state: State::of(original.clone()),
            rounds: Vec::new(),
            withdrawn_fixes: FxHashSet::default(),
            withdrawn_fixers: FxHashSet::default(),
            trials_left: trials.clamp(FEWEST_TRIALS, MOST_TRIALS),
        }
    }

    /// The last state, which has no new error, and the fixes that led to it.
    pub fn run(mut self) -> (State, Vec<Candidate>) {
        loop {
            let harmful_round = if self.apply_next_round() {
                self.failed_strict_round()
            } else {
                let first = self.state.new_errors.values().map(|error| error.round).min();
                if first.is_none() {
                    break;
                }
                first
            };
            if let Some(round) = harmful_round {
                self.withdraw(round);
            }
        }
        (self.state, self.rounds.into_iter().flat_map(|round| round.candidates).collect())
    }

    /// Applies the first kind of fix that has any, and tells whether there was one.
    #[must_use]
    fn apply_next_round(&mut self) -> bool {
        if self.rounds.len() >= MOST_ROUNDS {
            return false;
        }
        if let Some(candidate) = round::near_miss(&self.state) {
            return self.apply(None, vec![candidate]);
        }
        for (index, fixer) in FIXERS.iter().enumerate() {
            if self.withdrawn_fixers.contains(&index) {
                continue;
            }
            let candidates = round::candidates(&self.state, fixer, &self.withdrawn_fixes);
            if !candidates.is_empty() && self.apply(Some(index), candidates) {
                return true;
            }
        }
        false
    }

    /// Applies a round, unless that gives a text that there was before.
    #[must_use]
    fn apply(&mut self, fixer: Option<usize>, candidates: Vec<Candidate>) -> bool {
        let text_before = self.state.snapshot.text();
        let mut next = self.state_after(&candidates);
        let text = next.snapshot.text();
        if text == text_before || self.rounds.iter().any(|round| round.text_before == text) {
            return false;
        }
        // A near miss hides every other finding, so the errors behind it are not its fix's doing.
        if fixer.is_none() {
            next.new_errors.retain(|_, error| error.round < self.rounds.len());
        }
        let before = std::mem::replace(&mut self.state, next);
        self.rounds.push(Round {
            fixer,
            candidates,
            text_before,
            new_errors_before: before.new_errors,
        });
        true
    }

    /// The state that some candidates would give as the next round.
    fn state_after(&self, candidates: &[Candidate]) -> State {
        check_cancelled(self.original);
        let edits = round::edits(candidates);
        let text = apply_edits(&self.state.snapshot.text(), &edits);
        let mended = candidates.iter().map(|candidate| candidate.diagnostic).collect();
        let mut next = State::load(&text, self.settings);
        next.compare(&self.state, &edits, &mended, self.rounds.len());
        next
    }

    /// The last round, if its kind must not uncover errors and it has.
    fn failed_strict_round(&self) -> Option<usize> {
        let last = self.rounds.len() - 1;
        let is_strict = FIXERS[self.rounds[last].fixer?].must_not_uncover_errors;
        let has_uncovered = self.state.new_errors.values().any(|error| error.round == last);
        if is_strict && has_uncovered { Some(last) } else { None }
    }

    /// Goes back to before a round, and rules out those of its fixes that brought today's new
    /// errors.
    fn withdraw(&mut self, index: usize) {
        let mut harm: FxHashSet<NewError> = self.state.new_errors.values().cloned().collect();
        harm.retain(|error| error.round == index);
        self.rounds.truncate(index + 1);
        let Some(round) = self.rounds.pop() else { return };
        self.state = State::load(&round.text_before, self.settings);
        self.state.new_errors = round.new_errors_before;

        if self.trials_left == 0 {
            self.withdrawn_fixers.extend(round.fixer);
            return;
        }
        self.trials_left -= 1;
        for culprit in self.culprits(&round.candidates, &harm) {
            self.withdrawn_fixes.insert(culprit.name(&self.state));
        }
    }

    /// The candidates that cause some errors, found by halving.
    fn culprits<'c>(
        &mut self,
        candidates: &'c [Candidate],
        harm: &FxHashSet<NewError>,
    ) -> Vec<&'c Candidate> {
        let mut culprits = Vec::new();
        let mut harmful_groups = vec![candidates];
        while let Some(group) = harmful_groups.pop() {
            if group.len() == 1 || self.trials_left < 2 {
                culprits.extend(group);
                continue;
            }
            self.trials_left -= 2;
            let (first, second) = group.split_at(group.len() / 2);
            let mut halves = vec![first, second];
            halves.retain(|half| self.causes(half, harm));
            if halves.is_empty() {
                // The halves do harm only together.
                culprits.extend(group);
            }
            harmful_groups.extend(halves);
        }
        culprits
    }

    fn causes(&self, candidates: &[Candidate], harm: &FxHashSet<NewError>) -> bool {
        self.state_after(candidates).new_errors.values().any(|error| harm.contains(error))
    }
}
