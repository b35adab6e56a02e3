//! What the user asks of each warning: by flags, in `spvasm.toml`, or in `;!` comments.

use std::collections::BTreeMap;

use spvasm_tree::comments;

/// What becomes of a warning.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    /// It is left out.
    Allow,
    /// It is shown.
    Warn,
    /// It is shown as an error.
    Deny,
}

/// The levels that the user has set, by code.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Levels(BTreeMap<String, Level>);

impl Levels {
    /// The word that stands for every code which is on, and has no level of its own.
    pub const EVERY_WARNING: &str = "warnings";

    /// Sets a code's level, in place of an earlier one.
    pub fn set(&mut self, code: &str, level: Level) {
        self.0.insert(code.to_owned(), level);
    }

    /// The level that is set for a code.
    pub fn get(&self, code: &str) -> Option<Level> {
        self.0.get(code).copied()
    }

    /// Whether none is set.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes in a comment, which counts if it is `;! warn` or `;! deny`.
    pub(crate) fn read(&mut self, comment: &str) {
        let stated =
            [(comments::warn(comment), Level::Warn), (comments::deny(comment), Level::Deny)];
        for (arguments, level) in stated {
            let Some(arguments) = arguments else { continue };
            for word in arguments.words {
                self.set(word.text, level);
            }
        }
    }

    /// Takes in levels that outrank these.
    pub(crate) fn extend(&mut self, later: Levels) {
        self.0.extend(later.0);
    }
}
