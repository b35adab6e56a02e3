//! Lays text out as `spirv-dis` does. Only whitespace changes, so the words and the comments
//! cannot.
//!
//! Each instruction starts a line, with its opcode in one column. The author's blank lines and line
//! ends stay, and so do the breaks within a long instruction. A comment at the left margin stays
//! there; an indented one joins the opcodes.

use std::ops::RangeInclusive;

use rowan::{TextRange, TextSize};

use crate::edit::Edit;
use crate::kind::SyntaxKind;
use crate::lexer::{Token, has_line_break, lex};
use crate::near_miss::near_miss;
use crate::parser::Instructions;

/// How many columns stand before an opcode.
pub const OPCODE_COLUMN: usize = 15;

const CONTINUATION_COLUMN: usize = OPCODE_COLUMN + 4;
const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// Lines up the comments after consecutive instructions. The column only moves right, until a line
/// has no comment.
#[derive(Debug, Default)]
pub struct CommentColumn {
    column: usize,
}

impl CommentColumn {
    /// The spaces between a line of this width and its comment.
    pub fn padding(&mut self, width: usize) -> usize {
        let column = self.column.max(width + 2).max(50).next_multiple_of(4);
        self.column = column.min(256);
        column - width
    }

    /// Notes an instruction without a comment.
    pub fn reset(&mut self) {
        self.column = 0;
    }
}

/// Why a text is left alone: nobody can tell which of its spaces matter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unformattable {
    /// Where the cause stands.
    pub range: TextRange,
    /// The cause.
    pub message: String,
}

/// `text`, formatted.
pub fn format(text: &str) -> Result<String, Unformattable> {
    let mut out = String::with_capacity(text.len());
    let mut done = 0;
    lay_out(text, |range, gap| {
        out += &text[done..range.start().into()];
        out += gap;
        done = range.end().into();
    })?;
    Ok(out + &text[done..])
}

/// The edits, in order, that format `text`, or only the lines that `within` touches.
pub fn format_edits(text: &str, within: Option<TextRange>) -> Result<Vec<Edit>, Unformattable> {
    let lines = within.map(|range| touched_lines(text, range));
    let mut edits = Vec::new();
    lay_out(text, |range, gap| {
        if lines.as_ref().is_none_or(|lines| lines.contains(&range.end().into())) {
            edits.push(gap_edit(text, range, gap));
        }
    })?;
    Ok(edits)
}

/// The offsets from the start of the first line that a range touches to the end of the last.
fn touched_lines(text: &str, range: TextRange) -> RangeInclusive<usize> {
    let start = text.floor_char_boundary(range.start().into());
    let mut end = text.floor_char_boundary(range.end().into());
    // A selection of whole lines ends at the start of the next.
    if end > start && text[..end].ends_with(LINE_BREAKS) {
        end -= 1;
    }
    let first = text[..start].rfind(LINE_BREAKS).map_or(0, |at| at + 1);
    let last = text[end..].find(LINE_BREAKS).map_or(text.len(), |length| end + length);
    first..=last
}

/// Puts `gap` in place of a range. It spares the line ends that stay, so an editor's marks stay
/// too.
fn gap_edit(text: &str, range: TextRange, gap: &str) -> Edit {
    let pairs = text[range].bytes().zip(gap.bytes());
    let mut spared = pairs.take_while(|&(old, new)| old == new && old != b' ').count();
    if gap[..spared].ends_with('\r') {
        spared -= 1;
    }
    let start = range.start() + TextSize::new(spared as u32);
    Edit { range: TextRange::new(start, range.end()), text: gap[spared..].to_owned() }
}

/// What stands between two tokens.
#[derive(Clone, Copy)]
enum Gap {
    Spaces(usize),
    /// The breaks that were there, at least one, and then an indent.
    Line(usize),
}

struct Layout<'a, F> {
    text: &'a str,
    line_end: &'a str,
    /// Where the last token that is not whitespace ends.
    end: usize,
    /// The width of the line so far.
    width: usize,
    comments: CommentColumn,
    after_comment: bool,
    /// The whitespace that belongs before the token being placed.
    gap: String,
    change: F,
}

impl<F: FnMut(TextRange, &str)> Layout<'_, F> {
    fn old_gap(&self, token: &Token<'_>) -> &str {
        &self.text[self.end..token.offset as usize]
    }

    fn replace_gap(&mut self, end: usize) {
        if self.text[self.end..end] != self.gap {
            let range = TextRange::new(TextSize::new(self.end as u32), TextSize::new(end as u32));
            (self.change)(range, &self.gap);
        }
    }

    fn place(&mut self, token: &Token<'_>, gap: Gap) {
        let start = token.offset as usize;
        self.gap.clear();
        if let Gap::Line(_) = gap {
            self.gap.extend(self.text[self.end..start].matches(LINE_BREAKS));
            if self.gap.is_empty() && self.end > 0 {
                self.gap.push_str(self.line_end);
            }
            if !self.after_comment {
                self.comments.reset();
            }
            self.width = 0;
        }
        let (Gap::Line(spaces) | Gap::Spaces(spaces)) = gap;
        self.gap.extend(std::iter::repeat_n(' ', spaces));
        self.replace_gap(start);
        self.width += spaces + token.text.len();
        self.end = start + token.text.len();
        self.after_comment = token.kind == SyntaxKind::Comment;
    }

    fn comment(&mut self, token: &Token<'_>, indent: usize) {
        let old_gap = self.old_gap(token);
        let starts_line = self.end == 0 || has_line_break(old_gap);
        let is_indented = old_gap.ends_with([' ', '\t']);
        let gap = if !starts_line {
            Gap::Spaces(self.comments.padding(self.width))
        } else if is_indented {
            Gap::Line(indent)
        } else {
            Gap::Line(0)
        };
        self.place(token, gap);
    }

    fn instruction(&mut self, tokens: &[Token<'_>]) {
        let second = tokens[1..].iter().find(|token| !token.kind.is_trivia());
        let has_result = second.is_some_and(|token| token.kind == SyntaxKind::Equals);
        let result_width = if has_result { tokens[0].text.len() + " = ".len() } else { 0 };
        self.place(&tokens[0], Gap::Line(OPCODE_COLUMN.saturating_sub(result_width)));
        let mut previous = tokens[0].text;
        for token in &tokens[1..] {
            match token.kind {
                SyntaxKind::Whitespace => {}
                SyntaxKind::Comment => self.comment(token, CONTINUATION_COLUMN),
                _ => {
                    self.place(token, self.gap_between(previous, token));
                    previous = token.text;
                }
            }
        }
    }

    /// The gap between two tokens of one instruction.
    fn gap_between(&self, previous: &str, token: &Token<'_>) -> Gap {
        let joins_result = token.kind == SyntaxKind::Equals
            || (previous == "=" && token.kind == SyntaxKind::Opcode);
        if self.after_comment || (token.starts_line && !joins_result) {
            return Gap::Line(CONTINUATION_COLUMN);
        }
        // A string of several lines is closed only by a quote that ends its word.
        let is_tight =
            previous == "(" || (token.kind == SyntaxKind::Punctuation && !previous.ends_with('"'));
        Gap::Spaces(if is_tight { 0 } else { 1 })
    }
}

fn check_formattable(text: &str) -> Result<(), Unformattable> {
    if let Some(miss) = near_miss(text)
        && !miss.is_local
    {
        let message = format!("{}; {}", miss.message, miss.help);
        return Err(Unformattable { range: miss.range, message });
    }
    if let Some(token) = lex(text).find(|token| token.kind == SyntaxKind::UnclosedString) {
        let message = "this string is not closed".into();
        return Err(Unformattable { range: token.range(), message });
    }
    if let Some(first) = lex(text).find(|token| !token.kind.is_trivia())
        && !matches!(first.kind, SyntaxKind::Id | SyntaxKind::Opcode | SyntaxKind::Raw)
    {
        let message = "the text does not begin with an instruction".into();
        return Err(Unformattable { range: first.range(), message });
    }
    Ok(())
}

/// The kind of the last line break in a text, or else LF.
fn last_line_end(text: &str) -> &'static str {
    let through_last_break = text.trim_end_matches(|c| !LINE_BREAKS.contains(&c));
    ["\r\n", "\r"].into_iter().find(|end| through_last_break.ends_with(end)).unwrap_or("\n")
}

/// Calls `change` with each stretch of whitespace that must change, and what belongs there.
fn lay_out(text: &str, change: impl FnMut(TextRange, &str)) -> Result<(), Unformattable> {
    check_formattable(text)?;
    let mut layout = Layout {
        text,
        line_end: last_line_end(text),
        end: 0,
        width: 0,
        comments: CommentColumn::default(),
        after_comment: false,
        gap: String::new(),
        change,
    };
    let mut instructions = Instructions::new(text);
    loop {
        let (trivia, tokens) = instructions.advance();
        for token in trivia.iter().filter(|token| token.kind == SyntaxKind::Comment) {
            layout.comment(token, OPCODE_COLUMN);
        }
        if tokens.is_empty() {
            break;
        }
        layout.instruction(tokens);
    }
    if layout.end > 0 {
        layout.gap = layout.line_end.to_owned();
        layout.replace_gap(text.len());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::apply_edits;

    #[test]
    fn opcodes_and_comments_line_up() {
        let text = "; RUN: x\n\
            %a=OpTypeInt\t32   0 ; one\n  ; note\n\
            %a_rather_long_name\n\
            = OpTypeStruct %a\n\
            %a ; two\n\
            \n\
            OpUnknown ( 1 ,2 ) \"a  b\" OpNop  \n\
            \n\
            \n";
        expect![[r#"
            ; RUN: x
                      %a = OpTypeInt 32 0                       ; one
                           ; note
            %a_rather_long_name = OpTypeStruct %a
                               %a                               ; two

                           OpUnknown(1, 2) "a  b"
                           OpNop
        "#]]
        .assert_eq(&format(text).unwrap());
    }

    #[test]
    fn punctuation_keeps_apart_from_a_string() {
        assert_eq!(format("OpString \"a\nb\"  ,\n").unwrap().trim(), "OpString \"a\nb\" ,");
    }

    #[test]
    fn line_ends_are_the_files_own() {
        let indent = " ".repeat(15);
        for end in ["\r\n", "\r", "\n"] {
            let expected = format!("{indent}OpNop{end}").repeat(3);
            assert_eq!(format(&format!("OpNop{end}OpNop OpNop")).unwrap(), expected);
        }
    }

    #[test]
    fn a_range_formats_only_its_lines() {
        let text = "OpNop\r\n%a  = OpLabel\r\nOpReturn";
        let edits = format_edits(text, Some(TextRange::new(9.into(), 22.into()))).unwrap();
        assert_eq!(apply_edits(text, &edits), "OpNop\r\n          %a = OpLabel\r\nOpReturn");
    }

    #[test]
    fn doubtful_text_is_left_alone() {
        assert!(format("OpName %a \"b\nOpNop").is_err());
        assert!(format("Dear  reader").is_err());
        assert!(format("// OpNop  does nothing").is_err());
    }
}
