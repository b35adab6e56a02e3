//! Shows findings to people and to programs.

mod finding;
mod human;
mod lines;
mod machine;
mod printer;
mod sarif;

pub use self::finding::Finding;
pub use self::printer::{Format, Printer, Rendered, refuse};
