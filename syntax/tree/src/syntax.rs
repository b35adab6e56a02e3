//! Typed views of the tree.

use rowan::{GreenNodeData, NodeOrToken};

use crate::kind::SyntaxKind;
use crate::lexer::{Token, has_line_break};

/// The language, for rowan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Spirv {}

impl rowan::Language for Spirv {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        raw.into()
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        kind.into()
    }
}

/// A node of the tree.
pub type SyntaxNode = rowan::SyntaxNode<Spirv>;
/// A token of the tree.
pub type SyntaxToken = rowan::SyntaxToken<Spirv>;

/// An instruction in the tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InstructionNode(pub SyntaxNode);

impl InstructionNode {
    /// The node as an instruction, if it is one.
    pub fn cast(node: SyntaxNode) -> Option<Self> {
        if node.kind() == SyntaxKind::Instruction { Some(Self(node)) } else { None }
    }

    /// Its tokens, without trivia.
    pub fn tokens(&self) -> impl Iterator<Item = SyntaxToken> + use<> {
        self.0
            .children_with_tokens()
            .filter_map(NodeOrToken::into_token)
            .filter(|token| !token.kind().is_trivia())
    }

    /// The range of one of its [`tokens`](Self::tokens). It allocates nothing, which matters in a
    /// long instruction.
    pub fn token_range(&self, index: usize) -> Option<rowan::TextRange> {
        let mut start = self.0.text_range().start();
        let mut seen = 0;
        for token in self.0.green().children() {
            if !SyntaxKind::from(token.kind()).is_trivia() {
                if seen == index {
                    return Some(rowan::TextRange::at(start, token.text_len()));
                }
                seen += 1;
            }
            start += token.text_len();
        }
        None
    }

    /// The `%id` before `=`.
    pub fn result(&self) -> Option<SyntaxToken> {
        if self.opcode_index() > 0 { self.tokens().next() } else { None }
    }

    /// The token where the opcode belongs.
    pub fn opcode(&self) -> Option<SyntaxToken> {
        self.tokens().nth(self.opcode_index())
    }

    fn opcode_index(&self) -> usize {
        opcode_index(self.tokens().map(|token| token.kind()))
    }
}

/// Where the opcode belongs among an instruction's tokens, given their kinds without trivia.
pub fn opcode_index(mut kinds: impl Iterator<Item = SyntaxKind>) -> usize {
    let first = kinds.next();
    let second = kinds.next();
    match (first, second) {
        (Some(SyntaxKind::Id | SyntaxKind::Word), Some(SyntaxKind::Equals)) => 2,
        (Some(SyntaxKind::Id), Some(SyntaxKind::Opcode)) => 1,
        _ => 0,
    }
}

/// Calls `visit` with each instruction's tokens, without trivia, at offsets from the start of
/// `root`.
///
/// It reads the green tree, which allocates nothing for each node.
pub fn green_instructions<'a>(root: &'a GreenNodeData, mut visit: impl FnMut(&[Token<'a>])) {
    let mut offset = 0;
    let mut tokens = Vec::new();
    for child in root.children() {
        let NodeOrToken::Node(node) = child else {
            offset += u32::from(child.text_len());
            continue;
        };
        tokens.clear();
        let mut starts_line = false;
        for token in node.children().filter_map(NodeOrToken::into_token) {
            let kind = SyntaxKind::from(token.kind());
            let text = token.text();
            if kind.is_trivia() {
                starts_line |= has_line_break(text);
            } else {
                tokens.push(Token { kind, text, offset, starts_line });
                starts_line = false;
            }
            offset += text.len() as u32;
        }
        visit(&tokens);
    }
}
