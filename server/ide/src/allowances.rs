//! What `;! allow CODE` silences: after an instruction, its line; on a line of its own, its module.

use std::cell::LazyCell;

use spvasm_semantics::{Encoding, Snapshot, TextRange};
use spvasm_validate::Code;

fn read(snapshot: &Snapshot) -> Vec<(Code, TextRange)> {
    let mut allowed = Vec::new();
    for (range, text) in snapshot.remarks() {
        let mut words =
            text.strip_prefix(";!").unwrap_or_default().split([' ', '\t', ',']).filter(|word| !word.is_empty());
        if words.next() == Some("allow") {
            let line = snapshot.line_range(snapshot.position(range.start(), Encoding::Utf8).line);
            let is_alone = snapshot.slice(TextRange::new(line.start(), range.start())).trim().is_empty();
            let reach = if is_alone { snapshot.piece_at(range.start()).module().range() } else { line };
            allowed.extend(words.filter_map(Code::named).map(|code| (code, reach)));
        }
    }
    allowed
}

/// A test of whether a file's comments silence a code at a range. It reads them only once it is asked.
pub(crate) fn allowances(snapshot: &Snapshot) -> impl Fn(Code, TextRange) -> bool {
    let allowed = LazyCell::new(|| read(snapshot));
    move |code, range| allowed.iter().any(|&(named, reach)| named == code && reach.contains_range(range))
}
