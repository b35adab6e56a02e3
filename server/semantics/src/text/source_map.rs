//! From places to ranges, and from offsets to operands, through the chunks' trees.

use spvasm_tree::{GreenNode, InstructionNode, SyntaxKind, SyntaxNode, TextRange, TextSize, Token};

use crate::{Arg, Chunk, Db, Inst, Key, Module, Part, Place, Snapshot};

/// Trees cost several times their text, so only the latest are kept.
#[salsa::tracked(lru = 48)]
fn tree(db: &dyn Db, chunk: Chunk) -> GreenNode {
    spvasm_tree::parse(chunk.text(db))
}

/// A chunk at its position in the file.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    snapshot: &'a Snapshot,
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
        let tree = spvasm_tree::parse(self.text());
        let mut code = self.code().iter();
        let start = u32::from(self.range.start());
        spvasm_tree::green_instructions(&tree, |tokens| {
            let moved = tokens.iter().map(|token| Token { offset: token.offset + start, ..*token });
            visit(
                code.next().expect("each node was lowered"),
                &moved.collect::<smallvec::SmallVec<[_; 12]>>(),
            );
        });
    }

    fn node(self, index: usize) -> Option<InstructionNode> {
        let root = self.tree();
        let mut offset = TextSize::new(0);
        let green = tree(self.snapshot, self.chunk);
        let ranges = green.children().map(|child| {
            (child.kind(), TextRange::at(offset, child.text_len()), offset += child.text_len())
        });
        let (_, range, ()) =
            ranges.filter(|(kind, ..)| *kind == SyntaxKind::Instruction.into()).nth(index)?;
        InstructionNode::cast(root.child_or_token_at_range(range)?.into_node()?)
    }
}

/// What stands at an offset.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    /// The module.
    pub module: Module<'a>,
    /// The instruction.
    pub inst: &'a Inst,
    /// The token's place.
    pub place: Place,
    /// The token's range.
    pub range: TextRange,
    /// The token's kind.
    pub kind: SyntaxKind,
    /// The operand, unless the token is the opcode, `=` or left over.
    pub arg: Option<Arg<'a>>,
}

impl Snapshot {
    fn piece(&self, at: usize) -> Piece<'_> {
        let entry = &self.shared.entries[at];
        Piece {
            snapshot: self,
            chunk: entry.chunk,
            range: TextRange::at(entry.start.bytes.into(), entry.extent.bytes.into()),
        }
    }

    /// The chunk that holds an offset.
    pub fn piece_at(&self, offset: TextSize) -> Piece<'_> {
        self.piece(self.entry_at(offset))
    }

    /// The chunks that touch a range, in order.
    pub fn pieces(&self, range: TextRange) -> impl DoubleEndedIterator<Item = Piece<'_>> {
        (self.entry_at(range.start())..=self.entry_at(range.end())).map(|at| self.piece(at))
    }

    /// The chunk that holds an instruction.
    pub fn piece_of(&self, key: Key) -> Piece<'_> {
        self.piece(
            self.shared.entries.partition_point(|entry| entry.first <= key).saturating_sub(1),
        )
    }

    /// The instruction with a key.
    pub fn inst(&self, key: Key) -> Option<&Inst> {
        let code = self.piece_of(key).code();
        code.binary_search_by_key(&key, Inst::key).ok().map(|at| &code[at])
    }

    /// The text of a place. A place of no instruction, as in an empty module, is the start of its chunk.
    pub fn range(&self, place: impl Into<Place>) -> TextRange {
        let place = place.into();
        let piece = self.piece_of(place.key);
        let node = piece
            .code()
            .binary_search_by_key(&place.key, Inst::key)
            .ok()
            .and_then(|at| piece.node(at));
        let range = node.map_or(TextRange::default(), |node| {
            let token = match place.part {
                Part::Whole => None,
                Part::Opcode => node.opcode().map(|token| token.text_range()),
                Part::Token(index) => node.token_range(index as usize),
            };
            token.unwrap_or(node.0.text_range())
        });
        range + piece.range.start()
    }

    /// The last instruction that starts at or before an offset, with its node and the offset of its chunk.
    pub fn inst_before(&self, offset: TextSize) -> Option<(&Inst, InstructionNode, TextSize)> {
        let piece = self.piece_at(offset);
        let mut start = piece.range.start();
        let children = tree(self, piece.chunk)
            .children()
            .take_while(|child| (start <= offset, start += child.text_len()).0);
        let index = children.filter(|child| child.as_node().is_some()).count().checked_sub(1)?;
        Some((&piece.code()[index], piece.node(index)?, piece.range.start()))
    }

    /// The token of an instruction at an offset. Both of its ends count.
    pub fn hit(&self, offset: TextSize) -> Option<Hit<'_>> {
        let (inst, node, start) = self.inst_before(offset)?;
        let touching = node
            .tokens()
            .zip(0..)
            .filter(|(token, _)| (token.text_range() + start).contains_inclusive(offset));
        let (token, index) =
            touching.max_by_key(|(token, _)| token.kind() != SyntaxKind::Punctuation)?;
        let place = Place { key: inst.key(), part: Part::Token(index) };
        let module = self.piece_at(offset).module();
        let arg = inst.operands().find(|&arg| place == arg.into());
        Some(Hit {
            module,
            inst,
            place,
            range: token.text_range() + start,
            kind: token.kind(),
            arg,
        })
    }
}
