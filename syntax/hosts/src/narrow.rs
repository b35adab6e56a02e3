//! Cuts an edit of whole lines down to what changes, so that the host's literals and comments stay
//! as they are.

use spvasm_tree::{Edit, TextRange, TextSize};

use crate::offsets::size;

/// Long texts are compared in blocks of this many bytes, which is many times quicker than byte by
/// byte.
const BLOCK: usize = 512;

fn count_equal<T: PartialEq>(
    one: impl Iterator<Item = T>,
    other: impl Iterator<Item = T>,
) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).count()
}

fn common_start(one: &[u8], other: &[u8]) -> usize {
    let same = BLOCK * count_equal(one.chunks_exact(BLOCK), other.chunks_exact(BLOCK));
    same + count_equal(one[same..].iter(), other[same..].iter())
}

fn common_end(one: &[u8], other: &[u8]) -> usize {
    let same = BLOCK * count_equal(one.rchunks_exact(BLOCK), other.rchunks_exact(BLOCK));
    same + count_equal(one.iter().rev().skip(same), other.iter().rev().skip(same))
}

/// The edit from `old`, which starts at `start`, to `new`, without their common start and end.
pub fn difference(start: TextSize, old: &str, new: &str) -> Edit {
    let same_start = old.floor_char_boundary(common_start(old.as_bytes(), new.as_bytes()));
    let old = &old[same_start..];
    let new = &new[same_start..];
    let same_end = common_end(old.as_bytes(), new.as_bytes());
    let old_length = old.ceil_char_boundary(old.len() - same_end);
    let new_length = new.len() - (old.len() - old_length);
    let range = TextRange::at(start + size(same_start), size(old_length));
    Edit { range, text: new[..new_length].to_owned() }
}

/// Edits with the same effect on `text`. Lines that are replaced one for one get an edit each.
pub(crate) fn narrowed(text: &str, edit: &Edit) -> Vec<Edit> {
    let old = &text[edit.range];
    let old_lines: Vec<&str> = old.split_inclusive('\n').collect();
    let new_lines: Vec<&str> = edit.text.split_inclusive('\n').collect();
    if !old.contains('\n') || old_lines.len() != new_lines.len() {
        return vec![edit.clone()];
    }
    let mut edits = Vec::new();
    let mut start = edit.range.start();
    for (old, new) in old_lines.into_iter().zip(new_lines) {
        if old != new {
            edits.push(difference(start, old, new));
        }
        start += TextSize::of(old);
    }
    edits
}
