//! The validator: its pages and fixtures, its agreement with `spirv-val`, and its incrementality.

mod differential;
mod edits;
mod fixtures;
mod incremental;
mod layout;
mod lenience;
mod limits;
pub mod pages;
mod rechecks;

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
    let found = spvasm_validate::check(&document, Scope::all()).findings.into_iter();
    found
        .map(|finding| Found {
            line: document.position(document.range(finding.place).start(), Encoding::Utf8).line,
            severity: finding.severity,
            code: finding.code,
            message: finding.message,
        })
        .collect()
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
    (!done.status.success()).then(|| String::from_utf8_lossy(&done.stderr).into_owned())
}

/// The modules of each `.spvasm` file in a folder of the repository, with the file's path and their first line.
fn modules_in(folder: &str) -> Vec<(PathBuf, u32, String)> {
    let mut paths: Vec<_> =
        std::fs::read_dir(root().join(folder)).unwrap().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "spvasm"));
    paths.sort();
    let mut modules = Vec::new();
    for path in paths {
        let document = Document::new(&std::fs::read_to_string(&path).unwrap(), Settings::default());
        for range in document.modules().map(|module| module.range()) {
            modules.push((
                path.clone(),
                document.position(range.start(), Encoding::Utf8).line,
                document.slice(range),
            ));
        }
    }
    assert!(!modules.is_empty());
    modules
}

fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
