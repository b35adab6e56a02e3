//! What `;! allow CODE` silences: after an instruction, its line; on a line of its own, its module.

use std::cell::LazyCell;

use spvasm_script::{Directive, Script};
use spvasm_semantics::{Encoding, Snapshot, TextRange};
use spvasm_validate::Code;

fn read(snapshot: &Snapshot) -> Vec<(Code, TextRange)> {
    let mut allowed = Vec::new();
    for (range, text) in snapshot.remarks().filter(|(_, text)| text.contains("allow")) {
        for statement in Script::parse([(0, text)]).statements {
            let Directive::Allow(names) = statement.directive else { continue };
            let line = snapshot.line_range(snapshot.position(range.start(), Encoding::Utf8).line);
            let is_alone =
                snapshot.slice(TextRange::new(line.start(), range.start())).trim().is_empty();
            let reach =
                if is_alone { snapshot.piece_at(range.start()).module().range() } else { line };
            allowed.extend(
                names.iter().filter_map(|name| Code::named(&name.text)).map(|code| (code, reach)),
            );
        }
    }
    allowed
}

/// A test of whether a file's comments silence a code at a range. It reads them only once it is asked.
pub(crate) fn allowances(snapshot: &Snapshot) -> impl Fn(Code, TextRange) -> bool {
    let allowed = LazyCell::new(|| read(snapshot));
    move |code, range| {
        allowed.iter().any(|&(named, reach)| named == code && reach.contains_range(range))
    }
}

#[test]
fn codes_may_be_quoted_or_parted_by_commas_and_end_at_a_remark() {
    let rows = [
        ("back-edge; why", "back-edge"),
        ("back-edge ; but not undefined-id", "back-edge"),
        ("\"back-edge\"", "back-edge"),
        (", back-edge,,\tundefined-id,", "back-edge undefined-id"),
        ("back-edge // why", "back-edge"),
        ("; back-edge", ""),
    ];
    for (written, codes) in rows {
        let allowed = read(&crate::testing::Fixture::new(&format!(";! allow {written}\nOpNop")));
        assert_eq!(
            allowed.iter().map(|(code, _)| code.name()).collect::<Vec<_>>().join(" "),
            codes,
            "{written}"
        );
    }
}
