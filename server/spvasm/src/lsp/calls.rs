//! The call hierarchy.

use lsp_types::*;
use spvasm_ide::navigating::call_hierarchy;
use spvasm_ide::reading::symbols::Symbol;
use spvasm_semantics::TextRange;
use tower_lsp::jsonrpc::Result;

use super::file::File;

fn item(file: &File, function: Symbol) -> CallHierarchyItem {
    CallHierarchyItem {
        name: function.name,
        kind: SymbolKind::FUNCTION,
        tags: None,
        detail: Some(function.detail),
        uri: file.uri.clone(),
        range: file.lsp_range(function.range),
        selection_range: file.lsp_range(function.selection),
        data: None,
    }
}

fn ranges(file: &File, sites: Vec<TextRange>) -> Vec<Range> {
    sites.into_iter().map(file.lsp_ranges()).collect()
}

/// Answers `textDocument/prepareCallHierarchy`.
pub fn function(
    file: &File,
    params: CallHierarchyPrepareParams,
) -> Result<Option<Vec<CallHierarchyItem>>> {
    let offset = file.at(params.text_document_position_params.position);
    let found = call_hierarchy::prepare(file, offset);
    Ok(found.map(|function| vec![item(file, function)]))
}

/// Answers `callHierarchy/incomingCalls`.
pub fn callers(
    file: &File,
    params: CallHierarchyIncomingCallsParams,
) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
    let offset = file.at(params.item.selection_range.start);
    let Some(found) = call_hierarchy::incoming(file, offset) else { return Ok(None) };
    let mut calls = Vec::new();
    for (caller, sites) in found {
        let from_ranges = ranges(file, sites);
        calls.push(CallHierarchyIncomingCall { from: item(file, caller), from_ranges });
    }
    Ok(Some(calls))
}

/// Answers `callHierarchy/outgoingCalls`.
pub fn callees(
    file: &File,
    params: CallHierarchyOutgoingCallsParams,
) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
    let offset = file.at(params.item.selection_range.start);
    let Some(found) = call_hierarchy::outgoing(file, offset) else { return Ok(None) };
    let mut calls = Vec::new();
    for (callee, sites) in found {
        let from_ranges = ranges(file, sites);
        calls.push(CallHierarchyOutgoingCall { to: item(file, callee), from_ranges });
    }
    Ok(Some(calls))
}
