//! What is being typed at an offset: the word, and the tokens of its instruction before it.

use spvasm_grammar::Quantifier;
use spvasm_semantics::writer::LINE_BREAKS;
use spvasm_semantics::{Inst, Module, Snapshot, TextRange, TextSize};
use spvasm_tree::{Binder, SyntaxKind, Token, lex};

/// A position in code, outside comments.
pub(super) struct Cursor<'a> {
    pub module: Module<'a>,
    pub offset: TextSize,
    /// The instruction that the parser sees here, or the last one before.
    pub inst: Option<&'a Inst>,
    /// The tokens of the instruction being typed, before the word. It has none at its start.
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
        let text_from = |start: TextSize| &piece.text()[usize::from(start - piece.range.start())..];
        let inst = snapshot.inst_before(offset).map(|(inst, ..)| inst);
        let start = match inst {
            Some(inst) => snapshot.range(inst.whole_place()).start(),
            None => piece.range.start(),
        };
        let mut cursor = Cursor {
            module: piece.module(),
            offset,
            inst,
            before: Vec::new(),
            word: TextRange::empty(offset),
            typed: "",
            is_followed: false,
        };

        let mut starts_line = false;
        for mut token in lex(text_from(start)) {
            token.offset += u32::from(start);
            let range = token.range();
            if range.start() > offset {
                break;
            }
            let is_mark = matches!(token.kind, SyntaxKind::Equals | SyntaxKind::Punctuation);
            let is_passed = range.end() < offset || (is_mark && range.end() == offset);
            let head = token.text.get(..usize::from(offset - range.start())).unwrap_or(token.text);
            match token.kind {
                SyntaxKind::Comment if range.start() < offset && !is_passed => return None,
                SyntaxKind::Comment => {}
                SyntaxKind::Whitespace => starts_line |= head.contains(LINE_BREAKS),
                _ if is_passed => {
                    cursor.before.push(token);
                    starts_line = false;
                }
                _ if is_mark => break,
                _ => {
                    cursor.word = range;
                    cursor.typed = head;
                    break;
                }
            }
        }

        let rest = text_from(cursor.word.end()).trim_start_matches([' ', '\t']);
        cursor.is_followed = !rest.is_empty() && !rest.starts_with(['\n', '\r', ';']);
        if starts_line && !cursor.continues_instruction() {
            cursor.before.clear();
        }
        Some(cursor)
    }

    /// Whether a word at the start of a line is one more operand of the instruction above.
    fn continues_instruction(&self) -> bool {
        if self.typed.is_empty() || self.typed.starts_with('O') {
            return false;
        }
        let is_wrapped = self.before.iter().skip(1).any(|token| token.starts_line);
        match self.binder().expected().next() {
            Some(next) => is_wrapped || next.quantifier == Quantifier::One,
            None => false,
        }
    }

    /// A binder that has read the tokens before the word, and so knows what may stand here.
    pub fn binder(&self) -> Binder<'a> {
        let mut binder = Binder::new(self.module.grammar());
        binder.bind(&self.before, |name| self.module.import(name));
        binder
    }

    /// Whether the word is the first of its instruction.
    pub fn starts_instruction(&self) -> bool {
        self.before.is_empty()
    }

    /// Whether the word stands where the opcode belongs, after `%result =`.
    pub fn follows_result(&self) -> bool {
        matches!(self.before.as_slice(), [_, equals] if equals.kind == SyntaxKind::Equals)
    }

    /// What is typed of an id, without its `%`.
    pub fn typed_name(&self) -> &'a str {
        self.typed.trim_start_matches('%')
    }

    /// The spaces before the word, if it is the first on its line.
    pub fn indent(&self) -> Option<TextRange> {
        let start = self.word.start();
        // A chunk starts at a token, so the indent before that is in the chunk above.
        let previous = start.checked_sub(TextSize::new(1)).unwrap_or_default();
        let piece = self.module.db().piece_at(previous);
        let before = &piece.text()[..usize::from(start - piece.range.start())];
        let above = before.trim_end_matches([' ', '\t']);
        let indent = TextRange::new(piece.range.start() + TextSize::of(above), start);
        let starts_line = indent.start() == TextSize::new(0) || above.ends_with(LINE_BREAKS);
        if starts_line { Some(indent) } else { None }
    }
}
