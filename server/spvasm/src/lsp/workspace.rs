//! Symbols of the whole workspace: first the open documents, then the other files of its folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use lsp_types::{SymbolInformation, Url, WorkspaceSymbolParams};
use spvasm_ide::reading::symbols::symbols;
use spvasm_semantics::{Document, Settings};
use tower_lsp::jsonrpc::Result;

use super::file::{File, OpenDocument};
use super::server::Server;
use super::session::Session;
use super::symbols::flat;
use super::threads::{background, lock};
use crate::project::source::Source;
use crate::project::walk::{Kinds, Selection};

/// The most symbols in an answer. The client asks again as the query grows.
const LIMIT: usize = 500;
/// A larger file is searched only while it is open.
const LARGEST_CLOSED_FILE: u64 = 4 << 20;

/// Answers `workspace/symbol`.
pub async fn search(
    server: &Server,
    params: WorkspaceSymbolParams,
) -> Result<Option<Vec<SymbolInformation>>> {
    let query = params.query.trim().trim_start_matches('%').to_lowercase();
    let mut open: Vec<Url> = lock(&server.documents).keys().cloned().collect();
    open.sort_unstable();
    let mut found = Vec::new();
    for uri in &open {
        let room = LIMIT - found.len();
        if room == 0 {
            break;
        }
        let query = query.clone();
        let in_document = server.read(uri, move |file| Ok(matches(file, &query, room))).await?;
        found.extend(in_document.unwrap_or_default());
    }

    let request = Arc::new(());
    let search = FolderSearch {
        session: server.session(),
        query,
        searched: open.iter().filter_map(|uri| uri.to_file_path().ok()).collect(),
        found,
        request: Arc::downgrade(&request),
    };
    background(move || Ok(Some(search.run()))).await
}

fn matches(file: &File, query: &str, limit: usize) -> Vec<SymbolInformation> {
    let takes_any_kind = file.session.abilities.symbols.take_any_kind_in_workspace;
    flat(file, symbols(file, query, limit), takes_any_kind)
}

/// A search of the files that are not open.
struct FolderSearch {
    session: Arc<Session>,
    /// In lower case.
    query: String,
    searched: HashSet<PathBuf>,
    found: Vec<SymbolInformation>,
    /// Cancelling the request drops what this points to.
    request: Weak<()>,
}

impl FolderSearch {
    fn run(mut self) -> Vec<SymbolInformation> {
        let modules = Selection::new(Kinds::TEXT);
        for root in self.session.roots.clone() {
            let mut walk = ignore::WalkBuilder::new(&root);
            walk.max_filesize(Some(LARGEST_CLOSED_FILE)).sort_by_file_name(Ord::cmp);
            for entry in walk.build().flatten() {
                let is_cancelled = self.request.strong_count() == 0;
                if is_cancelled || self.found.len() >= LIMIT {
                    return self.found;
                }
                if modules.takes(&root, entry.path()).unwrap_or(false) {
                    self.search_file(entry.path());
                }
            }
        }
        self.found
    }

    fn search_file(&mut self, path: &Path) {
        if !path.is_file() || self.searched.contains(path) {
            return;
        }
        self.searched.insert(path.to_owned());
        let Ok(uri) = Url::from_file_path(path) else { return };
        let Ok(source) = Source::read(path) else { return };
        if !source.text.to_lowercase().contains(&self.query) {
            return;
        }
        let document = Document::new(&source.text, Settings::default());
        let file = OpenDocument::new(document, 0).file(&uri, self.session.clone());
        let room = LIMIT - self.found.len();
        self.found.extend(matches(&file, &self.query, room));
    }
}
