//! The commands that convert between assembly and binaries. The client reads and writes the files.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lsp_types::{TextDocumentIdentifier, Url};
use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_binary::{Options, Style, read_words, to_bytes};
use spvasm_grammar::Grammar;
use spvasm_ide::config::Configs;
use tower_lsp::jsonrpc::{Error, Result};

use super::errors::failure;
use super::server::Server;
use super::settings;
use super::threads::background;

/// `spvasm.assemble`: the editor's text as a binary of its target's version. It does not validate.
pub async fn assemble(server: &Server, document: TextDocumentIdentifier) -> Result<Value> {
    let taken = server.read_open(&document.uri, |file| {
        let version = Some(file.piece_at(0.into()).module().target().version);
        Ok((file.text(), Options { grammar: file.grammar(), version, ..Options::default() }))
    });
    let (text, options) = taken.await?;
    background(move || match spvasm_binary::assemble(&text, &options).as_deref() {
        Ok([module]) => Ok(json!({"base64": BASE64_STANDARD.encode(to_bytes(&module.words))})),
        Ok(modules) => Err(failure(format!(
            "the file holds {} modules; `spvasm as` writes each to a file",
            modules.len()
        ))),
        Err(errors) => {
            let before = &text[..errors[0].range.start().into()];
            let line = spvasm_tree::line_starts(before).count() + 1;
            Err(failure(format!("cannot assemble: on line {line}, {}", errors[0].message)))
        }
    })
    .await
}

/// The argument of `spvasm.disassemble`.
#[derive(Deserialize)]
pub struct Binary {
    base64: String,
    /// Where the binary is, for the grammar files of its `spvasm.toml`.
    uri: Option<Url>,
}

/// `spvasm.disassemble`: all that can be shown of a binary.
pub async fn disassemble(server: &Server, binary: Binary) -> Result<Value> {
    let session = server.session();
    background(move || {
        let bytes = BASE64_STANDARD
            .decode(&binary.base64)
            .map_err(|why| Error::invalid_params(format!("`base64`: {why}")))?;
        let (words, spare_bytes) = read_words(&bytes).map_err(failure)?;
        let configured = binary
            .uri
            .map(|uri| settings::resolve(&Configs::default(), &session, &uri).settings.grammar);
        let style =
            Style { grammar: configured.unwrap_or(Grammar::standard()), ..Style::default() };
        let mut text = spvasm_binary::disassemble(&words, &style).text();
        text.extend((spare_bytes > 0).then_some("; The file ends in the middle of a word.\n"));
        Ok(json!({"text": text}))
    })
    .await
}
