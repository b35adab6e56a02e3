//! The command line. Each command is a module with its `Args` and a `run`.

pub mod assemble;
pub mod check;
pub mod devices;
pub mod disassemble;
pub mod explain;
mod folders;
pub mod format;
pub mod graph;
mod levels;
pub mod output;
pub mod regions;
mod report;
pub mod run;
mod settings;
pub mod stand_in;
pub mod test;
