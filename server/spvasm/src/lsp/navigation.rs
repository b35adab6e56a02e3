//! Requests that lead from one place to others.

use lsp_types::{GotoDefinitionParams, GotoDefinitionResponse};
use spvasm_ide::navigation;
use tower_lsp::jsonrpc::Result;

use super::File;

/// Answers `textDocument/definition`.
pub fn definition(file: &File, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
    let found = navigation::definition(file, file.at(params.text_document_position_params.position));
    Ok((!found.is_empty()).then(|| file.locations(found).into()))
}
