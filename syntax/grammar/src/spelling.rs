//! The wording that messages share: "did you mean", and plurals.

/// The candidate that `typed` is most likely a misspelling of. Ties go to the first in alphabetical
/// order.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let most_edits = (typed.len() / 3).clamp(1, 3);
    let typed_letters = letter_set(typed);
    let mut best = None;
    for name in candidates {
        if name == typed || name.len().abs_diff(typed.len()) > most_edits {
            continue;
        }
        // An edit changes the set of letters by at most two. That rules out most candidates far
        // more cheaply than their distance does.
        let differing_letters = (typed_letters ^ letter_set(name)).count_ones() as usize;
        if typed.is_ascii() && differing_letters > 2 * most_edits {
            continue;
        }
        let edits = edit_distance(typed, name);
        if edits <= most_edits && best.is_none_or(|best| (edits, name) < best) {
            best = Some((edits, name));
        }
    }
    best.map(|(_edits, name)| name)
}

/// One bit for each letter that a text has, in either case. Other bytes share those bits.
fn letter_set(text: &str) -> u32 {
    let mut set = 0;
    for byte in text.bytes() {
        set |= 1 << (byte % 32);
    }
    set
}

/// Texts that differ only in case are no edits apart.
fn edit_distance(typed: &str, name: &str) -> usize {
    if typed.eq_ignore_ascii_case(name) { 0 } else { strsim::osa_distance(typed, name) }
}

/// `1 value` or `2 values`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

#[test]
fn suggests_only_what_is_near() {
    assert_eq!(closest("OpIadd", ["OpFAdd", "OpIAdd"]), Some("OpIAdd"));
    assert_eq!(closest("Unifrom", ["Input", "Uniform"]), Some("Uniform"));
    assert_eq!(closest("Banana", ["Input", "Uniform"]), None);
}
