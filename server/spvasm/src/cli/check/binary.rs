//! Checks a binary through its disassembly, and adds the faults that text cannot have.

use std::ops::Range;
use std::path::Path;

use spvasm_binary::{Decoder, Flaw, ReadError, Style, disassemble, is_binary, read_words};
use spvasm_grammar::{Category, Version};
use spvasm_semantics::Settings;
use spvasm_validate::code;

use super::{Checked, Finding};

/// A damaged binary can have a flaw in every word.
const MOST_FLAWS: usize = 20;

/// Gives `None` if the bytes are to be read as assembly.
pub(super) fn check(
    path: &Path,
    bytes: &[u8],
    settings: &Settings,
    check_text: impl Fn(String, Settings) -> Checked,
) -> Option<Checked> {
    if !is_binary(bytes) && path.extension().is_none_or(|extension| extension != "spv") {
        return None;
    }
    let (words, spare_bytes) = match read_words(bytes) {
        Ok(read) => read,
        Err(ReadError::Text) => return None,
        Err(why) => {
            let findings = vec![Finding::error(code::MALFORMED_BINARY, 0..0, why.to_string())];
            return Some(Checked { text: String::new(), findings, is_cut: false });
        }
    };
    let shown = disassemble(&words, &Style { grammar: settings.grammar, ..Style::default() });
    let text = shown.text();
    let mut findings = header(&words, spare_bytes, settings, &text);
    let offset = |at: usize| String::from_utf8_lossy(&shown.bytes[..at]).len();
    findings.extend(shown.problems.iter().take(MOST_FLAWS).map(|problem| {
        let code = match problem.flaw {
            Flaw::Opcode(_) => code::UNKNOWN_OPCODE,
            Flaw::Value(..) => code::UNKNOWN_ENUMERANT,
            _ => code::MALFORMED_BINARY,
        };
        let range = offset(problem.range.start)..offset(problem.range.end);
        let is_warning = settings.options.allow_unknown && problem.flaw.is_unknown();
        Finding {
            is_warning,
            ..Finding::error(
                code,
                range,
                format!("at byte {:#x}, {}", problem.word * 4, problem.flaw),
            )
        }
    }));
    // What a module that was cut short lacks is no fault of its own.
    if shown.problems.iter().any(|problem| matches!(problem.flaw, Flaw::Count(_))) {
        return Some(Checked { text, findings, is_cut: false });
    }
    let mut checked = check_text(text, settings.clone());
    checked
        .findings
        .retain(|found| !findings.iter().any(|known| known.range.contains(&found.range.start)));
    checked.findings.extend(findings);
    checked.findings.sort_by_key(|finding| finding.range.start);
    Some(checked)
}

fn header(words: &[u32], spare_bytes: usize, settings: &Settings, text: &str) -> Vec<Finding> {
    let line = |start: &str| -> Range<usize> {
        let at = text.find(start).unwrap_or(0);
        at..at + text[at..].find('\n').unwrap_or(0)
    };
    let version = Version::from_word(words[1]);
    let bound = words[3];
    let most = settings.options.limits.id_bound;
    let mut decoder = Decoder::new(settings.grammar, words);
    let mut outside = None;
    while outside.is_none()
        && let Some(instruction) = decoder.advance()
    {
        let ids = instruction
            .operands
            .iter()
            .filter(|operand| settings.grammar.kind(operand.kind).category == Category::Id);
        outside = ids
            .map(|operand| (operand.words[0], instruction.offset * 4))
            .find(|(id, _)| !(1..bound).contains(id));
    }
    // The rules judge the two bytes of the version that the text shows.
    let is_version = version.word() == words[1];
    let faults = [
        (
            "; SPIR-V",
            (spare_bytes > 0)
                .then(|| format!("the file ends with {spare_bytes} of a word's 4 bytes")),
        ),
        (
            "; Version",
            (!is_version)
                .then(|| format!("the header's {:#010x} is no version of SPIR-V", words[1])),
        ),
        (
            "; Bound",
            (bound > most).then(|| format!("the id bound is {bound}, but the limit is {most}")),
        ),
        (
            "; Bound",
            outside.map(|(id, at)| {
                format!("at byte {at:#x}, the id {id} is not above 0 and below the bound, {bound}")
            }),
        ),
    ];
    faults
        .into_iter()
        .filter_map(|(start, fault)| {
            Some(Finding::error(code::MALFORMED_BINARY, line(start), fault?))
        })
        .collect()
}
