//! Applies `allow`, `warn` and `deny` to warnings.

use spvasm_grammar::closest;
use spvasm_semantics::{Level, Levels, Snapshot, TextRange};
use spvasm_validate::{Code, Severity};

use super::diagnostic::Diagnostic;

/// The level of a code in the module that holds a range.
pub(crate) fn level_at(snapshot: &Snapshot, code: Code, range: TextRange) -> Level {
    let module = snapshot.piece_at(range.start()).module();
    code.level(&module.target().options.levels)
}

/// Leaves out the warnings that are allowed, and makes errors of those that are denied.
pub(crate) fn apply_levels(snapshot: &Snapshot, items: &mut Vec<Diagnostic>) {
    items.retain_mut(|item| {
        if item.is_error() {
            return true;
        }
        let level = level_at(snapshot, item.code, item.range);
        if level == Level::Deny {
            item.severity = Severity::Error;
        }
        level != Level::Allow
    });
}

/// Whether a word is one that a level can be set for.
pub(crate) fn has_level(word: &str) -> bool {
    word == Levels::EVERY_WARNING || Code::named(word).is_some()
}

/// The complaint about a word that should have been a code.
pub(crate) fn not_a_code(word: &str) -> String {
    match closest(word, Code::all().map(Code::name)) {
        Some(near) => format!("`{word}` is not a code; did you mean `{near}`?"),
        None => format!("`{word}` is not a code"),
    }
}
