//! A binary as its disassembly, with the flaws that text cannot have.

use std::collections::HashSet;

use spvasm_binary::{Decoder, Flaw, HEADER_WORDS, Problem, Style, disassemble, to_bytes};
use spvasm_grammar::{Category, Grammar, Op, Version};
use spvasm_ide::diagnostics::Diagnostic;
use spvasm_semantics::{Settings, TextRange, TextSize};
use spvasm_tree::literal::NumberType;
use spvasm_validate::{Severity, code};

/// A damaged binary can have a flaw in every word.
const MOST_FLAWS: usize = 20;
/// How many instructions of unknown sets are kept free of further findings.
const MOST_SET_USES: usize = 10_000;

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
    /// Whether the end of the module is missing. Validating the text would then only report what
    /// that part defines.
    pub is_cut_short: bool,
    /// The instructions of unknown extended sets, whose operands are shown as raw words.
    unknown_set_uses: Vec<TextRange>,
}

impl Flaws {
    /// Whether a finding at this offset of the text follows from one of the flaws.
    pub fn explain(&self, offset: usize) -> bool {
        let offset = TextSize::new(offset as u32);
        self.diagnostics.iter().any(|flaw| flaw.range.contains(offset))
            || self.unknown_set_uses.iter().any(|range| range.contains(offset))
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
        let is_utf8 = text.as_bytes() == disassembly.bytes;
        let in_text = |offset: usize| {
            if is_utf8 {
                offset
            } else {
                String::from_utf8_lossy(&disassembly.bytes[..offset]).len()
            }
        };
        let range_of = |problem: &Problem| {
            text_range(in_text(problem.range.start), in_text(problem.range.end))
        };
        let of_sets = disassembly.problems.iter().filter(|problem| problem.flaw == Flaw::Set);
        let unknown_set_uses = of_sets.take(MOST_SET_USES).map(range_of).collect();
        for problem in causes(words, &disassembly.problems).into_iter().take(MOST_FLAWS) {
            let code = match problem.flaw {
                Flaw::Opcode(_) => code::UNKNOWN_OPCODE,
                Flaw::Value(..) => code::UNKNOWN_ENUMERANT,
                _ => code::MALFORMED_BINARY,
            };
            let is_allowed = settings.options.allow_unknown && problem.flaw.is_unknown();
            let severity = if is_allowed { Severity::Warning } else { Severity::Error };
            let range = range_of(problem);
            diagnostics.push(Diagnostic::new(code, severity, range, describe(words, problem)));
        }
        let mut is_cut_short =
            disassembly.problems.iter().any(|problem| matches!(problem.flaw, Flaw::Count(_)));
        if !is_cut_short && let Some(missing) = missing_end(words) {
            is_cut_short = true;
            let message = format!("the binary ends {missing}; it seems to be cut short");
            diagnostics.push(malformed(last_line(&text), message));
        }
        Disassembled { text, flaws: Flaws { diagnostics, is_cut_short, unknown_set_uses } }
    }

    /// Bytes that are no binary at all, as a comment that says why.
    pub fn unreadable(why: &str) -> Disassembled {
        let text = format!("; Cannot disassemble this file: {why}\n");
        let diagnostics = vec![malformed(last_line(&text), why.into())];
        Disassembled {
            text,
            flaws: Flaws { diagnostics, is_cut_short: true, unknown_set_uses: Vec::new() },
        }
    }
}

/// The problems, without the uses of an unknown instruction set whose import is among them.
pub fn causes<'a>(words: &[u32], problems: &'a [Problem]) -> Vec<&'a Problem> {
    let mut unknown_sets = HashSet::new();
    let mut causes = Vec::new();
    for problem in problems {
        if problem.flaw == Flaw::Set {
            match &words[problem.word..] {
                [first, id, ..] if Op(*first as u16) == Op::ExtInstImport => {
                    unknown_sets.insert(id);
                }
                [_, _type, _result, set, ..] if unknown_sets.contains(set) => continue,
                _ => {}
            }
        }
        causes.push(problem);
    }
    causes
}

/// Where a problem is in the binary, and what it is.
pub fn describe(words: &[u32], problem: &Problem) -> String {
    let place = format!("at byte {:#x}", problem.word * 4);
    let first_word = words[problem.word];
    if problem.flaw != Flaw::Set || Op(first_word as u16) != Op::ExtInstImport {
        return format!("{place}, {}", problem.flaw);
    }
    let instruction = &words[problem.word..][..(first_word >> 16) as usize];
    let name = to_bytes(&instruction[2..]);
    let name = String::from_utf8_lossy(&name);
    format!("{place}, the extended instruction set `{}` is unknown", name.trim_end_matches('\0'))
}

/// Where a module ends that was cut between two instructions. Every word count must be sound.
fn missing_end(words: &[u32]) -> Option<&'static str> {
    let mut has_entry_point = false;
    let mut has_function = false;
    let mut is_in_function = false;
    let mut at = HEADER_WORDS;
    while let Some(&first_word) = words.get(at) {
        match Op(first_word as u16) {
            Op::EntryPoint => has_entry_point = true,
            Op::Function => {
                has_function = true;
                is_in_function = true;
            }
            Op::FunctionEnd => is_in_function = false,
            _ => {}
        }
        at += (first_word >> 16).max(1) as usize;
    }
    if words.len() == HEADER_WORDS {
        Some("after its header")
    } else if is_in_function {
        Some("within a function")
    } else if has_entry_point && !has_function {
        Some("before its entry point's function")
    } else {
        None
    }
}

fn malformed(range: TextRange, message: String) -> Diagnostic {
    Diagnostic::new(code::MALFORMED_BINARY, Severity::Error, range, message)
}

/// The last line of a text, without its indent.
fn last_line(text: &str) -> TextRange {
    let text = text.trim_end();
    let line = text.lines().next_back().unwrap_or_default().trim_start();
    text_range(text.len() - line.len(), text.len())
}

fn text_range(start: usize, end: usize) -> TextRange {
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}

/// An error on the header comment that begins with `comment`.
fn header_error(text: &str, comment: &str, message: String) -> Diagnostic {
    let start = text.find(comment).unwrap_or(0);
    let length = text[start..].find('\n').unwrap_or(0);
    malformed(text_range(start, start + length), message)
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
    if let Some(message) = version_flaw(words) {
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
    if let Some(message) = overlong_float(words, settings.grammar) {
        flaws.push(header_error(text, "; SPIR-V", message));
    }
    flaws
}

/// Describes the first narrow float constant with bits above its width, which its text leaves out.
fn overlong_float(words: &[u32], grammar: &'static Grammar) -> Option<String> {
    let mut decoder = Decoder::new(grammar, words);
    while let Some(instruction) = decoder.advance()
        && instruction.op() != Op::Function
    {
        if let Some(NumberType::Float { width: width @ ..32, .. }) = instruction.number_type
            && let [_, _, _, value] = *instruction.words
            && value >> width != 0
        {
            let byte = instruction.offset * 4;
            return Some(format!(
                "at byte {byte:#x}, the bits above the {width} of the float {value:#010x} are not \
                 zero"
            ));
        }
    }
    None
}

/// What is wrong with the version in a binary's header, if anything.
pub fn version_flaw(words: &[u32]) -> Option<String> {
    let word = words[VERSION_WORD];
    let version = Version::from_word(word);
    let latest = Version::LATEST;
    if version.word() != word {
        Some(format!("the header's {word:#010x} is no version of SPIR-V"))
    } else if !(Version(1, 0)..=latest).contains(&version) {
        Some(format!("the header says SPIR-V {version}, but there is only 1.0 to {latest}"))
    } else {
        None
    }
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
