//! Each rule's page is a test: its wrong example gives its code, its right one is clean, and `spirv-val` agrees.

use spvasm_validate::{Code, Severity, code};

use super::{assert_no_faults, findings, refusal};

/// The codes that checking a text never gives. The tests of running, of binaries and of the editor cover them.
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
    let section = code
        .page()
        .split_once(&format!("\n## {heading}\n"))
        .unwrap_or_else(|| panic!("{code} has no {heading}"))
        .1;
    section
        .split("```spvasm\n")
        .nth(1)
        .and_then(|rest| rest.split("```").next())
        .unwrap_or_else(|| panic!("{code} has no example"))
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
        faults.extend(
            findings(right)
                .first()
                .map(|found| format!("{code}: the right example gives {found:?}")),
        );
        faults.extend(
            refusal(right).map(|why| format!("{code}: spirv-val refuses the right example: {why}")),
        );
    }
    assert_no_faults(&faults);
}

/// `UPDATE_EXPECT=1` rewrites it.
#[test]
fn the_index_of_rules_is_fresh() {
    let path = spvasm_tests::root().join("docs/rules.md");
    let old = std::fs::read_to_string(&path).unwrap();
    let head = "| Code | Meaning |\n|---|---|\n";
    let row = |code: Code| {
        let summary =
            code.page().split("\n\n").nth(1).unwrap().replace('\n', " ").replace('|', "\\|");
        let sentence = summary.split_inclusive(". ").next().unwrap().trim_end();
        format!("| [`{code}`](../server/validate/pages/{code}.md) | {sentence} |\n")
    };
    let new = format!(
        "{}{head}{}",
        old.split_once(head).unwrap().0,
        Code::all().map(row).collect::<String>()
    );
    expect_test::expect_file![path].assert_eq(&new);
}
