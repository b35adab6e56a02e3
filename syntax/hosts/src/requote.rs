//! Turns edits of a region into edits of its host, in the host's quoting and indentation.

use std::fmt;

use spvasm_tree::{Edit, TextRange, TextSize};

use crate::content::Segment;
use crate::narrow::narrowed;
use crate::quoting::{Quoting, raw_delimiter};
use crate::recipe::Part;
use crate::region::Region;
use crate::{escapes, lines};

/// Why an edit cannot be written to the host.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// It would change text that the host program computes.
    Computed,
    /// Its text would end the raw string.
    EndsRawString,
    /// It would change in two ways a string that the region names twice.
    Repeated,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Refusal::Computed => "the edit would change text that the host program computes",
            Refusal::EndsRawString => "the new text would end the raw string",
            Refusal::Repeated => "the edit would change in two ways a string that is used twice",
        })
    }
}

impl std::error::Error for Refusal {}

fn is_editable(part: &Part) -> bool {
    matches!(part.quoting(), Some(Quoting::Lines | Quoting::Raw { .. } | Quoting::Quoted))
}

/// What ends a quoted line of assembly and opens the next one below it, as the literal at `start`
/// is opened.
fn next_literal(host: &str, start: TextSize) -> String {
    let line = lines::around(host, start);
    let before_quote = &host[TextRange::new(line.start(), start - TextSize::of('"'))];
    let indentation: String = match before_quote.trim() {
        "<<" => before_quote.to_owned(),
        _ => before_quote.chars().map(|c| if c == '\t' { c } else { ' ' }).collect(),
    };
    let continuation = if lines::is_in_directive(host, line) { " \\" } else { "" };
    format!("\"{continuation}{}{indentation}\"", lines::ending(host))
}

/// What stands before some lines of the host, on the first of them.
fn margin(host: &str, part: &Part) -> TextRange {
    TextRange::new(lines::around(host, part.range.start()).start(), part.range.start())
}

/// `text` in place of a range of some lines, with their margin before each line of it.
fn with_margins(host: &str, part: &Part, range: TextRange, text: &str) -> String {
    let margin = &host[margin(host, part)];
    let mut starts_line =
        host[TextRange::new(part.range.start(), range.start())].ends_with(['\n', '\r']);
    let mut written = String::new();
    for line in text.split_inclusive('\n') {
        if starts_line {
            written += margin;
        }
        written += &line.replace('\n', lines::ending(host));
        starts_line = line.ends_with('\n');
    }
    if starts_line && range.end() < part.range.end() {
        written += margin;
    }
    written
}

/// Whether only quotes, white space and `<<` stand between two literals.
fn is_plain_gap(gap: &str) -> bool {
    let between = gap.strip_prefix('"').and_then(|gap| gap.strip_suffix('"'));
    between.is_some_and(|between| {
        matches!(between.trim_matches([' ', '\t', '\r', '\n', '\\']), "" | "<<")
    })
}

impl Region {
    /// The host's edits, in order, that have the effect of some edits of the region's text.
    pub fn host_edits(&self, host: &str, edits: &[Edit]) -> Result<Vec<Edit>, Refusal> {
        let mut written = Vec::new();
        for edit in edits.iter().flat_map(|edit| narrowed(self.text(), edit)) {
            written.extend(self.host_edit(host, &edit)?);
        }
        written.sort_by_key(|edit| (edit.range.start(), edit.range.end()));
        // A string that the region names twice is written once.
        written.dedup_by(|next, one| next == one && self.borrows(one.range));
        if !written.is_sorted_by(|one, next| one.range.end() <= next.range.start()) {
            return Err(Refusal::Repeated);
        }
        Ok(written)
    }

    /// The one edit that puts `text` in place of a `word` of the host. It stays within the literal
    /// at `cursor`.
    pub fn host_completion(
        &self,
        host: &str,
        cursor: TextSize,
        word: TextRange,
        text: &str,
    ) -> Result<Edit, Refusal> {
        let part = self.literal_at(cursor).ok_or(Refusal::Computed)?;
        let part = &self.recipe.parts[part];
        let range =
            word.intersect(part.range).unwrap_or(TextRange::empty(cursor)).cover_offset(cursor);
        Ok(Edit { range, text: self.quote(host, part, range, text)? })
    }

    fn host_edit(&self, host: &str, edit: &Edit) -> Result<Vec<Edit>, Refusal> {
        let overlaps =
            |hole: &TextRange| hole.start() < edit.range.end() && edit.range.start() < hole.end();
        if self.content.holes().iter().any(overlaps) {
            return Err(Refusal::Computed);
        }
        if edit.range.is_empty() {
            return Ok(vec![self.insertion(host, edit)?]);
        }
        let first = self.segment_from(edit.range.start());
        let last = self.segment_up_to(edit.range.end());
        let mut written = Vec::new();
        for index in first.part..=last.part {
            let part = &self.recipe.parts[index];
            if !is_editable(part) {
                return Err(Refusal::Computed);
            }
            let mut range = part.range;
            if index == last.part {
                range = TextRange::new(range.start(), self.host_offset_in(last, edit.range.end()));
            }
            let mut text = String::new();
            if index == first.part {
                range = TextRange::new(self.host_offset_in(first, edit.range.start()), range.end());
                text = self.quote(host, part, range, &edit.text)?;
            }
            if range == part.range && text.is_empty() {
                range = self.removal(host, index);
            }
            written.push(Edit { range, text });
        }
        Ok(written)
    }

    fn insertion(&self, host: &str, edit: &Edit) -> Result<Edit, Refusal> {
        let offset = edit.range.start();
        let candidates: [&Segment; 3] =
            [self.segment_at(offset), self.segment_from(offset), self.segment_up_to(offset)];
        let editable = candidates.into_iter().filter(|segment| is_editable(self.part_of(segment)));
        // Between the region's own literal and a borrowed one, other regions must not get the text
        // too.
        let segment = editable.min_by_key(|segment| self.part_of(segment).borrowed_from.is_some());
        let segment = segment.ok_or(Refusal::Computed)?;
        let range = TextRange::empty(self.host_offset_in(segment, offset));
        Ok(Edit { range, text: self.quote(host, self.part_of(segment), range, &edit.text)? })
    }

    /// The range that removes a literal: with a line's margin, or with the gap to the next quote if
    /// that is plain.
    fn removal(&self, host: &str, index: usize) -> TextRange {
        let part = &self.recipe.parts[index];
        if part.quoting() == Some(Quoting::Lines) {
            return part.range.cover(margin(host, part));
        }
        let Some(next) = self.recipe.parts.get(index + 1) else { return part.range };
        let is_quoted = |part: &Part| part.quoting() == Some(Quoting::Quoted);
        let follows =
            next.borrowed_from == part.borrowed_from && next.range.start() > part.range.end();
        if !follows || !is_quoted(part) || !is_quoted(next) {
            return part.range;
        }
        let gap = TextRange::new(part.range.end(), next.range.start());
        if is_plain_gap(&host[gap]) { part.range.cover(gap) } else { part.range }
    }

    /// `text` as it must be written in place of a range of a literal.
    fn quote(
        &self,
        host: &str,
        part: &Part,
        range: TextRange,
        text: &str,
    ) -> Result<String, Refusal> {
        let text = self.recipe.placeholders.protect(&text.replace("\r\n", "\n"));
        let start = part.range.start();
        match part.quoting() {
            None | Some(Quoting::Character) => Err(Refusal::Computed),
            Some(Quoting::Lines) => Ok(with_margins(host, part, range, &text)),
            Some(Quoting::Raw { delimiter }) => {
                let end = format!("){}\"", raw_delimiter(host, start.into(), delimiter));
                if text.contains(&end) {
                    return Err(Refusal::EndsRawString);
                }
                Ok(text.replace('\n', lines::ending(host)))
            }
            Some(Quoting::Quoted) => {
                let mut written: Vec<String> =
                    text.split_inclusive('\n').map(escapes::write).collect();
                let before = &host[TextRange::new(start, range.start())];
                if !text.is_empty() && before.ends_with("\\n") && range.start() == part.range.end()
                {
                    written.insert(0, String::new());
                }
                if text.ends_with('\n') && range.end() < part.range.end() {
                    written.push(String::new());
                }
                let joined = written.join(&next_literal(host, start));
                Ok(apart_from_escape(host, part, range, joined))
            }
        }
    }
}

/// Ends the literal and opens another where a digit would otherwise lengthen a numeric escape
/// before it.
fn apart_from_escape(host: &str, part: &Part, range: TextRange, text: String) -> String {
    let before = &host[TextRange::new(part.range.start(), range.start())];
    let Some(backslash) = before.rfind('\\') else { return text };
    let after = &host[TextRange::new(range.end(), part.range.end())];
    let last_escape = &before[backslash..];
    let length = escapes::read(last_escape).length;
    if escapes::read(&format!("{last_escape}{text}{after}")).length == length {
        return text;
    }
    format!("\" \"{text}")
}
