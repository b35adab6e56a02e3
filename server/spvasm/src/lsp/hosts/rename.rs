//! Renaming in a host file. An id of a constant string is renamed in every region that names that
//! string.

use std::collections::BTreeMap;
use std::sync::Arc;

use lsp_types::{RenameParams, WorkspaceEdit};
use spvasm_ide::changing::rename::rename as rename_in;
use spvasm_semantics::{TextRange, TextSize};
use tower_lsp::jsonrpc::Result;

use super::aim::Aim;
use super::open::OpenHost;
use super::positions;
use crate::lsp::edits::versioned_edit;
use crate::lsp::errors::failure;
use crate::lsp::session::Session;

/// Answers `textDocument/rename`.
pub fn rename(
    host: &OpenHost,
    session: &Arc<Session>,
    params: &RenameParams,
) -> Result<Option<WorkspaceEdit>> {
    let uri = &params.text_document_position.text_document.uri;
    let regions = host.file.regions();
    let cursor =
        Aim::At(params.text_document_position.position).bytes(&host.file, session.encoding);
    let Some(first) = host.file.region_at(cursor.start()) else { return Ok(None) };

    let mut is_reached = vec![false; regions.len()];
    is_reached[first] = true;
    let mut pending = vec![(first, cursor.start())];
    let mut edits: BTreeMap<TextSize, spvasm_tree::Edit> = BTreeMap::new();
    while let Some((index, place)) = pending.pop() {
        let region = &regions[index];
        let file = host.region(index, TextRange::empty(place), uri, session)?;
        let offset = region.offset(place).unwrap_or_default();
        let renamed = rename_in(&file, offset, &params.new_name).map_err(failure)?;
        for edit in region.host_edits(host.file.text(), &renamed).map_err(failure)? {
            let place = edit.range.start();
            for (other, region) in regions.iter().enumerate() {
                if !is_reached[other]
                    && region.range().end() >= place
                    && region.offset(place).is_some()
                {
                    is_reached[other] = true;
                    pending.push((other, place));
                }
            }
            edits.insert(place, edit);
        }
    }
    let convert = |edit: spvasm_tree::Edit| {
        lsp_types::TextEdit::new(
            positions::range(&host.file, session.encoding, edit.range),
            edit.text,
        )
    };
    let edits = edits.into_values().map(convert).collect();
    Ok(Some(versioned_edit(session, uri, host.revision.version, edits)))
}
