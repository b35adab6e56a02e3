//! Symbols of the whole workspace: first the open documents, then the other files of its folders.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use lsp_types::{SymbolInformation, Url, WorkspaceSymbolParams};
use spvasm_ide::symbols::symbols;
use spvasm_semantics::{Document, Settings};
use tower_lsp::jsonrpc::Result;

use super::file::OpenDocument;
use super::server::Server;
use super::session::Session;
use super::structure::flat;
use super::threads::{background, lock};
use crate::project::source::Source;
use crate::project::walk::TEXT_SUFFIXES;

/// The most symbols in an answer. The client asks again as the query grows.
const LIMIT: usize = 500;
/// A larger file is searched only while it is open.
const LARGEST_CLOSED_FILE: u64 = 4 << 20;

/// Answers `workspace/symbol`.
pub async fn search(
    server: &Server,
    params: WorkspaceSymbolParams,
) -> Result<Option<Vec<SymbolInformation>>> {
    let mut open: Vec<Url> = lock(&server.documents).keys().cloned().collect();
    open.sort_unstable();
    let query = params.query.trim().trim_start_matches('%').to_lowercase();
    let mut found = Vec::new();
    for uri in &open {
        let query = query.clone();
        let room = LIMIT - found.len();
        let own = server.read(uri, move |file| Ok(flat(file, symbols(file, &query, room))));
        found.extend(if room > 0 { own.await?.unwrap_or_default() } else { break });
    }
    let open = open.iter().filter_map(|uri| uri.to_file_path().ok()).collect();
    // Cancelling the request drops this, which stops the walk.
    let wanted = Arc::new(());
    let session = server.session();
    let is_wanted = Arc::downgrade(&wanted);
    background(move || Ok(Some(search_folders(&session, &query, open, found, is_wanted)))).await
}

fn search_folders(
    session: &Arc<Session>,
    query: &str,
    mut seen: HashSet<PathBuf>,
    mut found: Vec<SymbolInformation>,
    is_wanted: Weak<()>,
) -> Vec<SymbolInformation> {
    let walk = |root| {
        ignore::WalkBuilder::new(root)
            .max_filesize(Some(LARGEST_CLOSED_FILE))
            .sort_by_file_name(Ord::cmp)
            .build()
    };
    for path in session.roots.iter().flat_map(walk).flatten().map(ignore::DirEntry::into_path) {
        if found.len() >= LIMIT || is_wanted.strong_count() == 0 {
            break;
        }
        let is_module = TEXT_SUFFIXES.iter().any(|suffix| path.to_string_lossy().ends_with(suffix));
        if is_module
            && path.is_file()
            && seen.insert(path.clone())
            && let (Ok(source), Ok(uri)) = (Source::read(&path), Url::from_file_path(&path))
            && source.text.to_lowercase().contains(query)
        {
            let document = Document::new(&source.text, Settings::default());
            let file = OpenDocument::new(document, 0).file(&uri, session.clone());
            found.extend(flat(&file, symbols(&file, query, LIMIT - found.len())));
        }
    }
    found
}
