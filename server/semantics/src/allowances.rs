//! What `;! allow CODE` silences: after an instruction, its line; on a line of its own, its module.

use std::ops::Range;

use spvasm_tree::{TextRange, comments};

use crate::db::Snapshot;
use crate::text::Encoding;

/// The `;! allow` comments of a file.
#[derive(Clone, Debug, Default)]
pub struct Allowances(Vec<Allowance>);

#[derive(Clone, Debug)]
struct Allowance {
    code: String,
    reach: Range<usize>,
}

impl Allowances {
    /// Reads them.
    pub fn of(file: &Snapshot) -> Allowances {
        let mut allowances = Vec::new();
        for (range, text) in file.remarks() {
            let Some(arguments) = comments::allow(text) else { continue };
            let line = file.line_range(file.position(range.start(), Encoding::Utf8).line);
            let is_alone =
                file.slice(TextRange::new(line.start(), range.start())).trim().is_empty();
            let reach = if is_alone { file.piece_at(range.start()).module().range() } else { line };
            for word in arguments.words {
                allowances.push(Allowance { code: word.text.into(), reach: reach.into() });
            }
        }
        Allowances(allowances)
    }

    /// Whether they silence a code at some bytes of the file.
    pub fn allow(&self, code: &str, range: Range<usize>) -> bool {
        let covers = |reach: &Range<usize>| reach.start <= range.start && range.end <= reach.end;
        self.0.iter().any(|it| it.code == code && covers(&it.reach))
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
        let text = format!(";! allow {written}\nOpNop");
        let allowances = Allowances::of(&crate::Document::new(&text, Default::default()));
        let mut allowed = vec!["back-edge", "undefined-id"];
        allowed.retain(|code| allowances.allow(code, text.len() - 5..text.len()));
        assert_eq!(allowed.join(" "), codes, "{written}");
    }
}
