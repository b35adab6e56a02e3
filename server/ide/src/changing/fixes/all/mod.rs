//! Applies every safe fix, again and again until none is left, and checks the result.
//!
//! A round applies the fixes of one kind only, so that none builds on an id that another removes.
//! A round may uncover errors, which later rounds may mend. If one is left at the end, the fixes
//! that brought it are withdrawn, and the rounds go on from before them.

mod needless;
mod round;
mod search;
mod state;
#[cfg(test)]
mod tests;

use spvasm_semantics::{Settings, Snapshot};

use self::search::Search;

/// A text after its safe fixes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fixed {
    /// The new text.
    pub text: String,
    /// How many fixes made it.
    pub count: usize,
}

/// The text once no safe fix is left, or `None` if it has none. It has no error that is new.
///
/// `settings` are those of the snapshot's document.
pub fn fix_all(snapshot: &Snapshot, settings: &Settings) -> Option<Fixed> {
    let (state, applied) = Search::new(snapshot, settings).run();
    if applied.is_empty() {
        return None;
    }
    let text = needless::without_needless_declarations(state, &applied, settings);
    Some(Fixed { text, count: applied.len() })
}
