//! In `tests/fixtures/rules`, a line that ends in `; error[code]` or `; warning[code]` gets that
//! finding, and no other line gets any. `spirv-val` takes the module without its error lines, and
//! refuses it with any one of them.

use std::collections::BTreeSet;

use super::{assert_no_faults, findings, modules_in, refusal};

const FOLDER: &str = "tests/fixtures/rules";

fn is_error(line: &str) -> bool {
    line.contains("; error[")
}

/// A module with at most one of its error lines.
fn keeping(text: &str, kept: Option<u32>) -> String {
    let mut module = String::new();
    for (line, number) in text.lines().zip(0..) {
        if !is_error(line) || kept == Some(number) {
            module += line;
            module += "\n";
        }
    }
    module
}

/// A finding as a fixture's comment states it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mark {
    line: u32,
    /// Such as `error[operand-type]`.
    text: String,
}

fn marks_in(text: &str) -> BTreeSet<Mark> {
    let mut marks = BTreeSet::new();
    for (content, line) in text.lines().zip(0..) {
        let Some((_code, comment)) = content.split_once("; ") else { continue };
        for word in comment.split([' ', ';', ',']) {
            if word.starts_with("error[") || word.starts_with("warning[") {
                marks.insert(Mark { line, text: word.to_owned() });
            }
        }
    }
    marks
}

/// Every fixture without its error lines.
pub fn valid_modules() -> impl Iterator<Item = String> {
    modules_in(FOLDER).into_iter().map(|module| keeping(&module.text, None))
}

#[test]
fn each_marked_line_gets_its_finding_and_no_other_line_any() {
    let mut faults = Vec::new();
    for module in modules_in(FOLDER) {
        let wanted = marks_in(&module.text);
        let mut seen = BTreeSet::new();
        for found in findings(&module.text) {
            let text = format!("{:?}[{}]", found.severity, found.code).to_lowercase();
            let mark = Mark { line: found.line, text };
            if !wanted.contains(&mark) {
                let location = module.location(mark.line);
                faults.push(format!("{location}: unexpected {}: {}", mark.text, found.message));
            }
            seen.insert(mark);
        }
        for mark in wanted.difference(&seen) {
            faults.push(format!("{}: no {}", module.location(mark.line), mark.text));
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn spirv_val_refuses_exactly_the_error_lines() {
    let mut faults = Vec::new();
    for module in modules_in(FOLDER) {
        if let Some(why) = refusal(&keeping(&module.text, None)) {
            faults.push(format!("{}: refused: {why}", module.location(0)));
        }
        for (line, number) in module.text.lines().zip(0..) {
            if is_error(line) && refusal(&keeping(&module.text, Some(number))).is_none() {
                faults.push(format!("{}: spirv-val takes this line", module.location(number)));
            }
        }
    }
    assert_no_faults(&faults);
}
