//! Loading a file for `run` and `test`, and saying why it cannot run.

use std::path::Path;

use anyhow::Result;
use spvasm_ide::config::Configs;
use spvasm_ide::diagnostics::diagnostics;
use spvasm_script::Problem;
use spvasm_semantics::{Document, Encoding, Module, TextSize};
use spvasm_validate::{Severity, code};

use crate::cli::output;
use crate::cli::report::{self, Finding};
use crate::cli::settings::SettingsArgs;
use crate::project::runnable::Runnable;
use crate::project::{Status, files};

/// The most errors that are looked for in a module that cannot run.
const MOST_ERRORS: usize = 1000;

/// A file, loaded under Vulkan's rules.
pub struct Loaded {
    pub name: String,
    pub text: String,
    pub runnable: Runnable,
    pub document: Document,
}

impl Loaded {
    pub fn read(path: &Path, args: &SettingsArgs) -> Result<Loaded> {
        let settings = args.settings(&Configs::default(), path)?;
        let runnable = Runnable::read(path, &settings)?;
        let document = spvasm_run::load(&runnable.text, settings);
        Ok(Loaded { name: files::name(path), text: runnable.text.clone(), runnable, document })
    }

    /// The line of an offset, from 1. A binary's statements count the lines of their own file.
    pub fn line(&self, offset: usize) -> u32 {
        let line =
            |offset| self.document.position(TextSize::new(offset as u32), Encoding::Utf8).line;
        let start = self.runnable.statements.start;
        let first_line = if offset >= start { line(start) } else { 0 };
        line(offset) - first_line + 1
    }

    /// Shows findings, each in the file that it is in.
    pub fn show(&self, findings: Vec<Finding>) {
        let statements = &self.runnable.statements;
        let (in_code, mut in_statements): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|finding| finding.range.start < statements.start);
        if !in_code.is_empty() {
            report::refuse(&self.name, &self.text, &in_code);
        }
        for finding in &mut in_statements {
            finding.range =
                finding.range.start - statements.start..finding.range.end - statements.start;
        }
        if !in_statements.is_empty() {
            let text = self.runnable.statements_text();
            report::refuse(&files::name(&statements.path), text, &in_statements);
        }
    }

    /// Shows why a module cannot run: all its errors if it has some, and otherwise the problems.
    pub fn refuse(&self, module: Module, problems: &[Problem]) -> Status {
        if let Some(problem) = spvasm_run::refusal(module) {
            output::error(problem);
            return Status::Fault;
        }
        let mut findings = self.errors(module);
        if findings.is_empty() {
            for problem in problems {
                let Some(span) = problem.span.clone() else {
                    output::error(problem);
                    continue;
                };
                findings.push(Finding::error(code::RUN_COMMENT, span, &problem.message));
            }
        }
        self.show(findings);
        if problems.iter().any(|problem| problem.usage) { Status::Usage } else { Status::Fault }
    }

    fn errors(&self, module: Module) -> Vec<Finding> {
        let range = module.range();
        let mut found = diagnostics(&self.document, MOST_ERRORS, range.start()).items;
        found.retain(|item| item.severity == Severity::Error && range.contains_range(item.range));
        self.with_source_lines(found.into_iter().map(Finding::from).collect())
    }

    /// Gives findings about this file their source lines.
    pub fn with_source_lines(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        report::add_source_lines(&mut findings, &self.document);
        report::read_source_lines(&mut findings, Path::new(&self.name));
        findings
    }
}
