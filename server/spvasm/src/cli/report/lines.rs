//! Byte offsets as lines and columns.

use std::ops::Range;

/// A text's lines, which end in LF, CRLF or a lone CR.
pub struct Lines<'a> {
    pub text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Lines { text, starts: [0].into_iter().chain(ends.map(|at| at + 1)).collect() }
    }

    /// The number of an offset's line, from 1.
    pub fn number(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// The bytes of a line, without its end.
    pub fn range(&self, number: usize) -> Range<usize> {
        let (start, next) = (self.starts[number - 1], self.starts.get(number).map_or(self.text.len(), |&next| next));
        start..start + self.text[start..next].trim_end_matches(['\n', '\r']).len()
    }
}
