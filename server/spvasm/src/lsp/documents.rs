//! Opening, editing and closing documents. Nothing here awaits, so edits keep their order.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use lsp_types::{DidChangeTextDocumentParams, MessageType, TextDocumentItem, Url};
use spvasm_ide::config::Configs;
use spvasm_semantics::Document;

use super::file::{Revision, span};
use super::server::{Session, lock};
use super::{File, Server, settings};

/// An open document.
pub(super) struct Open {
    document: Document,
    revision: Arc<Revision>,
    tokens: Arc<super::tokens::LastTokens>,
    config_error: Option<Arc<str>>,
}

impl Open {
    pub(super) fn file(&self, uri: &Url, session: Arc<Session>) -> File {
        let revision = self.revision.clone();
        let config_error = self.config_error.clone();
        File {
            snapshot: self.document.snapshot(),
            uri: uri.clone(),
            revision,
            tokens: self.tokens.clone(),
            session,
            config_error,
        }
    }
}

impl Server {
    pub(super) fn open(&self, item: TextDocumentItem) {
        let (settings, config_error) =
            settings::resolve(&Configs::default(), &self.session(), &item.uri);
        let revision = Arc::new(Revision { version: item.version, ..Default::default() });
        let open = Open {
            document: Document::new(&item.text, settings),
            revision,
            tokens: Arc::default(),
            config_error,
        };
        lock(&self.documents).insert(item.uri.clone(), open);
        self.diagnostics_changed(item.uri);
    }

    pub(super) fn change(&self, params: DidChangeTextDocumentParams) {
        let uri = params.text_document.uri;
        let session = self.session();
        let mut documents = lock(&self.documents);
        let Some(Open { document, revision, .. }) = documents.get_mut(&uri) else { return };
        let mut next = Revision { version: params.text_document.version, ..Default::default() };
        let edited = catch_unwind(AssertUnwindSafe(|| {
            for change in params.content_changes {
                match change.range.map(|range| span(document, &session, range)) {
                    Some(range) => {
                        document.edit(range, &change.text);
                        next.focus = range.start();
                    }
                    None => document.set_text(&change.text),
                }
            }
        }));
        *revision = Arc::new(next);
        self.diagnostics_changed(uri.clone());
        if let Err(panic) = edited {
            // Its text may now differ from the client's, and an edit computed from that would damage the file.
            documents.remove(&uri);
            self.tell(
                MessageType::ERROR,
                format!("spvasm lost track of {uri}. Close it and open it again."),
            );
            resume_unwind(panic);
        }
    }

    pub(super) fn close(&self, uri: Url) {
        if let Some(mut open) = lock(&self.documents).remove(&uri) {
            open.document.cancel();
        }
        self.diagnostics_changed(uri);
    }

    /// Reads every `spvasm.toml` again, and gives each document its settings. It tells whether any changed.
    pub(super) fn reconfigure(&self) -> bool {
        let configs = Configs::default();
        let session = self.session();
        let mut changed = false;
        for (uri, open) in lock(&self.documents).iter_mut() {
            let (settings, config_error) = settings::resolve(&configs, &session, uri);
            if (&settings, &config_error) != (open.document.settings(), &open.config_error) {
                open.document.cancel();
                open.document.set_settings(settings);
                (open.config_error, changed) = (config_error, true);
                self.diagnostics_changed(uri.clone());
            }
        }
        changed
    }

    /// Shows the user a message, without waiting for the client.
    pub fn tell(&self, kind: MessageType, message: String) {
        let client = self.client.clone();
        tokio::spawn(async move { client.show_message(kind, message).await });
    }
}
