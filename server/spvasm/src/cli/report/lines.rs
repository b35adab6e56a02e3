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
        Lines {
            text,
            starts: [0].into_iter().chain(spvasm_tree::line_starts(text)).collect(),
            is_ascii: text.is_ascii(),
        }
    }

    /// The number of an offset's line, from 1.
    pub fn number(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        let [(line, column), (end_line, end_column)] = [range.start, range.end].map(|offset| {
            let line = self.number(offset);
            let before = &self.text[self.starts[line - 1]..offset];
            (line, 1 + if self.is_ascii { before.len() } else { before.chars().count() })
        });
        Span { line, column, end_line, end_column }
    }

    /// The bytes of a line, without its end.
    pub fn range(&self, number: usize) -> Range<usize> {
        let start = self.starts[number - 1];
        let next = self.starts.get(number).map_or(self.text.len(), |&next| next);
        start..start + self.text[start..next].trim_end_matches(['\n', '\r']).len()
    }
}
