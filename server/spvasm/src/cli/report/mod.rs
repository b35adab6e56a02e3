//! Shows findings to people and to programs.

mod human;
mod lines;
mod machine;

use std::fmt;
use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use spvasm_ide::diagnostics::Diagnostic;
use spvasm_validate::Severity;

use super::{Status, files};
use lines::Lines;
use spvasm_grammar::counted;

/// Something to say about a place in a text. Ranges are in bytes.
#[derive(Debug, Clone)]
pub struct Finding {
    pub is_warning: bool,
    pub code: &'static str,
    pub range: Range<usize>,
    pub message: String,
    pub related: Vec<(Range<usize>, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub vuid: Option<String>,
}

impl Finding {
    /// An error with nothing but a message.
    pub fn error(
        code: impl Into<&'static str>,
        range: impl Into<Range<usize>>,
        message: impl Into<String>,
    ) -> Finding {
        let code = code.into();
        let range = range.into();
        let message = message.into();
        let (related, notes) = Default::default();
        Finding { is_warning: false, code, range, message, related, notes, help: None, vuid: None }
    }

    fn severity(&self) -> &'static str {
        if self.is_warning { "warning" } else { "error" }
    }
}

impl From<Diagnostic> for Finding {
    fn from(
        Diagnostic { range, code, severity, message, related, vuid, help, .. }: Diagnostic,
    ) -> Finding {
        let related = related.into_iter().map(|(range, message)| (range.into(), message)).collect();
        Finding {
            is_warning: severity != Severity::Error,
            related,
            help,
            vuid,
            ..Finding::error(code, range, message)
        }
    }
}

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
        let each = |line: fn(&str, &Lines<'_>, &Finding) -> String| {
            findings.iter().map(|finding| line(name, &lines, finding) + "\n").collect()
        };
        let text = match self {
            Format::Human => human::render(name, &lines, findings),
            Format::Short => each(machine::short),
            Format::Json => each(machine::json),
            Format::Sarif => each(machine::sarif_result),
            Format::Github => each(machine::github),
        };
        let warnings = findings.iter().filter(|finding| finding.is_warning).count();
        Rendered { text, errors: findings.len() - warnings, warnings }
    }
}

/// Writes the findings of one file after another to standard output.
pub struct Printer {
    format: Format,
    files: usize,
    /// The counts so far, and the text that must wait for the end.
    total: Rendered,
}

impl Printer {
    pub fn new(format: Format) -> Printer {
        Printer { format, files: 0, total: Rendered::default() }
    }

    pub fn print(&mut self, file: Rendered) -> Result<()> {
        self.files += 1;
        self.total.errors += file.errors;
        self.total.warnings += file.warnings;
        match self.format {
            Format::Sarif => self.total.text += &file.text,
            Format::Human => anstream::stdout().lock().write_all(file.text.as_bytes())?,
            _ => files::write("-".as_ref(), file.text.as_bytes())?,
        }
        Ok(())
    }

    /// Ends the output, and tells whether there was an error.
    pub fn finish(self) -> Result<Status> {
        let Rendered { text, errors, warnings } = self.total;
        match self.format {
            Format::Sarif => files::write("-".as_ref(), machine::sarif_log(&text)?.as_bytes())?,
            Format::Human if self.files > 0 => {
                let some = |count, noun| {
                    if count == 0 { format!("no {noun}s") } else { counted(count, noun) }
                };
                let files = counted(self.files, "file");
                let errors = some(errors, "error");
                say(format_args!("checked {files}: {errors}, {}", some(warnings, "warning")));
            }
            _ => {}
        }
        Ok(if errors > 0 { Status::Fault } else { Status::Success })
    }
}

/// Writes a line to standard error, in colour if that is a terminal. There is nowhere to report its failure.
pub fn say(line: fmt::Arguments<'_>) {
    _ = writeln!(anstream::stderr().lock(), "{line}");
}

/// Shows on standard error why a command cannot do its work on a text.
pub fn refuse(name: &str, text: &str, findings: &[Finding]) -> Status {
    say(format_args!("{}", Format::Human.render(name, text, findings).text.trim_end()));
    Status::Fault
}

/// Says why something failed, where no place in a text is at fault.
pub fn error(why: impl fmt::Display) {
    const STYLE: Style = AnsiColor::BrightRed.on_default().bold();
    say(format_args!("{STYLE}error{STYLE:#}: {}", inert(&format!("{why:#}"))));
}

/// A module's strings may hold control characters, which a terminal would act on.
pub fn inert(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{fffd}")
}
