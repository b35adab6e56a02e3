//! A place for new lines.

use spvasm_tree::TextSize;

use super::style::Style;

/// Where new lines go, and how they are laid out there.
#[derive(Debug, Clone)]
pub struct Slot {
    pub(super) offset: TextSize,
    /// Whether the offset is within a line, which must then be ended first.
    pub(super) is_inline: bool,
    pub(super) style: Style,
    /// The indent of the instruction beside it.
    pub(super) indent: String,
}
