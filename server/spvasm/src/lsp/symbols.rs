//! A file's outline.

use lsp_types::*;
use spvasm_ide::reading::symbols::{Role, Symbol, symbols};
use tower_lsp::jsonrpc::Result;

use super::file::File;

/// The most symbols in an outline.
const LIMIT: usize = 5_000;

fn kind(role: Role, takes_any_kind: bool) -> SymbolKind {
    match role {
        Role::EntryPoint => SymbolKind::INTERFACE,
        Role::Function => SymbolKind::FUNCTION,
        Role::Struct if takes_any_kind => SymbolKind::STRUCT,
        Role::Struct | Role::Type => SymbolKind::CLASS,
        Role::Constant => SymbolKind::CONSTANT,
        Role::Import => SymbolKind::MODULE,
        Role::Label if takes_any_kind => SymbolKind::KEY,
        Role::Label => SymbolKind::FIELD,
        Role::String => SymbolKind::STRING,
        Role::Variable | Role::Parameter | Role::Value => SymbolKind::VARIABLE,
    }
}

/// Answers `textDocument/documentSymbol`.
pub fn outline(file: &File, _: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
    let found = symbols(file, "", LIMIT);
    let abilities = &file.session.abilities.symbols;
    let takes_any_kind = abilities.take_any_kind_in_document;
    if abilities.are_nested {
        Ok(Some(nested(file, found, takes_any_kind).into()))
    } else {
        Ok(Some(flat(file, found, takes_any_kind).into()))
    }
}

/// Symbols as a flat list.
#[expect(deprecated, reason = "lsp-types has no other way to leave that field out")]
pub fn flat(file: &File, found: Vec<Symbol>, takes_any_kind: bool) -> Vec<SymbolInformation> {
    let mut convert = file.lsp_ranges();
    let mut list = Vec::with_capacity(found.len());
    for symbol in found {
        list.push(SymbolInformation {
            name: symbol.name,
            kind: kind(symbol.role, takes_any_kind),
            location: Location::new(file.uri.clone(), convert(symbol.selection)),
            container_name: None,
            tags: None,
            deprecated: None,
        });
    }
    list
}

/// Symbols with each function's own below it.
#[expect(deprecated, reason = "lsp-types has no other way to leave that field out")]
fn nested(file: &File, found: Vec<Symbol>, takes_any_kind: bool) -> Vec<DocumentSymbol> {
    // Each converter is fastest when its ranges ascend.
    let mut convert_range = file.lsp_ranges();
    let mut convert_name = file.lsp_ranges();
    let mut top: Vec<DocumentSymbol> = Vec::with_capacity(found.len());
    for symbol in found {
        let range = convert_range(symbol.range);
        let converted = DocumentSymbol {
            name: symbol.name,
            detail: Some(symbol.detail),
            kind: kind(symbol.role, takes_any_kind),
            range,
            selection_range: convert_name(symbol.selection),
            children: None,
            tags: None,
            deprecated: None,
        };
        match top.last_mut() {
            Some(function) if symbol.is_local && function.range.end >= range.end => {
                function.children.get_or_insert_default().push(converted);
            }
            _ => top.push(converted),
        }
    }
    top
}
