//! The edit layer: it turns changes of text into the fewest changes of salsa's inputs.
//!
//! [`Document`] finds the chunks that an edit touches. `split` parses their text into new chunks,
//! `lower` makes a draft of each, `keys` decides which instructions stay, `replace` sets the
//! inputs, and `link` relates the chunks to each other. `load` reads a whole text on every core.

mod document;
mod draft;
mod keys;
mod link;
mod load;
mod lower;
mod parallel;
mod replace;
mod split;
mod store;
#[cfg(test)]
mod tests;

pub use self::document::Document;
