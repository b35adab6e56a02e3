//! A finding, as the command line shows it.

use std::cell::LazyCell;
use std::ops::Range;
use std::path::Path;

use spvasm_ide::diagnostics::Diagnostic;
use spvasm_ide::navigating::origin::Origin;
use spvasm_ide::navigating::source_files::SourceFiles;
use spvasm_semantics::{Snapshot, TextRange, TextSize};
use spvasm_validate::{Severity, code};

/// Something to say about a place in a text. Ranges are in bytes.
#[derive(Debug, Clone)]
pub struct Finding {
    pub is_warning: bool,
    pub code: &'static str,
    pub range: Range<usize>,
    pub message: String,
    pub related: Vec<Related>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub vuid: Option<String>,
    /// The line of the source that its instruction was compiled from.
    pub source: Option<Origin>,
}

/// Another place that bears on a finding.
#[derive(Debug, Clone)]
pub struct Related {
    pub range: Range<usize>,
    pub message: String,
}

impl Finding {
    /// An error with nothing but a message.
    pub fn error(
        code: impl Into<&'static str>,
        range: impl Into<Range<usize>>,
        message: impl Into<String>,
    ) -> Finding {
        Finding {
            is_warning: false,
            code: code.into(),
            range: range.into(),
            message: message.into(),
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            vuid: None,
            source: None,
        }
    }

    /// The error of a string that lost bytes when its file was decoded.
    pub fn damaged_string(string: TextRange) -> Finding {
        let message = "this string is not UTF-8, as SPIR-V requires; save the file as UTF-8";
        Finding::error(code::LITERAL, string, message)
    }

    pub fn severity(&self) -> &'static str {
        if self.is_warning { "warning" } else { "error" }
    }

    /// The message with its help, VUID and source line, for the formats that have no field for
    /// those.
    pub fn whole_message(&self) -> String {
        let mut message = self.message.clone();
        if let Some(help) = &self.help {
            message += &format!("; {help}");
        }
        if let Some(vuid) = &self.vuid {
            message += &format!(" [{vuid}]");
        }
        if let Some(source) = &self.source {
            message += &format!(" (from {source})");
        }
        message
    }
}

/// Gives findings what their module says of their source lines.
pub fn add_source_lines(findings: &mut [Finding], snapshot: &Snapshot) {
    let no_files = SourceFiles::none();
    for finding in findings {
        finding.source = Origin::at(snapshot, TextSize::new(finding.range.start as u32), &no_files);
    }
}

/// Reads the source lines that the module at `path` does not embed from their files.
pub fn read_source_lines(findings: &mut [Finding], path: &Path) {
    let files = LazyCell::new(|| SourceFiles::for_command(Some(path)));
    for source in findings.iter_mut().filter_map(|finding| finding.source.as_mut()) {
        source.look_in(&files);
    }
}

impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Finding {
        let mut finding = Finding::error(diagnostic.code, diagnostic.range, diagnostic.message);
        finding.is_warning = diagnostic.severity != Severity::Error;
        finding.help = diagnostic.help;
        finding.vuid = diagnostic.vuid;
        for (range, message) in diagnostic.related {
            finding.related.push(Related { range: range.into(), message });
        }
        finding
    }
}
