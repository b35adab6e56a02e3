//! What is being typed at an offset: the word, and the tokens of its instruction before it.

use spvasm_grammar::Quantifier;
use spvasm_semantics::{Inst, Module, Snapshot, TextRange, TextSize};
use spvasm_tree::{Binder, SyntaxKind, Token, lex};

/// A position in code, outside comments.
pub(crate) struct Cursor<'a> {
    pub module: Module<'a>,
    pub offset: TextSize,
    /// The instruction that the parser sees here, or the last one before.
    pub inst: Option<&'a Inst>,
    /// The tokens of the instruction being typed, before the word. They are none where an instruction starts.
    pub before: Vec<Token<'a>>,
    /// The token being typed, which may be empty.
    pub word: TextRange,
    /// The part of it before the offset.
    pub typed: &'a str,
    /// Whether more code follows the word on its line.
    pub is_followed: bool,
}

impl<'a> Cursor<'a> {
    pub fn at(snapshot: &'a Snapshot, offset: TextSize) -> Option<Cursor<'a>> {
        let piece = snapshot.piece_at(offset);
        let last = snapshot.inst_before(offset);
        let start = last
            .as_ref()
            .map_or(piece.range.start(), |(_, node, base)| node.0.text_range().start() + base);
        let text = &piece.text()[(start - piece.range.start()).into()..];
        let tokens =
            lex(text).map(|token| Token { offset: token.offset + u32::from(start), ..token });
        let mut before = Vec::new();
        let mut word = TextRange::empty(offset);
        let mut typed = "";
        let mut starts_line = false;
        for token in tokens.take_while(|token| token.range().start() <= offset) {
            let range = token.range();
            let is_mark = matches!(token.kind, SyntaxKind::Equals | SyntaxKind::Punctuation);
            let head = token.text.get(..usize::from(offset - range.start())).unwrap_or(token.text);
            match token.kind {
                SyntaxKind::Comment if offset > range.start() && offset <= range.end() => {
                    return None;
                }
                SyntaxKind::Comment => {}
                SyntaxKind::Whitespace => starts_line |= head.contains(['\n', '\r']),
                _ if range.end() < offset || is_mark && range.end() == offset => {
                    before.push(token);
                    starts_line = false;
                }
                _ if is_mark => break,
                _ => {
                    (word, typed) = (range, head);
                    break;
                }
            }
        }
        let rest = piece.text()[(word.end() - piece.range.start()).into()..]
            .trim_start_matches([' ', '\t']);
        let is_followed = !rest.is_empty() && !rest.starts_with(['\n', '\r', ';']);
        let inst = last.map(|(inst, ..)| inst);
        let mut cursor =
            Cursor { module: piece.module(), offset, inst, before, word, typed, is_followed };
        if starts_line && !cursor.continues() {
            cursor.before.clear();
        }
        Some(cursor)
    }

    /// Whether a word at the start of a line is one more operand of the instruction above, rather than the next one.
    fn continues(&self) -> bool {
        let binder = self.binder();
        let is_wrapped = self.before.iter().skip(1).any(|token| token.starts_line);
        let has_room = binder
            .expected()
            .next()
            .is_some_and(|next| is_wrapped || next.quantifier == Quantifier::One);
        has_room && !self.typed.is_empty() && !self.typed.starts_with('O')
    }

    /// A binder that has read the tokens before the word, and so knows what may stand here.
    pub fn binder(&self) -> Binder<'a> {
        let mut binder = Binder::new(self.module.grammar());
        binder.bind(&self.before, |name| self.module.import(name));
        binder
    }

    /// Whether the word stands where the opcode belongs, after `%result =`.
    pub fn follows_result(&self) -> bool {
        matches!(self.before.as_slice(), [_, equals] if equals.kind == SyntaxKind::Equals)
    }

    /// The spaces before the word, if it is the first on its line.
    pub fn indent(&self) -> Option<TextRange> {
        let piece =
            self.module.db().piece_at(self.word.start().checked_sub(1.into()).unwrap_or_default());
        let above = piece.text()[..(self.word.start() - piece.range.start()).into()]
            .trim_end_matches([' ', '\t']);
        let range = TextRange::new(piece.range.start() + TextSize::of(above), self.word.start());
        (range.start() == 0.into() || above.ends_with(['\n', '\r'])).then_some(range)
    }
}
