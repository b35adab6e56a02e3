//! The kinds of nodes and tokens.

/// What a node or a token is. The tree has two levels: a root, and instructions with trivia between
/// them.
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
