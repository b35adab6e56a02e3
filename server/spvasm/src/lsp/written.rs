//! Answers that go to the client as JSON text, past tower-lsp.
//!
//! tower-lsp turns each answer into a `serde_json::Value`, with a map for each position. For a long
//! outline or list of diagnostics, that takes most of the request's time and many megabytes.

use std::cell::Cell;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tower_lsp::jsonrpc::{Id, Response};

tokio::task_local! {
    /// The result that the request which is being polled has written.
    static RESULT: Cell<Option<Box<RawValue>>>;
}

/// What a request is answered with.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Outgoing {
    Response(Response),
    Written { jsonrpc: &'static str, id: Id, result: Box<RawValue> },
}

/// Makes a value the result of the current request, in place of what its handler returns.
pub fn write_result(result: &impl Serialize) {
    let text = to_raw_value(result).expect("the protocol's types are JSON");
    RESULT.with(|slot| slot.set(Some(text)));
}

/// Waits for a handler's response, and puts in the result that it has written, if it has.
pub async fn with_written_result(
    handled: impl Future<Output = Option<Response>>,
) -> Option<Outgoing> {
    let in_scope = async {
        let response = handled.await?;
        let Some(result) = RESULT.with(Cell::take) else {
            return Some(Outgoing::Response(response));
        };
        Some(Outgoing::Written { jsonrpc: "2.0", id: response.id().clone(), result })
    };
    RESULT.scope(Cell::new(None), in_scope).await
}
