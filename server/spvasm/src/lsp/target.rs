//! The commands that show and change a file's target.

use lsp_types::{TextDocumentIdentifier, TextEdit, Url};
use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_grammar::Environment;
use spvasm_ide::changing::target::{clear_target, set_target};
use tower_lsp::jsonrpc::{Error, Result};

use super::file::File;
use super::server::Server;

/// `spvasm.target`: the target of the file's first module.
pub async fn show(server: &Server, document: TextDocumentIdentifier) -> Result<Option<Value>> {
    server.read(&document.uri, |file| Ok(describe(file))).await
}

fn describe(file: &File) -> Value {
    let first_module = file.piece_at(0.into()).module();
    let target = first_module.target();
    let choices: Vec<&str> = Environment::ALL.iter().map(|env| env.name).collect();
    let has_comment = !clear_target(file).is_empty();
    json!({
        "env": target.env.name,
        "version": target.version.to_string(),
        "origin": target.origin,
        "isChosen": has_comment || file.session.preferences.chosen_for(&file.uri).is_some(),
        "choices": choices,
    })
}

/// The argument of `spvasm.setTarget`.
#[derive(Deserialize)]
pub struct Choice {
    uri: Url,
    env: Option<String>,
}

/// `spvasm.setTarget`: the edits that write the `;! target` comment or, for no `env`, remove it.
pub async fn set(server: &Server, choice: Choice) -> Result<Vec<TextEdit>> {
    let env = match &choice.env {
        Some(name) => Some(name.parse().map_err(Error::invalid_params)?),
        None => None,
    };
    let work = move |file: &File| {
        let edits = match env {
            Some(env) => set_target(file, env),
            None => clear_target(file),
        };
        Ok(file.text_edits(edits))
    };
    server.read_open(&choice.uri, work).await
}
