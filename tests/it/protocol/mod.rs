//! The language server, through the protocol.

mod run;
mod sync;
mod writing;

const SAXPY: &str = include_str!("../../../examples/saxpy.spvasm");
