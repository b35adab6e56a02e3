//! Formatting a document or some of its lines.

use lsp_types::{DocumentFormattingParams, DocumentRangeFormattingParams, TextEdit};
use spvasm_semantics::TextRange;
use spvasm_tree::{Edit, apply_edits, format_edits};
use tower_lsp::jsonrpc::Result;

use super::errors::failure;
use super::file::File;

/// Small edits keep the cursor and marks in place, but editors apply many of them slowly.
const MOST_EDITS: usize = 10_000;

/// Answers `textDocument/formatting`. The style has no options.
pub fn document(file: &File, _: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
    format(file, None)
}

/// Answers `textDocument/rangeFormatting`.
pub fn range(file: &File, params: DocumentRangeFormattingParams) -> Result<Option<Vec<TextEdit>>> {
    format(file, Some(file.span(params.range)))
}

fn format(file: &File, within: Option<TextRange>) -> Result<Option<Vec<TextEdit>>> {
    let text = file.text();
    let mut edits = format_edits(&text, within).map_err(|why| {
        let line = file.lsp_range(why.range).start.line + 1;
        failure(format!("cannot format: on line {line}, {}", why.message))
    })?;
    if edits.len() > MOST_EDITS {
        edits = vec![joined(&text, &edits)];
    }
    Ok(Some(file.text_edits(edits)))
}

/// One edit that does the work of many, which are in order.
fn joined(text: &str, edits: &[Edit]) -> Edit {
    let range = edits[0].range.cover(edits[edits.len() - 1].range);
    let mut edited = apply_edits(&text[..range.end().into()], edits);
    Edit { range, text: edited.split_off(range.start().into()) }
}
