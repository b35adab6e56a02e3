//! The safe fixes of one kind that can be applied together.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_semantics::{Snapshot, TextRange, TextSize};
use spvasm_tree::Edit;
use spvasm_validate::Remedy;

use super::state::State;
use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::fixers::Fixer;
use crate::changing::fixes::site::{Purpose, Tools};
use crate::diagnostics::Diagnostic;
use crate::support::walk::{check_cancelled, line_at};

/// A longer line is left out of the name of a fix, since a whole file may be on one line.
const LONGEST_CONTEXT: u32 = 200;

/// A safe fix for one diagnostic of a state.
pub(super) struct Candidate {
    pub fix: Fix,
    /// The diagnostic's index.
    pub diagnostic: usize,
    /// The index of its module in the file.
    pub module: usize,
}

impl Candidate {
    /// What tells it from other fixes, even after edits elsewhere have moved it.
    pub fn name(&self, state: &State) -> String {
        let diagnostic = &state.diagnostics[self.diagnostic];
        let context = context(&state.snapshot, diagnostic.range.start());
        format!("{} {} {} {context}", self.module, self.fix.title, diagnostic.message)
    }
}

/// The line that holds an offset.
fn context(snapshot: &Snapshot, offset: TextSize) -> String {
    let line = line_at(snapshot, offset);
    if line.len() > TextSize::new(LONGEST_CONTEXT) {
        return String::new();
    }
    snapshot.slice(line).trim().to_owned()
}

/// The fix of a state's near miss, if it has one.
pub(super) fn near_miss(state: &State) -> Option<Candidate> {
    for (diagnostic, found) in state.diagnostics.iter().enumerate() {
        if let Some(fix) = Fix::of_near_miss(found) {
            return Some(Candidate { fix, diagnostic, module: 0 });
        }
    }
    None
}

/// As many safe fixes of one kind as do not conflict, apart from those whose names are `withdrawn`.
pub(super) fn candidates(
    state: &State,
    fixer: &Fixer,
    withdrawn: &FxHashSet<String>,
) -> Vec<Candidate> {
    let snapshot = &state.snapshot;
    let mut tools_by_module = FxHashMap::default();
    let mut undefined_ids = FxHashSet::default();
    let mut claims = Claims::default();
    let mut candidates = Vec::new();
    for (index, diagnostic) in state.diagnostics.iter().enumerate() {
        let Diagnostic { place: Some(place), .. } = diagnostic else { continue };
        if !fixer.may_apply(diagnostic) {
            continue;
        }
        check_cancelled(snapshot);
        let module = snapshot.piece_of(place.key).module();
        let module_index = module.id().index(snapshot);
        // An undefined id has a finding at each use, and the fix of the first is that of all.
        if let Some(Remedy::Define(id)) = diagnostic.remedy {
            let is_first_use = undefined_ids.insert((module_index, id));
            if !is_first_use {
                continue;
            }
        }
        let tools = tools_by_module.entry(module_index);
        let tools = tools.or_insert_with(|| Tools::new(module, Purpose::FixAll));
        let fixes = fixer.fixes(tools, diagnostic);
        let Some(fix) = fixes.into_iter().find(|fix| fix.is_safe) else { continue };
        let candidate = Candidate { fix, diagnostic: index, module: module_index };
        let is_withdrawn = !withdrawn.is_empty() && withdrawn.contains(&candidate.name(state));
        if !is_withdrawn && !claims.conflict_with(&candidate) {
            claims.add(&candidate);
            candidates.push(candidate);
        }
    }
    candidates
}

/// The edits of some candidates, in order.
pub(super) fn edits(candidates: &[Candidate]) -> Vec<Edit> {
    let mut edits: Vec<Edit> = candidates.iter().flat_map(|it| &it.fix.edits).cloned().collect();
    edits.sort_by_key(|edit| (edit.range.start(), edit.range.end()));
    edits
}

/// What the fixes of a round so far change and add.
#[derive(Default)]
struct Claims {
    /// The end of each edited range, by its start.
    range_ends: BTreeMap<TextSize, TextSize>,
    /// What is added, by the index of its module.
    introduced: FxHashMap<usize, FxHashSet<String>>,
}

impl Claims {
    fn overlap(&self, range: TextRange) -> bool {
        let last_before = self.range_ends.range(..range.end()).next_back();
        last_before.is_some_and(|(_, &end)| end > range.start())
    }

    fn conflict_with(&self, candidate: &Candidate) -> bool {
        let fix = &candidate.fix;
        let introduced = self.introduced.get(&candidate.module);
        fix.edits.iter().any(|edit| self.overlap(edit.range))
            || introduced.is_some_and(|all| fix.introduced.iter().any(|name| all.contains(name)))
    }

    fn add(&mut self, candidate: &Candidate) {
        for edit in &candidate.fix.edits {
            let end = self.range_ends.entry(edit.range.start()).or_default();
            *end = edit.range.end().max(*end);
        }
        let introduced = self.introduced.entry(candidate.module).or_default();
        introduced.extend(candidate.fix.introduced.iter().cloned());
    }
}
