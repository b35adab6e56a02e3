//! Requests that lead from one place to others.

use std::collections::HashMap;
use std::path::Path;

use lsp_types::request::{GotoTypeDefinitionParams, GotoTypeDefinitionResponse};
use lsp_types::*;
use serde::Deserialize;
use spvasm_ide::references::Access;
use spvasm_ide::source_lines::{self, SourceLine};
use spvasm_ide::{navigation, references as mentions};
use spvasm_semantics::TextRange;
use tower_lsp::jsonrpc::Result;

use super::file::File;
use super::server::Server;

/// The most references, highlights and links that are sent. The last two are asked for after each keystroke.
const MOST_REFERENCES: usize = 50_000;
const MOST_HIGHLIGHTS: usize = 1_000;
const MOST_LINKS: usize = 5_000;

/// The argument of a command about one position.
#[derive(Deserialize)]
pub struct At {
    /// The document.
    pub uri: Url,
    /// The cursor.
    pub position: Position,
}

/// The source file with a name from a module: beside the document, or in a folder of the workspace.
fn source_file(file: &File, name: &str) -> Option<Url> {
    // Merely looking for `\\host\share` would contact that host.
    Some(name).filter(|name| !name.chars().take(2).all(|c| matches!(c, '/' | '\\')))?;
    let own = file.uri.to_file_path().ok();
    let folders = own
        .as_deref()
        .and_then(Path::parent)
        .into_iter()
        .chain(file.session.roots.iter().map(AsRef::as_ref));
    let mut candidates = folders.map(|folder| folder.join(name)).chain([name.into()]);
    // Parsing it again resolves `..`.
    Url::from_file_path(candidates.find(|path| path.is_absolute() && path.is_file())?)
        .ok()?
        .as_str()
        .parse()
        .ok()
}

fn source_location(file: &File, found: SourceLine<'_>) -> Option<Location> {
    let position = Position::new(found.line.saturating_sub(1), found.column.saturating_sub(1));
    let on_disk =
        source_file(file, found.file).map(|uri| Location::new(uri, Range::new(position, position)));
    on_disk.or_else(|| file.locations([TextRange::empty(found.embedded()?.1)]).pop())
}

/// Answers `textDocument/definition`.
pub fn definition(
    file: &File,
    params: GotoDefinitionParams,
) -> Result<Option<GotoDefinitionResponse>> {
    let offset = file.at(params.text_document_position_params.position);
    let mut found = file.locations(navigation::definition(file, offset));
    if found.is_empty() {
        found.extend(SourceLine::at(file, offset).and_then(|line| source_location(file, line)));
    }
    Ok((!found.is_empty()).then(|| found.into()))
}

/// Answers `textDocument/typeDefinition`.
pub fn type_definition(
    file: &File,
    params: GotoTypeDefinitionParams,
) -> Result<Option<GotoTypeDefinitionResponse>> {
    let found =
        navigation::type_definition(file, file.at(params.text_document_position_params.position));
    Ok(found.map(|range| file.locations([range]).into()))
}

/// Answers `textDocument/references`.
pub fn references(file: &File, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
    let found = mentions::references(
        file,
        file.at(params.text_document_position.position),
        MOST_REFERENCES,
    );
    let wanted = found
        .into_iter()
        .filter(|&(_, access)| params.context.include_declaration || access != Access::Define);
    Ok(Some(file.locations(wanted.map(|(range, _)| range))))
}

/// Answers `textDocument/documentHighlight`.
pub fn highlights(
    file: &File,
    params: DocumentHighlightParams,
) -> Result<Option<Vec<DocumentHighlight>>> {
    let found = mentions::references(
        file,
        file.at(params.text_document_position_params.position),
        MOST_HIGHLIGHTS,
    );
    let kind = |access| match access {
        Access::Define | Access::Write => DocumentHighlightKind::WRITE,
        Access::Read => DocumentHighlightKind::READ,
        Access::Describe => DocumentHighlightKind::TEXT,
    };
    let mut convert = file.lsp_ranges();
    Ok(Some(
        found
            .into_iter()
            .map(|(range, access)| DocumentHighlight {
                range: convert(range),
                kind: Some(kind(access)),
            })
            .collect(),
    ))
}

/// Answers `textDocument/documentLink`, with the lines of the source files that exist.
pub fn links(file: &File, _: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
    let mut files = HashMap::new();
    let mut convert = file.lsp_ranges();
    let found = source_lines::links(file, MOST_LINKS, |name| {
        files.entry(name.to_owned()).or_insert_with(|| source_file(file, name)).is_some()
    });
    let link = |(range, line): (TextRange, SourceLine<'_>)| {
        let mut target = files.get(line.file)?.clone()?;
        target.set_fragment(Some(&format!("L{},{}", line.line, line.column.max(1))));
        Some(DocumentLink {
            range: convert(range),
            target: Some(target),
            tooltip: None,
            data: None,
        })
    };
    Ok(Some(found.into_iter().filter_map(link).collect()))
}

/// `spvasm.sources`: where the value at a position comes from.
pub async fn sources(server: &Server, At { uri, position }: At) -> Result<Option<Vec<Location>>> {
    server
        .read(&uri, move |file| {
            Ok(file.locations(spvasm_ide::sources::sources(file, file.at(position))))
        })
        .await
}
