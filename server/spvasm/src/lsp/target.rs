//! The commands that show and change a file's target.

use lsp_types::{TextDocumentIdentifier, TextEdit, Url};
use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_grammar::Environment;
use tower_lsp::jsonrpc::{Error, Result};

use super::server::Server;

/// `spvasm.target`: the target of the file's first module.
pub async fn show(server: &Server, document: TextDocumentIdentifier) -> Result<Option<Value>> {
    let answer = server.read(&document.uri, |file| {
        let target = file.piece_at(0.into()).module().target();
        let choices = Environment::ALL.iter().map(|env| env.name);
        let version = target.version.to_string();
        let choices = choices.collect::<Vec<_>>();
        Ok(json!({"env": target.env.name, "version": version, "origin": target.origin, "choices": choices}))
    });
    answer.await
}

/// The argument of `spvasm.setTarget`.
#[derive(Deserialize)]
pub struct Choice {
    uri: Url,
    env: String,
}

/// `spvasm.setTarget`: the edits that write the `;! target` comment.
pub async fn set(server: &Server, choice: Choice) -> Result<Vec<TextEdit>> {
    let env = choice.env.parse().map_err(Error::invalid_params)?;
    server
        .read_open(&choice.uri, move |file| {
            Ok(file.text_edits(spvasm_ide::target::set_target(file, env)))
        })
        .await
}
