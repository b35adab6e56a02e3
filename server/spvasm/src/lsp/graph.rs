//! The command that gives the control-flow graph.

use serde_json::{Value, json};
use spvasm_ide::diagnostics::diagnostics;
use spvasm_ide::graph::{Edge, Extent, Graph, Node};
use spvasm_validate::Severity;
use tower_lsp::jsonrpc::Result;

use super::file::File;
use super::navigation::At;
use super::server::Server;

/// The most blocks, and instructions of a block, that are sent. A client asks again when the cursor leaves them.
const MOST_BLOCKS: usize = 2_000;
const MOST_LINES: usize = 60;

fn graph(file: &File, at: At) -> Option<Value> {
    let extent = Extent { blocks: MOST_BLOCKS, centre: file.at(at.position), lines: MOST_LINES };
    let found = diagnostics(file, super::diagnostics::LIMIT, extent.centre).items;
    let errors: Vec<_> = found
        .iter()
        .filter(|it| it.severity == Severity::Error)
        .map(|it| it.range.start())
        .collect();
    let Graph { function, nodes, edges } = Graph::at(file, extent, &errors)?;
    let mut convert = file.lsp_ranges();
    let block = |it: &Node| json!({"name": it.name, "range": convert(it.range), "lines": it.lines, "hasError": it.has_error});
    let edge = |it: &Edge| json!({"from": nodes[it.from].name, "to": nodes[it.to].name, "kind": it.kind, "label": it.label});
    let (blocks, edges): (Value, Value) =
        (nodes.iter().map(block).collect(), edges.iter().map(edge).collect());
    Some(json!({"function": function, "blocks": blocks, "edges": edges}))
}

/// `spvasm.cfg`: the graph of the function at a position.
pub async fn show(server: &Server, at: At) -> Result<Option<Value>> {
    Ok(server.read(&at.uri.clone(), |file| Ok(graph(file, at))).await?.flatten())
}
