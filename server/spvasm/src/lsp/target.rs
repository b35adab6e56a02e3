//! The commands that show and change a file's target.

use lsp_types::TextDocumentIdentifier;
use serde_json::{Value, json};
use spvasm_grammar::Environment;
use tower_lsp::jsonrpc::Result;

use super::Server;

/// `spvasm.target`: the target of the file's first module.
pub async fn show(server: &Server, document: TextDocumentIdentifier) -> Result<Option<Value>> {
    let answer = server.read(&document.uri, |file| {
        let (target, choices) =
            (file.piece_at(0.into()).module().target(), Environment::ALL.iter().map(|env| env.name));
        let (version, choices) = (target.version.to_string(), choices.collect::<Vec<_>>());
        Ok(json!({"env": target.env.name, "version": version, "origin": target.origin, "choices": choices}))
    });
    answer.await
}
