//! Tells a string of assembly from a message, a test's name or another language.

use spvasm_grammar::Grammar;
use spvasm_tree::{SyntaxKind, Token, is_id_byte, lex};

use crate::region::Region;
use crate::size;

/// Whether a text begins as an opcode does.
pub(crate) fn begins_with_opcode(text: &str) -> bool {
    matches!(text.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
}

/// Whether a word of some source code may be an opcode. It is quick, so that a file without any costs little.
pub(crate) fn mentions_opcode(source: &str) -> bool {
    let bytes = source.as_bytes();
    memchr::memmem::find_iter(bytes, "Op").any(|at| {
        let starts_word = match &bytes[..at] {
            [] | [.., b'\\', _] => true,
            [.., before] => !is_id_byte(*before),
        };
        starts_word && begins_with_opcode(&source[at..])
    })
}

#[derive(PartialEq, Eq)]
enum Line {
    Instruction,
    /// Words that assembly does not have.
    Foreign,
    /// The end of a block of C++ or GLSL.
    ClosingBrace,
    /// A comment, a hole, or more operands.
    Neutral,
}

fn has_hole(token: &Token<'_>) -> bool {
    token.text.contains("${")
}

fn is_id(token: &Token<'_>) -> bool {
    token.kind == SyntaxKind::Id && (has_hole(token) || token.text.bytes().skip(1).all(is_id_byte))
}

/// Enumerants begin with a capital or a digit, so a word in small letters is prose.
fn is_prose(token: &Token<'_>) -> bool {
    token.kind == SyntaxKind::Word
        && !has_hole(token)
        && token.text.starts_with(|c: char| c.is_lowercase() || "<'#".contains(c))
}

fn classify(line: &str) -> Line {
    let tokens: Vec<Token<'_>> = lex(line).filter(|token| !token.kind.is_trivia()).collect();
    let is_ended = line.ends_with(['\n', '\r']);
    let prose = tokens.iter().filter(|token| is_prose(token)).count();
    match &tokens[..] {
        [] => Line::Neutral,
        [first, ..] if first.text == "}" => Line::ClosingBrace,
        // One such word may be a slip, or an instruction of OpenCL.std.
        _ if prose > 1 => Line::Foreign,
        [result, equals, opcode, ..]
            if (is_id(result) || has_hole(result))
                && equals.kind == SyntaxKind::Equals
                && opcode.kind == SyntaxKind::Opcode =>
        {
            Line::Instruction
        }
        _ if prose > 0 => Line::Foreign,
        [opcode, operands @ ..] if opcode.kind == SyntaxKind::Opcode => {
            let is_known = Grammar::standard().named(opcode.text).is_some();
            let declares = matches!(opcode.text, "OpCapability" | "OpExtension");
            let is_sure = operands.iter().any(is_id)
                || (is_known && is_ended)
                || (declares && operands.len() == 1);
            if is_sure { Line::Instruction } else { Line::Neutral }
        }
        [first, ..] if first.text.starts_with(char::is_alphabetic) && !has_hole(first) => {
            Line::Foreign
        }
        _ => Line::Neutral,
    }
}

/// Whether the first line of a file that holds anything is an instruction or a comment of assembly.
pub(crate) fn begins_as_assembly(text: &str) -> bool {
    let first = text.trim_start().split_inclusive('\n').next().unwrap_or_default();
    first.starts_with(';')
        || (first.starts_with(['O', '%']) && classify(first) == Line::Instruction)
}

/// What the lines of a string are. Those of the constant strings that it names are not counted.
#[derive(Default)]
pub(crate) struct Evidence {
    instructions: usize,
    foreign: usize,
    has_closing_brace: bool,
}

impl Evidence {
    /// This many instructions settle it, so that a keystroke does not read a whole module twice.
    const ENOUGH: usize = 8;

    pub(crate) fn of(region: &Region) -> Evidence {
        let mut evidence = Evidence::default();
        let mut start = 0;
        for line in region.text().split_inclusive(['\n', '\r']) {
            let is_settled = evidence.instructions >= evidence.foreign + Evidence::ENOUGH;
            let is_counted = !is_settled || line.trim_ascii_start().starts_with('}');
            if is_counted && !region.is_borrowed(size(start)) {
                match classify(line) {
                    Line::Instruction => evidence.instructions += 1,
                    Line::Foreign => evidence.foreign += 1,
                    Line::ClosingBrace => evidence.has_closing_brace = true,
                    Line::Neutral => {}
                }
            }
            start += line.len();
        }
        evidence
    }

    /// Whether most lines are instructions. A closing brace shows that a raw string has lost its end.
    pub(crate) fn is_assembly(&self) -> bool {
        self.instructions > self.foreign && !self.has_closing_brace
    }

    /// Whether no line speaks against assembly.
    pub(crate) fn allows_assembly(&self) -> bool {
        self.foreign == 0 && !self.has_closing_brace
    }
}
