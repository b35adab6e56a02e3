//! The lines of a host. A line ends at LF, CRLF or a lone CR.

use spvasm_tree::{TextRange, TextSize, line_starts};

use crate::offsets::span;

/// A line of a host.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Its text, without the line break.
    pub text: &'a str,
    /// Its range, with the line break.
    pub range: TextRange,
}

/// Every line of a text.
pub(crate) fn of(host: &str) -> impl Iterator<Item = Line<'_>> {
    let starts = [0].into_iter().chain(line_starts(host));
    let ends = line_starts(host).chain([host.len()]);
    starts.zip(ends).map(|(start, end)| Line {
        text: host[start..end].trim_end_matches(['\n', '\r']),
        range: span(start, end),
    })
}

/// The range of the line that holds an offset, without its line break.
pub(crate) fn around(host: &str, offset: TextSize) -> TextRange {
    let (before, after) = host.split_at(offset.into());
    let start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let end = before.len() + after.find(['\n', '\r']).unwrap_or(after.len());
    span(start, end)
}

/// The line break that the host's first line ends with.
pub(crate) fn ending(host: &str) -> &'static str {
    match host.find(['\n', '\r']).map(|at| &host[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// Whether a line of C begins a preprocessor directive, or continues the line before.
pub(crate) fn is_in_directive(host: &str, line: TextRange) -> bool {
    let before = &host[..line.start().into()];
    let is_continued = ["\\\n", "\\\r\n", "\\\r"].iter().any(|end| before.ends_with(end));
    is_continued || host[line].trim_start().starts_with('#')
}
