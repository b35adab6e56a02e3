//! Cuts text into tokens. Every byte belongs to exactly one.

use rowan::TextRange;

use crate::SyntaxKind;

/// How far a closing quote is looked for. An instruction holds under 256 KiB, and escapes can double that.
pub const LONGEST_STRING: usize = 512 << 10;

/// A token and where it stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    /// What it is.
    pub kind: SyntaxKind,
    /// Its text.
    pub text: &'a str,
    /// Its offset in bytes.
    pub offset: u32,
    /// Whether a line break lies between it and the token before, trivia aside. It only guides recovery.
    pub starts_line: bool,
}

impl Token<'_> {
    /// The bytes that it covers.
    pub fn range(&self) -> TextRange {
        TextRange::at(self.offset.into(), (self.text.len() as u32).into())
    }
}

/// The tokens of `text`, trivia included.
pub fn lex(text: &str) -> Lexer<'_> {
    Lexer { text, at: 0, after_break: false }
}

/// See [`lex`].
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    after_break: bool,
}

const SPACE: u8 = 1;
const BREAK: u8 = 2;
const STOP: u8 = 4;
const QUOTING: u8 = 8;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let rows: [(&[u8], u8); 4] =
        [(b" \t", SPACE), (b"\n\r", SPACE | BREAK), (b";(),=", STOP), (b"\"\\", QUOTING)];
    let mut row = 0;
    while row < rows.len() {
        let mut at = 0;
        while at < rows[row].0.len() {
            classes[rows[row].0[at] as usize] = rows[row].1;
            at += 1;
        }
        row += 1;
    }
    classes
};

fn class(byte: u8) -> u8 {
    CLASSES[usize::from(byte)]
}

fn line_length(bytes: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())
}

/// The length of the quoted part that `bytes` begins with.
///
/// A quote on a later line closes it only if the word ends there. Otherwise that quote opens the next string, and
/// taking it would turn the rest of the file inside out.
fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let reach = &bytes[..bytes.len().min(LONGEST_STRING)];
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', reach.get(at..)?)? + 1;
        if reach[at - 1] == b'"' {
            let ends_word =
                bytes.get(at).is_none_or(|&next| class(next) & SPACE != 0 || next == b';');
            return (ends_word || line_length(&bytes[..at]) == at).then_some(at);
        }
        at += 1;
    }
}

/// The length of the word that `bytes` begins with, and whether its quotes are closed.
fn word_length(bytes: &[u8]) -> (usize, bool) {
    let mut at = 0;
    loop {
        at += bytes[at..].iter().position(|&byte| class(byte) != 0).unwrap_or(bytes.len() - at);
        match bytes.get(at) {
            Some(b'"') => match quoted_length(&bytes[at..]) {
                Some(length) => at += length,
                None => return (at + line_length(&bytes[at..]), false),
            },
            Some(b'\\') => {
                at +=
                    1 + usize::from(bytes.get(at + 1).is_some_and(|&next| class(next) & BREAK == 0))
            }
            _ => return (at, true),
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let rest = &self.text.as_bytes()[self.at..];
        let (kind, length) = match *rest.first()? {
            b' ' | b'\t' | b'\n' | b'\r' => {
                let mut length = 0;
                let mut seen = 0;
                while let Some(found) =
                    rest.get(length).map(|&byte| class(byte)).filter(|found| found & SPACE != 0)
                {
                    seen |= found;
                    length += 1;
                }
                self.after_break |= seen & BREAK != 0;
                (SyntaxKind::Whitespace, length)
            }
            // A NUL must not hide in a comment: other tools stop reading there.
            b';' => {
                (SyntaxKind::Comment, memchr::memchr3(b'\n', b'\r', 0, rest).unwrap_or(rest.len()))
            }
            b'=' => (SyntaxKind::Equals, 1),
            b'(' | b',' | b')' => (SyntaxKind::Punctuation, 1),
            _ => {
                let (length, closed) = word_length(rest);
                let kind = match &rest[..length] {
                    _ if !closed => SyntaxKind::UnclosedString,
                    [b'%', ..] => SyntaxKind::Id,
                    [b'O', b'p', b'A'..=b'Z', ..] => SyntaxKind::Opcode,
                    [b'"', .., b'"'] => SyntaxKind::String,
                    [b'!', ..] => SyntaxKind::Raw,
                    _ => SyntaxKind::Word,
                };
                (kind, length)
            }
        };
        let starts_line = !kind.is_trivia() && std::mem::take(&mut self.after_break);
        let token = Token {
            kind,
            text: &self.text[self.at..self.at + length],
            offset: self.at as u32,
            starts_line,
        };
        self.at += length;
        Some(token)
    }
}

/// The offset after each line break: LF, CRLF or a lone CR.
pub fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
        .map(|at| at + 1)
}
