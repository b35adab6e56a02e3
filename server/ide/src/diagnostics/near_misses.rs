//! Puts one diagnostic that names the cause in place of the many that a near miss gives.

use rustc_hash::FxHashSet;
use spvasm_semantics::{Chunk, Db, Piece, Snapshot, TextRange};
use spvasm_tree::{NearMiss, near_miss};
use spvasm_validate::{Severity, code};

use super::diagnostic::Diagnostic;

/// Slips that the parser recovers from are reported one by one, up to this many.
const FEW_SLIPS: usize = 3;

/// Which errors a near miss accounts for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Explained {
    Nothing,
    /// Only those at its own places.
    Some,
    /// All of them, even those past the limit.
    Everything,
}

/// Replaces the diagnostics that a near miss explains. `is_cut` tells that `items` are not all.
pub(super) fn collapse(
    snapshot: &Snapshot,
    items: &mut Vec<Diagnostic>,
    is_cut: bool,
) -> Explained {
    if all_pieces(snapshot).all(|piece| piece.code().is_empty()) {
        *items = vec![no_instructions(snapshot)];
        return Explained::Everything;
    }
    // Reading the whole text at each keystroke would cost too much, so its chunks are asked first.
    let may_have_syntax_errors = is_cut || items.iter().any(Diagnostic::is_textual);
    if !may_have_syntax_errors || !is_likely(snapshot, items) {
        return Explained::Nothing;
    }
    let Some(miss) = near_miss(&snapshot.text()) else { return Explained::Nothing };
    // The chunks may count a slip at their border twice, so the whole text has the last word.
    if miss.is_local && miss.fix.len() <= FEW_SLIPS {
        return Explained::Nothing;
    }
    items.retain(|item| !miss.explains(item.range) || precedes(item, &miss));
    let mut cause = Diagnostic::new(code::SYNTAX, Severity::Error, miss.range, miss.message);
    cause.help = Some(miss.help.into());
    cause.edits = miss.fix;
    items.push(cause);
    if miss.is_local { Explained::Some } else { Explained::Everything }
}

fn all_pieces(snapshot: &Snapshot) -> impl Iterator<Item = Piece<'_>> {
    snapshot.pieces(TextRange::up_to(snapshot.len()))
}

fn no_instructions(snapshot: &Snapshot) -> Diagnostic {
    let message =
        if snapshot.is_empty() { "the file is empty" } else { "the file holds no instructions" };
    let mut item = Diagnostic::new(code::SYNTAX, Severity::Error, TextRange::default(), message);
    item.help = Some("a module begins with `OpCapability` and `OpMemoryModel`".into());
    item
}

/// Whether a diagnostic is about the text before a slip, and so is a mistake of its own.
fn precedes(item: &Diagnostic, miss: &NearMiss) -> bool {
    item.is_textual() && item.range.end() < miss.range.start() && !miss.fix.is_empty()
}

/// The slips in a chunk's text.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Slips {
    /// Whether there is one that the parser does not recover from, or the text is another format.
    has_grave: bool,
    /// How many there are, at most, of those that it recovers from.
    local: usize,
}

#[salsa::tracked(returns(copy))]
fn slips(db: &dyn Db, chunk: Chunk) -> Slips {
    let text = chunk.text(db);
    // An `=` at an end of the chunk may touch the text beyond it.
    let at_ends = usize::from(text.starts_with('=')) + usize::from(text.ends_with('='));
    match near_miss(text) {
        Some(miss) if miss.is_local => Slips { has_grave: false, local: at_ends + miss.fix.len() },
        Some(_) => Slips { has_grave: true, local: 0 },
        None => Slips { has_grave: false, local: at_ends },
    }
}

/// Whether the chunks with errors in their text show a near miss.
///
/// It asks the chunks and not only `items`, so that the limit on findings does not change the
/// answer.
fn is_likely(snapshot: &Snapshot, items: &[Diagnostic]) -> bool {
    // A number is checked against its type by the validator, and is no error of its chunk.
    let bad_literals = items.iter().filter(|item| item.code == code::LITERAL);
    let with_bad_literals: FxHashSet<Chunk> =
        bad_literals.map(|item| snapshot.piece_at(item.range.start()).chunk).collect();
    let mut local_slips = 0;
    for piece in all_pieces(snapshot) {
        if piece.chunk.errors(snapshot).is_empty() && !with_bad_literals.contains(&piece.chunk) {
            continue;
        }
        let found = slips(snapshot, piece.chunk);
        local_slips += found.local;
        if found.has_grave || local_slips > FEW_SLIPS {
            return true;
        }
    }
    false
}

#[test]
fn the_limit_on_findings_does_not_hide_a_near_miss() {
    for mistake in ["OpBranch %undefined_", "OpMisspelt "] {
        let mistakes: String = (0..1000).map(|number| format!("{mistake}{number}\n")).collect();
        let text = crate::testing::shader("", &format!("{mistakes}OpName %main “main”"));
        let document = spvasm_semantics::Document::new(&text, Default::default());
        for focus in [0.into(), document.len()] {
            let found = super::diagnostics(&document, 300, focus);
            assert!(!found.is_cut);
            assert!(found.items.last().unwrap().message.contains("curly"), "{mistake}");
            assert!(found.items.iter().all(|item| item.is_textual()));
        }
    }
}

#[cfg(test)]
mod tests {
    use spvasm_semantics::{Document, Settings};
    use spvasm_tree::apply_edits;

    use crate::diagnostics::{Diagnostic, diagnostics};

    const CLEAN: &str = "; A note.\n\
        OpCapability Shader\n\
        OpCapability Linkage\n\
        OpMemoryModel Logical GLSL450\n\
        OpName %the_int \"int\"\n\
        %the_int = OpTypeInt 32 0 ; OpTypeFloat won't do\n\
        %a = OpConstant %the_int 1\n\
        %b = OpConstant %the_int 2\n\
        %c = OpConstant %the_int 3\n";

    fn found(text: &str) -> Vec<Diagnostic> {
        diagnostics(&Document::new(text, Settings::default()), 100, 0.into()).items
    }

    #[test]
    fn a_near_miss_gives_one_error_whose_edits_mend_it() {
        let rows = [
            (";", "//", "`//`"),
            (" ", "\u{a0}", "non-breaking"),
            ("\"int\"", "“int”", "curly"),
            ("%the_int", "\x1b[33m%the_int\x1b[0m", "colour"),
            ("the_int", "the.int", "name of an id"),
            (" = ", "=", "`=`"),
            ("note", "no\0te", "NUL"),
            ("\"int\"", "\"i\0nt\"", "NUL"),
            ("%b", "\0%b", "NUL"),
        ];
        for (old, new, cause) in rows {
            let text = CLEAN.replace(old, new);
            let [only] = &found(&text)[..] else { panic!("{text}\n{:#?}", found(&text)) };
            assert!(only.message.contains(cause), "{}", only.message);
            assert_eq!(found(&apply_edits(&text, &only.edits)), []);
        }
    }

    #[test]
    fn what_no_edit_can_mend_is_named() {
        let rows = [
            ("", "empty"),
            ("; SPIR-V\n", "no instructions"),
            ("119734787 65536 393230 6 0\n2 Capability Addresses\n", "`.spt`"),
            ("a.comp\n// Module Version 10000\n\n  Capability Shader\n", "glslang -H"),
            (&CLEAN.replace("32", "${width}"), "placeholder"),
        ];
        for (text, cause) in rows {
            let messages: Vec<_> = found(text).into_iter().map(|item| item.message).collect();
            assert!(matches!(&messages[..], [only] if only.contains(cause)), "{messages:?}");
        }
    }
}
