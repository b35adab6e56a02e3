//! In `tests/fixtures/rules`, a line that ends in `; error[code]` or `; warning[code]` gets that finding, and no other
//! line gets any. `spirv-val` takes the module without its error lines, and refuses it with any one of them.

use std::collections::BTreeSet;

use super::{assert_no_faults, findings, modules_in, refusal};

const FOLDER: &str = "tests/fixtures/rules";

fn is_error(line: &str) -> bool {
    line.contains("; error[")
}

/// A module with at most one of its error lines.
fn keeping(text: &str, kept: Option<usize>) -> String {
    let lines = text.lines().enumerate().filter(|&(at, line)| !is_error(line) || kept == Some(at));
    lines.flat_map(|(_, line)| [line, "\n"]).collect()
}

/// Every fixture without its error lines.
pub fn valid_modules() -> impl Iterator<Item = String> {
    modules_in(FOLDER).into_iter().map(|(.., text)| keeping(&text, None))
}

#[test]
fn each_marked_line_gets_its_finding_and_no_other_line_any() {
    let mut faults = Vec::new();
    for (path, first, text) in modules_in(FOLDER) {
        let marks = |(line, at): (&str, u32)| {
            let words = line.split_once("; ").map_or("", |parts| parts.1).split([' ', ';', ',']);
            words
                .filter(|word| word.starts_with("error[") || word.starts_with("warning["))
                .map(|mark| (at, mark.to_owned()))
                .collect::<Vec<_>>()
        };
        let wanted: BTreeSet<_> = text.lines().zip(0..).flat_map(marks).collect();
        let mut seen = BTreeSet::new();
        for found in findings(&text) {
            let mark = (found.line, format!("{:?}[{}]", found.severity, found.code).to_lowercase());
            if !wanted.contains(&mark) {
                faults.push(format!(
                    "{}:{}: unexpected {}: {}",
                    path.display(),
                    first + found.line + 1,
                    mark.1,
                    found.message
                ));
            }
            seen.insert(mark);
        }
        faults.extend(
            wanted
                .difference(&seen)
                .map(|(at, mark)| format!("{}:{}: no {mark}", path.display(), first + at + 1)),
        );
    }
    assert_no_faults(&faults);
}

#[test]
fn spirv_val_refuses_exactly_the_error_lines() {
    let mut faults = Vec::new();
    for (path, first, text) in modules_in(FOLDER) {
        faults.extend(
            refusal(&keeping(&text, None))
                .map(|why| format!("{}:{}: refused: {why}", path.display(), first + 1)),
        );
        for (at, _) in text.lines().enumerate().filter(|(_, line)| is_error(line)) {
            if refusal(&keeping(&text, Some(at))).is_none() {
                faults.push(format!(
                    "{}:{}: spirv-val takes this line",
                    path.display(),
                    first as usize + at + 1
                ));
            }
        }
    }
    assert_no_faults(&faults);
}
