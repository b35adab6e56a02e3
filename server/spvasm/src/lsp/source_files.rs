//! The way from a module's debug information to the source files that it names.

use std::collections::HashMap;
use std::path::PathBuf;

use lsp_types::{DocumentLink, DocumentLinkParams, Location, Position, Range, Url};
use spvasm_ide::navigating::source_lines::{self, SourceLine};
use spvasm_semantics::{TextRange, TextSize};
use tower_lsp::jsonrpc::Result;

use super::file::File;

/// The most links that are sent. They are asked for after each keystroke.
const MOST_LINKS: usize = 5_000;

/// The source file with a name from a module: beside the document, or in a folder of the workspace.
fn find(file: &File, name: &str) -> Option<Url> {
    // Merely looking for `\\host\share` would contact that host.
    let is_on_network = name.chars().take(2).all(|c| matches!(c, '/' | '\\'));
    if is_on_network {
        return None;
    }
    let mut candidates = Vec::new();
    if let Ok(own) = file.uri.to_file_path() {
        candidates.extend(own.parent().map(|folder| folder.join(name)));
    }
    candidates.extend(file.session.roots.iter().map(|root| root.join(name)));
    candidates.push(PathBuf::from(name));
    let path = candidates.iter().find(|path| path.is_absolute() && path.is_file())?;
    let uri = Url::from_file_path(path).ok()?;
    // Parsing it again resolves `..`.
    Url::parse(uri.as_str()).ok()
}

/// The source line that the instruction at an offset names: in its file, or else in the text of
/// that file that the module holds.
pub fn line_at(file: &File, offset: TextSize) -> Option<Location> {
    let found = SourceLine::at(file, offset)?;
    if let Some(uri) = find(file, found.file) {
        let position = Position::new(found.line.saturating_sub(1), found.column.saturating_sub(1));
        return Some(Location::new(uri, Range::new(position, position)));
    }
    let (_, embedded) = found.embedded()?;
    file.locations([TextRange::empty(embedded)]).pop()
}

/// Answers `textDocument/documentLink`, with the lines of the source files that exist.
pub fn links(file: &File, _: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
    let mut uris: HashMap<String, Option<Url>> = HashMap::new();
    let found = source_lines::links(file, MOST_LINKS, |name| {
        let uri = uris.entry(name.to_owned()).or_insert_with(|| find(file, name));
        uri.is_some()
    });
    let mut convert = file.lsp_ranges();
    let mut links = Vec::new();
    for (range, line) in found {
        let Some(mut target) = uris.get(line.file).cloned().flatten() else { continue };
        target.set_fragment(Some(&format!("L{},{}", line.line, line.column.max(1))));
        let range = convert(range);
        links.push(DocumentLink { range, target: Some(target), tooltip: None, data: None });
    }
    Ok(Some(links))
}
