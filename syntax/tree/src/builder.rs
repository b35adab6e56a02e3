//! Builds the rowan tree from the parser's instructions.

use std::hash::BuildHasher;

use rowan::{GreenNode, GreenToken, NodeOrToken};
use rustc_hash::FxBuildHasher;

use crate::kind::SyntaxKind;
use crate::lexer::Token;
use crate::parser::Instructions;

type GreenElement = NodeOrToken<GreenNode, GreenToken>;

/// The tree of `text`, which gives it back byte for byte.
pub fn parse(text: &str) -> GreenNode {
    let mut instructions = Instructions::new(text);
    let mut builder = TreeBuilder::new(text.len());
    loop {
        let (trivia, tokens) = instructions.advance();
        builder.trivia(trivia);
        if tokens.is_empty() {
            return builder.finish();
        }
        builder.instruction(tokens);
    }
}

/// Makes trees of what [`Instructions`] reads, for a caller that cuts one text into several.
pub struct TreeBuilder {
    children: Vec<GreenElement>,
    cache: TokenCache,
}

impl TreeBuilder {
    /// A builder for about so many bytes of text.
    pub fn new(bytes: usize) -> TreeBuilder {
        let slots = (bytes / 8).next_power_of_two().min(MOST_SLOTS);
        TreeBuilder { children: Vec::new(), cache: TokenCache::new(slots) }
    }

    /// Adds tokens that stand between instructions.
    pub fn trivia(&mut self, tokens: &[Token<'_>]) {
        for token in tokens {
            self.children.push(self.cache.green(token));
        }
    }

    /// Adds an instruction.
    pub fn instruction(&mut self, tokens: &[Token<'_>]) {
        let tokens = tokens.iter().map(|token| self.cache.green(token));
        self.children.push(GreenNode::new(SyntaxKind::Instruction.into(), tokens).into());
    }

    /// The tree of all that was added since the last call.
    pub fn finish(&mut self) -> GreenNode {
        GreenNode::new(SyntaxKind::Root.into(), self.children.drain(..))
    }
}

/// Shares equal tokens. Each text has one slot that it can be in, since a miss only costs an
/// allocation.
struct TokenCache {
    /// Their number is a power of two.
    slots: Vec<Option<GreenToken>>,
    /// Every other token is this one, so it is found without hashing.
    space: GreenToken,
}

const MOST_SLOTS: usize = 1024;

impl TokenCache {
    fn new(slots: usize) -> TokenCache {
        let space = GreenToken::new(SyntaxKind::Whitespace.into(), " ");
        TokenCache { slots: vec![None; slots], space }
    }

    #[inline]
    fn green(&mut self, token: &Token<'_>) -> GreenElement {
        if token.text == " " {
            return self.space.clone().into();
        }
        let hash = FxBuildHasher.hash_one(token.text.as_bytes()) as usize;
        let mask = self.slots.len() - 1;
        let slot = &mut self.slots[hash & mask];
        if let Some(green) = slot
            && green.text() == token.text
            && green.kind() == token.kind.into()
        {
            return green.clone().into();
        }
        let green = GreenToken::new(token.kind.into(), token.text);
        *slot = Some(green.clone());
        green.into()
    }
}
