//! From places to ranges, and from offsets to operands.

use salsa::Database;
use spvasm_tree::{InstructionNode, SyntaxKind, TextRange, TextSize, lex, opcode_index};

use super::pieces::Piece;
use crate::db::Snapshot;
use crate::inst::{Arg, Inst, Key, Part, Place};
use crate::module::Module;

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

/// One instruction in the file.
///
/// Its tokens come from lexing it alone, which is a hundred times cheaper than its chunk's tree.
struct Located<'a> {
    span: TextRange,
    /// The text of its chunk from the instruction's start on. The lexer looks past its end.
    text: &'a str,
    /// Its tokens without trivia, once they are asked for.
    tokens: Vec<(SyntaxKind, TextRange)>,
}

impl<'a> Located<'a> {
    /// A key of no instruction, as in an empty module, stands for the start of its chunk.
    fn new(piece: Piece<'a>, key: Key) -> Located<'a> {
        let span = piece.index_of(key).map(|index| piece.spans[index]).unwrap_or_default();
        let text = &piece.text()[span.start().into()..];
        Located { span: span + piece.range.start(), text, tokens: Vec::new() }
    }

    fn tokens(&mut self) -> &[(SyntaxKind, TextRange)] {
        if self.tokens.is_empty() {
            let length = u32::from(self.span.len());
            for token in lex(self.text).take_while(|token| token.offset < length) {
                if !token.kind.is_trivia() {
                    self.tokens.push((token.kind, token.range() + self.span.start()));
                }
            }
        }
        &self.tokens
    }

    /// A token that the instruction lacks stands for all of it.
    fn range(&mut self, part: Part) -> TextRange {
        let span = self.span;
        let index = match part {
            Part::Whole => return span,
            Part::Opcode => opcode_index(self.tokens().iter().map(|&(kind, _)| kind)),
            Part::Token(index) => index as usize,
        };
        self.tokens().get(index).map_or(span, |&(_, range)| range)
    }
}

impl Snapshot {
    /// The instruction with a key.
    pub fn inst(&self, key: Key) -> Option<&Inst> {
        let piece = self.piece_of(key);
        Some(&piece.code()[piece.index_of(key)?])
    }

    /// The text of a place. A place of no instruction, as in an empty module, is the start of its
    /// chunk.
    pub fn range(&self, place: impl Into<Place>) -> TextRange {
        let place = place.into();
        Located::new(self.piece_of(place.key), place.key).range(place.part)
    }

    /// The [`range`](Self::range) of each place. An instruction is lexed once, however many lie in
    /// it.
    pub fn ranges(&self, places: impl IntoIterator<Item = Place>) -> Vec<TextRange> {
        let places: Vec<Place> = places.into_iter().collect();
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.sort_unstable_by_key(|&index| places[index].key);
        let mut ranges = vec![TextRange::default(); places.len()];
        for in_one in order.chunk_by(|&one, &next| places[one].key == places[next].key) {
            self.unwind_if_revision_cancelled();
            let key = places[in_one[0]].key;
            let mut located = Located::new(self.piece_of(key), key);
            for &index in in_one {
                ranges[index] = located.range(places[index].part);
            }
        }
        ranges
    }

    /// The last instruction that starts at or before an offset, with its node and the offset of its
    /// chunk.
    pub fn inst_before(&self, offset: TextSize) -> Option<(&Inst, InstructionNode, TextSize)> {
        let piece = self.piece_at(offset);
        let start = piece.range.start();
        let started = piece.spans.partition_point(|span| span.start() + start <= offset);
        let index = started.checked_sub(1)?;
        Some((&piece.code()[index], piece.node(index)?, start))
    }

    /// The token of an instruction at an offset. Both of its ends count.
    pub fn hit(&self, offset: TextSize) -> Option<Hit<'_>> {
        let (inst, node, start) = self.inst_before(offset)?;
        let touching = node
            .tokens()
            .enumerate()
            .filter(|(_, token)| (token.text_range() + start).contains_inclusive(offset));
        // Of two that touch, punctuation gives way, and otherwise the earlier.
        let (index, token) =
            touching.max_by_key(|(_, token)| token.kind() != SyntaxKind::Punctuation)?;
        let place = Place { key: inst.key(), part: Part::Token(index as u32) };
        Some(Hit {
            module: self.piece_at(offset).module(),
            inst,
            place,
            range: token.text_range() + start,
            kind: token.kind(),
            arg: inst.operands().find(|&arg| Place::from(arg) == place),
        })
    }
}
