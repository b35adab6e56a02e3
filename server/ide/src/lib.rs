//! Editor features for SPIR-V assembly, in terms of offsets and plain data. No type of the protocol
//! appears here.
//!
//! The modules are grouped by what the user is doing.

pub mod changing;
pub mod config;
pub mod diagnostics;
mod first_release;
pub mod hosts;
pub mod navigating;
pub mod reading;
pub mod run_comments;
pub mod support;
#[cfg(test)]
mod testing;
pub mod typing;

#[doc(hidden)]
pub use first_release::*;
