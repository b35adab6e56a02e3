//! The tokens of C and C++, as far as strings need them. Half-typed text never makes a token run
//! away.

use logos::{Lexer, Logos};
use memchr::memmem;

/// The most bytes of a raw string's delimiter.
const LONGEST_DELIMITER: usize = 16;

#[derive(Logos, Debug, Clone, Copy, PartialEq, Eq)]
#[logos(skip r"[ \t\x0b\x0c\u{feff}]+")]
#[logos(skip r"\\(\r\n|\n|\r)")]
pub(super) enum Kind {
    #[regex(r"[\r\n]+")]
    LineBreak,
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Comment,
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"[0-9]('?[0-9A-Za-z_.])*")]
    Number,
    #[regex(r#"(u8|[uUL])?""#, |lexer| quoted(lexer, b'"'))]
    String,
    #[regex(r#"(u8|[uUL])?R""#, raw)]
    RawString,
    #[token("'", |lexer| quoted(lexer, b'\''))]
    Character,
    #[token("+")]
    Plus,
    #[token("<<")]
    Insert,
    #[token("=")]
    Assign,
    #[token("+=")]
    Append,
    #[token(";")]
    Semicolon,
    #[token(",")]
    Comma,
    /// Any other operator that binds less tightly than `+` and `<<`.
    #[regex(r"\?|:|[=!<>]=|&&|\|\|")]
    #[token("return")]
    Separator,
    /// What stands before the name of a member.
    #[regex(r"\.|->|::")]
    Member,
    /// What can end the type of a declaration.
    #[regex(r"[*&>]")]
    TypeEnd,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    #[token("#")]
    Hash,
    /// The name of a `#define`.
    MacroName,
    /// The end of a directive that selects no text.
    EndOfDirective,
    /// A whole `#if`, `#else` or `#endif` line.
    Conditional,
    /// Anything else, such as a literal without its end.
    #[token("++")]
    Other,
}

fn line_comment(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(['\n', '\r']).unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |end| end + 2));
}

/// The length of a literal's text, which `rest` begins with. The error is the length of a line that
/// lacks the quote.
pub(crate) fn quoted_length(quote: u8, rest: &str) -> Result<usize, usize> {
    let bytes = rest.as_bytes();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' if bytes[at..].starts_with(b"\\\r\n") => at += 3,
            b'\\' => at += 2,
            b'\n' | b'\r' => return Err(at),
            _ if byte == quote => return Ok(at),
            _ => at += 1,
        }
    }
    Err(bytes.len())
}

fn quoted(lexer: &mut Lexer<'_, Kind>, quote: u8) -> bool {
    let length = quoted_length(quote, lexer.remainder());
    match length {
        Ok(length) => lexer.bump(length + 1),
        Err(length) => lexer.bump(length),
    }
    length.is_ok()
}

/// The length of a raw string's text, which `rest` begins with. It has lost its end if the next one
/// opens first.
pub(crate) fn raw_length(delimiter: &str, rest: &str) -> Option<usize> {
    let end = format!("){delimiter}");
    let next_start = format!("{delimiter}(");
    for quote in memmem::find_iter(rest.as_bytes(), "\"") {
        let before = &rest[..quote];
        if before.ends_with(&end) {
            return Some(quote - end.len());
        }
        if before.ends_with('R') && rest[quote + 1..].starts_with(&next_start) {
            return None;
        }
    }
    None
}

fn raw(lexer: &mut Lexer<'_, Kind>) -> bool {
    let rest = lexer.remainder();
    let head = &rest[..rest.floor_char_boundary(LONGEST_DELIMITER + 1)];
    let Some((delimiter, _)) = head.split_once('(') else { return false };
    if delimiter.contains(|c: char| c.is_whitespace() || "\\)\"".contains(c)) {
        return false;
    }
    let Some(length) = raw_length(delimiter, &rest[delimiter.len() + 1..]) else { return false };
    lexer.bump(2 * delimiter.len() + length + "()\"".len());
    true
}
