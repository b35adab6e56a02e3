//! Opening, editing and closing documents. Nothing here awaits, so edits keep their order.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use lsp_types::{
    DidChangeTextDocumentParams, MessageType, TextDocumentContentChangeEvent, TextDocumentItem, Url,
};
use spvasm_ide::config::Configs;
use spvasm_semantics::{Document, Encoding, TextSize};

use super::file::{OpenDocument, Revision, span};
use super::server::Server;
use super::settings::{self, Resolved};
use super::threads::lock;

impl Server {
    pub fn open(&self, item: TextDocumentItem) {
        let configs = Configs::default();
        let Resolved { settings, config_error } =
            settings::resolve(&configs, &self.session(), &item.uri);
        self.watch_outside_workspace(&configs);
        let mut open = OpenDocument::new(Document::new(&item.text, settings), item.version);
        open.config_error = config_error;
        lock(&self.documents).insert(item.uri.clone(), open);
        self.diagnostics_changed(item.uri);
    }

    pub fn change(&self, params: DidChangeTextDocumentParams) {
        let uri = params.text_document.uri;
        let version = params.text_document.version;
        let encoding = self.session().encoding;
        let mut documents = lock(&self.documents);
        let Some(open) = documents.get_mut(&uri) else { return };
        let edit = || apply(&mut open.document, params.content_changes, encoding);
        let edited = catch_unwind(AssertUnwindSafe(edit));
        self.diagnostics_changed(uri.clone());
        match edited {
            Ok(focus) => {
                open.revision = Arc::new(Revision { version, focus, ..Revision::default() })
            }
            Err(panic) => {
                // Its text may now differ from the client's, and an edit computed from that would damage the file.
                documents.remove(&uri);
                let message = format!("spvasm lost track of {uri}. Close it and open it again.");
                self.tell(MessageType::ERROR, message);
                resume_unwind(panic);
            }
        }
    }

    pub fn close(&self, uri: Url) {
        let closed = lock(&self.documents).remove(&uri);
        if let Some(mut closed) = closed {
            closed.document.cancel();
        }
        self.diagnostics_changed(uri);
    }
}

/// Makes the changes in order, and gives the place of the last one that has a range.
fn apply(
    document: &mut Document,
    changes: Vec<TextDocumentContentChangeEvent>,
    encoding: Encoding,
) -> TextSize {
    let mut focus = TextSize::default();
    for change in changes {
        match change.range {
            Some(range) => {
                let range = span(document, encoding, range);
                document.edit(range, &change.text);
                focus = range.start();
            }
            None => document.set_text(&change.text),
        }
    }
    focus
}
