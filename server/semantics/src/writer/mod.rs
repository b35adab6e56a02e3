//! Adding instructions to a module, and changing the ones that it has.
//!
//! A [`Writer`] gathers one change, and gives it as edits of the text. New lines follow the file's
//! alignment and line ends, and no comment is lost. The editor's fixes and snippets are written
//! with it, and so is the code that records a trace.

mod changes;
mod declarations;
mod lines;
mod placement;
mod slot;
mod style;
#[cfg(test)]
mod tests;

pub use self::changes::Writer;
pub use self::declarations::has_arguments;
pub use self::slot::Slot;
pub use self::style::{LINE_BREAKS, Spacing, Style};
