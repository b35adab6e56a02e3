//! Seeing what is wrong: findings as ranges of text, for the command line and the editor alike.

pub(crate) mod allowances;
pub(crate) mod collect;
pub(crate) mod diagnostic;
mod ignored_versions;
pub(crate) mod levels;
mod near_misses;
pub mod unused;

pub use self::collect::diagnostics;
pub use self::diagnostic::{Diagnostic, Diagnostics};
