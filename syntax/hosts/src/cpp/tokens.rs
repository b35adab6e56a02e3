//! The significant tokens of a file, with their brackets matched and their statements numbered.

use logos::Logos;
use rustc_hash::FxHashSet;
use spvasm_tree::TextRange;

use super::lexer::Kind;
use crate::offsets::span;
use crate::recipe::INVALID_MARK;

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub range: TextRange,
    /// The number of its statement. Braces end statements too, so each row of a table has its own.
    pub statement: usize,
    /// The index of the bracket that it stands within.
    pub parent: Option<usize>,
    /// For an opening bracket, the index of the token that ends it, or the number of tokens.
    pub end: usize,
}

#[derive(Default)]
pub(super) struct Tokens<'a> {
    pub all: Vec<Token<'a>>,
    /// The statements that a comment marks as invalid on purpose.
    pub marked: FxHashSet<usize>,
    /// The brackets that are still open.
    open: Vec<usize>,
    statement: usize,
    /// Whether a mark waits for the statement below it.
    is_mark_pending: bool,
}

/// A token as the lexer gives it.
#[derive(Clone, Copy)]
struct Lexed<'a> {
    kind: Kind,
    text: &'a str,
    range: TextRange,
}

impl<'a> Tokens<'a> {
    pub(super) fn read(host: &'a str) -> Tokens<'a> {
        let mut tokens = Tokens::default();
        let mut line = Vec::new();
        for (kind, range) in Kind::lexer(host).spanned() {
            let kind = kind.unwrap_or(Kind::Other);
            let range = span(range.start, host.ceil_char_boundary(range.end));
            if kind == Kind::LineBreak {
                tokens.add_line(&line);
                line.clear();
            } else {
                line.push(Lexed { kind, text: &host[range], range });
            }
        }
        tokens.add_line(&line);
        tokens.close_down_to(0);
        tokens
    }

    /// The text of a token, or nothing outside the file.
    pub(super) fn text(&self, index: Option<usize>) -> &'a str {
        index.and_then(|index| self.all.get(index)).map_or("", |token| token.text)
    }

    /// The kind of a token, or `Semicolon` outside the file.
    pub(super) fn kind(&self, index: Option<usize>) -> Kind {
        index.and_then(|index| self.all.get(index)).map_or(Kind::Semicolon, |token| token.kind)
    }

    fn add_line(&mut self, line: &[Lexed<'a>]) {
        let [hash, directive, rest @ ..] = line else { return self.add_code(line) };
        if hash.kind != Kind::Hash {
            return self.add_code(line);
        }
        let last = line[line.len() - 1];
        let end = Lexed {
            kind: Kind::EndOfDirective,
            text: "",
            range: TextRange::empty(last.range.end()),
        };
        match (directive.text, rest) {
            ("define", [name, body @ ..]) => {
                // The brackets of a macro need not match, and must not close those around it.
                let outer = std::mem::take(&mut self.open);
                self.push(Lexed { range: TextRange::empty(hash.range.start()), ..end });
                self.push(Lexed { kind: Kind::MacroName, ..*name });
                self.add_code(body);
                self.close_down_to(0);
                self.push(end);
                self.open = outer;
            }
            ("if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" | "endif", _) => {
                self.push(Lexed { kind: Kind::Conditional, ..*hash });
            }
            ("include", _) => self.push(Lexed { kind: Kind::Conditional, ..*hash }),
            _ => {}
        }
    }

    fn add_code(&mut self, line: &[Lexed<'a>]) {
        let count_before = self.all.len();
        for &token in line {
            if token.kind != Kind::Comment {
                self.push(token);
            } else if token.text.contains(INVALID_MARK) {
                let on_this_line = &self.all[count_before..];
                let is_code = |it: &&Token<'_>| !matches!(it.text, "{" | "}" | "," | ";");
                match on_this_line.iter().rfind(is_code) {
                    Some(last) => _ = self.marked.insert(last.statement),
                    None => self.is_mark_pending = true,
                }
            }
        }
    }

    fn push(&mut self, Lexed { kind, text, range }: Lexed<'a>) {
        if kind == Kind::Close {
            self.close(text);
        }
        let parent = self.open.last().copied();
        if kind == Kind::Open {
            self.open.push(self.all.len());
        }
        self.all.push(Token { kind, text, range, statement: self.statement, parent, end: 0 });
        if kind == Kind::EndOfDirective || matches!(text, ";" | "{" | "}") {
            self.statement += 1;
        } else if std::mem::take(&mut self.is_mark_pending) {
            self.marked.insert(self.statement);
        }
    }

    /// A brace closes the brackets that were left open within it. Any other closes only the
    /// innermost.
    fn close(&mut self, closer: &str) {
        let is_brace = |index: &usize| self.all[*index].text == "{";
        let depth = match closer {
            "}" => self.open.iter().rposition(is_brace).or(Some(0)),
            _ if self.open.last().is_some_and(is_brace) => None,
            _ => self.open.len().checked_sub(1),
        };
        if let Some(depth) = depth {
            self.close_down_to(depth);
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        let end = self.all.len();
        for opener in self.open.drain(depth..) {
            self.all[opener].end = end;
        }
    }
}
