//! Loading a file for `run` and `test`, and saying why it cannot run.

use std::path::Path;

use anyhow::{Result, ensure};
use spvasm_ide::config::Configs;
use spvasm_ide::diagnostics::diagnostics;
use spvasm_run::Problem;
use spvasm_semantics::{Document, Encoding, Module, TextSize};
use spvasm_validate::{Severity, code};

use crate::cli::output;
use crate::cli::report::{self, Finding};
use crate::cli::settings::SettingsArgs;
use crate::project::source::Source;
use crate::project::{Status, files};

/// The most errors that are looked for in a module that cannot run.
const MOST_ERRORS: usize = 1000;

/// A file, loaded under Vulkan's rules.
pub struct Loaded {
    pub name: String,
    pub text: String,
    pub document: Document,
}

impl Loaded {
    pub fn read(path: &Path, args: &SettingsArgs) -> Result<Loaded> {
        let bytes = files::read(path)?;
        let name = files::name(path);
        ensure!(
            !spvasm_binary::is_binary(&bytes),
            "{name} is a binary; turn it into text with `spvasm dis` first"
        );
        let text = Source::decode(&bytes).text;
        let settings = args.settings(&Configs::default(), path)?;
        let document = spvasm_run::load(&text, settings);
        Ok(Loaded { name, text, document })
    }

    /// The line of an offset, from 1.
    pub fn line(&self, offset: usize) -> u32 {
        let position = self.document.position(TextSize::new(offset as u32), Encoding::Utf8);
        position.line + 1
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
        if !findings.is_empty() {
            report::refuse(&self.name, &self.text, &findings);
        }
        if problems.iter().any(|problem| problem.usage) { Status::Usage } else { Status::Fault }
    }

    fn errors(&self, module: Module) -> Vec<Finding> {
        let range = module.range();
        let mut found = diagnostics(&self.document, MOST_ERRORS, range.start()).items;
        found.retain(|item| item.severity == Severity::Error && range.contains_range(item.range));
        found.into_iter().map(Finding::from).collect()
    }
}
