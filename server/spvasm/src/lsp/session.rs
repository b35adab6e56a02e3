//! What the client has said of itself and of the user's settings.

use std::path::PathBuf;

use lsp_types::{ClientCapabilities, TextDocumentClientCapabilities, WorkspaceFoldersChangeEvent};
use spvasm_semantics::Encoding;

use super::preferences::Preferences;

#[derive(Clone)]
pub struct Session {
    /// What the client can do.
    pub capabilities: ClientCapabilities,
    /// The unit of columns.
    pub encoding: Encoding,
    /// The folders of the workspace.
    pub roots: Vec<PathBuf>,
    /// The editor's settings.
    pub preferences: Preferences,
}

impl Default for Session {
    fn default() -> Session {
        Session {
            capabilities: ClientCapabilities::default(),
            encoding: Encoding::Utf16,
            roots: Vec::new(),
            preferences: Preferences::default(),
        }
    }
}

impl Session {
    /// What the client can do with a document.
    pub fn document_abilities(&self) -> Option<&TextDocumentClientCapabilities> {
        self.capabilities.text_document.as_ref()
    }

    /// Follows a change of the workspace's folders.
    pub fn change_folders(&mut self, event: &WorkspaceFoldersChangeEvent) {
        for folder in &event.removed {
            if let Ok(path) = folder.uri.to_file_path() {
                self.roots.retain(|root| *root != path);
            }
        }
        for folder in &event.added {
            self.roots.extend(folder.uri.to_file_path());
        }
    }
}
