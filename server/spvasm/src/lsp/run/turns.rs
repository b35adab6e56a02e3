//! The commands that read any turn of a traced loop.

use std::num::NonZeroUsize;

use lsp_types::Url;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::commands::trace_turn;
use crate::lsp::errors::failure;
use crate::lsp::server::Server;
use crate::lsp::threads::lock;

/// The most values in one answer.
const MOST_VALUES: usize = 10_000;

/// The argument of `spvasm.showTurn`.
#[derive(Deserialize)]
pub struct Turn {
    uri: Url,
    /// Counted from 1. Without it, hints show the first values and the last again.
    turn: Option<NonZeroUsize>,
}

/// `spvasm.showTurn`: makes hints and hovers show one turn. A trace that was cut is made again, for
/// that turn alone.
pub async fn show(server: &Server, Turn { uri, turn }: Turn) -> Result<()> {
    let revision = server.read_open(&uri, |file| Ok(file.revision.clone())).await?;
    let request = {
        let mut marks = lock(&revision.marks);
        marks.turn = turn;
        let is_cut = marks.trace.as_ref().is_some_and(|trace| trace.cut);
        if is_cut { marks.trace_request.clone() } else { None }
    };
    server.refresh();
    match request.zip(turn) {
        Some((request, turn)) => trace_turn(server, request, turn.get()).await,
        None => Ok(()),
    }
}

/// The argument of `spvasm.values`.
#[derive(Deserialize)]
pub struct Page {
    uri: Url,
    /// A result's id, with the `%`.
    id: String,
    start: usize,
    count: usize,
}

/// `spvasm.values`: some of the values that the last trace has of a result.
pub async fn values(server: &Server, page: Page) -> Result<Value> {
    let revision = server.read_open(&page.uri, |file| Ok(file.revision.clone())).await?;
    let trace = lock(&revision.marks).trace.clone();
    let trace = trace.ok_or_else(|| failure("this version of the file has not been traced"))?;
    let Some(value) = trace.values.iter().find(|value| value.name == page.id) else {
        return Err(failure(format!("the trace has no values of `{}`", page.id)));
    };
    let turns = (page.start..value.count()).take(page.count.min(MOST_VALUES));
    let values: Vec<String> = turns.map(|turn| trace.nth(value, turn)).collect();
    Ok(json!({"count": value.count(), "values": values}))
}
