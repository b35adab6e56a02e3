//! The commands that convert between assembly and binaries. The client reads and writes the files.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lsp_types::{TextDocumentIdentifier, Url};
use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_binary::{Options, read_words, to_bytes};
use spvasm_ide::config::Configs;
use spvasm_semantics::Settings;
use tower_lsp::jsonrpc::{Error, Result};

use super::errors::failure;
use super::file::File;
use super::server::Server;
use super::settings;
use super::threads::{background, lock};
use crate::project::binary::Disassembled;
use crate::project::errors::error_offsets;

/// The most errors that `spvasm.assemble` counts.
const MOST_ERRORS: usize = 10_000;

/// All that assembling needs of a document, so that an edit need not wait for it.
struct Assembly {
    text: String,
    options: Options,
    error_count: usize,
}

impl Assembly {
    fn of(file: &File) -> Assembly {
        let first_module = file.piece_at(0.into()).module();
        let version = Some(first_module.target().version);
        Assembly {
            text: file.text(),
            options: Options { grammar: file.grammar(), version, ..Options::default() },
            error_count: error_offsets(file, MOST_ERRORS, 0.into()).len(),
        }
    }

    fn assemble(&self) -> Result<Value> {
        let modules = spvasm_binary::assemble(&self.text, &self.options).map_err(|errors| {
            let first = &errors[0];
            let before = &self.text[..first.range.start().into()];
            let line = spvasm_tree::line_starts(before).count() + 1;
            failure(format!("cannot assemble: on line {line}, {}", first.message))
        })?;
        let [module] = &modules[..] else {
            let count = modules.len();
            return Err(failure(format!(
                "the file holds {count} modules; `spvasm as` writes each to a file"
            )));
        };
        let base64 = BASE64_STANDARD.encode(to_bytes(&module.words));
        Ok(json!({"base64": base64, "errorCount": self.error_count}))
    }
}

/// `spvasm.assemble`: the editor's text as a binary of its target's version, valid or not.
pub async fn assemble(server: &Server, document: TextDocumentIdentifier) -> Result<Value> {
    let assembly = server.read_open(&document.uri, |file| Ok(Assembly::of(file))).await?;
    background(move || assembly.assemble()).await
}

/// The argument of `spvasm.disassemble`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Binary {
    base64: String,
    /// Where the binary is, for its `spvasm.toml`.
    uri: Option<Url>,
    /// Whether the text is for a view. Bytes that are no binary then give a text that says so.
    #[serde(default)]
    for_view: bool,
}

/// `spvasm.disassemble`: all that can be shown of a binary.
pub async fn disassemble(server: &Server, binary: Binary) -> Result<Value> {
    let uri = binary.uri.clone();
    let session = server.session();
    let work = move || match &binary.uri {
        Some(uri) => {
            decode(&binary, &settings::resolve(&Configs::default(), &session, uri).settings)
        }
        None => decode(&binary, &Settings::default()),
    };
    let Disassembled { text, flaws } = background(work).await?;
    let flaws_changed = lock(&server.damaged_binaries).record(uri, &text, flaws);
    // A view that is open already may keep its text, and then no edit brings new diagnostics.
    if flaws_changed {
        for uri in lock(&server.documents).keys() {
            server.diagnostics_changed(uri.clone());
        }
        server.refresh();
    }
    Ok(json!({"text": text}))
}

fn decode(binary: &Binary, settings: &Settings) -> Result<Disassembled> {
    let bytes = BASE64_STANDARD
        .decode(&binary.base64)
        .map_err(|why| Error::invalid_params(format!("`base64`: {why}")))?;
    match read_words(&bytes) {
        Ok((words, spare_bytes)) => {
            let mut disassembled = Disassembled::new(&words, spare_bytes, settings);
            if spare_bytes > 0 {
                disassembled.text += "; The file ends in the middle of a word.\n";
            }
            Ok(disassembled)
        }
        Err(why) if binary.for_view => Ok(Disassembled::unreadable(&why.to_string())),
        Err(why) => Err(failure(why)),
    }
}
