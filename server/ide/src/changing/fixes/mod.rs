//! Fixes for diagnostics.
//!
//! Each file of `kinds` offers one kind, from a finding's remedy or from what stands at its place.
//! `fixers` lists them, and `all` applies the safe ones to a whole file.

mod all;
mod cache;
mod fix;
mod fixers;
mod kinds;
mod merge_blocks;
mod site;
mod slips;
#[cfg(test)]
mod testing;

pub use self::all::{Fixed, fix_all};
pub use self::fix::Fix;
pub use self::fixers::fixes;
