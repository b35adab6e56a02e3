//! The kinds of nodes and tokens, and typed views of the tree.

use rowan::{GreenNodeData, NodeOrToken};

use crate::Token;

/// What a node or a token is. The tree has two levels: a root, and instructions with trivia between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u16)]
pub enum SyntaxKind {
    /// Spaces, tabs and line breaks.
    Whitespace,
    /// From `;` to the end of the line.
    Comment,
    /// `%name`, whether or not the name is well formed.
    Id,
    /// `=`.
    Equals,
    /// `Op` and a capital letter, and whatever follows.
    Opcode,
    /// A quoted string, which may span lines.
    String,
    /// A quote that nothing closes, up to the end of its line.
    UnclosedString,
    /// `!` and a number.
    Raw,
    /// The `(`, `,` and `)` of `OpUnknown(1, 2)`.
    Punctuation,
    /// Anything else: a number, an enumerant, a mask, an extended instruction's name.
    Word,
    /// An instruction, from its first token to its last.
    Instruction,
    /// A file, or a chunk of one.
    Root,
}

impl SyntaxKind {
    const ALL: [SyntaxKind; 12] = {
        use SyntaxKind::*;
        [
            Whitespace,
            Comment,
            Id,
            Equals,
            Opcode,
            String,
            UnclosedString,
            Raw,
            Punctuation,
            Word,
            Instruction,
            Root,
        ]
    };

    /// Whether it is whitespace or a comment.
    #[inline]
    pub fn is_trivia(self) -> bool {
        self <= SyntaxKind::Comment
    }
}

impl From<SyntaxKind> for rowan::SyntaxKind {
    fn from(kind: SyntaxKind) -> Self {
        Self(kind as u16)
    }
}

impl From<rowan::SyntaxKind> for SyntaxKind {
    #[inline]
    fn from(raw: rowan::SyntaxKind) -> Self {
        Self::ALL[usize::from(raw.0)]
    }
}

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
        (node.kind() == SyntaxKind::Instruction).then_some(Self(node))
    }

    /// Its tokens, without trivia.
    pub fn tokens(&self) -> impl Iterator<Item = SyntaxToken> + use<> {
        self.0
            .children_with_tokens()
            .filter_map(NodeOrToken::into_token)
            .filter(|token| !token.kind().is_trivia())
    }

    /// The range of one of its [`tokens`](Self::tokens). It allocates nothing, which matters in a long instruction.
    pub fn token_range(&self, index: usize) -> Option<rowan::TextRange> {
        let green = self.0.green();
        let mut end = self.0.text_range().start();
        let ranges = green.children().map(|token| {
            end += token.text_len();
            (SyntaxKind::from(token.kind()), rowan::TextRange::new(end - token.text_len(), end))
        });
        ranges.filter(|(kind, _)| !kind.is_trivia()).nth(index).map(|(_, range)| range)
    }

    /// The `%id` before `=`.
    pub fn result(&self) -> Option<SyntaxToken> {
        self.tokens().next().filter(|_| self.opcode_index() > 0)
    }

    /// The token where the opcode belongs.
    pub fn opcode(&self) -> Option<SyntaxToken> {
        self.tokens().nth(self.opcode_index())
    }

    fn opcode_index(&self) -> usize {
        let mut kinds = self.tokens().map(|token| token.kind());
        match (kinds.next(), kinds.next()) {
            (Some(SyntaxKind::Id | SyntaxKind::Word), Some(SyntaxKind::Equals)) => 2,
            (Some(SyntaxKind::Id), Some(SyntaxKind::Opcode)) => 1,
            _ => 0,
        }
    }
}

/// Calls `visit` with each instruction's tokens, without trivia, at offsets from the start of `root`.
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
                starts_line |= text.bytes().any(|byte| matches!(byte, b'\n' | b'\r'));
            } else {
                tokens.push(Token {
                    kind,
                    text,
                    offset,
                    starts_line: std::mem::take(&mut starts_line),
                });
            }
            offset += text.len() as u32;
        }
        visit(&tokens);
    }
}
