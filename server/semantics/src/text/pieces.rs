//! The chunks at their positions in the file, and the text that they make up.

use spvasm_tree::{
    GreenNode, InstructionNode, Instructions, SyntaxNode, TextRange, TextSize, Token,
};

use crate::db::inputs::{Chunk, count_before};
use crate::db::{Db, Snapshot};
use crate::inst::{Inst, Key};
use crate::module::Module;

/// Trees cost several times their text, so only the latest are kept.
#[salsa::tracked(lru = 48)]
fn tree(db: &dyn Db, chunk: Chunk) -> GreenNode {
    spvasm_tree::parse(chunk.text(db))
}

/// A chunk at its position in the file.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    snapshot: &'a Snapshot,
    /// The range of each instruction, from the start of the chunk.
    pub(super) spans: &'a [TextRange],
    /// The chunk.
    pub chunk: Chunk,
    /// The bytes of the file that it holds.
    pub range: TextRange,
}

impl<'a> Piece<'a> {
    /// Its module.
    pub fn module(self) -> Module<'a> {
        Module::new(self.snapshot, self.chunk.module(self.snapshot))
    }

    /// Its text.
    pub fn text(self) -> &'a str {
        self.chunk.text(self.snapshot)
    }

    /// Its instructions, which match the nodes of its tree one to one.
    pub fn code(self) -> &'a [Inst] {
        self.chunk.code(self.snapshot)
    }

    /// Its tree. Offsets in it count from the start of [`range`](Self::range).
    pub fn tree(self) -> SyntaxNode {
        SyntaxNode::new_root(tree(self.snapshot, self.chunk).clone())
    }

    /// Calls `visit` with each instruction and its tokens, without trivia, at offsets in the file.
    ///
    /// It keeps no tree, so it suits a walk over a whole file.
    pub fn each_instruction(self, mut visit: impl FnMut(&'a Inst, &[Token<'_>])) {
        let start = u32::from(self.range.start());
        let mut instructions = Instructions::new(self.text());
        let mut in_file = Vec::new();
        for inst in self.code() {
            let (_, tokens) = instructions.advance();
            in_file.clear();
            for token in tokens.iter().filter(|token| !token.kind.is_trivia()) {
                in_file.push(Token { offset: token.offset + start, ..*token });
            }
            visit(inst, &in_file);
        }
    }

    /// The index of the instruction with a key.
    pub(super) fn index_of(self, key: Key) -> Option<usize> {
        let code = self.code();
        let index = count_before(code, key);
        if code.get(index)?.key() == key { Some(index) } else { None }
    }

    /// The node of the instruction with an index.
    pub(super) fn node(self, index: usize) -> Option<InstructionNode> {
        let child = self.tree().child_or_token_at_range(self.spans[index])?;
        InstructionNode::cast(child.into_node()?)
    }
}

impl Snapshot {
    fn piece(&self, index: usize) -> Piece<'_> {
        let entry = &self.shared.entries[index];
        let spans = &entry.summary.spans;
        Piece { snapshot: self, spans, chunk: entry.chunk, range: entry.range() }
    }

    /// The chunk that holds an offset.
    pub fn piece_at(&self, offset: TextSize) -> Piece<'_> {
        self.piece(self.shared.entry_at(offset))
    }

    /// The chunks that touch a range, in order.
    pub fn pieces(&self, range: TextRange) -> impl DoubleEndedIterator<Item = Piece<'_>> {
        let first = self.shared.entry_at(range.start());
        let last = self.shared.entry_at(range.end());
        (first..=last).map(|index| self.piece(index))
    }

    /// The chunk that holds an instruction.
    pub fn piece_of(&self, key: Key) -> Piece<'_> {
        self.piece(self.shared.entry_of(key))
    }

    /// The length of the text.
    pub fn len(&self) -> TextSize {
        self.shared.len()
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.len() == 0.into()
    }

    /// A copy of all the text.
    pub fn text(&self) -> String {
        self.slice(TextRange::up_to(self.len()))
    }

    /// A copy of part of the text.
    pub fn slice(&self, range: TextRange) -> String {
        let mut text = String::with_capacity(range.len().into());
        for piece in self.pieces(range) {
            if let Some(part) = piece.range.intersect(range) {
                text += &piece.text()[part - piece.range.start()];
            }
        }
        text
    }
}
