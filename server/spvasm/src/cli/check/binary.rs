//! Checks a binary through its disassembly.

use std::ops::Range;
use std::path::Path;

use spvasm_binary::{ReadError, binaries_in, is_binary, read_words};
use spvasm_hosts::Host;
use spvasm_semantics::Settings;
use spvasm_validate::code;

use super::text::{Checked, Checker};
use crate::cli::report::Finding;
use crate::project::binary::Disassembled;
use crate::project::source::Source;

/// Gives `None` if the bytes are to be read as text. Several binaries are checked as the one text
/// that `spvasm dis` shows.
pub fn check(path: &Path, bytes: &[u8], settings: &Settings, checker: &Checker) -> Option<Checked> {
    let binaries = binaries_in(bytes);
    if binaries.is_empty() {
        let is_named_as_binary = path.extension().is_some_and(|extension| extension == "spv");
        if !is_named_as_binary || read_words(bytes) == Err(ReadError::Text) {
            return None;
        }
        return Some(check_bytes(bytes, settings, checker));
    }
    if !is_binary(bytes) && has_assembly_inside(path, bytes) {
        return None;
    }
    let mut all = Checked { text: String::new(), findings: Vec::new(), is_cut: false };
    for binary in binaries {
        append(&mut all, check_bytes(&binary, settings, checker));
    }
    Some(all)
}

/// Tests in C++ hold assembly in strings, beside arrays that are often damaged on purpose.
fn has_assembly_inside(path: &Path, bytes: &[u8]) -> bool {
    Host::of_path(path).is_some_and(|host| !host.regions(&Source::decode(bytes).text).is_empty())
}

fn append(all: &mut Checked, next: Checked) {
    let start = all.text.len();
    let moved = |range: &Range<usize>| start + range.start..start + range.end;
    for mut finding in next.findings {
        finding.range = moved(&finding.range);
        for related in &mut finding.related {
            related.range = moved(&related.range);
        }
        all.findings.push(finding);
    }
    all.text += &next.text;
    all.is_cut |= next.is_cut;
}

fn check_bytes(bytes: &[u8], settings: &Settings, checker: &Checker) -> Checked {
    match read_words(bytes) {
        Ok((words, spare_bytes)) => check_words(&words, spare_bytes, settings, checker),
        Err(why) => {
            let findings = vec![Finding::error(code::MALFORMED_BINARY, 0..0, why.to_string())];
            Checked { text: String::new(), findings, is_cut: false }
        }
    }
}

/// `spare_bytes` follow the last whole word.
pub fn check_words(
    words: &[u32],
    spare_bytes: usize,
    settings: &Settings,
    checker: &Checker,
) -> Checked {
    let Disassembled { text, flaws } = Disassembled::new(words, spare_bytes, settings);
    let mut checked = if flaws.is_cut_short {
        Checked { text, findings: Vec::new(), is_cut: false }
    } else {
        checker.check(text, settings.clone())
    };
    checked.findings.retain(|finding| !flaws.explain(finding.range.start));
    checked.findings.extend(flaws.diagnostics.into_iter().map(Finding::from));
    checked.findings.sort_by_key(|finding| finding.range.start);
    checked
}
