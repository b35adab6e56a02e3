//! Applies every safe fix, again and again until none is left.
//!
//! A round applies the fixes of one fixer only, so that none builds on an id that another removes.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use salsa::Database;
use spvasm_semantics::{Document, Settings, Snapshot, TextSize};
use spvasm_tree::{Edit, apply_edits};
use spvasm_validate::{Remedy, Severity};

use super::{FIXERS, Fix, Site, Trust, near_miss};
use crate::diagnostics::{Diagnostic, diagnostics};

/// Real files settle within ten rounds. The bound is for a chain of mistakes that each hide the next.
const ROUNDS: usize = 200;

/// The most findings that one round looks at.
const FINDINGS: usize = 100_000;

/// A text after its safe fixes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fixed {
    /// The new text.
    pub text: String,
    /// How many fixes made it.
    pub count: usize,
}

/// The edits of as many fixes as do not get in each other's way, and how many those are.
fn combine(fixes: impl Iterator<Item = Fix>) -> (Vec<Edit>, usize) {
    let mut edits = Vec::new();
    let mut introduced = FxHashSet::default();
    let mut count = 0;
    // The end of each claimed range, by its start.
    let mut claimed = BTreeMap::<TextSize, TextSize>::new();
    for fix in fixes {
        let collides = |edit: &Edit| {
            let earlier = claimed.range(..edit.range.end()).next_back();
            earlier.is_some_and(|(_, &end)| end > edit.range.start())
        };
        if fix.edits.iter().any(collides)
            || fix.introduced.iter().any(|name| introduced.contains(name))
        {
            continue;
        }
        for edit in &fix.edits {
            let end = claimed.entry(edit.range.start()).or_default();
            *end = edit.range.end().max(*end);
        }
        introduced.extend(fix.introduced);
        edits.extend(fix.edits);
        count += 1;
    }
    edits.sort_by_key(|edit| (edit.range.start(), edit.range.end()));
    (edits, count)
}

/// The safe fixes of a near miss, or else of each fixer that has some: their edits, their number, and their trust.
fn rounds(
    snapshot: &Snapshot,
    found: &[Diagnostic],
) -> impl Iterator<Item = (Vec<Edit>, usize, Trust)> {
    let by_fixer = FIXERS.iter().filter_map(move |&(fixer, trust)| {
        let mut undefined = FxHashSet::default();
        let safe = found.iter().filter_map(|diagnostic| {
            let mut site = Site::new(snapshot, diagnostic)?;
            // An undefined id has a finding at each use, and the fix of the first is that of all.
            if matches!(site.remedy(), Some(&Remedy::Define(id)) if !undefined.insert((site.module.id(), id))) {
                return None;
            }
            site.try_with(fixer);
            site.fixes.into_iter().find(|fix| fix.is_safe)
        });
        let (edits, count) = combine(safe);
        (count > 0).then_some((edits, count, trust))
    });
    found
        .iter()
        .find_map(near_miss)
        .map(|fix| (fix.edits, 1, Trust::Full))
        .into_iter()
        .chain(by_fixer)
}

fn errors(found: &[Diagnostic]) -> usize {
    found.iter().filter(|item| item.severity == Severity::Error).count()
}

/// The text once no safe fix is left, or `None` if it has none. `settings` are those of the snapshot's document.
pub fn fix_all(snapshot: &Snapshot, settings: &Settings) -> Option<Fixed> {
    let check = |snapshot: &Snapshot| diagnostics(snapshot, FINDINGS, 0.into()).items;
    let mut latest = None::<Document>;
    let mut found = check(snapshot);
    let mut count = 0;
    let mut seen = FxHashSet::default();
    for _ in 0..ROUNDS {
        let current = latest.as_deref().unwrap_or(snapshot);
        let step = rounds(current, &found).find_map(|(edits, applied, trust)| {
            snapshot.unwind_if_revision_cancelled();
            let before = current.text();
            seen.insert(FxBuildHasher.hash_one(&before));
            let text = Some(apply_edits(&before, &edits))
                .filter(|text| !seen.contains(&FxBuildHasher.hash_one(text)))?;
            let next = Document::new(&text, settings.clone());
            let remaining = check(&next);
            (trust == Trust::Full || errors(&remaining) < errors(&found))
                .then_some((next, remaining, applied))
        });
        let Some((next, remaining, applied)) = step else { break };
        (latest, found, count) = (Some(next), remaining, count + applied);
    }
    latest.map(|document| Fixed { text: document.text(), count })
}

#[cfg(test)]
mod tests {
    use spvasm_semantics::Settings;

    use crate::changing::fixes::fix_all;
    use crate::changing::fixes::testing::mended;
    use crate::testing::{EXAMPLE, load, shader};

    #[test]
    fn one_fix_uncovers_the_next() {
        let before = shader(
            "%size = OpTypeInt 32 0\n%pair = OpTypeVector %size 2\n%v2uint = OpTypeVector %uint 2",
            "%x=OpUConvert %size %uint_3\n%y = OpUndef %v2uint",
        );
        let after = shader(
            "%pair = OpTypeVector %uint 2\n%uint_3 = OpConstant %uint 3",
            "%x = OpCopyObject %uint %uint_3\n%y = OpUndef %pair",
        );
        assert_eq!(mended(&before), after);
    }

    #[test]
    fn many_fixes_declare_what_they_share_once() {
        let text = mended(&shader(
            "",
            "%a = OpFAdd %double %double_1 %double_2\n%b = OpUndef %v2double\n%c = OpFAdd %double %a %double_2",
        ));
        assert_eq!(
            ["OpCapability Float64", "OpTypeFloat 64", "OpConstant %double 2"]
                .map(|code| text.matches(code).count()),
            [1; 3]
        );
    }

    #[test]
    fn near_misses_are_mended_and_line_ends_kept() {
        for end in ["\r\n", "\r"] {
            let broken = EXAMPLE
                .replace("; the", "// the")
                .replace("\"main\"", "“main”")
                .replace("     %uint_0 = OpConstant %uint 0\n", "");
            let moved = EXAMPLE
                .replace("     %uint_0 = OpConstant %uint 0\n", "")
                .replace("       %main =", "     %uint_0 = OpConstant %uint 0\n       %main =");
            assert_eq!(mended(&broken.replace('\n', end)), moved.replace('\n', end));
        }
    }

    #[test]
    fn a_valid_module_and_a_doubtful_mistake_are_left_alone() {
        let passed_on =
            shader("", "%x = OpFAdd %uint %float_1 %float_1\n%y = OpIAdd %uint %x %uint_1");
        let wrong_operand = shader("%ptr = OpTypePointer Private %late\n%late = OpUndef %uint", "");
        let wrong_opcode =
            shader("", "%x = OpCapability %uint\n%y = OpUndef %uint\n%z = OpTypeArray %uint %y");
        for text in [EXAMPLE, &passed_on, &wrong_operand, &wrong_opcode] {
            assert_eq!(fix_all(&load(text).0, &Settings::default()), None);
        }
    }
}
