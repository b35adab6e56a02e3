//! Whatever state a file is in, the writing features give edits that an editor can apply.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use spvasm_semantics::TextSize;
use spvasm_tree::{Edit, apply_edits};

use super::modules::{EXAMPLE, load};
use crate::changing::actions::Action;
use crate::changing::fixes::{fix_all, fixes};
use crate::changing::rename::{prepare_rename, rename};
use crate::diagnostics::diagnostics;
use crate::typing::completion::completions;
use crate::typing::signature_help::signature_help;

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "", "\n", "\r", "\r\n", " ", "\t", "%", "=", "\"", ";", "|", ",", "!", "é", "🦀", "\u{a0}", "Op", "if", "\nloop\n", "%a.b",
    " %uint_7", " %v9float", " %_arr__", "\n; SPIR-V\n", "\n;! %", " OpCapability Int8 ", "\n%dup = OpTypeFloat 32",
    " Aligned 0", "\nOpFunctionEnd", "\n%v = OpVariable %local Function", "OpUnknown(1, ",
];

/// The edits must be in order, apart, and on character boundaries, or applying them panics.
fn assert_applies(text: &str, edits: &[Edit]) {
    let splits_crlf =
        |at: TextSize| text[..at.into()].ends_with('\r') && text[at.into()..].starts_with('\n');
    assert!(
        !edits.iter().any(|edit| splits_crlf(edit.range.start()) || splits_crlf(edit.range.end())),
        "{edits:?}"
    );
    apply_edits(text, edits);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 64, ..Default::default() })]

    #[test]
    fn edits_apply_in_a_damaged_file(
        damage in prop::collection::vec((any::<Index>(), select(&[0, 0, 1, 5, 40][..]), select(SCRAPS)), 1..5),
        line_end in select(&["\n", "\n", "\r\n", "\r", " "][..]),
    ) {
        let mut text = EXAMPLE[EXAMPLE.find("  ").unwrap()..].replace(" ; the first", "").replace('\n', line_end);
        let mut at = 0;
        for (place, length, scrap) in damage {
            at = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(at..text.floor_char_boundary(at + length), scrap);
            at += scrap.len();
        }
        at -= usize::from(text[..at].ends_with('\r') && text[at..].starts_with('\n'));
        let document = load(&text).0;
        let offset = TextSize::new(at as u32);
        let found = completions(&document, offset);
        for mut item in found.items {
            prop_assert!(found.range.contains_inclusive(offset));
            item.edits.push(Edit { range: found.range, text: item.text });
            item.edits.sort_by_key(|edit| edit.range.start());
            assert_applies(&text, &item.edits);
        }
        if let Some(help) = signature_help(&document, offset) {
            prop_assert!(help.active.is_none_or(|active| active < help.parameters.len()));
        }
        let renamed = rename(&document, offset, "fresh");
        prop_assert_eq!(renamed.is_ok(), prepare_rename(&document, offset).is_some());
        assert_applies(&text, &renamed.unwrap_or_default());
        for diagnostic in diagnostics(&document, 8, offset).items {
            fixes(&document, &diagnostic).iter().for_each(|fix| assert_applies(&text, &fix.edits));
        }
        for action in [Action::NameIds, Action::RemoveUnused] {
            assert_applies(&text, &action.edits(&document, document.settings(), offset));
        }
        if let Some(fixed) = fix_all(&document, document.settings()) {
            prop_assert_eq!(fix_all(&load(&fixed.text).0, document.settings()), None);
        }
    }
}
