//! Results as JUnit XML: a suite for each file, and a case for each expectation.

use std::fmt::{Error, Write};

use super::{Case, Outcome, Suite};

pub fn render(suites: &[Suite]) -> Result<String, Error> {
    let mut out = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    writeln!(
        out,
        "<testsuites name=\"spvasm\" {}>",
        counts(suites.iter().flat_map(|it| &it.cases))
    )?;
    for suite in suites {
        let file = escape(&suite.name);
        let seconds = suite.time.as_secs_f64();
        writeln!(
            out,
            "  <testsuite name=\"{file}\" {} time=\"{seconds:.3}\">",
            counts(suite.cases.iter())
        )?;
        for Case { name, line, outcome } in &suite.cases {
            write!(
                out,
                "    <testcase name=\"{}\" classname=\"{file}\" file=\"{file}\" line=\"{line}\"",
                escape(name)
            )?;
            let mut fault = |tag: &str, why: &str| {
                let first = escape(why.lines().next().unwrap_or_default());
                writeln!(
                    out,
                    ">\n      <{tag} message=\"{first}\">{}</{tag}>\n    </testcase>",
                    escape(why)
                )
            };
            match outcome {
                Outcome::Failed(why) => fault("failure", why)?,
                Outcome::NotRun(why) => fault("error", &why.message)?,
                Outcome::Passed => writeln!(out, "/>")?,
            }
        }
        if !suite.printed.is_empty() {
            writeln!(out, "    <system-out>{}</system-out>", escape(&suite.printed.join("\n")))?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    Ok(out + "</testsuites>\n")
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let failures = cases.clone().filter(|it| matches!(it.outcome, Outcome::Failed(_))).count();
    let errors = cases.clone().filter(|it| matches!(it.outcome, Outcome::NotRun(_))).count();
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\"", cases.count())
}

/// XML has no way at all to write most control characters, so they are replaced.
fn escape(text: &str) -> String {
    let text = super::inert(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
