//! The one reader of the comments that mean something: `; SPIR-V`, `; Version:`, `RUN:` and `;!`.
//!
//! Each function takes the text of one comment, from its `;` to the end of its line.

use std::ops::Range;

use spvasm_grammar::{Environment, Version};

use crate::lexer::lex;

/// What begins a comment that holds a statement.
pub const STATEMENT_PREFIX: &str = ";!";

/// Whether any function of this module can find something in a comment, `; SPIR-V` aside.
pub fn is_meaningful(comment: &str) -> bool {
    comment.starts_with(STATEMENT_PREFIX)
        || comment.contains("RUN:")
        || intended_version(comment).is_some()
}

/// Whether a comment is the `; SPIR-V` that heads a module.
///
/// On a line of its own after an instruction, it starts the next module.
pub fn is_module_header(comment: &str) -> bool {
    comment.strip_prefix("; SPIR-V").is_some_and(|rest| rest.trim_ascii().is_empty())
}

/// The version that a comment states in the only spelling that `spirv-as` reads: `; Version: 1.3`.
///
/// It counts only before a module's first instruction.
pub fn stated_version(comment: &str) -> Option<Version> {
    let rest = comment.strip_prefix("; Version: 1.")?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    if digits != 1 {
        return None;
    }
    let version = Version(1, rest[..digits].parse().ok()?);
    if version <= Version::LATEST { Some(version) } else { None }
}

/// The version that a comment is meant to state, whatever its spacing and case: `;version:1.3`.
pub fn intended_version(comment: &str) -> Option<Version> {
    if let Some(version) = stated_version(comment) {
        return Some(version);
    }
    let (label, number) = comment.strip_prefix(';')?.split_once(':')?;
    if !label.trim().eq_ignore_ascii_case("version") {
        return None;
    }
    let version: Version = number.trim().parse().ok()?;
    if (Version(1, 0)..=Version::LATEST).contains(&version) { Some(version) } else { None }
}

/// The version that a comment before the first instruction of `text` states.
pub fn header_version(text: &str) -> Option<Version> {
    let mut header = lex(text).take_while(|token| token.kind.is_trivia());
    header.find_map(|token| stated_version(token.text))
}

/// The environment that a lit `RUN:` line passes to `--target-env`.
pub fn run_line_target(comment: &str) -> Option<Environment> {
    if comment.starts_with(STATEMENT_PREFIX) {
        return None;
    }
    let (_, command) = comment.split_once("RUN:")?;
    let mut words = command.split([' ', '\t', '=']).filter(|word| !word.is_empty());
    words.find(|&word| word == "--target-env")?;
    words.next()?.parse().ok()
}

/// What follows the `;!` of a comment. A banner that begins with `;!!` holds no statement.
pub fn statement(comment: &str) -> Option<&str> {
    let text = comment.strip_prefix(STATEMENT_PREFIX)?;
    if text.starts_with('!') { None } else { Some(text) }
}

/// The environment that a `;! target` comment names.
pub fn stated_target(comment: &str) -> Option<Environment> {
    target(comment)?.words.first()?.text.parse().ok()
}

/// The arguments of a `;! target` comment, with ranges in the comment.
pub fn target(comment: &str) -> Option<Arguments<'_>> {
    arguments_after("target", comment)
}

/// The arguments of a `;! allow` comment, which are codes, with ranges in the comment.
pub fn allow(comment: &str) -> Option<Arguments<'_>> {
    arguments_after("allow", comment)
}

/// The codes of a `;! warn` comment, with ranges in the comment.
pub fn warn(comment: &str) -> Option<Arguments<'_>> {
    arguments_after("warn", comment)
}

/// The codes of a `;! deny` comment, with ranges in the comment.
pub fn deny(comment: &str) -> Option<Arguments<'_>> {
    arguments_after("deny", comment)
}

fn arguments_after<'a>(keyword: &str, comment: &'a str) -> Option<Arguments<'a>> {
    let rest = statement(comment)?.trim_start().strip_prefix(keyword)?;
    let keyword_ends = rest.chars().next().is_none_or(|next| ends_bare_word(next) || next == '"');
    if keyword_ends { Some(Arguments::read(comment, comment.len() - rest.len())) } else { None }
}

/// The words after `target` or `allow`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Arguments<'a> {
    /// The words in order.
    pub words: Vec<Word<'a>>,
    /// The bytes from the end of the keyword to the end of the last word or comma.
    pub range: Range<usize>,
}

/// One argument of `target` or `allow`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word<'a> {
    /// Its text, without quotes.
    pub text: &'a str,
    /// Its bytes, with its quotes.
    pub range: Range<usize>,
    /// Whether it opens a quote that its line does not close.
    pub is_unclosed: bool,
}

impl<'a> Arguments<'a> {
    /// Reads words, bare or quoted and parted by spaces or commas, from the offset `start` of
    /// `text`.
    ///
    /// They end at the end of the line, or at a `;` that begins a remark.
    pub fn read(text: &'a str, start: usize) -> Arguments<'a> {
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let line = &text[..line_end];
        let mut words = Vec::new();
        let mut end = start;
        loop {
            let rest = line[end..].trim_start();
            let at = line.len() - rest.len();
            if rest.is_empty() || rest.starts_with(';') {
                return Arguments { words, range: start..end };
            }
            if rest.starts_with(',') {
                end = at + 1;
            } else {
                let word = Word::read(line, at);
                end = word.range.end;
                words.push(word);
            }
        }
    }
}

impl<'a> Word<'a> {
    fn read(line: &'a str, start: usize) -> Word<'a> {
        let rest = &line[start..];
        let Some(quoted) = rest.strip_prefix('"') else {
            let length = rest.find(ends_bare_word).unwrap_or(rest.len());
            return Word {
                text: &rest[..length],
                range: start..start + length,
                is_unclosed: false,
            };
        };
        match quoted.split_once('"') {
            Some((text, _)) => {
                Word { text, range: start..start + text.len() + 2, is_unclosed: false }
            }
            None => Word { text: quoted, range: start..line.len(), is_unclosed: true },
        }
    }
}

fn ends_bare_word(c: char) -> bool {
    c.is_whitespace() || c == ';' || c == ','
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_spelling_of_spirv_as_states_a_version() {
        let three = Some(Version(1, 3));
        let rows = [
            ("; Version: 1.3", three, three),
            ("; Version: 1.3 or so", three, three),
            (";Version: 1.3", None, three),
            (";  version :1.3 ", None, three),
            ("; Version: 1.9", None, None),
            ("; Version: 2.0", None, None),
            ("; Version: draft", None, None),
            ("; Tool version: 1.3", None, None),
        ];
        for (comment, stated, intended) in rows {
            assert_eq!(stated_version(comment), stated, "{comment}");
            assert_eq!(intended_version(comment), intended, "{comment}");
        }
        assert_eq!(header_version("; Version: 1.9\n  ; Version: 1.3\nOpNop"), three);
        assert_eq!(header_version("OpNop\n; Version: 1.3"), None);
    }

    #[test]
    fn a_target_comes_from_a_statement_or_a_run_line() {
        let vulkan = "vulkan1.2".parse().ok();
        for comment in [";! target vulkan1.2; why", ";!target\t\"vulkan1.2\" ; why"] {
            assert_eq!(stated_target(comment), vulkan, "{comment}");
        }
        for comment in [";! target ; vulkan1.2", ";!! target vulkan1.2", ";! targets vulkan1.2"] {
            assert_eq!(stated_target(comment), None, "{comment}");
        }
        assert_eq!(run_line_target("; RUN: spirv-as --target-env=vulkan1.2 %s"), vulkan);
        assert_eq!(run_line_target(";! RUN: spirv-as --target-env vulkan1.2"), None);
    }

    #[test]
    fn arguments_are_bare_or_quoted_and_end_at_a_remark() {
        let comment = ";! allow , a-b,,\t\"c ;d\" e, ; f";
        let arguments = allow(comment).unwrap();
        let texts: Vec<&str> = arguments.words.iter().map(|word| word.text).collect();
        assert_eq!(texts, ["a-b", "c ;d", "e"]);
        assert_eq!(&comment[arguments.words[1].range.clone()], "\"c ;d\"");
        assert_eq!(&comment[arguments.range], " , a-b,,\t\"c ;d\" e,");
        assert!(allow(";! allow \"open").unwrap().words[0].is_unclosed);
        assert_eq!(allow(";! allow: 1 }"), None);
    }
}
