//! Records a run's results as expectations.

use anyhow::{Result, ensure};
use lsp_types::TextEdit;
use serde::{Deserialize, Serialize};
use spvasm_run::Report;
use spvasm_semantics::Module;

use super::results::Text;
use crate::project::runnable::Runnable;

/// What was recorded.
#[derive(Serialize, Deserialize)]
pub struct Recording {
    /// How many expectations are new or changed.
    pub count: usize,
    /// The edits of the open document, which are yet to be made.
    pub edits: Vec<TextEdit>,
}

/// Writes the files of large values and, for a binary, the file of statements.
pub fn write(
    runnable: &Runnable,
    file: Text,
    module: Module,
    report: &Report,
) -> Result<Recording> {
    ensure!(file.view.is_none(), "expectations cannot be recorded inside a host file");
    ensure!(!report.skips_expectations, "this run differs from the one that the file describes");
    ensure!(report.failing_faults().next().is_none(), "the run has faults; mend those first");
    let recorded = report.record(module, &runnable.stem());
    ensure!(
        recorded.files.is_empty() || runnable.path.is_absolute(),
        "save the file first: large results are written beside it"
    );
    let count = recorded.count;
    let mut edits = runnable.write_recorded_files(module, recorded)?;
    if runnable.is_binary() && !edits.is_empty() {
        runnable.write_statements(&edits)?;
        edits.clear();
    }
    let for_client =
        |edit: spvasm_tree::Edit| TextEdit::new(file.range(&edit.range.into()), edit.text);
    Ok(Recording { count, edits: edits.into_iter().map(for_client).collect() })
}
