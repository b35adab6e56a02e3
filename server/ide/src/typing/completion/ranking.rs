//! What orders the items of a list.

use crate::support::needs::Need;

/// How well a name matches what is typed, the best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Closeness {
    Exact,
    Prefix,
    Substring,
    /// It has the typed letters in their order.
    Scattered,
}

impl Closeness {
    /// `None` if the name does not match. Only `Exact` minds the case.
    pub fn of(typed: &str, name: &str) -> Option<Closeness> {
        if typed == name {
            return Some(Closeness::Exact);
        }
        if typed.is_empty() {
            return Some(Closeness::Prefix);
        }
        let mut letters = name.bytes();
        for wanted in typed.bytes() {
            letters.find(|letter| letter.eq_ignore_ascii_case(&wanted))?;
        }
        let mut parts = name.as_bytes().windows(typed.len());
        match parts.position(|part| part.eq_ignore_ascii_case(typed.as_bytes())) {
            Some(0) => Some(Closeness::Prefix),
            Some(_) => Some(Closeness::Substring),
            None => Some(Closeness::Scattered),
        }
    }
}

/// What accepting an item must declare. `None` is for what the module cannot have.
pub(super) type Missing = Option<Vec<Need>>;

/// Ranks what needs nothing before what needs a declaration, and that before what cannot be had.
pub(super) fn cost(missing: &Missing) -> usize {
    missing.as_ref().map_or(usize::MAX, Vec::len)
}
