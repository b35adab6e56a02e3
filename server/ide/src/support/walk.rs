//! Walks over many instructions that stop at the next edit, and that keep no trees.

use salsa::Database;
use spvasm_semantics::{
    Chunk, Encoding, Id, Inst, Key, Module, Part, Place, Snapshot, TextRange, TextSize,
};
use spvasm_tree::{SyntaxKind, Token};

/// Unwinds if an edit is waiting, or the client has cancelled the request.
///
/// Reading an input does not check that by itself.
pub fn check_cancelled(snapshot: &Snapshot) {
    snapshot.unwind_if_revision_cancelled();
}

/// A module's instructions in order.
pub fn code(module: Module<'_>) -> impl Iterator<Item = &Inst> {
    let db = module.db();
    module.chunks().iter().flat_map(move |chunk| {
        check_cancelled(db);
        chunk.code(db)
    })
}

/// The instructions of each of a module's chunks, from the one that holds `key` outwards.
pub fn outwards(module: Module<'_>, key: Key) -> impl Iterator<Item = &[Inst]> {
    code_outwards(module.db(), module.chunks(), key)
}

/// Like [`outwards`], through only the chunks that mention an id.
pub fn mentioning_outwards(module: Module<'_>, id: Id, key: Key) -> impl Iterator<Item = &[Inst]> {
    let chunks: Vec<Chunk> = module.chunks_mentioning(id).collect();
    let ordered: Vec<&[Inst]> = code_outwards(module.db(), &chunks, key).collect();
    ordered.into_iter()
}

fn code_outwards<'a>(
    db: &'a Snapshot,
    chunks: &[Chunk],
    key: Key,
) -> impl Iterator<Item = &'a [Inst]> {
    let ends_before_key = |chunk: &Chunk| chunk.code(db).last().is_some_and(|it| it.key() < key);
    let start = chunks.partition_point(ends_before_key);
    Chunk::outwards(chunks, start).map(move |chunk| {
        check_cancelled(db);
        chunk.code(db)
    })
}

/// The key of an instruction near an offset, estimated without parsing.
pub fn key_near(snapshot: &Snapshot, offset: TextSize) -> Key {
    let piece = snapshot.piece_at(offset);
    let code = piece.code();
    let bytes_before = usize::from(offset - piece.range.start());
    let index = code.len() * bytes_before / (usize::from(piece.range.len()) + 1);
    code.get(index).map(Inst::key).unwrap_or_default()
}

/// The line that holds an offset, without its line break.
pub(crate) fn line_at(snapshot: &Snapshot, offset: TextSize) -> TextRange {
    snapshot.line_range(snapshot.position(offset, Encoding::Utf8).line)
}

/// The range of a part of an instruction, given its tokens.
pub fn part_range(tokens: &[Token<'_>], part: Part) -> TextRange {
    let token = match part {
        Part::Whole => None,
        Part::Opcode => tokens.iter().find(|token| token.kind == SyntaxKind::Opcode),
        Part::Token(index) => tokens.get(index as usize),
    };
    match token {
        Some(token) => token.range(),
        None => tokens.iter().map(Token::range).reduce(TextRange::cover).unwrap_or_default(),
    }
}

/// The same as [`Snapshot::ranges`].
pub fn ranges(snapshot: &Snapshot, places: impl IntoIterator<Item = Place>) -> Vec<TextRange> {
    snapshot.ranges(places)
}

/// Calls `visit` with each instruction that touches a range, until that gives `false`.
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
            if goes_on && part_range(tokens, Part::Whole).intersect(range).is_some() {
                goes_on = visit(module, inst, tokens);
            }
        });
        if !goes_on {
            break;
        }
    }
}

#[test]
fn many_ranges_equal_single_ones() {
    let body = "%x = OpIAdd %uint\n %one ; why\n %one";
    let fixture = crate::testing::Fixture::compute("%half_typed = OpCons", body);
    let mut places = Vec::new();
    for inst in code(fixture.piece_at(0.into()).module()) {
        places.extend([inst.whole_place(), inst.name_place()]);
    }
    places.reverse();
    let singly: Vec<_> = places.iter().map(|&place| fixture.range(place)).collect();
    assert_eq!(ranges(&fixture, places), singly);
}
