//! What shows that a rule is checked.

use std::collections::BTreeMap;
use std::path::Path;

use spvasm_semantics::{Document, Encoding, Settings};
use spvasm_tests::root;
use spvasm_validate::{Code, Finding, Scope, Severity};

use super::builtins;
use super::registry::Rule;
use crate::validation::{modules_in, pages};

/// What becomes of a rule.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// A module of the tests gets a finding for it.
    Shown(Severity, Code),
    /// The source of an error cites it.
    Cited,
    /// It is not checked, for this reason.
    Unchecked(String),
}

#[derive(Default)]
pub struct Evidence {
    /// By the whole VUID that a finding cites, or by the number that a fixture's line `covers`.
    shown: BTreeMap<String, Outcome>,
    /// The source of all the rules.
    source: String,
}

impl Evidence {
    pub fn gather(rules: &[Rule]) -> Evidence {
        let mut evidence = Evidence::default();
        for folder in ["tests/fixtures/rules", "tests/fixtures/vuids"] {
            for module in modules_in(folder) {
                evidence.check(&module.text);
            }
        }
        for code in pages::codes() {
            evidence.check(pages::example(code, "Wrong"));
        }
        for module in builtins::modules(rules) {
            evidence.check(&module);
        }
        evidence.read_source(&root().join("server/validate/src/rules"));
        evidence
    }

    pub fn outcome(&self, rule: &Rule) -> Option<Outcome> {
        if let Some(shown) = self.shown.get(&rule.vuid).or(self.shown.get(rule.number())) {
            return Some(shown.clone());
        }
        // `standalone!` takes a VUID's end, and some rules choose among numbers.
        let is_cited = self.source.contains(&format!("{}\"", rule.number()));
        if is_cited { Some(Outcome::Cited) } else { None }
    }

    fn check(&mut self, text: &str) {
        let document = Document::new(text, Settings::default());
        let findings = spvasm_validate::check(&document, Scope::all()).findings;
        for finding in &findings {
            if let Some(vuid) = &finding.vuid {
                self.add(vuid, finding);
            }
        }
        let line_of = |finding: &Finding| {
            document.position(document.range(finding.place).start(), Encoding::Utf8).line
        };
        for (line, number) in text.lines().zip(0..) {
            let Some((_, covered)) = line.split_once("; covers ") else { continue };
            let finding = findings.iter().find(|finding| line_of(finding) == number);
            self.add(covered, finding.unwrap_or_else(|| panic!("no finding for `{line}`")));
        }
    }

    /// A rule that is an error in some cases and a warning in others counts as an error.
    fn add(&mut self, name: &str, finding: &Finding) {
        let outcome = Outcome::Shown(finding.severity, finding.code);
        let known = self.shown.entry(name.to_owned()).or_insert(outcome.clone());
        *known = outcome.min(known.clone());
    }

    fn read_source(&mut self, folder: &Path) {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                self.read_source(&path);
            } else {
                self.source += &std::fs::read_to_string(path).unwrap();
            }
        }
    }
}
