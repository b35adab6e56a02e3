//! The choices of how to disassemble.

use spvasm_grammar::Grammar;

/// How to disassemble. The default is what `spirv-dis` does without flags.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    /// The instructions that are known.
    pub grammar: &'static Grammar,
    /// Begin with the header, as comments.
    pub header: bool,
    /// Line up the opcodes.
    pub indent: bool,
    /// Name ids after their debug names and types, not by number.
    pub friendly_names: bool,
    /// Indent blocks by their depth in the structured control flow.
    pub nested_indent: bool,
    /// Put blocks in the order of the structured control flow.
    pub reorder_blocks: bool,
    /// Give each instruction's byte offset in a comment.
    pub offsets: bool,
    /// Head the sections, and show decorations beside their targets.
    pub comments: bool,
    /// Use terminal colours.
    pub color: bool,
    /// Write an unknown instruction as `OpUnknown` and bare numbers, even where some of its
    /// operands are known.
    pub unknown_as_numbers: bool,
}

impl Default for Style {
    fn default() -> Self {
        Style {
            grammar: Grammar::standard(),
            header: true,
            indent: true,
            friendly_names: true,
            nested_indent: false,
            reorder_blocks: false,
            offsets: false,
            comments: false,
            color: false,
            unknown_as_numbers: false,
        }
    }
}
