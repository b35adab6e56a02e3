//! Lists in messages.

use std::fmt::Display;

/// A longer list ends in a count of the rest.
const MOST_LISTED: usize = 9;

/// "`a`, `b` or `c`".
pub(crate) fn either<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| format!("`{item}`")).collect();
    if items.len() > MOST_LISTED {
        let rest = items.split_off(MOST_LISTED - 1);
        items.push(format!("{} others", rest.len()));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        return last;
    }
    format!("{} or {last}", items.join(", "))
}
