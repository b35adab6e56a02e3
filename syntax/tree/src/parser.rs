//! Groups tokens into instructions, with no context: one ends where the next opcode or `%id =` begins.

use rowan::{GreenNode, GreenToken, NodeOrToken};
use spvasm_grammar::{Grammar, Op};

use crate::comments::is_module_header;
use crate::literal::parse_raw;
use crate::{Lexer, SyntaxKind, Token, lex};

/// The offset of the next module's header, if the trivia after an instruction holds one.
pub fn starts_module(trivia: &[Token<'_>]) -> Option<u32> {
    let header =
        |pair: &&[Token<'_>]| is_module_header(pair[1].text) && pair[0].text.contains(['\n', '\r']);
    trivia.windows(2).find(header).map(|pair| pair[1].offset)
}

/// Whether a `!` word looks like the first word of an instruction: a modest word count and an opcode.
fn is_first_word(token: &str) -> bool {
    let known = |word: u32| Grammar::standard().instruction(Op(word as u16)).is_some();
    parse_raw(token).is_some_and(|word| (1..256).contains(&(word >> 16)) && known(word))
}

fn has_result(opcode: &str) -> Option<bool> {
    Grammar::standard().named(opcode).map(|row| row.has_result())
}

/// Reads a text one instruction at a time.
pub struct Instructions<'a> {
    lexer: Lexer<'a>,
    /// The last instruction with the trivia before it, and then what was read ahead.
    tokens: Vec<Token<'a>>,
    given: usize,
    raw_lines: bool,
}

impl<'a> Instructions<'a> {
    /// Starts at the beginning of `text`.
    pub fn new(text: &'a str) -> Self {
        Instructions { lexer: lex(text), tokens: Vec::new(), given: 0, raw_lines: true }
    }

    /// Reads `text` as an assembler must: a line of `!` words belongs to the instruction before, which takes them as
    /// operands if it has room. Elsewhere such a line is better seen as the instruction that it was meant to be.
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

    /// If the token at `at` is a result id, the index of the `=` after it, or `at` itself where that was forgotten.
    ///
    /// The slips (no `%`, no `=`) count only at the start of a line, and neither can be part of a valid text.
    #[inline]
    fn assignment(&mut self, at: usize, starts_line: bool) -> Option<usize> {
        let kind = self.tokens[at].kind;
        let next = (kind == SyntaxKind::Id || kind == SyntaxKind::Word && starts_line)
            .then(|| self.significant(at + 1))??;
        let after = self.tokens[next];
        match after.kind {
            SyntaxKind::Equals => Some(next),
            SyntaxKind::Opcode if kind == SyntaxKind::Id && starts_line && !after.starts_line => {
                has_result(after.text)?.then_some(at)
            }
            _ => None,
        }
    }

    /// The trivia before the next instruction, and that instruction's tokens with the trivia among them.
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
            if begins || token.starts_line && starts_module(&self.tokens[last + 1..next]).is_some()
            {
                break;
            }
            last = next;
        }
        self.given = last + 1;
        self.tokens[..self.given].split_at(first)
    }
}

/// Shares equal tokens within one tree. It is direct-mapped, since a miss only costs an allocation.
struct TokenCache(Vec<Option<GreenToken>>);

impl TokenCache {
    const BITS: u32 = 10;

    #[inline]
    fn green(&mut self, token: &Token<'_>) -> NodeOrToken<GreenNode, GreenToken> {
        let tail = token.text.as_bytes().iter().rev().take(8);
        let key =
            tail.fold(token.text.len() as u64, |key, &byte| key.rotate_left(7) ^ u64::from(byte));
        let slot =
            &mut self.0[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::BITS)) as usize];
        match slot {
            Some(green) if green.text() == token.text && green.kind() == token.kind.into() => {
                green.clone().into()
            }
            _ => slot.insert(GreenToken::new(token.kind.into(), token.text)).clone().into(),
        }
    }
}

/// The tree of `text`, which gives it back byte for byte.
pub fn parse(text: &str) -> GreenNode {
    let mut instructions = Instructions::new(text);
    let mut children = Vec::new();
    let mut cache = TokenCache(vec![None; 1 << TokenCache::BITS]);
    loop {
        let (trivia, tokens) = instructions.advance();
        children.extend(trivia.iter().map(|token| cache.green(token)));
        if tokens.is_empty() {
            return GreenNode::new(SyntaxKind::Root.into(), children);
        }
        let tokens = tokens.iter().map(|token| cache.green(token));
        children.push(GreenNode::new(SyntaxKind::Instruction.into(), tokens).into());
    }
}
