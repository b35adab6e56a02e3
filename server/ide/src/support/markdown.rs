//! Markdown in which a module's own text stays text.

use super::describe::clipped;

/// The most characters of code within a line.
const LONGEST_CODE: usize = 300;

/// A run of at least `least` backticks that is longer than any in the text.
fn fence(text: &str, least: usize) -> String {
    let runs = text.split(|character| character != '`');
    let longest = runs.map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// Code within a line.
pub fn code(text: &str) -> String {
    let text = clipped(text, LONGEST_CODE);
    let fence = fence(&text, 1);
    let padding = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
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
