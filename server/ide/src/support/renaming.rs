//! Rewrites every mention of an id, in instructions and in `;!` comments.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_semantics::writer::{LINE_BREAKS, Spacing, Writer};
use spvasm_semantics::{Chunk, Module, Piece, TextRange, TextSize};
use spvasm_tree::{SyntaxKind, Token, lex};

use super::mention::in_comments;
use super::walk::check_cancelled;

/// Writes another name wherever an id is mentioned, its definition included. Names have no `%`.
pub(crate) fn rename(writer: &mut Writer<'_>, old: &str, new: &str) {
    Occurrences::of_name(writer.module, old).rename(writer, old, new);
}

/// One place where a name is written.
struct Occurrence {
    range: TextRange,
    /// The spaces between it and `=`, if it is a result.
    gap: Option<TextRange>,
}

/// Where the names of a module are written, so that many can be renamed after one pass over it.
///
/// It goes by tokens and not by operands, so that it reaches into instructions with syntax errors.
pub(crate) struct Occurrences<'a> {
    by_name: FxHashMap<&'a str, Vec<Occurrence>>,
}

impl<'a> Occurrences<'a> {
    /// Those of every name.
    pub fn all(module: Module<'a>) -> Self {
        Occurrences::in_chunks(module, "", |_| true)
    }

    /// At least those of one name.
    fn of_name(module: Module<'a>, name: &str) -> Self {
        let mut mentioning = FxHashSet::default();
        if let Some(id) = module.id_named(name) {
            mentioning.extend(module.chunks_mentioning(id));
        }
        // Only in an instruction with a syntax error can a name stand that is no operand.
        let has_errors = |chunk: Chunk| !chunk.errors(module.db()).is_empty();
        Occurrences::in_chunks(module, name, |chunk| {
            mentioning.contains(&chunk) || has_errors(chunk)
        })
    }

    /// Those of the names with a prefix, in comments and in the chunks that `may_hold` one.
    fn in_chunks(module: Module<'a>, prefix: &str, may_hold: impl Fn(Chunk) -> bool) -> Self {
        let mut found = Occurrences { by_name: FxHashMap::default() };
        for mention in in_comments(module) {
            found.add(module.name(mention.id), Occurrence { range: mention.range, gap: None });
        }
        let spelt_prefix = format!("%{prefix}");
        for piece in module.db().pieces(module.range()) {
            if may_hold(piece.chunk) && piece.module().id() == module.id() {
                check_cancelled(module.db());
                found.read(piece, &spelt_prefix);
            }
        }
        found
    }

    fn add(&mut self, name: &'a str, occurrence: Occurrence) {
        self.by_name.entry(name).or_default().push(occurrence);
    }

    fn read(&mut self, piece: Piece<'a>, spelt_prefix: &str) {
        let start = piece.range.start();
        let tokens: Vec<Token<'a>> = lex(piece.text()).collect();
        for (index, token) in tokens.iter().enumerate() {
            if token.text.starts_with(spelt_prefix) {
                let gap = gap_before_equals(&tokens[index + 1..]).map(|gap| gap + start);
                self.add(&token.text[1..], Occurrence { range: token.range() + start, gap });
            }
        }
    }

    /// Writes `new` wherever `old` stands.
    pub fn rename(&self, writer: &mut Writer<'_>, old: &str, new: &str) {
        let spelt = format!("%{new}");
        for occurrence in self.by_name.get(old).into_iter().flatten() {
            if let Some(gap) = occurrence.gap {
                realign(writer, occurrence.range, gap, spelt.len());
            }
            writer.edit(occurrence.range, &spelt);
        }
    }
}

fn gap_before_equals(following: &[Token<'_>]) -> Option<TextRange> {
    let [gap, equals, ..] = following else { return None };
    let is_spaces = gap.text.bytes().all(|byte| byte == b' ');
    if is_spaces && equals.kind == SyntaxKind::Equals { Some(gap.range()) } else { None }
}

/// Keeps an aligned opcode in its column when the result before it gets another length.
fn realign(writer: &mut Writer<'_>, result: TextRange, gap: TextRange, new_length: usize) {
    // A chunk starts at a token, so the indent before that is in the chunk above.
    let previous = result.start().checked_sub(TextSize::new(1)).unwrap_or_default();
    let piece = writer.module.db().piece_at(previous);
    let before = &piece.text()[..usize::from(result.start() - piece.range.start())];
    let above = before.trim_end_matches(' ');
    if !above.is_empty() && !above.ends_with(LINE_BREAKS) {
        return;
    }
    let indent = TextRange::new(piece.range.start() + TextSize::of(above), result.start());
    let style = writer.style_at(result.start());
    let old = Spacing { before: indent.len().into(), after: gap.len().into() };
    if style.around_result(result.len().into()) != Some(old) {
        return;
    }
    let Some(new) = style.around_result(new_length) else { return };
    if new.before != old.before {
        writer.edit(indent, " ".repeat(new.before));
    }
    if new.after != old.after {
        writer.edit(gap, " ".repeat(new.after));
    }
}
