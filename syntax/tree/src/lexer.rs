//! Cuts text into tokens. Every byte belongs to exactly one.

use rowan::TextRange;

use crate::kind::SyntaxKind;

/// How far a closing quote is looked for. An instruction holds under 256 KiB, and escapes can
/// double that.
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
    /// Whether a line break lies between it and the token before, trivia aside. It only guides
    /// recovery.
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

// The classes of bytes, as bits. A byte of no class continues a word.
const SPACE: u8 = 1;
const LINE_BREAK: u8 = 2;
const PUNCTUATION: u8 = 4;
const QUOTING: u8 = 8;

/// A table, so that the loop over a word's bytes has one branch.
static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' => SPACE,
            b'\n' | b'\r' => SPACE | LINE_BREAK,
            b';' | b'(' | b')' | b',' | b'=' => PUNCTUATION,
            b'"' | b'\\' => QUOTING,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

fn class(byte: u8) -> u8 {
    CLASSES[usize::from(byte)]
}

/// Whether a byte may stand in the name of an id.
#[inline]
pub fn is_id_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A name with `_` for each character that an id cannot have.
pub(crate) fn mended_name(name: &str) -> String {
    name.replace(|c: char| !u8::try_from(c).is_ok_and(is_id_byte), "_")
}

#[inline]
pub(crate) fn has_line_break(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'\n' | b'\r'))
}

fn line_length(bytes: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())
}

/// The length of the quoted part that `bytes` begins with.
///
/// A quote on a later line closes it only if the word ends there. Otherwise that quote opens the
/// next string, and taking it would turn the rest of the file inside out.
fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let reach = &bytes[..bytes.len().min(LONGEST_STRING)];
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', reach.get(at..)?)?;
        if reach[at] == b'\\' {
            at += 2;
            continue;
        }
        let length = at + 1;
        let ends_word =
            bytes.get(length).is_none_or(|&next| class(next) & SPACE != 0 || next == b';');
        let is_closed = ends_word || line_length(&bytes[..length]) == length;
        return if is_closed { Some(length) } else { None };
    }
}

/// The kind and the length of the word that `bytes` begins with.
#[inline]
fn word(bytes: &[u8]) -> (SyntaxKind, usize) {
    let mut length = 0;
    loop {
        let rest = &bytes[length..];
        length += rest.iter().position(|&byte| class(byte) != 0).unwrap_or(rest.len());
        let rest = &bytes[length..];
        match rest {
            [b'"', ..] => match quoted_length(rest) {
                Some(quoted) => length += quoted,
                None => return (SyntaxKind::UnclosedString, length + line_length(rest)),
            },
            [b'\\', escaped, ..] if class(*escaped) & LINE_BREAK == 0 => length += 2,
            [b'\\', ..] => length += 1,
            _ => break,
        }
    }
    let kind = match &bytes[..length] {
        [b'%', ..] => SyntaxKind::Id,
        [b'O', b'p', b'A'..=b'Z', ..] => SyntaxKind::Opcode,
        [b'"', .., b'"'] => SyntaxKind::String,
        [b'!', ..] => SyntaxKind::Raw,
        _ => SyntaxKind::Word,
    };
    (kind, length)
}

impl Lexer<'_> {
    /// Passes the whitespace that `bytes` begins with, and gives its length.
    #[inline]
    fn pass_whitespace(&mut self, bytes: &[u8]) -> usize {
        let mut length = 0;
        let mut classes = 0;
        while length < bytes.len() && class(bytes[length]) & SPACE != 0 {
            classes |= class(bytes[length]);
            length += 1;
        }
        self.after_break |= classes & LINE_BREAK != 0;
        length
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let start = self.at;
        let rest = &self.text.as_bytes()[start..];
        let (kind, length) = match *rest.first()? {
            b' ' | b'\t' | b'\n' | b'\r' => (SyntaxKind::Whitespace, self.pass_whitespace(rest)),
            b';' => {
                // A NUL must not hide in a comment: other tools stop reading there.
                let end = memchr::memchr3(b'\n', b'\r', 0, rest);
                (SyntaxKind::Comment, end.unwrap_or(rest.len()))
            }
            b'=' => (SyntaxKind::Equals, 1),
            b'(' | b',' | b')' => (SyntaxKind::Punctuation, 1),
            _ => word(rest),
        };
        let mut starts_line = false;
        if !kind.is_trivia() {
            starts_line = self.after_break;
            self.after_break = false;
        }
        self.at += length;
        Some(Token { kind, text: &self.text[start..self.at], offset: start as u32, starts_line })
    }
}

/// The offset after each line break: LF, CRLF or a lone CR.
pub fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
        .map(|at| at + 1)
}
