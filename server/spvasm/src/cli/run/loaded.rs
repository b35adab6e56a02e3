//! What `run` and `test` share: loading a file, and saying why it cannot run.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use spvasm_device::Control;
use spvasm_ide::config::Configs;
use spvasm_ide::diagnostics::diagnostics;
use spvasm_run::data::Files;
use spvasm_run::{Options, Prepared, Problem, Report};
use spvasm_semantics::{Document, Encoding, Module, TextSize};
use spvasm_validate::{Severity, code};

use crate::cli::report::{self, Finding};
use crate::cli::settings::SettingsArgs;
use crate::cli::source::Source;
use crate::cli::{Status, files};

#[derive(clap::Args)]
pub struct DeviceArgs {
    /// The device: an index from `spvasm devices`, a kind such as `cpu`, or part of a name
    #[arg(long, value_name = "NAME|INDEX")]
    device: Option<String>,
    /// Stop a run after this long, the driver's compiler included
    #[arg(long, value_name = "SECONDS", default_value_t = spvasm_run::DEFAULT_TIMEOUT, value_parser = seconds)]
    timeout: f64,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let is_duration =
        |&seconds: &f64| seconds > 0.0 && Duration::try_from_secs_f64(seconds).is_ok();
    text.parse().ok().filter(is_duration).ok_or("expected a number of seconds above 0")
}

impl DeviceArgs {
    /// The options for a file, whose folder is where its `@FILE` values start.
    pub fn options(&self, path: &Path) -> Options {
        let files = Files { base: path.parent().map(Into::into).unwrap_or_default(), roots: None };
        Options { device: self.device.clone(), files, ..Options::default() }
    }

    /// Runs under the time limit. An interrupt ends this process, and the worker with it.
    pub fn run(&self, prepared: Prepared) -> Result<Report, Vec<Problem>> {
        let control =
            Control { timeout: Duration::from_secs_f64(self.timeout), cancelled: &|| false };
        prepared.run(control).map_err(|problem| vec![problem])
    }
}

/// A file, loaded under Vulkan's rules.
pub struct Loaded {
    pub name: String,
    pub text: String,
    pub document: Document,
}

impl Loaded {
    pub fn read(path: &Path, settings: &SettingsArgs) -> Result<Loaded> {
        let bytes = files::read(path)?;
        let name = files::name(path);
        ensure!(
            !spvasm_binary::is_binary(&bytes),
            "{name} is a binary; turn it into text with `spvasm dis` first"
        );
        let text = Source::decode(&bytes).text;
        let document = spvasm_run::load(&text, settings.settings(&Configs::default(), path)?);
        Ok(Loaded { name, text, document })
    }

    /// The line of an offset, from 1.
    pub fn line(&self, offset: usize) -> u32 {
        self.document.position(TextSize::new(offset as u32), Encoding::Utf8).line + 1
    }

    /// Shows why a module cannot run: all its errors if it has some, and otherwise the problems.
    pub fn refuse(&self, module: Module, problems: &[Problem]) -> Status {
        const MOST_ERRORS: usize = 1000;
        if let Some(problem) = spvasm_run::refusal(module) {
            report::error(problem);
            return Status::Fault;
        }
        let found =
            diagnostics(&self.document, MOST_ERRORS, module.range().start()).items.into_iter();
        let errors = found
            .filter(|it| it.severity == Severity::Error && module.range().contains_range(it.range));
        let mut findings: Vec<_> = errors.map(Finding::from).collect();
        for problem in if findings.is_empty() { problems } else { &[] } {
            match &problem.span {
                Some(span) => {
                    findings.push(Finding::error(code::RUN_COMMENT, span.clone(), &problem.message))
                }
                None => report::error(problem),
            }
        }
        if !findings.is_empty() {
            report::refuse(&self.name, &self.text, &findings);
        }
        if problems.iter().any(|it| it.usage) { Status::Usage } else { Status::Fault }
    }
}
