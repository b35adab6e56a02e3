//! Groups tokens into instructions, with no context: one ends where the next opcode or `%id =` begins.

use rowan::{GreenNode, GreenToken, NodeOrToken};
use spvasm_grammar::Grammar;

use crate::{Lexer, SyntaxKind, Token, lex};

/// Whether a comment is the `; SPIR-V` that heads a module. After an instruction, on its own line, it starts the next.
pub fn is_module_header(comment: &str) -> bool {
    comment.strip_prefix("; SPIR-V").is_some_and(|rest| rest.trim_ascii().is_empty())
}

/// Reads a text one instruction at a time.
pub struct Instructions<'a> {
    lexer: Lexer<'a>,
    /// The last instruction with the trivia before it, and then what was read ahead.
    tokens: Vec<Token<'a>>,
    given: usize,
}

impl<'a> Instructions<'a> {
    /// Starts at the beginning of `text`.
    pub fn new(text: &'a str) -> Self {
        Instructions { lexer: lex(text), tokens: Vec::new(), given: 0 }
    }

    /// The index of the first token from `at` on that is not trivia.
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

    /// The index of the `=` that makes the token at `at` a result id.
    fn equals_after(&mut self, at: usize) -> Option<usize> {
        let next = (self.tokens[at].kind == SyntaxKind::Id).then(|| self.significant(at + 1))??;
        (self.tokens[next].kind == SyntaxKind::Equals).then_some(next)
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
        let equals = self.equals_after(first);
        let mut last = equals.unwrap_or(first);
        while let Some(next) = self.significant(last + 1) {
            let token = self.tokens[next];
            let begins = match token.kind {
                // A half-typed `%x =` must not take the next line's `OpStore`.
                SyntaxKind::Opcode if Some(last) == equals => {
                    token.starts_line && Grammar::standard().named(token.text).is_some_and(|row| !row.has_result())
                }
                SyntaxKind::Opcode => true,
                _ => self.equals_after(next).is_some(),
            };
            if begins || token.starts_line && self.tokens[last + 1..next].iter().any(|gap| is_module_header(gap.text)) {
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

    fn green(&mut self, token: &Token<'_>) -> NodeOrToken<GreenNode, GreenToken> {
        let tail = token.text.as_bytes().iter().rev().take(8);
        let key = tail.fold(token.text.len() as u64, |key, &byte| key.rotate_left(7) ^ u64::from(byte));
        let slot = &mut self.0[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::BITS)) as usize];
        match slot {
            Some(green) if green.text() == token.text && green.kind() == token.kind.into() => green.clone().into(),
            _ => slot.insert(GreenToken::new(token.kind.into(), token.text)).clone().into(),
        }
    }
}

/// The tree of `text`, which gives it back byte for byte.
pub fn parse(text: &str) -> GreenNode {
    let (mut instructions, mut children) = (Instructions::new(text), Vec::new());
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
