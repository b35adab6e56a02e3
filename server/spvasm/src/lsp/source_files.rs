//! The way between a module and the source that it was compiled from.

use std::collections::HashMap;

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DocumentLink, DocumentLinkParams, Location, Position,
    Range, TextDocumentPositionParams, Url,
};
use spvasm_ide::navigating::origin::{self, Origin};
use spvasm_ide::navigating::source_files::SourceFiles;
use spvasm_ide::navigating::source_lines;
use spvasm_semantics::TextSize;
use tower_lsp::jsonrpc::Result;

use super::file::File;
use super::settings::path_of;

/// The most links that are sent. They are asked for after each keystroke.
const MOST_LINKS: usize = 5_000;

/// How many findings get a link into embedded source. Each costs a search of that text.
const MOST_EMBEDDED_LINKS: usize = 16;

/// The source files that a document may show.
pub fn of(file: &File) -> SourceFiles {
    SourceFiles::for_editor(path_of(&file.uri).as_deref(), &file.session.roots)
}

fn location_on_disk(origin: &Origin) -> Option<Location> {
    let uri = Url::from_file_path(origin.path.as_ref()?).ok()?;
    let position = Position::new(origin.line - 1, origin.column.saturating_sub(1));
    Some(Location::new(uri, Range::new(position, position)))
}

fn embedded_location(file: &File, origin: &Origin) -> Option<Location> {
    file.locations([origin.embedded_range(file)?]).pop()
}

/// The source line of the instruction at an offset: in its file, or else in the embedded text.
pub fn line_at(file: &File, offset: TextSize) -> Option<Location> {
    let origin = Origin::at(file, offset, &of(file))?;
    location_on_disk(&origin).or_else(|| embedded_location(file, &origin))
}

/// The instructions that were compiled from a position in a source file that the user has opened.
pub fn instructions_from(file: &File, source: &TextDocumentPositionParams) -> Vec<Location> {
    let Ok(path) = source.text_document.uri.to_file_path() else { return Vec::new() };
    let line = source.position.line.saturating_add(1);
    file.locations(origin::instructions_from_file(file, &of(file), &path, line))
}

/// Gives each of a document's findings its source line.
pub struct SourceNotes<'a> {
    file: &'a File,
    files: SourceFiles,
    embedded_links: usize,
}

impl<'a> SourceNotes<'a> {
    pub fn new(file: &'a File) -> Self {
        SourceNotes { file, files: of(file), embedded_links: 0 }
    }

    pub fn add(&mut self, found: &spvasm_ide::diagnostics::Diagnostic, shown: &mut Diagnostic) {
        let Some(origin) = Origin::of_diagnostic(self.file, found, &self.files) else { return };
        shown.message += &format!("\nfrom {origin}");
        if !self.file.session.abilities.diagnostics.take_related_places {
            return;
        }
        let mut location = location_on_disk(&origin);
        if location.is_none() && self.embedded_links < MOST_EMBEDDED_LINKS {
            self.embedded_links += 1;
            location = embedded_location(self.file, &origin);
        }
        if let Some(location) = location {
            let message = "compiled from this line".into();
            let related = shown.related_information.get_or_insert_default();
            related.push(DiagnosticRelatedInformation { location, message });
        }
    }
}

/// Answers `textDocument/documentLink`, with the lines of the source files that may be shown.
pub fn links(file: &File, _: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
    let files = of(file);
    let mut uris: HashMap<String, Option<Url>> = HashMap::new();
    let found = source_lines::links(file, MOST_LINKS, |name| {
        let find = || Url::from_file_path(files.find(name)?).ok();
        uris.entry(name.to_owned()).or_insert_with(find).is_some()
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
