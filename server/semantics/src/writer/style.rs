//! How a file aligns its instructions and ends its lines.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use spvasm_tree::OPCODE_COLUMN;

/// The characters that end a line.
pub const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// An indent this deep before an opcode can only be room for results.
const ROOM_FOR_RESULTS: usize = 10;

/// Where a result id stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Results {
    /// Against the `=`, so that the opcode is in a column, as `spirv-dis` writes.
    RightAligned { column: usize },
    /// At an indent, and padded so that the opcode is in a column.
    Padded { indent: usize, column: usize },
    /// At the indent of the line beside it.
    Plain,
}

/// The spaces around a result id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spacing {
    /// Those that begin the line.
    pub before: usize,
    /// Those between the id and `=`.
    pub after: usize,
}

/// The layout that new lines follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Style {
    results: Results,
    /// The indent of an instruction without a result, in a file that aligns its opcodes.
    bare_indent: usize,
    /// What ends a line.
    pub line_end: &'static str,
}

/// A line that begins with `%id =`.
struct ResultLine {
    indent: usize,
    opcode_column: usize,
    is_padded: bool,
}

/// The measures of the instructions of a text.
#[derive(Default)]
struct Survey {
    result_lines: Vec<ResultLine>,
    /// The indents of the instructions without a result.
    bare_indents: Vec<usize>,
    has_tabs: bool,
}

fn commonest<T: Copy + Ord + Hash>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = FxHashMap::<T, u32>::default();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    let (item, _) = counts.into_iter().max_by_key(|&(item, count)| (count, item))?;
    Some(item)
}

impl Survey {
    fn of(text: &str) -> Survey {
        let mut survey = Survey::default();
        for line in text.split(LINE_BREAKS) {
            let code = line.trim_ascii_start();
            let indent = line.len() - code.len();
            if code.starts_with('%')
                && let Some((result, _)) = code.split_once('=')
            {
                let opcode_column = indent + result.len() + "= ".len();
                let is_padded = result.ends_with("  ");
                survey.result_lines.push(ResultLine { indent, opcode_column, is_padded });
            } else if code.starts_with("Op") {
                survey.bare_indents.push(indent);
            } else {
                continue;
            }
            survey.has_tabs |= line.starts_with('\t');
        }
        survey
    }

    fn results(&self, bare_indent: Option<usize>) -> Results {
        if self.has_tabs {
            return Results::Plain;
        }
        let padded = self.result_lines.iter().filter(|line| line.is_padded);
        let is_often_padded = padded.clone().count() * 3 >= self.result_lines.len();
        let padding = commonest(padded.map(|line| (line.indent, line.opcode_column)));
        if is_often_padded && let Some((indent, column)) = padding {
            return Results::Padded { indent, column };
        }
        let leaves_room = bare_indent.is_none_or(|indent| indent >= ROOM_FOR_RESULTS);
        if self.result_lines.is_empty() && leaves_room {
            return Results::RightAligned { column: bare_indent.unwrap_or(OPCODE_COLUMN) };
        }
        let indented = self.result_lines.iter().filter(|line| line.indent > 0);
        match commonest(indented.map(|line| line.opcode_column)) {
            Some(column) if bare_indent == Some(column) || self.indents_vary_at(column) => {
                Results::RightAligned { column }
            }
            _ => Results::Plain,
        }
    }

    /// Whether results of different lengths have their opcodes in this column.
    fn indents_vary_at(&self, column: usize) -> bool {
        let mut lines = self.result_lines.iter().filter(|line| line.opcode_column == column);
        let Some(first) = lines.next() else { return false };
        lines.any(|line| line.indent != first.indent)
    }
}

fn first_line_end(text: &str) -> &'static str {
    match text.find(LINE_BREAKS) {
        Some(at) if text[at..].starts_with("\r\n") => "\r\n",
        Some(at) if text[at..].starts_with('\r') => "\r",
        _ => "\n",
    }
}

impl Style {
    /// The style of most lines of a text.
    pub fn of(text: &str) -> Style {
        let survey = Survey::of(text);
        let bare_indent = commonest(survey.bare_indents.iter().copied());
        let results = survey.results(bare_indent);
        let opcode_column = match results {
            Results::RightAligned { column } | Results::Padded { column, .. } => column,
            Results::Plain => 0,
        };
        Style {
            results,
            bare_indent: bare_indent.unwrap_or(opcode_column),
            line_end: first_line_end(text),
        }
    }

    /// The spaces around a result id of some length. A file that aligns nothing has no rule.
    pub fn around_result(self, length: usize) -> Option<Spacing> {
        match self.results {
            Results::RightAligned { column } => {
                Some(Spacing { before: column.saturating_sub(length + " = ".len()), after: 1 })
            }
            Results::Padded { indent, column } => {
                let padding = column.saturating_sub(indent + length + "= ".len());
                Some(Spacing { before: indent, after: padding.max(1) })
            }
            Results::Plain => None,
        }
    }

    /// An instruction as a line, without its end. `indent` is that of a line beside it.
    ///
    /// The result may be a snippet's placeholder, `%${1:name}`, of which only the name takes room.
    pub fn line(self, indent: &str, code: &str) -> String {
        if code.is_empty() || code.starts_with(';') {
            return code.to_owned();
        }
        if code.starts_with('%')
            && let Some((result, rest)) = code.split_once(" = ")
            && let Some(Spacing { before, after }) = self.around_result(shown_length(result))
        {
            return format!("{:before$}{result}{:after$}= {rest}", "", "");
        }
        match self.results {
            Results::Plain => format!("{indent}{code}"),
            _ => format!("{}{code}", " ".repeat(self.bare_indent)),
        }
    }
}

/// The columns that a result takes once an editor has replaced its placeholder.
fn shown_length(result: &str) -> usize {
    match result.split_once(':') {
        Some((_, name)) => "%".len() + name.trim_end_matches('}').len(),
        None => result.len(),
    }
}
