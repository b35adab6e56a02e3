//! Tells a string of assembly from a message, a test's name or another language.

use spvasm_grammar::{Grammar, closest};
use spvasm_tree::{SyntaxKind, TextRange, TextSize, Token, is_id_byte, lex};

use crate::content::begins_with_opcode;
use crate::offsets::size;
use crate::region::Region;

/// Whether a word of some source code may be an opcode. It is quick, so that a file without any
/// costs little.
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

/// Whether a line without a result is surely an instruction. A misspelt opcode needs an id or a
/// hole after it.
fn is_instruction(opcode: &str, operands: &[Token<'_>], is_ended: bool) -> bool {
    let grammar = Grammar::standard();
    let has_id = operands.iter().any(is_id);
    if grammar.named(opcode).is_some() {
        let declares = matches!(opcode, "OpCapability" | "OpExtension") && operands.len() == 1;
        return has_id || is_ended || declares;
    }
    let names = grammar.instructions().iter().map(|row| row.name);
    // A short word, such as `OpKind`, is near some opcode by chance.
    let is_telling = opcode.len() > "OpBranch".len() && is_ended && operands.iter().any(has_hole);
    (has_id || is_telling) && closest(opcode, names).is_some()
}

fn classify(line: &str) -> Line {
    let tokens: Vec<Token<'_>> = lex(line).filter(|token| !token.kind.is_trivia()).collect();
    let is_ended = line.ends_with(['\n', '\r']);
    let prose = tokens.iter().filter(|token| is_prose(token)).count();
    match &tokens[..] {
        [] => Line::Neutral,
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
            if is_instruction(opcode.text, operands, is_ended) {
                Line::Instruction
            } else {
                Line::Neutral
            }
        }
        [first, ..] if first.text.starts_with(char::is_alphabetic) && !has_hole(first) => {
            Line::Foreign
        }
        _ => Line::Neutral,
    }
}

/// The starts of the lines that end a block of C++ or GLSL.
fn closing_braces(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'}', text.as_bytes()).filter_map(|brace| {
        let before = text[..brace].trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
        let is_alone = starts_line && lex(&text[brace..]).next()?.text == "}";
        if is_alone { Some(before.len()) } else { None }
    })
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

    /// The lines within the assembly's own strings may be source code in any language, so they do
    /// not count. Finding them takes a pass of the lexer, which most regions can do without.
    pub(crate) fn of(region: &Region) -> Evidence {
        let of_all_lines = Evidence::without(region, &[]);
        if of_all_lines.is_assembly() {
            return of_all_lines;
        }
        let strings = lex(region.text()).filter(|token| token.kind == SyntaxKind::String);
        Evidence::without(region, &strings.map(|token| token.range()).collect::<Vec<_>>())
    }

    /// The evidence of the lines that do not begin within one of some ranges, which are in order.
    fn without(region: &Region, strings: &[TextRange]) -> Evidence {
        let is_in_string = |offset: TextSize| {
            let next = strings.partition_point(|string| string.end() <= offset);
            strings.get(next).is_some_and(|string| string.start() < offset)
        };
        let counts = |start: usize| !is_in_string(size(start)) && !region.is_borrowed(size(start));
        let has_closing_brace = closing_braces(region.text()).any(counts);
        let mut evidence = Evidence { has_closing_brace, ..Evidence::default() };
        let mut start = 0;
        for line in region.text().split_inclusive(['\n', '\r']) {
            if evidence.instructions >= evidence.foreign + Evidence::ENOUGH {
                break;
            }
            if counts(start) {
                match classify(line) {
                    Line::Instruction => evidence.instructions += 1,
                    Line::Foreign => evidence.foreign += 1,
                    Line::Neutral => {}
                }
            }
            start += line.len();
        }
        evidence
    }

    /// Whether most lines are instructions. A closing brace shows that a raw string has lost its
    /// end.
    pub(crate) fn is_assembly(&self) -> bool {
        self.instructions > self.foreign && !self.has_closing_brace
    }

    /// Whether no line speaks against assembly.
    pub(crate) fn allows_assembly(&self) -> bool {
        self.foreign == 0 && !self.has_closing_brace
    }
}
