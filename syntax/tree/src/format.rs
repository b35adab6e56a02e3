//! Lays text out as `spirv-dis` does. Only whitespace changes, so the words and the comments cannot.
//!
//! Each instruction starts a line, with its opcode in one column. The author's blank lines and line ends stay, and so
//! do the breaks within a long instruction. A comment at the left margin stays there; an indented one joins the opcodes.

use rowan::{TextRange, TextSize};

use crate::{Edit, Instructions, SyntaxKind, Token, lex, near_miss};

/// How many columns stand before an opcode.
pub const OPCODE_COLUMN: usize = 15;

const CONTINUATION_COLUMN: usize = OPCODE_COLUMN + 4;

/// Lines up the comments after consecutive instructions. The column only moves right, until a line has no comment.
#[derive(Debug, Default)]
pub struct CommentColumn(usize);

impl CommentColumn {
    /// The spaces between a line of this width and its comment.
    pub fn padding(&mut self, width: usize) -> usize {
        let column = self.0.max(width + 2).max(50).next_multiple_of(4);
        self.0 = column.min(256);
        column - width
    }

    /// Notes an instruction without a comment.
    pub fn reset(&mut self) {
        self.0 = 0;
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
        out.extend([&text[done..range.start().into()], gap]);
        done = range.end().into();
    })?;
    Ok(out + &text[done..])
}

/// The edits, in order, that format `text`, or only the lines that `within` touches.
pub fn format_edits(text: &str, within: Option<TextRange>) -> Result<Vec<Edit>, Unformattable> {
    let lines = within.map(|range| {
        let [start, end] =
            [range.start(), range.end()].map(|at| text.floor_char_boundary(at.into()));
        // A selection of whole lines ends at the start of the next.
        let end = if end > start && text[..end].ends_with(['\n', '\r']) { end - 1 } else { end };
        let is_break = ['\n', '\r'];
        text[..start].rfind(is_break).map_or(0, |at| at + 1)
            ..=text[end..].find(is_break).map_or(text.len(), |at| end + at)
    });
    let mut edits = Vec::new();
    lay_out(text, |range, gap| {
        if lines.as_ref().is_none_or(|lines| lines.contains(&range.end().into())) {
            // Leave the line ends alone where they stay, so that an editor's cursor and marks do too.
            let same = text[range]
                .bytes()
                .zip(gap.bytes())
                .take_while(|(old, new)| old == new && *old != b' ')
                .count();
            let same = same - usize::from(gap[..same].ends_with('\r'));
            let range = TextRange::new(range.start() + TextSize::new(same as u32), range.end());
            edits.push(Edit { range, text: gap[same..].to_owned() });
        }
    })?;
    Ok(edits)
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
    gap: String,
    change: F,
}

impl<F: FnMut(TextRange, &str)> Layout<'_, F> {
    fn old_gap(&self, token: &Token<'_>) -> &str {
        &self.text[self.end..token.offset as usize]
    }

    fn starts_line(&self, token: &Token<'_>) -> bool {
        self.end == 0 || self.old_gap(token).contains(['\n', '\r'])
    }

    fn replace_gap(&mut self, end: usize) {
        if self.text[self.end..end] != self.gap {
            (self.change)(
                TextRange::new(TextSize::new(self.end as u32), TextSize::new(end as u32)),
                &self.gap,
            );
        }
    }

    fn place(&mut self, token: &Token<'_>, gap: Gap) {
        let start = token.offset as usize;
        self.gap.clear();
        if let Gap::Line(_) = gap {
            self.gap
                .extend(self.text[self.end..start].chars().filter(|c| matches!(c, '\n' | '\r')));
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
        (self.end, self.after_comment) =
            (start + token.text.len(), token.kind == SyntaxKind::Comment);
    }

    fn comment(&mut self, token: &Token<'_>, indent: usize) {
        let gap = match self.starts_line(token) {
            true => Gap::Line(if self.old_gap(token).ends_with([' ', '\t']) { indent } else { 0 }),
            false => Gap::Spaces(self.comments.padding(self.width)),
        };
        self.place(token, gap);
    }

    fn instruction(&mut self, tokens: &[Token<'_>]) {
        let second = tokens[1..].iter().find(|token| !token.kind.is_trivia());
        let has_result = second.is_some_and(|token| token.kind == SyntaxKind::Equals);
        let head = if has_result { tokens[0].text.len() + " = ".len() } else { 0 };
        self.place(&tokens[0], Gap::Line(OPCODE_COLUMN.saturating_sub(head)));
        let mut previous = tokens[0].text;
        for token in tokens[1..].iter().filter(|token| token.kind != SyntaxKind::Whitespace) {
            if token.kind == SyntaxKind::Comment {
                self.comment(token, CONTINUATION_COLUMN);
                continue;
            }
            let is_head = token.kind == SyntaxKind::Equals
                || previous == "=" && token.kind == SyntaxKind::Opcode;
            // A string of several lines is closed only by a quote that ends its word.
            let is_tight = previous == "("
                || token.kind == SyntaxKind::Punctuation && !previous.ends_with('"');
            let gap = match self.after_comment || token.starts_line && !is_head {
                true => Gap::Line(CONTINUATION_COLUMN),
                false => Gap::Spaces(usize::from(!is_tight)),
            };
            self.place(token, gap);
            previous = token.text;
        }
    }
}

/// Calls `change` with each stretch of whitespace that must change, and what belongs there.
fn lay_out(text: &str, change: impl FnMut(TextRange, &str)) -> Result<(), Unformattable> {
    if let Some(miss) = near_miss(text).filter(|miss| !miss.is_local) {
        return Err(Unformattable {
            range: miss.range,
            message: format!("{}; {}", miss.message, miss.help),
        });
    }
    if let Some(token) = lex(text).find(|token| token.kind == SyntaxKind::UnclosedString) {
        return Err(Unformattable {
            range: token.range(),
            message: "this string is not closed".into(),
        });
    }
    let first = lex(text).find(|token| !token.kind.is_trivia());
    if let Some(token) = first.filter(|token| {
        !matches!(token.kind, SyntaxKind::Id | SyntaxKind::Opcode | SyntaxKind::Raw)
    }) {
        return Err(Unformattable {
            range: token.range(),
            message: "the text does not begin with an instruction".into(),
        });
    }
    let through_last_break = text.trim_end_matches(|c| !matches!(c, '\n' | '\r'));
    let line_end =
        ["\r\n", "\r"].into_iter().find(|end| through_last_break.ends_with(end)).unwrap_or("\n");
    let comments = CommentColumn::default();
    let gap = String::new();
    let mut layout =
        Layout { text, line_end, end: 0, width: 0, comments, after_comment: false, gap, change };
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
        layout.gap = line_end.to_owned();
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
        let text = "; RUN: x\n%a=OpTypeInt\t32   0 ; one\n  ; note\n%a_rather_long_name\n= OpTypeStruct %a\n%a ; two\n\n\
                    OpUnknown ( 1 ,2 ) \"a  b\" OpNop  \n\n\n";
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
