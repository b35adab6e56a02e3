//! The edits between two texts.

use std::time::Duration;

use similar::{DiffTag, TextDiff};
use spvasm_tree::{Edit, TextRange, TextSize};

/// After this long, the search settles for edits that are larger than they need be.
const TIME_LIMIT: Duration = Duration::from_secs(1);

/// The edits from one text to another.
///
/// Lines that stay are not touched, so neither are an editor's marks on them.
pub(crate) fn changed_lines(old: &str, new: &str) -> Vec<Edit> {
    let diff = TextDiff::configure().timeout(TIME_LIMIT).diff_lines(old, new);
    let mut edits = Vec::new();
    let mut offset = TextSize::new(0);
    for operation in diff.ops() {
        let (tag, old_lines, new_lines) = operation.as_tag_tuple();
        let length = diff.old_slices()[old_lines].iter().map(|&line| TextSize::of(line)).sum();
        let range = TextRange::at(offset, length);
        if tag != DiffTag::Equal {
            edits.push(Edit { range, text: diff.new_slices()[new_lines].concat() });
        }
        offset = range.end();
    }
    edits
}
