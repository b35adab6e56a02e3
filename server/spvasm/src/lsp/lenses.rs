//! The code lenses that run and trace a compute entry point.

use lsp_types::{CodeLens, CodeLensParams, Command};
use serde_json::json;
use spvasm_grammar::ExecutionModel;
use spvasm_ide::walk;
use tower_lsp::jsonrpc::Result;

use super::file::File;

/// The most entry points that get lenses.
const LIMIT: usize = 1_000;

/// Answers `textDocument/codeLens`.
pub fn lenses(file: &File, _: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
    let entries = file.modules().flat_map(|module| module.entry_points());
    let entries: Vec<_> =
        entries.filter(|entry| entry.model == ExecutionModel::GLCompute).take(LIMIT).collect();
    let ranges = walk::ranges(file, entries.iter().map(|entry| entry.inst.into()))
        .into_iter()
        .map(file.lsp_ranges());
    let lenses = entries.iter().zip(ranges).flat_map(|(entry, range)| {
        [("Run", "spvasm.run"), ("Trace", "spvasm.trace")].map(|(title, command)| {
            let argument = json!({"uri": file.uri, "entry": entry.name});
            CodeLens {
                range,
                command: Some(Command::new(title.into(), command.into(), Some(vec![argument]))),
                data: None,
            }
        })
    });
    Ok(Some(lenses.collect()))
}
