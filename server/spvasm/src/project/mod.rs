//! What the front ends share: finding, reading and writing a project's files.

pub mod binary;
pub mod errors;
pub mod files;
pub mod framing;
mod interrupts;
pub mod runnable;
pub mod source;
pub mod threads;
pub mod walk;
pub mod write;

/// How a command ended. The worst of several is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Success, perhaps with warnings.
    Success = 0,
    /// The module is at fault.
    Fault = 1,
    /// Bad usage, or a file that cannot be read or written; the command has said which.
    Usage = 2,
}
