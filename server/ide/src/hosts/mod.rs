//! Assembly inside other files: a region as a document, with the diagnostics that suit it.
//!
//! Every other feature sees that document as an ordinary module.

mod analysis;
mod fix;
mod pieces;
mod target;
#[cfg(test)]
mod tests;

pub use self::analysis::{Analysis, HostSettings, in_host, merged};
pub use self::fix::fix_host;
pub use self::target::{fitted, guess_note, settings_for};
