//! The edit layer: it turns changes of text into the fewest changes of salsa's inputs.
//!
//! [`Document`] finds the chunks that an edit touches, and `load` reads a whole text on every core.
//!
//! 1. `split` parses text into new chunks, and `lower` makes a draft of each. For a small edit,
//!    `patch` makes the draft from the old chunk and a few parsed instructions.
//! 2. `numbering` gives ids their numbers, `keys` decides which instructions stay, and `build`
//!    makes the chunks' values.
//! 3. `replace` sets the inputs, and `link` relates the chunks to each other.

mod build;
mod document;
mod draft;
mod keys;
mod link;
mod load;
mod lower;
mod numbering;
mod patch;
mod replace;
mod split;
mod store;
#[cfg(test)]
mod tests;

pub use self::document::Document;
