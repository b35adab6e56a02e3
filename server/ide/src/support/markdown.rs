//! Markdown in which a module's own text stays text.

use crate::support::describe::clipped;

/// A run of backticks that is longer than any in the text.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

/// Code within a line.
pub fn code(text: &str) -> String {
    let text = clipped(text, 300);
    let fence = fence(&text, 1);
    let pad = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A block of code in a language.
pub fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}

#[test]
fn text_cannot_close_its_quotes() {
    assert_eq!(code("a` [b](c)\n# d"), "`` a` [b](c)\\n# d ``");
    assert_eq!(block("", "```\n<b>"), "````\n```\n<b>\n````");
}
