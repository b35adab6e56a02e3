//! Shows findings to people and to programs.

mod human;
mod lines;

use std::fmt;
use std::io::Write;
use std::ops::Range;

use clap::builder::styling::{AnsiColor, Style};

use super::Status;
use lines::Lines;

/// The style of the word `error`.
pub const ERROR: Style = AnsiColor::BrightRed.on_default().bold();

/// How many of a file's findings a person is shown in full.
const MOST_SHOWN: usize = 100;

/// Something to say about a place in a text. Ranges are in bytes.
#[derive(Debug, Clone, Default)]
pub struct Finding {
    pub is_warning: bool,
    pub code: &'static str,
    pub range: Range<usize>,
    pub message: String,
    /// A few words to stand under the place.
    pub label: Option<String>,
    pub related: Vec<(Range<usize>, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub vuid: Option<String>,
}

impl Finding {
    /// An error with nothing but a message.
    pub fn error(code: &'static str, range: impl Into<Range<usize>>, message: impl Into<String>) -> Finding {
        Finding { code, range: range.into(), message: message.into(), ..Finding::default() }
    }
}

/// Writes a line to standard error, in colour if that is a terminal. There is nowhere to report its failure.
pub fn say(line: fmt::Arguments<'_>) {
    _ = writeln!(anstream::stderr().lock(), "{line}");
}

/// Shows on standard error why a command cannot do its work on a text.
pub fn refuse(name: &str, text: &str, findings: &[Finding]) -> Status {
    say(format_args!("{}", human::render(name, &Lines::new(text), findings).trim_end()));
    Status::Fault
}
