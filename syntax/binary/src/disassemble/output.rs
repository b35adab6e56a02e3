//! What disassembling gives.

use crate::decoded::Flaw;

/// An instruction that does not fit the grammar. The text shows its words after `!` or `OpUnknown`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// What is wrong.
    pub flaw: Flaw,
    /// The index of its first word.
    pub word: usize,
    /// Its line in the text, as a range of bytes.
    pub range: std::ops::Range<usize>,
}

/// A module as text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Disassembly {
    /// The text. It is UTF-8 if the module's strings are.
    pub bytes: Vec<u8>,
    /// The instructions that could not be understood.
    pub problems: Vec<Problem>,
}

impl Disassembly {
    /// The text, with U+FFFD for what is not UTF-8.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}
