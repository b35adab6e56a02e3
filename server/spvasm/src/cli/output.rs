//! Writing to standard output and standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};

use crate::project::Status;
use crate::project::write::write;

/// Writes to standard output.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    write(Path::new("-"), bytes.as_ref())
}

/// Writes a line to standard error, in colour if that is a terminal.
pub fn say(line: impl Display) {
    // There is nowhere to report that this failed.
    _ = writeln!(anstream::stderr().lock(), "{line}");
}

/// Says why something failed, where no place in a text is at fault.
pub fn error(why: impl Display) {
    const STYLE: Style = AnsiColor::BrightRed.on_default().bold();
    let why = printable(&format!("{why:#}"));
    say(format_args!("{STYLE}error{STYLE:#}: {why}"));
}

/// Says why a command, or its work on one file, could not be done.
pub fn complain(why: &anyhow::Error) -> Status {
    // A reader such as `head` has closed the pipe on purpose, and needs no message.
    let kind = why.downcast_ref::<std::io::Error>().map(std::io::Error::kind);
    if kind != Some(ErrorKind::BrokenPipe) {
        error(why);
    }
    Status::Usage
}

/// The text with U+FFFD for control characters. A module's strings may hold some, and a terminal
/// would act on them.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}
