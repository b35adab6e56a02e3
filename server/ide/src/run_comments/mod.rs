//! Editor features inside `;!` comments, and the action that writes a first set of them.

mod comment;
mod complete;
mod diagnose;
mod hover;
mod starter;
#[cfg(test)]
mod tests;

pub use self::comment::{id_at, mentions, range};
pub use self::complete::{Suggestion, Suggestions, complete};
pub(crate) use self::diagnose::diagnose;
pub use self::hover::hover;
pub(crate) use self::starter::{invites_starter, starter};
