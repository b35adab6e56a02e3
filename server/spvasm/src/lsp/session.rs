//! What the client has said of itself and of the user's settings.

use std::path::PathBuf;

use lsp_types::WorkspaceFoldersChangeEvent;
use serde_json::Value;
use spvasm_semantics::Encoding;

use super::abilities::{self, Abilities};
use super::preferences::Preferences;

#[derive(Clone)]
pub struct Session {
    /// What the client can do.
    pub abilities: Abilities,
    /// The unit of columns.
    pub encoding: Encoding,
    /// The folders of the workspace.
    pub roots: Vec<PathBuf>,
    /// The editor's settings.
    pub preferences: Preferences,
}

impl Default for Session {
    fn default() -> Session {
        Session::new(&Value::Null, Vec::new())
    }
}

impl Session {
    /// The session of a client with these `capabilities`.
    pub fn new(capabilities: &Value, roots: Vec<PathBuf>) -> Session {
        Session {
            abilities: Abilities::read(capabilities),
            encoding: abilities::encoding(capabilities),
            roots,
            preferences: Preferences::default(),
        }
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
