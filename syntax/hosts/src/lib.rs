//! Finds SPIR-V assembly inside other files, and maps offsets both ways.
//!
//! A [`Host`] is a kind of file. Its reader says which bytes make up each [`Region`]: a list of
//! literals and holes. Decoding, the offset map and the quoting of edits are the same for every
//! host. So a new host is one file with one function, and a row of [`Host::ALL`].

pub mod amber;
mod content;
mod cpp;
mod escapes;
mod evidence;
mod file;
mod host;
mod lines;
mod map;
mod markdown;
mod narrow;
mod offsets;
mod patch;
mod placeholders;
mod quoting;
mod recipe;
mod region;
mod requote;
#[cfg(test)]
mod tests;
mod vkscript;

pub use content::Content;
pub use file::HostFile;
pub use host::Host;
pub use narrow::difference;
pub use recipe::{INVALID_MARK, StatedTarget};
pub use region::Region;
pub use requote::Refusal;
