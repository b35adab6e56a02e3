//! The wording that messages share: "did you mean", and plurals.

/// The candidate that `typed` is most likely a misspelling of. Ties go to the first in alphabetical
/// order.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let reach = (typed.len() / 3).clamp(1, 3);
    let distance = |candidate: &str| match typed.eq_ignore_ascii_case(candidate) {
        true => 0,
        false => strsim::osa_distance(typed, candidate),
    };
    let near = candidates
        .into_iter()
        .filter(|&name| name != typed && name.len().abs_diff(typed.len()) <= reach);
    // An edit brings in or takes out at most two letters, which rules out most candidates far more
    // cheaply.
    let letters = |text: &str| text.bytes().fold(0u32, |set, byte| set | 1 << (byte & 31));
    let own = letters(typed);
    let near = near.filter(|name| {
        !typed.is_ascii() || (own ^ letters(name)).count_ones() as usize <= 2 * reach
    });
    near.map(|name| (distance(name), name))
        .filter(|&(far, _)| far <= reach)
        .min()
        .map(|(_, name)| name)
}

/// `1 value` or `2 values`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[test]
fn suggests_only_what_is_near() {
    assert_eq!(closest("OpIadd", ["OpFAdd", "OpIAdd"]), Some("OpIAdd"));
    assert_eq!(closest("Unifrom", ["Input", "Uniform"]), Some("Uniform"));
    assert_eq!(closest("Banana", ["Input", "Uniform"]), None);
}
