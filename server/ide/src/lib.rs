//! Editor features for SPIR-V assembly, in terms of offsets and plain data. No type of the protocol appears here.

pub mod config;
pub mod diagnostics;
mod near_misses;
