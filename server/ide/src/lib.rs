//! Editor features for SPIR-V assembly, in terms of offsets and plain data. No type of the protocol appears here.

pub mod config;
pub mod cursor;
pub mod diagnostics;
#[cfg(test)]
mod fixture;
pub mod navigation;
mod near_misses;
pub mod run_comments;
