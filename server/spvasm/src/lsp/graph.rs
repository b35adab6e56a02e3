//! The command that gives the control-flow graph.

use serde_json::{Value, json};
use spvasm_ide::reading::graph::{Extent, Graph};
use spvasm_semantics::TextSize;
use tower_lsp::jsonrpc::Result;

use super::file::{File, MOST_FINDINGS};
use super::hosts::aim::Aim;
use super::navigation::At;
use super::server::Server;
use crate::project::errors::error_offsets;

/// The most blocks, and instructions of a block, that are sent. A client asks again when the cursor
/// leaves them.
const MOST_BLOCKS: usize = 2_000;
const MOST_LINES: usize = 60;

/// `spvasm.cfg`: the graph of the function at a position.
pub async fn show(server: &Server, At { uri, position }: At) -> Result<Option<Value>> {
    let answer = server
        .read_at(&uri, Aim::At(position), move |file| Ok(graph(file, file.at(position))))
        .await?;
    Ok(answer.flatten())
}

fn graph(file: &File, cursor: TextSize) -> Option<Value> {
    let extent = Extent { blocks: MOST_BLOCKS, centre: cursor, lines: MOST_LINES };
    let errors = error_offsets(file, MOST_FINDINGS, cursor);
    let graph = Graph::at(file, extent, &errors)?;
    let mut convert = file.lsp_ranges();
    let mut blocks = Vec::new();
    for node in &graph.nodes {
        blocks.push(json!({
            "name": node.name,
            "range": convert(node.range),
            "lines": node.lines,
            "hasError": node.has_error,
        }));
    }
    let mut edges = Vec::new();
    for edge in &graph.edges {
        edges.push(json!({
            "from": graph.nodes[edge.from].name,
            "to": graph.nodes[edge.to].name,
            "kind": edge.kind,
            "label": edge.label,
        }));
    }
    Some(json!({"function": graph.function, "blocks": blocks, "edges": edges}))
}
