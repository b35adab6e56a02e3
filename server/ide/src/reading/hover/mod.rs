//! What the token under the cursor means, as Markdown.

mod id;
mod layout;
#[cfg(test)]
mod tests;
mod words;

use spvasm_semantics::{Snapshot, TextRange, TextSize};

use crate::navigating::source_lines::SourceLine;
use crate::support::describe::clipped;
use crate::support::markdown::{block, code};
use crate::support::mention::id_at;

/// The text of a hover, and the token that it is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hover {
    /// The token.
    pub range: TextRange,
    /// Paragraphs of Markdown.
    pub markdown: String,
}

fn source_line(found: SourceLine<'_>) -> Vec<String> {
    let text = found.embedded().map(|(text, _)| block("", &clipped(&text.replace('\t', " "), 300)));
    [format!("Line {} of {}", found.line, code(found.file))].into_iter().chain(text).collect()
}

/// The hover at an offset. Both ends of a token count.
pub fn hover(snapshot: &Snapshot, offset: TextSize) -> Option<Hover> {
    let (range, own) = match (id_at(snapshot, offset), snapshot.hit(offset)) {
        (Some(mention), _) => (mention.range, id::paragraphs(mention)),
        (None, Some(hit)) => (hit.range, words::paragraphs(hit)),
        (None, None) => {
            return crate::run_comments::hover(snapshot, offset)
                .map(|(range, markdown)| Hover { range, markdown });
        }
    };
    let source = SourceLine::at(snapshot, offset).map(source_line);
    let paragraphs: Vec<String> = source.into_iter().chain(own).flatten().collect();
    (!paragraphs.is_empty()).then(|| Hover { range, markdown: paragraphs.join("\n\n") })
}
