//! What the tests of completion share.

use spvasm_tree::{Edit, apply_edits};

use super::{Item, completions};
use crate::testing::load;

pub fn items(fixture: &str) -> Vec<Item> {
    let (document, offset) = load(fixture);
    completions(&document, offset).items
}

pub fn labels(fixture: &str) -> Vec<String> {
    items(fixture).into_iter().map(|item| item.label).collect()
}

/// The text after accepting an item, with its placeholders if `as_snippet`.
pub fn accept(fixture: &str, label: &str, as_snippet: bool) -> String {
    let (document, offset) = load(fixture);
    let found = completions(&document, offset);
    let item = found.items.into_iter().find(|item| item.label == label).expect(label);
    let text = match item.snippet {
        Some(snippet) if as_snippet => snippet,
        _ => item.text,
    };
    let mut edits = item.edits;
    edits.push(Edit { range: found.range, text });
    edits.sort_by_key(|edit| edit.range.start());
    apply_edits(&document.text(), &edits)
}

/// Checks that the first item changes nothing, so that an editor lets Enter end the line.
#[track_caller]
pub fn assert_first_changes_nothing(fixture: &str) {
    let first = labels(fixture).swap_remove(0);
    assert_eq!(accept(fixture, &first, true), fixture.replace("$0", ""));
}
