//! Whatever state a file is in, the features that change it give edits that an editor can apply.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use spvasm_semantics::{Document, TextSize};
use spvasm_tree::{Edit, apply_edits};

use super::modules::{EXAMPLE, load};
use crate::changing::actions::Action;
use crate::changing::fixes::{fix_all, fixes};
use crate::changing::rename::{prepare_rename, rename};
use crate::diagnostics::diagnostics;
use crate::typing::completion::completions;
use crate::typing::signature_help::signature_help;

/// What is typed into a file to damage it.
#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "", "\n", "\r", "\r\n", " ", "\t", "%", "=", "\"", ";", "|", ",", "!", "é", "🦀", "\u{a0}", "Op",
    "if", "\nloop\n", "%a.b", " %uint_7", " %v9float", " %_arr__", "\n; SPIR-V\n", "\n;! %",
    " OpCapability Int8 ", "\n%dup = OpTypeFloat 32", " Aligned 0", "\nOpFunctionEnd",
    "\n%v = OpVariable %local Function", "OpUnknown(1, ",
];

/// One replacement of some bytes by a scrap.
#[derive(Debug, Clone)]
struct Damage {
    place: Index,
    removed: usize,
    scrap: &'static str,
}

fn damage() -> impl Strategy<Value = Damage> {
    let parts = (any::<Index>(), select(&[0, 0, 1, 5, 40][..]), select(SCRAPS));
    parts.prop_map(|(place, removed, scrap)| Damage { place, removed, scrap })
}

fn splits_crlf(text: &str, at: usize) -> bool {
    text[..at].ends_with('\r') && text[at..].starts_with('\n')
}

/// The example after some damage, and the offset after the last scrap.
fn damaged(all: &[Damage], line_end: &str) -> (String, TextSize) {
    // A comment would swallow the rest of a file that is on one line.
    let code = &EXAMPLE[EXAMPLE.find("  ").unwrap()..];
    let mut text = code.replace(" ; the first", "").replace('\n', line_end);
    let mut cursor = 0;
    for damage in all {
        let start = text.floor_char_boundary(damage.place.index(text.len() + 1));
        let end = text.floor_char_boundary(start + damage.removed);
        text.replace_range(start..end, damage.scrap);
        cursor = start + damage.scrap.len();
    }
    if splits_crlf(&text, cursor) {
        cursor -= 1;
    }
    (text, TextSize::new(cursor as u32))
}

/// The edits must be in order, apart, and on character boundaries, or applying them panics.
fn assert_applies(text: &str, edits: &[Edit]) {
    for edit in edits {
        assert!(!splits_crlf(text, edit.range.start().into()), "{edits:?}");
        assert!(!splits_crlf(text, edit.range.end().into()), "{edits:?}");
    }
    apply_edits(text, edits);
}

fn check_typing(document: &Document, text: &str, offset: TextSize) {
    let found = completions(document, offset);
    for mut item in found.items {
        assert!(found.range.contains_inclusive(offset));
        item.edits.push(Edit { range: found.range, text: item.text });
        item.edits.sort_by_key(|edit| edit.range.start());
        assert_applies(text, &item.edits);
    }
    if let Some(help) = signature_help(document, offset) {
        assert!(help.active.is_none_or(|active| active < help.parameters.len()));
    }
}

fn check_changes(document: &Document, text: &str, offset: TextSize) {
    let renamed = rename(document, offset, "fresh");
    assert_eq!(renamed.is_ok(), prepare_rename(document, offset).is_some());
    assert_applies(text, &renamed.unwrap_or_default());
    for diagnostic in diagnostics(document, 8, offset).items {
        for fix in fixes(document, &diagnostic) {
            assert_applies(text, &fix.edits);
        }
    }
    for action in [Action::NameIds, Action::RemoveUnused] {
        assert_applies(text, &action.edits(document, document.settings(), offset));
    }
    if let Some(fixed) = fix_all(document, document.settings()) {
        let (fixed_document, _) = load(&fixed.text);
        assert_eq!(fix_all(&fixed_document, document.settings()), None);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Default::default()
    })]

    #[test]
    fn edits_apply_in_a_damaged_file(
        all in prop::collection::vec(damage(), 1..5),
        line_end in select(&["\n", "\n", "\r\n", "\r", " "][..]),
    ) {
        let (text, offset) = damaged(&all, line_end);
        let (document, _) = load(&text);
        check_typing(&document, &text, offset);
        check_changes(&document, &text, offset);
    }
}
