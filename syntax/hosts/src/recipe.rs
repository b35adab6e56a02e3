//! What a host's reader knows of a region, from which its text is decoded.

use spvasm_grammar::Environment;
use spvasm_tree::TextRange;

use crate::placeholders::Placeholders;
use crate::quoting::Quoting;

/// A comment that holds these words, in the host or in the assembly, marks a region as invalid on
/// purpose.
pub const INVALID_MARK: &str = "spvasm: invalid";

/// A target that the host states for a region.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StatedTarget {
    /// The environment.
    pub env: Environment,
    /// The host's word for it, such as `SPV_ENV_VULKAN_1_2`.
    pub word: String,
}

/// What some bytes of the host give to a region.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PartKind {
    /// What stands between a pair of quotes, or some lines.
    Literal(Quoting),
    /// Code that gives unknown text.
    Hole,
    /// Code that gives a line break.
    LineBreak,
}

/// One step of a recipe.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Part {
    pub range: TextRange,
    pub kind: PartKind,
    /// The number of the constant string that the part belongs to, if the region only names that
    /// string.
    pub borrowed_from: Option<usize>,
}

impl Part {
    pub(crate) fn new(range: TextRange, kind: PartKind) -> Part {
        Part { range, kind, borrowed_from: None }
    }

    pub(crate) fn quoting(&self) -> Option<Quoting> {
        match self.kind {
            PartKind::Literal(quoting) => Some(quoting),
            PartKind::Hole | PartKind::LineBreak => None,
        }
    }
}

/// What the host says of whether a region is all of a module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Extent {
    /// It is, however it begins and ends.
    Whole,
    /// Other statements add to it.
    Partial,
    /// Only its text can tell.
    #[default]
    Unknown,
}

/// All that a host's reader knows of a region.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub(crate) struct Recipe {
    /// Where the region stands, without the strings that it borrows.
    pub range: TextRange,
    /// There is at least one.
    pub parts: Vec<Part>,
    pub name: Option<String>,
    pub target: Option<StatedTarget>,
    pub is_marked_invalid: bool,
    pub extent: Extent,
    pub placeholders: Placeholders,
    /// The words that the host program replaces, the longest first. Each is a hole.
    pub replaced_words: Vec<String>,
}
