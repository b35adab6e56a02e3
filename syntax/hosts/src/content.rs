//! Decodes a recipe to text, and records where each stretch of it comes from.

use spvasm_tree::{SyntaxKind, TextRange, TextSize, is_id_byte, lex};

use crate::escapes;
use crate::offsets::{size, span};
use crate::placeholders::{Placeholder, Placeholders};
use crate::quoting::Quoting;
use crate::recipe::{Extent, INVALID_MARK, PartKind, Recipe};

/// The most characters of the name that a hole is shown with.
const LONGEST_NAME: usize = 32;

/// A stretch of a region's text, and the bytes of the host that give it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Segment {
    /// Its range in the region. It is empty for an empty literal and for a continued line.
    pub text: TextRange,
    /// The index of its part.
    pub part: usize,
    /// Its range in the host, from the start of that part, so that moving the part does not change
    /// it.
    pub host: TextRange,
    /// Whether the bytes are the same on both sides. Otherwise only its ends correspond.
    pub is_verbatim: bool,
}

/// The text of a region. It does not depend on where the region stands.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Content {
    pub(crate) text: String,
    /// In order. They cover the text, and each part has at least one.
    pub(crate) segments: Vec<Segment>,
    holes: Vec<TextRange>,
    is_whole: bool,
    pub(crate) is_marked_invalid: bool,
}

impl Content {
    /// The assembly.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The ranges of the text that stand for unknown text, in order.
    pub fn holes(&self) -> &[TextRange] {
        &self.holes
    }

    /// Whether it is a whole module.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    pub(crate) fn decode(host: &str, recipe: &Recipe) -> Content {
        let mut decoder = Decoder::default();
        for (index, part) in recipe.parts.iter().enumerate() {
            decoder.part = index;
            decoder.done = TextSize::new(0);
            let written = &host[part.range];
            match part.kind {
                PartKind::Literal(quoting) => decoder.literal(written, quoting, recipe),
                PartKind::Hole => decoder.hole(written.len(), &shown_hole(written)),
                PartKind::LineBreak => decoder.replaced(written.len(), "\n"),
            }
        }
        let mut content = decoder.content;
        content.judge(recipe.extent);
        content
    }

    /// Works out what follows from the text and the holes.
    pub(crate) fn judge(&mut self, extent: Extent) {
        self.is_marked_invalid = has_mark(&self.text);
        self.is_whole = match extent {
            Extent::Whole => true,
            Extent::Partial => false,
            Extent::Unknown => self.holes.is_empty() && has_start_and_end(&self.text),
        };
    }
}

/// Code as one word of assembly: `getType(x)` is `${getType_x}`.
fn shown_hole(code: &str) -> String {
    let code = &code[..code.floor_char_boundary(4 * LONGEST_NAME)];
    let is_separator = |c: char| !u8::try_from(c).is_ok_and(is_id_byte);
    let words: Vec<&str> = code.split(is_separator).filter(|word| !word.is_empty()).collect();
    let mut name = words.join("_");
    name.truncate(LONGEST_NAME);
    format!("${{{name}}}")
}

fn has_mark(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), INVALID_MARK.as_bytes()).is_some()
        && lex(text).any(|it| it.kind == SyntaxKind::Comment && it.text.contains(INVALID_MARK))
}

fn opcodes(line: &str) -> impl Iterator<Item = &str> {
    lex(line).filter(|token| token.kind == SyntaxKind::Opcode).map(|token| token.text)
}

/// Whether a text declares a capability, and its last instruction ends a function or a graph.
fn has_start_and_end(text: &str) -> bool {
    let lines = text.split(['\n', '\r']);
    let last = lines.clone().rev().find_map(|line| opcodes(line).last());
    let has_end = matches!(last, Some("OpFunctionEnd" | "OpGraphEndARM"));
    has_end && lines.flat_map(opcodes).any(|opcode| opcode == "OpCapability")
}

/// The distance to the next byte that may begin an escape or a placeholder.
fn next_special(written: &[u8], recipe: &Recipe) -> Option<usize> {
    let is_format = matches!(recipe.placeholders, Placeholders::Printf | Placeholders::Braces);
    let words = &recipe.replaced_words;
    if !is_format && words.is_empty() {
        return memchr::memchr2(b'\\', b'$', written);
    }
    let begins_word = |byte: &u8| words.iter().any(|word| word.as_bytes()[0] == *byte);
    written.iter().position(|byte| b"\\$%{}".contains(byte) || begins_word(byte))
}

fn placeholder_at_start_of(written: &str, recipe: &Recipe) -> Option<Placeholder> {
    if let Some(placeholder) = recipe.placeholders.at_start_of(written) {
        return Some(placeholder);
    }
    let word = recipe.replaced_words.iter().find(|word| written.starts_with(*word))?;
    Some(Placeholder::Field(word.len()))
}

#[derive(Default)]
struct Decoder {
    content: Content,
    /// The index of the part that is being read.
    part: usize,
    /// How much of that part is read.
    done: TextSize,
}

impl Decoder {
    fn push(&mut self, host_length: usize, text: &str, is_verbatim: bool) {
        let start = self.content.text.len();
        let host = TextRange::at(self.done, size(host_length));
        self.content.text += text;
        self.done = host.end();
        let text = span(start, start + text.len());
        self.content.segments.push(Segment { text, part: self.part, host, is_verbatim });
    }

    fn replaced(&mut self, host_length: usize, text: &str) {
        self.separate_from_hole(text);
        self.push(host_length, text, false);
    }

    fn verbatim(&mut self, text: &str) {
        self.separate_from_hole(text);
        self.push(text.len(), text, true);
    }

    fn hole(&mut self, host_length: usize, shown: &str) {
        let start = self.content.text.len();
        self.push(host_length, shown, false);
        self.content.holes.push(span(start, self.content.text.len()));
    }

    /// A hole that an id or an opcode follows at once has given the white space before it.
    fn separate_from_hole(&mut self, next: &str) {
        let text = &self.content.text;
        let mut start = size(text.len());
        for hole in self.content.holes.iter().rev() {
            if hole.end() != start {
                break;
            }
            start = hole.start();
        }
        if start == size(text.len()) {
            return;
        }
        let before = &text[..start.into()];
        let is_within_word = before.ends_with(|c: char| !c.is_whitespace());
        if next.starts_with('%') || (begins_with_opcode(next) && !is_within_word) {
            let indented = before.trim_end_matches([' ', '\t']);
            let starts_line = indented.is_empty() || indented.ends_with(['\n', '\r']);
            self.push(0, if starts_line { "\n" } else { " " }, false);
        }
    }

    fn literal(&mut self, written: &str, quoting: Quoting, recipe: &Recipe) {
        let mut start = 0;
        let mut at = 0;
        while let Some(distance) = next_special(&written.as_bytes()[at..], recipe) {
            at += distance;
            let rest = &written[at..];
            let is_escape = quoting.has_escapes() && rest.starts_with('\\');
            let placeholder = placeholder_at_start_of(rest, recipe);
            if !is_escape && placeholder.is_none() {
                at += 1;
                continue;
            }
            if start < at {
                self.verbatim(&written[start..at]);
            }
            self.special(rest, placeholder);
            at = self.done.into();
            start = at;
        }
        if start < written.len() || written.is_empty() {
            self.verbatim(&written[start..]);
        }
    }

    /// Reads the placeholder, or else the escape, that `rest` begins with.
    fn special(&mut self, rest: &str, placeholder: Option<Placeholder>) {
        match placeholder {
            Some(Placeholder::Named(length)) => {
                let start = self.content.text.len();
                self.push(length, &rest[..length], true);
                self.content.holes.push(span(start, start + length));
            }
            Some(Placeholder::Field(length)) => self.hole(length, &shown_hole(&rest[..length])),
            Some(Placeholder::Doubled(character)) => self.replaced(2, &character.to_string()),
            None => {
                let escape = escapes::read(rest);
                self.replaced(escape.length, &escape.text);
            }
        }
    }
}

/// Whether a text begins as an opcode does.
pub(crate) fn begins_with_opcode(text: &str) -> bool {
    matches!(text.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
}
