//! Runs a `.spv` file, with the statements of the file beside it.

use std::path::PathBuf;

use lsp_types::Url;
use serde_json::{Value, json};
use spvasm_ide::config::Configs;
use tower_lsp::jsonrpc::Result;

use crate::lsp::errors::failure;
use crate::lsp::session::Session;
use crate::lsp::settings;
use crate::project::runnable::Runnable;

/// The path of a binary that a URI names, if it names one.
pub fn path_of(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() != "file" || !uri.path().ends_with(".spv") {
        return None;
    }
    uri.to_file_path().ok()
}

/// Reads a binary. `view` is the disassembly that the client shows of it, if it has one open.
pub fn read(uri: &Url, view: Option<String>, session: &Session) -> Result<Runnable> {
    let path = path_of(uri).ok_or_else(|| failure(format!("{uri} is not a `.spv` file")))?;
    let runnable = match view {
        Some(text) => Runnable::of_binary(&path, text),
        None => {
            Runnable::read(&path, &settings::resolve(&Configs::default(), session, uri).settings)
        }
    };
    runnable.map_err(|why| failure(format!("{why:#}")))
}

/// The line of the joined text at which a binary's statements begin, from 0.
pub fn first_statement_line(runnable: &Runnable) -> u32 {
    spvasm_tree::line_starts(&runnable.text[..runnable.statements.start]).count() as u32
}

/// Makes the expectations of an answer name the file of statements, and count its lines.
pub fn place_expectations(answer: &mut Value, runnable: &Runnable) {
    let first_line = u64::from(first_statement_line(runnable));
    let uri = Url::from_file_path(&runnable.statements.path).ok();
    for expectation in answer["expectations"].as_array_mut().into_iter().flatten() {
        let line = expectation["line"].as_u64().unwrap_or(0);
        expectation["line"] = json!(line.saturating_sub(first_line));
        expectation["uri"] = json!(uri);
    }
}
