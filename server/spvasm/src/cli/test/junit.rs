//! Results as JUnit XML: a suite for each file, and a case for each expectation.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite, XmlString};

use super::suite::{Case, Outcome, Suite};
use crate::cli::output::printable;

pub fn render(suites: &[Suite]) -> Result<String> {
    let mut report = Report::new("spvasm");
    report.add_test_suites(suites.iter().map(test_suite));
    Ok(report.to_string()?)
}

fn test_suite(suite: &Suite) -> TestSuite {
    let mut converted = TestSuite::new(xml_text(&suite.name));
    converted.set_time(suite.time);
    for case in &suite.cases {
        converted.add_test_case(test_case(&suite.name, case));
    }
    if !suite.printed.is_empty() {
        converted.set_system_out(xml_text(&suite.printed.join("\n")));
    }
    converted
}

fn test_case(file: &str, case: &Case) -> TestCase {
    let status = match &case.outcome {
        Outcome::Passed => TestCaseStatus::success(),
        Outcome::Failed(why) => non_success(NonSuccessKind::Failure, why),
        Outcome::NotRun(problem) => non_success(NonSuccessKind::Error, &problem.message),
        Outcome::Skipped(why) => {
            let mut status = TestCaseStatus::skipped();
            status.set_message(xml_text(why));
            status
        }
    };
    let mut converted = TestCase::new(xml_text(&case.name), status);
    converted.set_classname(xml_text(file));
    converted.extra.insert("file".into(), xml_text(file));
    converted.extra.insert("line".into(), case.line.to_string().into());
    converted
}

fn non_success(kind: NonSuccessKind, why: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(xml_text(why.lines().next().unwrap_or_default()));
    status.set_description(xml_text(why));
    status
}

/// The text with U+FFFD for the characters that XML cannot hold.
fn xml_text(text: &str) -> XmlString {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").into()
}
