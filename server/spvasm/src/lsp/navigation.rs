//! Requests that lead from one place to others.

use lsp_types::request::{GotoTypeDefinitionParams, GotoTypeDefinitionResponse};
use lsp_types::*;
use serde::Deserialize;
use spvasm_ide::navigating::references::Access;
use spvasm_ide::navigating::{definition, origin, references, value_sources};
use spvasm_ide::support::mention::id_at;
use tower_lsp::jsonrpc::Result;

use super::file::File;
use super::hosts::aim::Aim;
use super::server::Server;
use super::source_files;
use super::threads::lock;

/// The most references and highlights that are sent. Highlights are asked for after each keystroke.
const MOST_REFERENCES: usize = 50_000;
const MOST_HIGHLIGHTS: usize = 1_000;

/// The argument of a command about one position.
#[derive(Deserialize)]
pub struct At {
    /// The document.
    pub uri: Url,
    /// The cursor.
    pub position: Position,
}

/// Answers `textDocument/definition`.
pub fn definition(
    file: &File,
    params: GotoDefinitionParams,
) -> Result<Option<GotoDefinitionResponse>> {
    let offset = file.at(params.text_document_position_params.position);
    let definitions = file.locations(definition::definition(file, offset));
    if !definitions.is_empty() {
        return Ok(Some(definitions.into()));
    }
    let instructions = file.locations(origin::instructions_from_embedded(file, offset));
    if !instructions.is_empty() {
        return Ok(Some(instructions.into()));
    }
    // An id without a definition has nowhere to go, though its instruction may have a source line.
    if id_at(file, offset).is_some() {
        return Ok(None);
    }
    Ok(source_files::line_at(file, offset).map(|line| vec![line].into()))
}

/// Answers `textDocument/typeDefinition`.
pub fn type_definition(
    file: &File,
    params: GotoTypeDefinitionParams,
) -> Result<Option<GotoTypeDefinitionResponse>> {
    let offset = file.at(params.text_document_position_params.position);
    let found = definition::type_definition(file, offset);
    Ok(found.map(|range| file.locations([range]).into()))
}

/// Answers `textDocument/references`.
pub fn references(file: &File, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
    let offset = file.at(params.text_document_position.position);
    let mut ranges = Vec::new();
    for (range, access) in references::references(file, offset, MOST_REFERENCES) {
        if params.context.include_declaration || access != Access::Define {
            ranges.push(range);
        }
    }
    Ok(Some(file.locations(ranges)))
}

/// Answers `textDocument/documentHighlight`.
pub fn highlights(
    file: &File,
    params: DocumentHighlightParams,
) -> Result<Option<Vec<DocumentHighlight>>> {
    let offset = file.at(params.text_document_position_params.position);
    let mut convert = file.lsp_ranges();
    let mut highlights = Vec::new();
    for (range, access) in references::references(file, offset, MOST_HIGHLIGHTS) {
        let kind = match access {
            Access::Define | Access::Write => DocumentHighlightKind::WRITE,
            Access::Read => DocumentHighlightKind::READ,
            Access::Describe => DocumentHighlightKind::TEXT,
        };
        highlights.push(DocumentHighlight { range: convert(range), kind: Some(kind) });
    }
    Ok(Some(highlights))
}

/// `spvasm.sources`: where the value at a position comes from.
pub async fn sources(server: &Server, At { uri, position }: At) -> Result<Option<Vec<Location>>> {
    let work = move |file: &File| {
        let ranges = value_sources::sources(file, file.at(position));
        Ok(file.locations(ranges))
    };
    server.read_at(&uri, Aim::At(position), work).await
}

/// `spvasm.sourceLine`: the line of the source that the instruction at a position was compiled
/// from.
pub async fn source_line(server: &Server, At { uri, position }: At) -> Result<Option<Location>> {
    let work = move |file: &File| Ok(source_files::line_at(file, file.at(position)));
    Ok(server.read_at(&uri, Aim::At(position), work).await?.flatten())
}

/// `spvasm.instructions`: what the open modules have compiled from a position in a source file.
pub async fn instructions(server: &Server, At { uri, position }: At) -> Result<Vec<Location>> {
    let source = TextDocumentPositionParams::new(TextDocumentIdentifier::new(uri), position);
    let mut open: Vec<Url> = lock(&server.documents).keys().cloned().collect();
    open.sort_unstable();
    let mut found = Vec::new();
    for module in &open {
        let source = source.clone();
        let work = move |file: &File| Ok(source_files::instructions_from(file, &source));
        found.extend(server.read(module, work).await?.unwrap_or_default());
    }
    Ok(found)
}
