//! Prints findings in the chosen format, and counts them.

use std::io::Write;

use anyhow::Result;
use spvasm_grammar::counted;

use super::finding::Finding;
use super::lines::Lines;
use super::{human, machine, sarif};
use crate::cli::output;
use crate::project::Status;

/// How findings are shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With source excerpts
    #[default]
    Human,
    /// One line each, as compilers write them
    Short,
    /// One JSON object a line
    Json,
    /// One SARIF 2.1.0 log
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// One file's findings, ready to print.
#[derive(Default)]
pub struct Rendered {
    text: String,
    errors: usize,
    warnings: usize,
}

impl Format {
    /// The findings of the file called `name`.
    pub fn render(self, name: &str, text: &str, findings: &[Finding]) -> Rendered {
        if findings.is_empty() {
            return Rendered::default();
        }
        let lines = Lines::new(text);
        let one_a_line = |render: fn(&str, &Lines<'_>, &Finding) -> String| {
            findings.iter().map(|finding| render(name, &lines, finding) + "\n").collect()
        };
        let text = match self {
            Format::Human => human::render(name, &lines, findings),
            Format::Short => one_a_line(machine::short),
            Format::Json => one_a_line(machine::json),
            Format::Sarif => one_a_line(sarif::result),
            Format::Github => one_a_line(machine::github),
        };
        let warnings = findings.iter().filter(|finding| finding.is_warning).count();
        Rendered { text, errors: findings.len() - warnings, warnings }
    }
}

/// Writes the findings of one file after another to standard output.
#[derive(Default)]
pub struct Printer {
    format: Format,
    files: usize,
    errors: usize,
    warnings: usize,
    /// A SARIF log is one object, so its results wait here until the end.
    sarif_results: String,
}

impl Printer {
    pub fn new(format: Format) -> Printer {
        Printer { format, ..Printer::default() }
    }

    pub fn print(&mut self, file: Rendered) -> Result<()> {
        self.files += 1;
        self.errors += file.errors;
        self.warnings += file.warnings;
        match self.format {
            Format::Sarif => self.sarif_results += &file.text,
            Format::Human => anstream::stdout().lock().write_all(file.text.as_bytes())?,
            Format::Short | Format::Json | Format::Github => output::print(file.text)?,
        }
        Ok(())
    }

    /// Ends the output, and tells whether there was an error.
    pub fn finish(self) -> Result<Status> {
        if self.format == Format::Sarif {
            output::print(sarif::log(&self.sarif_results)?)?;
        }
        if self.format == Format::Human && self.files > 0 {
            let files = counted(self.files, "file");
            let errors = counted_or_no(self.errors, "error");
            let warnings = counted_or_no(self.warnings, "warning");
            output::say(format_args!("checked {files}: {errors}, {warnings}"));
        }
        Ok(if self.errors > 0 { Status::Fault } else { Status::Success })
    }
}

fn counted_or_no(count: usize, noun: &str) -> String {
    if count == 0 { format!("no {noun}s") } else { counted(count, noun) }
}

/// Shows on standard error why a command cannot do its work on a text.
pub fn refuse(name: &str, text: &str, findings: &[Finding]) -> Status {
    let rendered = Format::Human.render(name, text, findings);
    output::say(rendered.text.trim_end());
    Status::Fault
}
