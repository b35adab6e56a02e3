//! Changes to a text.

use rowan::TextRange;

/// Puts `text` in place of a range.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// The bytes to replace.
    pub range: TextRange,
    /// What stands there afterwards.
    pub text: String,
}

/// `text` after edits that are in order and do not overlap.
pub fn apply_edits(text: &str, edits: &[Edit]) -> String {
    let mut out = String::with_capacity(text.len());
    let mut done = 0;
    for edit in edits {
        out += &text[done..edit.range.start().into()];
        out += &edit.text;
        done = edit.range.end().into();
    }
    out + &text[done..]
}
