//! Reads the words, numbers and punctuation of `;!` comments.

use std::str::FromStr;

use spvasm_tree::comments::Arguments;

use super::statement::Name;
use super::tables::DIRECTIVES;
use crate::problem::{Problem, Result, Span};

/// The words that a port begins with.
pub const PORT_WORDS: [&str; 3] = ["arg", "in", "out"];

/// Where the body of a comment starts.
struct Line {
    in_text: usize,
    in_file: usize,
}

/// A position in the bodies of the comments, joined by line breaks.
pub struct Cursor {
    text: String,
    lines: Vec<Line>,
    at: usize,
    /// Where the last token ended.
    end: usize,
    /// How many brackets are open. A statement goes on to the next line while there are some.
    pub depth: usize,
    pub ids: Vec<Name>,
}

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl Cursor {
    pub fn new<'a>(bodies: impl IntoIterator<Item = (usize, &'a str)>) -> Cursor {
        let mut text = String::new();
        let mut lines = Vec::new();
        for (offset, body) in bodies {
            lines.push(Line { in_text: text.len(), in_file: offset });
            text.extend([body.trim_end(), "\n"]);
        }
        Cursor { text, lines, at: 0, end: 0, depth: 0, ids: Vec::new() }
    }

    /// The rest of the text from the next token on.
    pub fn rest(&mut self) -> &str {
        self.skip_blanks();
        while self.goes_on_below() {
            self.at += 1;
            self.skip_blanks();
        }
        &self.text[self.at..]
    }

    /// Skips the spaces and the remark on this line.
    fn skip_blanks(&mut self) {
        let rest = &self.text[self.at..];
        let trimmed = rest.trim_start_matches(|c: char| c != '\n' && c.is_whitespace());
        self.at += rest.len() - trimmed.len();
        if trimmed.starts_with(';') {
            self.at += trimmed.find('\n').unwrap_or(0);
        }
    }

    /// Whether this is the end of a line, and the statement goes on in the next.
    fn goes_on_below(&self) -> bool {
        let Some(next) = self.text[self.at..].strip_prefix('\n') else { return false };
        self.depth > 0 && !next.is_empty() && !starts_statement(next)
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    pub fn at_line_end(&mut self) -> bool {
        self.rest().chars().next().is_none_or(|c| c == '\n')
    }

    /// Moves to the next statement: past this line and, if brackets are open, past those that go on
    /// with it.
    pub fn next_statement(&mut self) {
        loop {
            self.at =
                self.text[self.at..].find('\n').map_or(self.text.len(), |end| self.at + end + 1);
            if self.depth == 0 || self.is_done() || starts_statement(&self.text[self.at..]) {
                self.depth = 0;
                return;
            }
        }
    }

    /// Where the next token starts, for [`Cursor::since`].
    pub fn mark(&mut self) -> usize {
        self.rest();
        self.at
    }

    pub fn since(&self, mark: usize) -> Span {
        self.in_file(mark)..self.in_file(self.end.max(mark))
    }

    fn in_file(&self, at: usize) -> usize {
        let before = self.lines.partition_point(|line| line.in_text <= at);
        self.lines[..before].last().map_or(0, |line| line.in_file + at - line.in_text)
    }

    fn take(&mut self, length: usize) -> Name {
        let start = self.mark();
        self.at += length;
        self.end = self.at;
        Name { text: self.text[start..self.at].into(), span: self.since(start) }
    }

    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> Option<Name> {
        let rest = self.rest();
        let length = rest.find(|c| c == '\n' || !keep(c)).unwrap_or(rest.len());
        self.take_some(length)
    }

    fn take_some(&mut self, length: usize) -> Option<Name> {
        if length == 0 { None } else { Some(self.take(length)) }
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let whole = |after: &str| !(token.ends_with(is_word) && after.starts_with(is_word));
        let found = self.rest().strip_prefix(token).is_some_and(whole);
        if found {
            self.take(token.len());
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expected(&mut self, what: &str) -> Problem {
        if self.at_line_end() {
            let last = self.text[..self.end].char_indices().next_back().map_or(0, |(at, _)| at);
            return Problem::at(&self.since(last), format!("expected {what}, but the line ends"));
        }
        let one = self.rest().chars().next().map_or(0, char::len_utf8);
        let found = self.take_while(is_word).unwrap_or_else(|| self.take(one));
        Problem::at(&found.span, format!("expected {what}, not `{}`", found.text))
    }

    pub fn id(&mut self) -> Option<Name> {
        let name = self.rest().strip_prefix('%')?;
        let length = name.find(|c| !is_word(c))?;
        let id = self.take(length + 1);
        self.ids.push(id.clone());
        Some(id)
    }

    /// A quoted string, or else a run of the characters that `bare` takes. Backslashes are plain,
    /// for Windows paths.
    pub fn string(&mut self, what: &str, bare: impl Fn(char) -> bool) -> Result<Name> {
        let Some(inner) = self.rest().strip_prefix('"') else {
            return self.take_while(bare).ok_or_else(|| self.expected(what));
        };
        let length = inner.find(['"', '\n']).unwrap_or(inner.len());
        let quoted = self.take(length + 1);
        self.expect("\"")?;
        Ok(Name { text: quoted.text[1..].into(), span: quoted.span.start..quoted.span.end + 1 })
    }

    /// Anything that starts as a number does. Its type decides later whether it is one.
    pub fn number(&mut self) -> Option<Name> {
        let rest = self.rest().as_bytes();
        let goes_on = |at: usize| match rest[at] {
            b'+' | b'-' => at == 0 || b"eEpP".contains(&rest[at - 1]),
            b'.' => rest.get(at + 1) != Some(&b'.'),
            byte => byte.is_ascii_digit() || at > 0 && byte.is_ascii_alphabetic(),
        };
        let length = (0..rest.len()).take_while(|&at| goes_on(at)).count();
        self.take_some(length)
    }

    /// The words after `target` or `allow`, of which there must be one.
    pub fn arguments(&mut self, what: &str) -> Result<Vec<Name>> {
        let arguments = Arguments::read(&self.text, self.at);
        let is_unclosed = arguments.words.iter().any(|word| word.is_unclosed);
        let mut names = Vec::new();
        for word in &arguments.words {
            let span = self.in_file(word.range.start)..self.in_file(word.range.end);
            names.push(Name { text: word.text.into(), span });
        }
        self.at = arguments.range.end;
        self.end = self.at;
        if is_unclosed {
            return Err(self.expected("`\"`"));
        }
        if names.is_empty() {
            return Err(self.expected(what));
        }
        Ok(names)
    }

    /// Unlike [`Cursor::count`], this stops at the `.` of `0:1.member`.
    pub fn digits(&mut self, what: &str) -> Result<u32> {
        let Some(Name { text, span }) = self.take_while(|c| c.is_ascii_digit()) else {
            return Err(self.expected(what));
        };
        text.parse().map_err(|_| Problem::at(&span, format!("`{text}` is too large")))
    }

    /// A whole number without a sign.
    pub fn count<T: FromStr>(&mut self, what: &str) -> Result<T> {
        let number = self.number().ok_or_else(|| self.expected(what))?;
        number.text.parse().map_err(|_| {
            let digits = number.text.bytes().all(|byte| byte.is_ascii_digit());
            let fault = if digits && number.text != "0" { "is too large for" } else { "cannot be" };
            Problem::at(&number.span, format!("`{}` {fault} {what}", number.text))
        })
    }
}

/// Whether a line begins a statement, so that an unclosed bracket above does not swallow it.
fn starts_statement(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t']);
    let (word, after) = line.split_at(line.find(|c| !is_word(c)).unwrap_or(line.len()));
    let starts_slot = (word.parse::<u32>().is_ok() || PORT_WORDS.contains(&word))
        && after.strip_prefix(':').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let assigns = after.lines().next().is_some_and(|rest| rest.contains('='));
    let is_member = after.trim_start_matches(' ').starts_with(':');
    let is_directive = after.starts_with(' ') && DIRECTIVES.iter().any(|(name, ..)| *name == word);
    line.starts_with('%') || (starts_slot && assigns) || (is_directive && !is_member)
}
