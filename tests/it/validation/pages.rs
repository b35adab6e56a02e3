//! Each rule's page is a test: its wrong example gives its code, its right one is clean, and
//! `spirv-val` agrees.

use spvasm_validate::{Code, Severity, code};

use super::{assert_no_faults, findings, refusal};

/// The codes that checking a text never gives. The tests of running, of binaries and of the editor
/// cover them.
const NOT_FROM_TEXT: [Code; 5] = [
    code::DEVICE_MISMATCH,
    code::SUBGROUP_DEPENDENCE,
    code::FAILED_EXPECTATION,
    code::MALFORMED_BINARY,
    code::UNUSED_ID,
];

/// The codes whose pages have examples to check. The simulator's tests run those of the faults.
pub fn codes() -> impl Iterator<Item = Code> {
    let is_fault = |code: &Code| spvasm_simulator::code::ALL.contains(&code.name());
    Code::all().filter(move |code| !NOT_FROM_TEXT.contains(code) && !is_fault(code))
}

/// The example under a heading of a page.
pub fn example(code: Code, heading: &str) -> &'static str {
    let Some((_, section)) = code.page().split_once(&format!("\n## {heading}\n")) else {
        panic!("{code} has no {heading}");
    };
    let Some((_, after_fence)) = section.split_once("```spvasm\n") else {
        panic!("{code} has no example");
    };
    after_fence.split("```").next().unwrap()
}

#[test]
fn each_wrong_example_gives_its_code_and_each_right_one_nothing() {
    let mut faults = Vec::new();
    for code in codes() {
        let wrong = example(code, "Wrong");
        let right = example(code, "Right");
        let document = spvasm_semantics::Document::new(wrong, Default::default());
        let given = spvasm_ide::diagnostics::diagnostics(&document, usize::MAX, 0.into()).items;
        match given.iter().filter(|item| item.code == code).map(|item| item.severity).min() {
            None => faults.push(format!("{code}: the wrong example gives {given:?}")),
            Some(severity) if (severity == Severity::Error) != refusal(wrong).is_some() => {
                faults.push(format!(
                    "{code}: it is {severity:?}, but spirv-val says {:?}",
                    refusal(wrong)
                ));
            }
            Some(_) => {}
        }
        if let Some(found) = findings(right).first() {
            faults.push(format!("{code}: the right example gives {found:?}"));
        }
        if let Some(why) = refusal(right) {
            faults.push(format!("{code}: spirv-val refuses the right example: {why}"));
        }
    }
    assert_no_faults(&faults);
}

/// `UPDATE_EXPECT=1` rewrites it.
#[test]
fn the_index_of_rules_is_fresh() {
    let path = spvasm_tests::root().join("docs/rules.md");
    let old = std::fs::read_to_string(&path).unwrap();
    let head = "| Code | Meaning |\n|---|---|\n";
    let (introduction, _table) = old.split_once(head).unwrap();
    let mut new = format!("{introduction}{head}");
    for code in Code::all() {
        let after_title = code.page().split("\n\n").nth(1).unwrap();
        let summary = after_title.replace('\n', " ").replace('|', "\\|");
        let sentence = summary.split_inclusive(". ").next().unwrap().trim_end();
        new += &format!("| [`{code}`](../server/validate/pages/{code}.md) | {sentence} |\n");
    }
    expect_test::expect_file![path].assert_eq(&new);
}
