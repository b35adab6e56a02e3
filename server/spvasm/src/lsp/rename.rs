//! Renaming an id.

use lsp_types::*;
use spvasm_ide::changing::rename as ide;
use tower_lsp::jsonrpc::Result;

use super::abilities::Abilities;
use super::edits::workspace_edit;
use super::errors::failure;
use super::file::File;

/// What the server offers of renaming. Only a client that prepares may be given options.
pub fn options(abilities: &Abilities) -> OneOf<bool, RenameOptions> {
    if !abilities.prepares_rename {
        return OneOf::Left(true);
    }
    OneOf::Right(RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    })
}

/// Answers `textDocument/prepareRename`.
pub fn prepare(
    file: &File,
    params: TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>> {
    let name = ide::prepare_rename(file, file.at(params.position));
    Ok(name.map(|range| PrepareRenameResponse::Range(file.lsp_range(range))))
}

/// Answers `textDocument/rename`.
pub fn rename(file: &File, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
    let offset = file.at(params.text_document_position.position);
    let edits = ide::rename(file, offset, &params.new_name).map_err(failure)?;
    Ok(Some(workspace_edit(file, edits)))
}
