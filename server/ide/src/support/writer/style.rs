//! How a file aligns its instructions and ends its lines.

use rustc_hash::FxHashMap;
use spvasm_tree::OPCODE_COLUMN;

/// Where a result id stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Results {
    /// Against the `=`, so that the opcode is in this column, as `spirv-dis` writes.
    Right(usize),
    /// At an indent, and padded so that the opcode is in a column.
    Padded { indent: usize, column: usize },
    /// Like the line beside it.
    Plain,
}

/// The layout that new lines follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Style {
    results: Results,
    /// The indent of an instruction without a result, in a file that aligns.
    bare: usize,
    pub line_end: &'static str,
}

fn commonest<T: Copy + Ord + std::hash::Hash>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = FxHashMap::<T, u32>::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().max_by_key(|&(item, count)| (count, item)).map(|(item, _)| item)
}

impl Style {
    /// The style of most lines of a text.
    pub fn of(text: &str) -> Style {
        let first_break = text.find(['\n', '\r']).map_or("", |at| &text[at..]);
        let line_end =
            ["\r\n", "\r"].into_iter().find(|end| first_break.starts_with(end)).unwrap_or("\n");
        // For each line with a result: its indent, its opcode's column, and whether the id is padded.
        let mut named = Vec::new();
        let mut bare = Vec::new();
        let mut has_tabs = false;
        for line in text.split(['\n', '\r']) {
            let code = line.trim_ascii_start();
            let indent = line.len() - code.len();
            match code.split_once('=').filter(|_| code.starts_with('%')) {
                Some((head, _)) => {
                    named.push((indent, indent + head.len() + "= ".len(), head.ends_with("  ")))
                }
                None if code.starts_with("Op") => bare.push(indent),
                None => continue,
            }
            has_tabs |= line.starts_with('\t');
        }
        let bare = commonest(bare.into_iter());
        let column = commonest(named.iter().filter(|line| line.0 > 0).map(|line| line.1));
        let is_right = |&column: &usize| {
            let mut indents = named.iter().filter(|line| line.1 == column).map(|line| line.0);
            let first = indents.next();
            bare == Some(column) || indents.any(|indent| Some(indent) != first)
        };
        let padded = named.iter().filter(|line| line.2).map(|line| (line.0, line.1));
        let results = match commonest(padded.clone()) {
            _ if has_tabs => Results::Plain,
            Some((indent, column)) if padded.count() * 3 >= named.len() => {
                Results::Padded { indent, column }
            }
            // An indent this deep can only be room for results.
            _ if named.is_empty() && bare.is_none_or(|bare| bare >= 10) => {
                Results::Right(bare.unwrap_or(OPCODE_COLUMN))
            }
            _ => column.filter(is_right).map_or(Results::Plain, Results::Right),
        };
        let aligned = if let Results::Right(column) | Results::Padded { column, .. } = results {
            column
        } else {
            0
        };
        Style { results, bare: bare.unwrap_or(aligned), line_end }
    }

    /// The spaces before a result id of some length, and those between it and `=`. A plain file has no rule.
    pub fn around_result(self, length: usize) -> Option<(usize, usize)> {
        match self.results {
            Results::Right(column) => Some((column.saturating_sub(length + " = ".len()), 1)),
            Results::Padded { indent, column } => {
                Some((indent, column.saturating_sub(indent + length + 2).max(1)))
            }
            Results::Plain => None,
        }
    }

    /// An instruction as a line, without its end. `indent` is that of a line beside it.
    ///
    /// The result may be a snippet's placeholder, `%${1:name}`, of which only the name takes room.
    pub fn line(self, indent: &str, code: &str) -> String {
        let Some((result, rest)) = code.split_once(" = ").filter(|_| code.starts_with('%')) else {
            return match self.results {
                _ if code.is_empty() || code.starts_with(';') => code.to_owned(),
                Results::Plain => format!("{indent}{code}"),
                _ => format!("{:1$}{code}", "", self.bare),
            };
        };
        match self
            .around_result(result.split_once(':').map_or(result.len(), |(_, name)| name.len()))
        {
            Some((before, after)) => format!("{:before$}{result}{:after$}= {rest}", "", ""),
            None => format!("{indent}{code}"),
        }
    }
}

#[test]
fn new_lines_look_like_their_neighbours() {
    let rows = [
        ("        OpNop\n   %a = OpLabel\n  %bb = OpLabel\n", " %new = OpX", "        OpX"),
        ("OpNop\n%a      = OpLabel\n%bb     = OpLabel\n", "%new    = OpX", "OpX"),
        ("  OpNop\n  %a = OpLabel\n  %bb = OpLabel\n", "  %new = OpX", "  OpX"),
        ("", "        %new = OpX", "               OpX"),
    ];
    for (text, named, bare) in rows {
        let style = Style::of(text);
        assert_eq!(
            [style.line("  ", "%new = OpX"), style.line("  ", "OpX")],
            [named, bare],
            "{text}"
        );
    }
    assert_eq!(Style::of("OpNop\r\nOpNop").line_end, "\r\n");
}
