//! What assembling gives.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spvasm_tree::{Fault, TextRange};

/// An assembled module.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Module<'a> {
    /// The header and the instructions. The generator word is 0, since this tool has no registered
    /// number.
    pub words: Vec<u32>,
    /// The number of each id, by its name without `%`.
    pub ids: FxHashMap<&'a str, u32>,
    /// The bytes of the text that it came from.
    pub range: Range<usize>,
    /// For each instruction, the index of its first word and the offset of its first token.
    pub starts: Vec<(u32, u32)>,
}

/// Why a text does not assemble.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    /// Its kind.
    pub fault: Fault,
    /// The token at fault.
    pub range: TextRange,
    /// What was found, and what is needed.
    pub message: String,
    /// The text that was probably meant in place of the token.
    pub suggestion: Option<String>,
}
