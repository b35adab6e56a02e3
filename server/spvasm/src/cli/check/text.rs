//! Checks assembly text.

use spvasm_ide::diagnostics::diagnostics;
use spvasm_semantics::{Document, Settings};

use crate::cli::report::{Finding, add_source_lines};

/// One file's findings, and the text that they point into.
pub struct Checked {
    pub text: String,
    pub findings: Vec<Finding>,
    /// Whether `--max-findings` left some out.
    pub is_cut: bool,
}

/// How the files of one command are checked.
pub struct Checker {
    pub max_findings: usize,
    /// Whether the process ends after one file. That frees a large module sooner than dropping it.
    pub is_only_file: bool,
}

impl Checker {
    pub fn check(&self, text: String, settings: Settings) -> Checked {
        let document = Document::new(&text, settings);
        let found = diagnostics(&document, self.max_findings, 0.into());
        let mut findings: Vec<_> = found.items.into_iter().map(Finding::from).collect();
        add_source_lines(&mut findings, &document);
        if self.is_only_file {
            std::mem::forget(document);
        }
        Checked { text, findings, is_cut: found.is_cut }
    }
}
