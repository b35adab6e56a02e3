//! Each of Vulkan's rules for modules and for built-ins is checked, or has a reason why it is not.
//!
//! `UPDATE_EXPECT=1` rewrites the list in `docs/vuids.md` and the counts in `docs/warnings.md`.

mod builtins;
mod evidence;
mod registry;

use std::collections::BTreeMap;

use spvasm_tests::root;
use spvasm_validate::Severity;

use self::evidence::{Evidence, Outcome};
use self::registry::{Kind, Rule};
use super::assert_no_faults;

const UNCHECKED: &str = "tests/fixtures/vuids/unchecked.txt";

/// The reason for each VUID in the file. A line that ends in a colon gives that of those below it.
fn reasons() -> BTreeMap<String, String> {
    let mut reasons = BTreeMap::new();
    let mut reason = "";
    let text = std::fs::read_to_string(root().join(UNCHECKED)).unwrap();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_suffix(':') {
            Some(heading) => reason = heading,
            None => assert_eq!(reasons.insert(line.to_owned(), reason.to_owned()), None, "{line}"),
        }
    }
    reasons
}

#[test]
fn each_rule_is_checked_or_has_a_reason() {
    let rules = registry::rules();
    let evidence = Evidence::gather(&rules);
    let mut reasons = reasons();
    let mut outcomes = Vec::new();
    let mut faults = Vec::new();
    for rule in &rules {
        match (evidence.outcome(rule), reasons.remove(&rule.vuid)) {
            (Some(outcome), None) => outcomes.push((rule, outcome)),
            (None, Some(reason)) => outcomes.push((rule, Outcome::Unchecked(reason))),
            (Some(_), Some(_)) => {
                faults.push(format!("{} is checked: take it out of {UNCHECKED}", rule.vuid))
            }
            (None, None) => {
                faults.push(format!("{} needs a fixture, or a reason in {UNCHECKED}", rule.vuid))
            }
        }
    }
    faults.extend(reasons.keys().map(|vuid| format!("{vuid} is not in the registry")));
    assert_no_faults(&faults);
    assert_fresh("docs/warnings.md", "| Rules | All |", "\n\n", &counts(&outcomes));
    assert_fresh("docs/vuids.md", "## ", "\0", &lists(&outcomes));
}

/// Compares the part of a page from `start` to `end`, or to its own end, with what it should be.
fn assert_fresh(page: &str, start: &str, end: &str, part: &str) {
    let path = root().join(page);
    let old = std::fs::read_to_string(&path).unwrap();
    let (before, rest) = old.split_at(old.find(start).unwrap());
    let after = rest.find(end).map_or("\n", |at| &rest[at..]);
    expect_test::expect_file![path].assert_eq(&format!("{before}{}{after}", part.trim_end()));
}

fn counts(outcomes: &[(&Rule, Outcome)]) -> String {
    let mut table =
        "| Rules | All | Errors | Warnings | Not checked |\n|---|---|---|---|---|\n".to_owned();
    for kind in Kind::ALL {
        let mut errors = 0;
        let mut warnings = 0;
        let mut unchecked = 0;
        for (_, outcome) in outcomes.iter().filter(|(rule, _)| rule.kind == kind) {
            match outcome {
                Outcome::Shown(Severity::Error, _) | Outcome::Cited => errors += 1,
                Outcome::Shown(Severity::Warning, _) => warnings += 1,
                Outcome::Unchecked(_) => unchecked += 1,
            }
        }
        let all = errors + warnings + unchecked;
        table += &format!("| {} | {all} | {errors} | {warnings} | {unchecked} |\n", kind.title());
    }
    table
}

fn lists(outcomes: &[(&Rule, Outcome)]) -> String {
    let mut page = String::new();
    for kind in Kind::ALL {
        let mut numbers = BTreeMap::<&Outcome, Vec<&str>>::new();
        for (rule, outcome) in outcomes.iter().filter(|(rule, _)| rule.kind == kind) {
            numbers.entry(outcome).or_default().push(rule.number());
        }
        page += &format!("## {}\n\n| Outcome | VUIDs |\n|---|---|\n", kind.title());
        for (outcome, mut numbers) in numbers {
            let label = match outcome {
                Outcome::Shown(severity, code) => {
                    format!("{severity:?} [`{code}`](../server/validate/pages/{code}.md)")
                }
                Outcome::Cited => "Error, which no fixture shows".to_owned(),
                Outcome::Unchecked(reason) => format!("Not checked. {reason}."),
            };
            numbers.sort_unstable();
            page += &format!("| {label} | {} |\n", numbers.join(" "));
        }
        page += "\n";
    }
    page
}
