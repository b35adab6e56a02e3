//! What the grammar does not say of an instruction: a summary, and where it is specified.

mod links;
mod summaries;

pub use self::links::{enumerant_link, extension_link, extensions, instruction_link};
pub use self::summaries::summary;
