//! `run --init` and `run --record`, which write `;!` statements into a file.

use anyhow::Result;
use spvasm_grammar::counted;
use spvasm_run::Report;
use spvasm_script::{Problem, Script, starter_statements};
use spvasm_semantics::Module;
use spvasm_tree::Edit;

use super::loaded::Loaded;
use crate::cli::output;
use crate::project::{Status, files};

/// Writes the statements that a module lacks in order to run.
pub fn init(file: &Loaded, module: Module, entry: Option<&str>) -> Result<Status> {
    // A statement that cannot be read may be the very one that seems to be missing.
    let mut problems = Script::of(module).problems;
    problems.extend(spvasm_run::refusal(module));
    problems.extend(spvasm_script::missing_entry(module, entry));
    if !problems.is_empty() {
        return Ok(file.refuse(module, &problems));
    }
    let statements = starter_statements(module, entry);
    let mut edits = Vec::new();
    if !statements.is_empty() {
        edits.push(file.runnable.adding(module, &statements));
    }
    write(file, &edits, statements.len(), "statement")
}

/// Makes a module's expectations say what a run computed.
pub fn record(file: &Loaded, module: Module, report: &Report) -> Result<Status> {
    if report.skips_expectations {
        let why = "--record: this run differs from the one that the file describes";
        return Ok(file.refuse(module, &[Problem { usage: true, ..Problem::new(why) }]));
    }
    let recorded = report.record(module, &file.runnable.stem());
    let count = recorded.count;
    let edits = file.runnable.write_recorded_files(module, recorded)?;
    write(file, &edits, count, "expectation")
}

fn write(file: &Loaded, edits: &[Edit], count: usize, noun: &str) -> Result<Status> {
    let runnable = &file.runnable;
    if files::is_standard(&runnable.path) {
        runnable.write_statements(edits)?;
        return Ok(Status::Success);
    }
    let name = files::name(&runnable.statements.path);
    if edits.is_empty() {
        output::say(format_args!("{name} needs no {noun} written"));
    } else {
        runnable.write_statements(edits)?;
        output::say(format_args!("wrote {} in {name}", counted(count, noun)));
    }
    Ok(Status::Success)
}
