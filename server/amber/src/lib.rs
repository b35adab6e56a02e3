//! Runs the compute pipelines of AmberScript files.
//!
//! [`Script::parse`] reads a script up to the first command that cannot be run. [`run`] keeps the buffers' bytes, and
//! hands each `RUN` to `spvasm_run` as the statements that it stands for, so every backend works here too.

mod buffer;
mod dispatch;
mod expect;
mod parse;
mod runner;
mod script;
mod shader;
mod types;

pub use runner::{Results, Setup, run};
pub use script::{Script, Stop, StopKind};

/// The most bytes in all of a script's buffers.
const MAX_BYTES: usize = 1 << 30;
