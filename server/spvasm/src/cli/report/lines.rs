//! Byte offsets as lines and columns.

use std::ops::Range;

/// Where something starts and ends. All count from 1, and columns are characters.
#[derive(serde::Serialize)]
pub struct Span {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

/// A text's lines, which end in LF, CRLF or a lone CR.
pub struct Lines<'a> {
    pub text: &'a str,
    starts: Vec<usize>,
    is_ascii: bool,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut starts = vec![0];
        starts.extend(spvasm_tree::line_starts(text));
        Lines { text, starts, is_ascii: text.is_ascii() }
    }

    /// The number of an offset's line, from 1.
    pub fn number(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// The column of an offset on its line, from 1.
    fn column(&self, line: usize, offset: usize) -> usize {
        let before = &self.text[self.starts[line - 1]..offset];
        let characters = if self.is_ascii { before.len() } else { before.chars().count() };
        characters + 1
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        let line = self.number(range.start);
        let end_line = self.number(range.end);
        Span {
            line,
            column: self.column(line, range.start),
            end_line,
            end_column: self.column(end_line, range.end),
        }
    }

    /// The bytes of a line, without its end.
    pub fn range(&self, number: usize) -> Range<usize> {
        let start = self.starts[number - 1];
        let next_start = self.starts.get(number).copied().unwrap_or(self.text.len());
        let content = self.text[start..next_start].trim_end_matches(['\n', '\r']);
        start..start + content.len()
    }
}
