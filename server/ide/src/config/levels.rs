//! `allow`, `warn` and `deny`, under the names that the command line and `spvasm.toml` share.

use spvasm_semantics::Level;

use crate::diagnostics::levels::{has_level, not_a_code};

/// A setting that gives codes a level.
#[derive(Debug)]
pub struct LevelSetting {
    /// Its name, without dashes in front.
    pub name: &'static str,
    /// The level that it gives.
    pub level: Level,
    /// What it does, in a line.
    pub help: &'static str,
}

/// Every such setting. Where two in one place name the same code, the later of these counts.
pub static LEVEL_SETTINGS: &[LevelSetting] = &[
    LevelSetting {
        name: "allow",
        level: Level::Allow,
        help: "Leave out the warnings with these codes",
    },
    LevelSetting {
        name: "warn",
        level: Level::Warn,
        help: "Show these warnings, even if they are off by default",
    },
    LevelSetting {
        name: "deny",
        level: Level::Deny,
        help: "Make errors of these warnings; `warnings` stands for all that are on",
    },
];

/// The word, if it is a code or `warnings`, or else what is wrong with it.
pub fn parse_code(word: &str) -> Result<String, String> {
    if has_level(word) { Ok(word.to_owned()) } else { Err(not_a_code(word)) }
}
