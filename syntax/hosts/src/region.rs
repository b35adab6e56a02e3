//! A region: a recipe and the text that it gives.

use std::sync::Arc;

use spvasm_tree::{TextRange, TextSize};

use crate::content::Content;
use crate::recipe::{Part, Recipe, StatedTarget};

/// Assembly inside a host file: its decoded text, and the way between its offsets and the host's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Region {
    pub(crate) recipe: Recipe,
    pub(crate) content: Arc<Content>,
}

impl Region {
    pub(crate) fn decode(host: &str, recipe: Recipe) -> Region {
        let content = Arc::new(Content::decode(host, &recipe));
        Region { recipe, content }
    }

    /// The assembly. A hole reads as `${name}`.
    pub fn text(&self) -> &str {
        self.content.text()
    }

    /// The text with its holes. It stays the same object for as long as edits only move the region,
    /// so a weak reference tells whether it has changed. A strong one makes the next keystroke copy
    /// it.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Where it stands in the host, without the constant strings that it names.
    pub fn range(&self) -> TextRange {
        self.recipe.range
    }

    /// The variable that holds it, or the shader's name.
    pub fn name(&self) -> Option<&str> {
        self.recipe.name.as_deref()
    }

    /// The target that the host states for it.
    pub fn target(&self) -> Option<&StatedTarget> {
        self.recipe.target.as_ref()
    }

    /// Whether it is a whole module. Otherwise it is a piece.
    pub fn is_whole(&self) -> bool {
        self.content.is_whole()
    }

    /// Whether a comment says that it is invalid on purpose.
    pub fn is_marked_invalid(&self) -> bool {
        self.recipe.is_marked_invalid || self.content.is_marked_invalid
    }

    /// The literal that holds a range of the host.
    pub(crate) fn literal_around(&self, range: TextRange) -> Option<&Part> {
        let holds = |part: &&Part| part.quoting().is_some() && part.range.contains_range(range);
        self.recipe.parts.iter().find(holds)
    }

    /// Follows an edit within one literal of the host, which ended at `old_end` and now ends at
    /// `new_end`.
    pub(crate) fn shift(&mut self, literal: TextRange, old_end: TextSize, new_end: TextSize) {
        let moved = |offset: TextSize| offset - old_end + new_end;
        let follow = |range: TextRange| {
            if range.start() > literal.end() {
                TextRange::new(moved(range.start()), moved(range.end()))
            } else if range.end() >= literal.end() {
                TextRange::new(range.start(), moved(range.end()))
            } else {
                range
            }
        };
        self.recipe.range = follow(self.recipe.range);
        for part in &mut self.recipe.parts {
            part.range = follow(part.range);
        }
    }
}
