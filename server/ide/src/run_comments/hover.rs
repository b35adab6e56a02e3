//! Hovers on the directives and functions of `;!` comments.

use spvasm_script::{DIRECTIVES, FUNCTIONS};
use spvasm_semantics::{Snapshot, TextRange, TextSize};
use spvasm_tree::comments::STATEMENT_PREFIX;

use super::comment::{comment_at, range};

/// Markdown on the directive or function at an offset of a `;!` comment.
pub fn hover(snapshot: &Snapshot, offset: TextSize) -> Option<(TextRange, String)> {
    let comment = comment_at(snapshot, offset)?;
    let text = comment.text;
    let (before, after) = text.split_at_checked((offset - comment.range.start()).into())?;
    let before = before.trim_end_matches(char::is_alphanumeric);
    let after = after.trim_start_matches(char::is_alphanumeric);
    let span = before.len()..text.len() - after.len();
    let (table, gap) = if after.starts_with('(') {
        (FUNCTIONS, "")
    } else if before.trim_end() == STATEMENT_PREFIX {
        (DIRECTIVES, " ")
    } else {
        return None;
    };
    let (name, example, meaning) = table.iter().find(|(name, ..)| *name == &text[span.clone()])?;
    let markdown = format!("```\n{name}{gap}{example}\n```\n{meaning}.");
    Some((range(&span) + comment.range.start(), markdown))
}
