//! The validator: its pages and fixtures, its agreement with `spirv-val`, and its incrementality.

mod differential;
mod edits;
mod fixtures;
mod flags;
mod incremental;
mod layout;
mod lenience;
mod limits;
pub mod pages;
mod rechecks;
mod uniformity;
mod vuids;

use std::path::PathBuf;

use spvasm_semantics::{Document, Encoding, Settings};
use spvasm_tests::{feed, judge, root};
use spvasm_validate::{Code, Scope, Severity};

/// A finding, with its line counted from 0.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    line: u32,
    severity: Severity,
    code: Code,
    message: String,
}

fn findings(text: &str) -> Vec<Found> {
    let document = Document::new(text, Settings::default());
    let mut found = Vec::new();
    for finding in spvasm_validate::check(&document, Scope::all()).findings {
        let start = document.range(finding.place).start();
        found.push(Found {
            line: document.position(start, Encoding::Utf8).line,
            severity: finding.severity,
            code: finding.code,
            message: finding.message,
        });
    }
    found
}

/// Why the reference tools refuse a module under its own target, if they do.
fn refusal(text: &str) -> Option<String> {
    let document = Document::new(text, Settings::default());
    let target = document.modules().next().unwrap().target();
    let version = format!("spv{}", target.version);
    let mut done =
        feed(judge("spirv-as").args(["--target-env", &version, "-o", "-", "-"]), text.as_bytes());
    if done.status.success() {
        done = feed(judge("spirv-val").args(["--target-env", target.env.name, "-"]), &done.stdout);
    }
    if done.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&done.stderr).into_owned())
}

/// One module of a file.
struct ModuleText {
    path: PathBuf,
    /// Its first line in the file, counted from 0.
    first_line: u32,
    text: String,
}

impl ModuleText {
    /// `path:line` for one of its lines, counted from 0.
    fn location(&self, line: u32) -> String {
        format!("{}:{}", self.path.display(), self.first_line + line + 1)
    }
}

/// The modules of each `.spvasm` file in a folder of the repository.
fn modules_in(folder: &str) -> Vec<ModuleText> {
    let mut paths: Vec<_> =
        std::fs::read_dir(root().join(folder)).unwrap().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "spvasm"));
    paths.sort();
    let mut modules = Vec::new();
    for path in paths {
        let document = Document::new(&std::fs::read_to_string(&path).unwrap(), Settings::default());
        for range in document.modules().map(|module| module.range()) {
            let first_line = document.position(range.start(), Encoding::Utf8).line;
            modules.push(ModuleText {
                path: path.clone(),
                first_line,
                text: document.slice(range),
            });
        }
    }
    assert!(!modules.is_empty());
    modules
}

/// The number in an environment variable, if that is set.
fn number_from(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().expect("a number"))
}

fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
