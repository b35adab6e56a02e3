//! Checks a binary through its disassembly.

use std::path::Path;

use spvasm_binary::{ReadError, is_binary, read_words};
use spvasm_semantics::Settings;
use spvasm_validate::code;

use super::text::{Checked, Checker};
use crate::cli::report::Finding;
use crate::project::binary::Disassembled;

/// Gives `None` if the bytes are to be read as assembly.
pub fn check(path: &Path, bytes: &[u8], settings: &Settings, checker: &Checker) -> Option<Checked> {
    let is_named_as_binary = path.extension().is_some_and(|extension| extension == "spv");
    if !is_binary(bytes) && !is_named_as_binary {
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
    let Disassembled { text, flaws } = Disassembled::new(&words, spare_bytes, settings);
    let mut checked = if flaws.is_cut_short {
        Checked { text, findings: Vec::new(), is_cut: false }
    } else {
        checker.check(text, settings.clone())
    };
    checked.findings.retain(|finding| !flaws.explain(finding.range.start));
    checked.findings.extend(flaws.diagnostics.into_iter().map(Finding::from));
    checked.findings.sort_by_key(|finding| finding.range.start);
    Some(checked)
}
