//! A file's folds and selections.

use lsp_types::*;
use spvasm_ide::reading::folding::{folding_ranges, selection_ranges};
use tower_lsp::jsonrpc::Result;

use super::file::File;

/// The most folds. VS Code itself folds no more.
const MOST_FOLDS: u64 = 5_000;

/// How many of a selection's outermost and innermost steps are kept. Each step nests the answer
/// deeper, and JSON parsers refuse much more than this.
const OUTER_STEPS: usize = 2;
const INNER_STEPS: usize = 32;

/// Answers `textDocument/foldingRange`.
pub fn folds(file: &File, _: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
    let limit = file.session.abilities.most_folds.unwrap_or(MOST_FOLDS).min(MOST_FOLDS);
    let mut convert = file.lsp_ranges();
    let mut folds = Vec::new();
    for range in folding_ranges(file, limit as usize) {
        let Range { start, end } = convert(range);
        if start.line < end.line {
            let start_line = start.line;
            folds.push(FoldingRange { start_line, end_line: end.line, ..Default::default() });
        }
    }
    Ok(Some(folds))
}

/// Answers `textDocument/selectionRange`.
pub fn selections(
    file: &File,
    params: SelectionRangeParams,
) -> Result<Option<Vec<SelectionRange>>> {
    Ok(Some(params.positions.into_iter().map(|position| selection(file, position)).collect()))
}

fn selection(file: &File, position: Position) -> SelectionRange {
    let mut steps = selection_ranges(file, file.at(position));
    if steps.len() > OUTER_STEPS + INNER_STEPS {
        steps.drain(OUTER_STEPS..steps.len() - INNER_STEPS);
    }
    let mut convert = file.lsp_ranges();
    let mut selection = None;
    for step in steps {
        let parent = selection.map(Box::new);
        selection = Some(SelectionRange { range: convert(step), parent });
    }
    // The protocol wants a range that holds the position, even if there is nothing to select.
    selection.unwrap_or(SelectionRange { range: Range::new(position, position), parent: None })
}
