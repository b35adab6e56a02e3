//! The language server, through the protocol.

mod run;
mod sync;

const SAXPY: &str = include_str!("../../../examples/saxpy.spvasm");
