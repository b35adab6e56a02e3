//! A binary as its disassembly, with the flaws that text cannot have.

use spvasm_binary::{Decoder, Flaw, Style, disassemble};
use spvasm_grammar::{Category, Grammar, Version};
use spvasm_ide::diagnostics::Diagnostic;
use spvasm_semantics::{Settings, TextRange, TextSize};
use spvasm_validate::{Severity, code};

/// A damaged binary can have a flaw in every word.
const MOST_FLAWS: usize = 20;

/// The positions of two words of the header.
const VERSION_WORD: usize = 1;
const BOUND_WORD: usize = 3;

/// A binary's text, in the default style.
pub struct Disassembled {
    pub text: String,
    pub flaws: Flaws,
}

/// What is wrong with a binary, and cannot be told from its text.
pub struct Flaws {
    /// Each is placed in the text.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether decoding stopped within an instruction. Validating the text would then only
    /// report what the missing part defines.
    pub is_cut_short: bool,
}

impl Flaws {
    /// Whether a finding at this offset of the text follows from one of the flaws.
    pub fn explain(&self, offset: usize) -> bool {
        let offset = TextSize::new(offset as u32);
        self.diagnostics.iter().any(|flaw| flaw.range.contains(offset))
    }
}

impl Disassembled {
    /// `spare_bytes` follow the last whole word.
    pub fn new(words: &[u32], spare_bytes: usize, settings: &Settings) -> Disassembled {
        let style = Style { grammar: settings.grammar, ..Style::default() };
        let disassembly = disassemble(words, &style);
        let text = disassembly.text();
        let mut diagnostics = header_flaws(words, spare_bytes, settings, &text);
        // The text has U+FFFD for the bytes of a string that are not UTF-8, which moves offsets.
        let in_text = |offset: usize| String::from_utf8_lossy(&disassembly.bytes[..offset]).len();
        for problem in disassembly.problems.iter().take(MOST_FLAWS) {
            let code = match problem.flaw {
                Flaw::Opcode(_) => code::UNKNOWN_OPCODE,
                Flaw::Value(..) => code::UNKNOWN_ENUMERANT,
                _ => code::MALFORMED_BINARY,
            };
            let is_allowed = settings.options.allow_unknown && problem.flaw.is_unknown();
            let severity = if is_allowed { Severity::Warning } else { Severity::Error };
            let range = text_range(in_text(problem.range.start), in_text(problem.range.end));
            let message = format!("at byte {:#x}, {}", problem.word * 4, problem.flaw);
            diagnostics.push(Diagnostic::new(code, severity, range, message));
        }
        let is_cut_short =
            disassembly.problems.iter().any(|problem| matches!(problem.flaw, Flaw::Count(_)));
        Disassembled { text, flaws: Flaws { diagnostics, is_cut_short } }
    }
}

fn text_range(start: usize, end: usize) -> TextRange {
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}

/// An error on the header comment that begins with `comment`.
fn header_error(text: &str, comment: &str, message: String) -> Diagnostic {
    let start = text.find(comment).unwrap_or(0);
    let length = text[start..].find('\n').unwrap_or(0);
    let line = text_range(start, start + length);
    Diagnostic::new(code::MALFORMED_BINARY, Severity::Error, line, message)
}

fn header_flaws(
    words: &[u32],
    spare_bytes: usize,
    settings: &Settings,
    text: &str,
) -> Vec<Diagnostic> {
    let mut flaws = Vec::new();
    if spare_bytes > 0 {
        let message = format!("the file ends with {spare_bytes} of a word's 4 bytes");
        flaws.push(header_error(text, "; SPIR-V", message));
    }
    // The rules judge the two bytes of the version that the text shows.
    let version = words[VERSION_WORD];
    if Version::from_word(version).word() != version {
        let message = format!("the header's {version:#010x} is no version of SPIR-V");
        flaws.push(header_error(text, "; Version", message));
    }
    let bound = words[BOUND_WORD];
    let limit = settings.options.limits.id_bound;
    if bound > limit {
        let message = format!("the id bound is {bound}, but the limit is {limit}");
        flaws.push(header_error(text, "; Bound", message));
    }
    if let Some(IdUse { id, byte }) = first_id_out_of_bounds(words, settings.grammar) {
        let message =
            format!("at byte {byte:#x}, the id {id} is not above 0 and below the bound, {bound}");
        flaws.push(header_error(text, "; Bound", message));
    }
    flaws
}

struct IdUse {
    id: u32,
    /// Where its instruction starts.
    byte: usize,
}

fn first_id_out_of_bounds(words: &[u32], grammar: &'static Grammar) -> Option<IdUse> {
    let valid_ids = 1..words[BOUND_WORD];
    let mut decoder = Decoder::new(grammar, words);
    while let Some(instruction) = decoder.advance() {
        for operand in &instruction.operands {
            let is_id = grammar.kind(operand.kind).category == Category::Id;
            if is_id && !valid_ids.contains(&operand.words[0]) {
                return Some(IdUse { id: operand.words[0], byte: instruction.offset * 4 });
            }
        }
    }
    None
}
