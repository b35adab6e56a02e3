//! Edits that the client is to make.

use std::collections::HashMap;

use lsp_types::{
    DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextEdit,
    Url, WorkspaceEdit,
};
use spvasm_tree::Edit;
use tower_lsp::jsonrpc::Result;

use super::errors::failure;
use super::file::File;
use super::server::Server;
use super::session::Session;

/// Edits of a document. A client that takes versions refuses them if the document has changed
/// since.
pub fn workspace_edit(file: &File, edits: Vec<Edit>) -> WorkspaceEdit {
    versioned_edit(&file.session, &file.uri, file.revision.version, file.text_edits(edits))
}

/// Edits of one version of a document.
pub fn versioned_edit(
    session: &Session,
    uri: &Url,
    version: i32,
    edits: Vec<TextEdit>,
) -> WorkspaceEdit {
    let uri = uri.clone();
    if !session.abilities.workspace.takes_versioned_edits {
        return WorkspaceEdit::new(HashMap::from([(uri, edits)]));
    }
    let changes = TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier::new(uri, version),
        edits: edits.into_iter().map(OneOf::Left).collect(),
    };
    let document_changes = Some(DocumentChanges::Edits(vec![changes]));
    WorkspaceEdit { document_changes, ..Default::default() }
}

/// `spvasm.applyEdit`, which a code action calls in a client that takes only commands.
pub async fn apply(server: &Server, edit: WorkspaceEdit) -> Result<()> {
    let answer = server.client.apply_edit(edit).await?;
    if !answer.applied {
        return Err(failure(answer.failure_reason.as_deref().unwrap_or("the edit was refused")));
    }
    Ok(())
}
