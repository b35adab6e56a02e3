//! Groups tokens into instructions, with no context: one ends where the next opcode or `%id =`
//! begins.

use spvasm_grammar::{Grammar, Op};

use crate::comments::is_module_header;
use crate::kind::SyntaxKind;
use crate::lexer::{Lexer, Token, has_line_break, lex};
use crate::literal::parse_raw;

/// The offset of the next module's header, if the trivia after an instruction holds one.
#[inline]
pub fn starts_module(trivia: &[Token<'_>]) -> Option<u32> {
    for pair in trivia.windows(2) {
        if is_module_header(pair[1].text) && has_line_break(pair[0].text) {
            return Some(pair[1].offset);
        }
    }
    None
}

/// Whether a `!` word looks like the first word of an instruction: a modest word count and an
/// opcode.
fn is_first_word(token: &str) -> bool {
    let Some(word) = parse_raw(token) else { return false };
    let word_count = word >> 16;
    (1..256).contains(&word_count) && Grammar::standard().instruction(Op(word as u16)).is_some()
}

fn has_result(opcode: &str) -> Option<bool> {
    Grammar::standard().named(opcode).map(|row| row.has_result())
}

/// Reads a text one instruction at a time.
pub struct Instructions<'a> {
    lexer: Lexer<'a>,
    /// The last instruction with the trivia before it, and then what was read ahead.
    tokens: Vec<Token<'a>>,
    /// How many of the tokens the last call gave.
    given: usize,
    /// Whether a line that begins with a `!` word can begin an instruction.
    raw_lines: bool,
}

impl<'a> Instructions<'a> {
    /// Starts at the beginning of `text`.
    pub fn new(text: &'a str) -> Self {
        Instructions { lexer: lex(text), tokens: Vec::new(), given: 0, raw_lines: true }
    }

    /// Reads `text` as an assembler must: a line of `!` words belongs to the instruction before,
    /// which takes them as operands if it has room. Elsewhere such a line is better seen as the
    /// instruction that it was meant to be.
    pub fn for_assembling(text: &'a str) -> Self {
        Instructions { raw_lines: false, ..Self::new(text) }
    }

    /// The index of the first token from `at` on that is not trivia.
    #[inline]
    fn significant(&mut self, mut at: usize) -> Option<usize> {
        loop {
            if at == self.tokens.len() {
                self.tokens.push(self.lexer.next()?);
            }
            if !self.tokens[at].kind.is_trivia() {
                return Some(at);
            }
            at += 1;
        }
    }

    /// If the token at `at` is a result id, the index of the `=` after it, or `at` itself where
    /// that was forgotten.
    ///
    /// The mistakes (no `%`, no `=`) count only at the start of a line, and neither can be part of
    /// a valid text.
    #[inline]
    fn assignment(&mut self, at: usize, starts_line: bool) -> Option<usize> {
        let kind = self.tokens[at].kind;
        let can_be_result = kind == SyntaxKind::Id || (kind == SyntaxKind::Word && starts_line);
        if !can_be_result {
            return None;
        }
        let next = self.significant(at + 1)?;
        let after = self.tokens[next];
        match after.kind {
            SyntaxKind::Equals => Some(next),
            SyntaxKind::Opcode if kind == SyntaxKind::Id && starts_line && !after.starts_line => {
                if has_result(after.text)? {
                    Some(at)
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// The trivia before the next instruction, and that instruction's tokens with the trivia among
    /// them.
    ///
    /// The instruction is empty at the end of the text.
    pub fn advance(&mut self) -> (&[Token<'a>], &[Token<'a>]) {
        self.tokens.drain(..self.given);
        let Some(first) = self.significant(0) else {
            self.given = self.tokens.len();
            return (&self.tokens, &[]);
        };
        let equals = self.assignment(first, true);
        let mut last = equals.unwrap_or(first);
        while let Some(next) = self.significant(last + 1) {
            let token = self.tokens[next];
            let begins = match token.kind {
                // A half-typed `%x =` must not take the next line's `OpStore`.
                SyntaxKind::Opcode if Some(last) == equals => {
                    token.starts_line && has_result(token.text) == Some(false)
                }
                SyntaxKind::Opcode => true,
                SyntaxKind::Raw => self.raw_lines && token.starts_line && is_first_word(token.text),
                _ => self.assignment(next, token.starts_line).is_some(),
            };
            if begins {
                break;
            }
            if token.starts_line && starts_module(&self.tokens[last + 1..next]).is_some() {
                break;
            }
            last = next;
        }
        self.given = last + 1;
        self.tokens[..self.given].split_at(first)
    }
}
