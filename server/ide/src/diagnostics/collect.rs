//! Gathers a file's diagnostics: the validator's findings, near misses, and those of `;!` comments.

use rustc_hash::FxHashMap;
use spvasm_semantics::{Id, Key, ModuleId, Snapshot, TextSize};
use spvasm_validate::{Finding, Remedy, Scope};

use super::allowances::Allowances;
use super::diagnostic::{Diagnostic, Diagnostics};
use super::ignored_versions::ignored_versions;
use super::levels::apply_levels;
use super::near_misses::{self, Explained};
use crate::run_comments::diagnose;
use crate::support::walk;

/// How many undefined names get a "did you mean". Each costs a search.
const MOST_SUGGESTIONS: usize = 32;

/// At most `limit` diagnostics. Where there are more, those nearest `focus` are kept, errors first.
pub fn diagnostics(snapshot: &Snapshot, limit: usize, focus: TextSize) -> Diagnostics {
    let focus = walk::key_near(snapshot, focus);
    let report = spvasm_validate::check(snapshot, Scope { limit, focus });
    let mut items = locate(snapshot, report.findings);
    let explained = near_misses::collapse(snapshot, &mut items, report.is_cut);

    let is_broken = items.iter().any(Diagnostic::is_error);
    items.extend(diagnose(snapshot, is_broken).into_iter().take(limit));
    items.extend(ignored_versions(snapshot).take(limit));
    let allowances = Allowances::new(snapshot);
    items.retain(|item| !allowances.allows(item.code, item.range));
    apply_levels(snapshot, &mut items);
    items.sort_by_key(|item| item.range.start());
    Diagnostics { items, is_cut: report.is_cut && explained != Explained::Everything }
}

/// The validator's findings as ranges of text.
pub(crate) fn locate(snapshot: &Snapshot, findings: Vec<Finding>) -> Vec<Diagnostic> {
    let mut places = Vec::new();
    for finding in &findings {
        places.push(finding.place);
        places.extend(finding.related.iter().map(|(place, _)| place));
    }
    let mut ranges = snapshot.ranges(places).into_iter();
    let mut suggestions = Suggestions { snapshot, known: FxHashMap::default() };
    let mut items = Vec::new();
    for finding in findings {
        let range = ranges.next().unwrap_or_default();
        let mut item = Diagnostic::new(finding.code, finding.severity, range, finding.message);
        for (_, message) in finding.related {
            item.related.push((ranges.next().unwrap_or_default(), message));
        }
        item.help = match finding.remedy {
            Some(Remedy::Define(id)) => suggestions.help(id, finding.place.key),
            _ => finding.help,
        };
        item.vuid = finding.vuid.map(String::from);
        item.place = Some(finding.place);
        item.remedy = finding.remedy;
        items.push(item);
    }
    items
}

/// The names that undefined ids may be misspellings of.
struct Suggestions<'a> {
    snapshot: &'a Snapshot,
    known: FxHashMap<(ModuleId, Id), Option<&'a str>>,
}

impl Suggestions<'_> {
    fn help(&mut self, id: Id, user: Key) -> Option<String> {
        let module = self.snapshot.piece_of(user).module();
        let key = (module.id(), id);
        if self.known.len() < MOST_SUGGESTIONS {
            self.known.entry(key).or_insert_with(|| module.similar_name(id, user));
        }
        let name = self.known.get(&key).copied().flatten()?;
        Some(format!("did you mean `%{name}`?"))
    }
}
