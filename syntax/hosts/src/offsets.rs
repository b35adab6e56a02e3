//! Offsets of a text as the types of the syntax tree.

use spvasm_tree::{TextRange, TextSize};

pub(crate) fn size(offset: usize) -> TextSize {
    TextSize::new(offset as u32)
}

pub(crate) fn span(start: usize, end: usize) -> TextRange {
    TextRange::new(size(start), size(end))
}
