//! What a module says of the source that it was compiled from.
//!
//! It reads `OpLine`, `OpNoLine`, `OpSource`, `OpSourceContinued` and the extended sets
//! `NonSemantic.Shader.DebugInfo`, `OpenCL.DebugInfo.100` and `DebugInfo`. Information that is
//! missing or broken gives `None` or an empty list, never an error.
//!
//! - [`Module::source_position`](crate::Module::source_position) answers for one instruction, and
//!   reads only the instructions just above it. Diagnostics and hovers use it.
//! - [`DebugInfo`] reads the whole module once, and then answers for any instruction. It also has
//!   the inlined frames and the variables. A debugger and a trace use it.
//! - [`Module::embedded_source`](crate::Module::embedded_source) gives a file's text.
//!
//! A file's name comes from the module, so it is untrusted. Nothing here opens a file.

mod embedded;
mod operands;
mod position;
mod scopes;
mod table;
#[cfg(test)]
mod tests;
mod variables;

pub use self::embedded::{EmbeddedLine, EmbeddedSource};
pub use self::position::SourcePosition;
pub use self::scopes::{Frame, Scope};
pub use self::table::DebugInfo;
pub use self::variables::{Binding, SourceVariable};
