//! Editor features for SPIR-V assembly, in terms of offsets and plain data. No type of the protocol appears here.

pub mod actions;
pub mod completion;
pub mod config;
pub mod cursor;
pub mod diagnostics;
pub mod fixes;
#[cfg(test)]
mod fixture;
pub mod navigation;
mod near_misses;
pub mod rename;
pub mod run_comments;
pub mod signature_help;
mod typing;
mod writer;
