//! Instruments a module, so that a Vulkan device records a trace and the output of `DebugPrintf`,
//! and cannot skip a loop in silence.
//!
//! The author's blocks get only conversions and calls, so every block and every `OpPhi` stays as it
//! was. The branches are in the functions that are called.

mod backend;
mod code;
mod counted;
mod entry;
mod instrument;
mod locals;
mod loops;
mod print;
mod record;
mod recorder;
mod replay;
mod tracer;
mod words;

pub use self::instrument::add;
