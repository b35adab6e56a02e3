//! Opening, editing and closing documents. Nothing here awaits, so edits keep their order.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use lsp_types::{
    DidChangeTextDocumentParams, MessageType, TextDocumentContentChangeEvent, TextDocumentItem, Url,
};
use spvasm_hosts::{Host, HostFile};
use spvasm_ide::config::Configs;
use spvasm_semantics::{Document, Encoding, TextSize};

use super::file::{OpenDocument, Revision, span};
use super::hosts::open::OpenHost;
use super::server::Server;
use super::settings::{self, Resolved};
use super::threads::lock;

impl Server {
    pub fn open(&self, item: TextDocumentItem) {
        let configs = Configs::default();
        if let Some(host) = host_of(&item) {
            let mut open = OpenHost::new(HostFile::new(host, item.text), item.version);
            open.configure(&configs, &self.session(), &item.uri);
            self.watch_outside_workspace(&configs);
            lock(&self.hosts).insert(item.uri.clone(), open);
            return self.diagnostics_changed(item.uri);
        }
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
        // A host is taken out while it changes, so that a panic leaves no text that differs from
        // the client's.
        let mut hosts = lock(&self.hosts);
        if let Some(mut open) = hosts.remove(&uri) {
            open.change(params.content_changes, version, encoding);
            hosts.insert(uri.clone(), open);
            return self.diagnostics_changed(uri);
        }
        drop(hosts);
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
                // Its text may now differ from the client's, and an edit computed from that would
                // damage the file.
                documents.remove(&uri);
                let message = format!("spvasm lost track of {uri}. Close it and open it again.");
                self.tell(MessageType::ERROR, message);
                resume_unwind(panic);
            }
        }
    }

    pub fn close(&self, uri: Url) {
        if let Some(mut closed) = lock(&self.hosts).remove(&uri) {
            closed.outdate();
        }
        let closed = lock(&self.documents).remove(&uri);
        if let Some(mut closed) = closed {
            closed.document.cancel();
        }
        self.diagnostics_changed(uri);
    }
}

/// The host that a document is written in. Its language decides, or else its name.
fn host_of(item: &TextDocumentItem) -> Option<&'static Host> {
    Host::of_language(&item.language_id)
        .or_else(|| Host::of_file(item.uri.path().as_ref(), &item.text))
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
