//! Following values through variables, as a compiler that writes no `OpPhi` uses them.
//!
//! Each chunk is summed up by its `accesses`, which most edits leave equal. A function's `versions`
//! link each read to the write that reaches it. Its `survey` keeps the little that the rules need
//! of those, and only if that finds a read before every write does `follow` read the code.

pub(crate) mod accesses;
mod carried;
mod contents;
mod follow;
mod globals;
mod masks;
pub(crate) mod places;
pub(crate) mod span;
mod survey;
mod unwritten;
pub(crate) mod versions;

pub use contents::Effect;
pub(crate) use globals::writers;
pub use places::Derivation;
pub use survey::{functions_with_variables, stored_constants};
pub use unwritten::{UnwrittenUse, unwritten_uses};
