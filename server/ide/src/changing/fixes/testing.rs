//! What the tests of fixes share.

use spvasm_semantics::Settings;
use spvasm_tree::apply_edits;

use super::{fix_all, fixes};
use crate::diagnostics::diagnostics;
use crate::testing::{assert_valid, load};

/// A fix, as a test sees it.
#[derive(Debug, PartialEq, Eq)]
pub struct Offered {
    /// Its title, with `?` after it if it is not safe.
    pub title: String,
    /// The text after it.
    pub text: String,
}

/// The fixes of the diagnostics at `$0`.
pub fn offered(marked: &str) -> Vec<Offered> {
    let (document, offset) = load(marked);
    let mut found = diagnostics(&document, 100, offset).items;
    found.retain(|item| item.range.contains_inclusive(offset));
    assert!(!found.is_empty(), "nothing is wrong at the mark");
    let mut offered = Vec::new();
    for fix in found.iter().flat_map(|item| fixes(&document, item)) {
        let mark = if fix.is_safe { "" } else { "?" };
        let text = apply_edits(&document.text(), &fix.edits);
        offered.push(Offered { title: fix.title + mark, text });
    }
    offered
}

/// The titles of the fixes at `$0`.
pub fn titles(marked: &str) -> Vec<String> {
    offered(marked).into_iter().map(|fix| fix.title).collect()
}

/// Checks the title and the outcome of the first fix at `$0`.
#[track_caller]
pub fn check(marked: &str, title: &str, after: &str) {
    let first = offered(marked).into_iter().next().expect("a fix is offered");
    assert_eq!(first.title, title);
    assert_eq!(first.text, after);
}

/// The text after every safe fix.
pub fn fixed(text: &str) -> String {
    let (document, _) = load(text);
    fix_all(&document, &Settings::default()).map_or(document.text(), |fixed| fixed.text)
}

/// The text after every safe fix, which must leave nothing wrong.
#[track_caller]
pub fn mended(text: &str) -> String {
    let after = fixed(text);
    assert_valid(&after);
    after
}
