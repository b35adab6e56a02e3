//! Runs the compute pipelines of AmberScript and VkScript files.
//!
//! [`Script::parse`] reads a script up to the first command that cannot be run. [`run`] keeps the
//! buffers' bytes, and hands each `RUN` to `spvasm_run` as the statements that it stands for, so
//! every backend works here too.

mod buffer;
mod dispatch;
mod expect;
mod inputs;
mod parse;
mod runner;
mod script;
mod setup;
mod shader;
mod types;

pub use inputs::{RunInputs, inputs_of_run};
pub use runner::{Results, run};
pub use script::{Script, Stop, StopKind};
pub use setup::Setup;
