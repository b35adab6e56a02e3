//! The shape of a file: its outline, folds, selections and calls.

use lsp_types::*;
use serde_json::{Value, json};
use spvasm_ide::call_hierarchy::{self, Calls};
use spvasm_ide::folding;
use spvasm_ide::symbols::{self, Role, Symbol};
use tower_lsp::jsonrpc::Result;

use super::file::File;

/// The most symbols and folds. VS Code itself folds no more.
const LIMIT: usize = 5_000;

fn kind(role: Role) -> SymbolKind {
    match role {
        Role::EntryPoint => SymbolKind::INTERFACE,
        Role::Function => SymbolKind::FUNCTION,
        Role::Struct => SymbolKind::STRUCT,
        Role::Type => SymbolKind::CLASS,
        Role::Constant => SymbolKind::CONSTANT,
        Role::Import => SymbolKind::MODULE,
        Role::Label => SymbolKind::KEY,
        Role::String => SymbolKind::STRING,
        Role::Variable | Role::Parameter | Role::Value => SymbolKind::VARIABLE,
    }
}

/// lsp-types marks a field of both kinds of symbol as deprecated, so they cannot be built without a warning.
fn from_json<T: serde::de::DeserializeOwned>(fields: Value) -> T {
    serde_json::from_value(fields).expect("the fields are those of the protocol")
}

/// Symbols as a flat list.
pub fn flat(file: &File, found: Vec<Symbol>) -> Vec<SymbolInformation> {
    let locations = file.locations(found.iter().map(|symbol| symbol.selection));
    let one = |(it, location): (Symbol, _)| {
        from_json(json!({"name": it.name, "kind": kind(it.role), "location": location}))
    };
    found.into_iter().zip(locations).map(one).collect()
}

/// Answers `textDocument/documentSymbol`.
pub fn outline(file: &File, _: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
    let found = symbols::symbols(file, "", LIMIT);
    let can = file.session.document_abilities().and_then(|can| can.document_symbol.as_ref());
    if can.is_none_or(|can| can.hierarchical_document_symbol_support != Some(true)) {
        return Ok(Some(flat(file, found).into()));
    }
    let mut top = Vec::<DocumentSymbol>::new();
    let mut whole = file.lsp_ranges();
    let mut name = file.lsp_ranges();
    for it in found {
        let range = whole(it.range);
        let selection = name(it.selection);
        let symbol = json!({"name": it.name, "detail": it.detail, "kind": kind(it.role), "range": range, "selectionRange": selection});
        match top.last_mut().filter(|function| it.is_local && function.range.end >= range.end) {
            Some(function) => function.children.get_or_insert_default().push(from_json(symbol)),
            None => top.push(from_json(symbol)),
        }
    }
    Ok(Some(top.into()))
}

/// Answers `textDocument/foldingRange`.
pub fn folds(file: &File, _: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
    let asked = || file.session.document_abilities()?.folding_range.as_ref()?.range_limit;
    let found =
        folding::folding_ranges(file, asked().map_or(LIMIT, |limit| LIMIT.min(limit as usize)));
    let lines =
        found.into_iter().map(file.lsp_ranges()).filter(|range| range.start.line < range.end.line);
    Ok(Some(
        lines
            .map(|it| FoldingRange {
                start_line: it.start.line,
                end_line: it.end.line,
                ..Default::default()
            })
            .collect(),
    ))
}

/// Answers `textDocument/selectionRange`.
pub fn selections(
    file: &File,
    params: SelectionRangeParams,
) -> Result<Option<Vec<SelectionRange>>> {
    // Each step nests the answer deeper, and JSON parsers refuse much more than this.
    const MOST_STEPS: usize = 32;
    let chain = |position| {
        let mut ranges = folding::selection_ranges(file, file.at(position));
        ranges.drain(
            2.min(ranges.len())..ranges.len().saturating_sub(MOST_STEPS).max(2.min(ranges.len())),
        );
        let link =
            |parent: Option<_>, range| Some(SelectionRange { range, parent: parent.map(Box::new) });
        ranges.into_iter().map(file.lsp_ranges()).fold(None, link).unwrap_or_default()
    };
    Ok(Some(params.positions.into_iter().map(chain).collect()))
}

fn item(file: &File, symbol: Symbol) -> CallHierarchyItem {
    let range = file.lsp_range(symbol.range);
    let selection_range = file.lsp_range(symbol.selection);
    let name = symbol.name;
    let detail = Some(symbol.detail);
    let uri = file.uri.clone();
    CallHierarchyItem {
        name,
        kind: SymbolKind::FUNCTION,
        tags: None,
        detail,
        uri,
        range,
        selection_range,
        data: None,
    }
}

fn calls<T>(
    file: &File,
    found: Option<Vec<Calls>>,
    make: fn(CallHierarchyItem, Vec<Range>) -> T,
) -> Option<Vec<T>> {
    let one = |(other, sites): Calls| {
        make(item(file, other), sites.into_iter().map(file.lsp_ranges()).collect())
    };
    Some(found?.into_iter().map(one).collect())
}

/// Answers `textDocument/prepareCallHierarchy`.
pub fn function(
    file: &File,
    params: CallHierarchyPrepareParams,
) -> Result<Option<Vec<CallHierarchyItem>>> {
    let found =
        call_hierarchy::prepare(file, file.at(params.text_document_position_params.position));
    Ok(found.map(|symbol| vec![item(file, symbol)]))
}

/// Answers `callHierarchy/incomingCalls`.
pub fn callers(
    file: &File,
    params: CallHierarchyIncomingCallsParams,
) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
    let found = call_hierarchy::incoming(file, file.at(params.item.selection_range.start));
    Ok(calls(file, found, |from, from_ranges| CallHierarchyIncomingCall { from, from_ranges }))
}

/// Answers `callHierarchy/outgoingCalls`.
pub fn callees(
    file: &File,
    params: CallHierarchyOutgoingCallsParams,
) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
    let found = call_hierarchy::outgoing(file, file.at(params.item.selection_range.start));
    Ok(calls(file, found, |to, from_ranges| CallHierarchyOutgoingCall { to, from_ranges }))
}
