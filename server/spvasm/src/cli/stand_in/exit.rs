//! The exit statuses of the reference tools.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    /// Bad usage or a file that cannot be read or written, and every failure of `spirv-val`.
    Failure = 1,
    /// The binary has the id 0, or defines an id twice.
    BadId = 246,
    /// The text has an opcode that its version of SPIR-V lacks.
    UnknownOpcode = 247,
    /// The text does not assemble for another reason.
    BadText = 251,
    /// The binary cannot be decoded.
    BadBinary = 252,
    /// The binary's header names no version of SPIR-V.
    BadVersion = 255,
}
