//! What constants prove of a value, and of an operation that it leaves undefined.

mod folder;
mod proof;

pub use folder::{Components, Folder};
pub use proof::Proof;
