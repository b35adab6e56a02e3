//! Walks over many instructions that stop at the next edit, and that keep no trees.

use salsa::Database;
use spvasm_semantics::{Chunk, Inst, Key, Module, Part, Place, Snapshot, TextRange, TextSize};
use spvasm_tree::{SyntaxKind, Token};

/// Unwinds if an edit is waiting, or the client has cancelled the request. Reading an input does not check by itself.
pub fn check_cancelled(snapshot: &Snapshot) {
    snapshot.unwind_if_revision_cancelled();
}

/// A module's instructions in order.
pub fn code(module: Module<'_>) -> impl Iterator<Item = &Inst> {
    let db = module.db();
    module
        .chunks()
        .iter()
        .inspect(move |_| check_cancelled(db))
        .flat_map(move |chunk| chunk.code(db))
}

/// The instructions of each of a module's chunks, from the one that holds `key` outwards.
pub fn outwards(module: Module<'_>, key: Key) -> impl Iterator<Item = &[Inst]> {
    let db = module.db();
    let chunks = module.chunks();
    let start =
        chunks.partition_point(|chunk| chunk.code(db).last().is_some_and(|last| last.key() < key));
    Chunk::outwards(chunks, start)
        .inspect(move |_| check_cancelled(db))
        .map(move |chunk| chunk.code(db))
}

/// The key of an instruction near an offset, estimated without parsing.
pub fn key_near(snapshot: &Snapshot, offset: TextSize) -> Key {
    let piece = snapshot.piece_at(offset);
    let code = piece.code();
    let into = usize::from(offset - piece.range.start());
    code.get(code.len() * into / (usize::from(piece.range.len()) + 1))
        .map(Inst::key)
        .unwrap_or_default()
}

/// The range of a part of an instruction, given its tokens.
pub fn part_range(tokens: &[Token<'_>], part: Part) -> TextRange {
    let token = match part {
        Part::Whole => None,
        Part::Opcode => tokens.iter().find(|token| token.kind == SyntaxKind::Opcode),
        Part::Token(index) => tokens.get(index as usize),
    };
    token.map_or_else(
        || tokens.iter().map(Token::range).reduce(TextRange::cover).unwrap_or_default(),
        Token::range,
    )
}

/// What [`Snapshot::range`] gives for each place. It parses each chunk once, and leaves no tree in memory.
pub fn ranges(snapshot: &Snapshot, places: impl IntoIterator<Item = Place>) -> Vec<TextRange> {
    let mut sorted: Vec<(Place, usize)> = places.into_iter().zip(0..).collect();
    if sorted.len() <= 16 {
        return sorted.iter().map(|&(place, _)| snapshot.range(place)).collect();
    }
    sorted.sort_unstable();
    let mut found = vec![TextRange::default(); sorted.len()];
    let mut pending = sorted.into_iter().peekable();
    while let Some(&(first, _)) = pending.peek() {
        check_cancelled(snapshot);
        snapshot.piece_of(first.key).each_instruction(|inst, tokens| {
            while let Some((place, at)) = pending.next_if(|(place, _)| place.key <= inst.key()) {
                found[at] = part_range(tokens, place.part);
            }
        });
        pending.next_if(|&(place, _)| place == first);
    }
    found
}

/// Calls `visit` with each instruction that touches a range, with its module and its tokens, until it says to stop.
pub fn each_within<'a>(
    snapshot: &'a Snapshot,
    range: TextRange,
    mut visit: impl FnMut(Module<'a>, &'a Inst, &[Token<'_>]) -> bool,
) {
    let mut goes_on = true;
    for piece in snapshot.pieces(range) {
        check_cancelled(snapshot);
        let module = piece.module();
        piece.each_instruction(|inst, tokens| {
            goes_on = goes_on
                && (part_range(tokens, Part::Whole).intersect(range).is_none()
                    || visit(module, inst, tokens));
        });
        if !goes_on {
            break;
        }
    }
}

#[test]
fn many_ranges_equal_single_ones() {
    let fixture = crate::testing::Fixture::compute(
        "%half_typed = OpCons",
        "%x = OpIAdd %uint\n %one ; why\n %one",
    );
    let places = code(fixture.piece_at(0.into()).module())
        .flat_map(|inst| [inst.whole_place(), inst.name_place()]);
    let places: Vec<Place> = places.collect::<Vec<_>>().into_iter().rev().collect();
    let singly: Vec<_> = places.iter().map(|&place| fixture.range(place)).collect();
    assert_eq!(ranges(&fixture, places), singly);
}
