//! What the token under the cursor means, as Markdown.

mod id;
mod layout;
mod source;
#[cfg(test)]
mod tests;
mod uniformity;
mod words;

use spvasm_semantics::{Snapshot, TextRange, TextSize};

use crate::navigating::source_files::SourceFiles;
use crate::run_comments;
use crate::support::mention::id_at;

/// The text of a hover, and the token that it is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hover {
    /// The token.
    pub range: TextRange,
    /// Paragraphs of Markdown.
    pub markdown: String,
}

/// The hover at an offset. Both ends of a token count. It shows only source that is embedded.
pub fn hover(snapshot: &Snapshot, offset: TextSize) -> Option<Hover> {
    hover_with_sources(snapshot, offset, &SourceFiles::none())
}

/// Like [`hover`], and an instruction's source line may come from one of `files`.
pub fn hover_with_sources(
    snapshot: &Snapshot,
    offset: TextSize,
    files: &SourceFiles,
) -> Option<Hover> {
    let hit = snapshot.hit(offset);
    let (range, about_token) = match (id_at(snapshot, offset), hit) {
        (Some(mention), _) => (mention.range, id::paragraphs(mention)),
        (None, Some(hit)) => (hit.range, words::paragraphs(hit)),
        (None, None) => {
            let (range, markdown) = run_comments::hover(snapshot, offset)?;
            return Some(Hover { range, markdown });
        }
    };
    let mut paragraphs = hit.and_then(|hit| source::paragraphs(hit, files)).unwrap_or_default();
    paragraphs.extend(about_token.unwrap_or_default());
    if paragraphs.is_empty() {
        return None;
    }
    Some(Hover { range, markdown: paragraphs.join("\n\n") })
}
