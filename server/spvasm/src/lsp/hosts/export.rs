//! The commands that list a host's regions, and open one as a file of its own.

use std::path::PathBuf;

use lsp_types::{MessageType, Position, ShowDocumentParams, TextDocumentIdentifier, Url};
use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_hosts::Region;
use tower_lsp::jsonrpc::Result;

use super::aim::Aim;
use super::positions;
use crate::lsp::errors::failure;
use crate::lsp::server::Server;

/// `spvasm.regions`.
pub async fn regions(server: &Server, document: TextDocumentIdentifier) -> Result<Vec<Value>> {
    let Some(host) = server.host(&document.uri) else { return Ok(Vec::new()) };
    let encoding = server.session().encoding;
    let describe = |region: &Region| {
        let range = positions::range(&host.file, encoding, region.range());
        json!({"range": range, "name": region.name(), "whole": region.is_whole()})
    };
    Ok(host.file.regions().iter().map(describe).collect())
}

/// The argument of `spvasm.openRegion`: a region by its index, or by a position within it.
#[derive(Deserialize)]
pub struct Choice {
    uri: Url,
    region: Option<usize>,
    position: Option<Position>,
}

/// The region's text, with the target that the host states for it.
fn standalone(region: &Region) -> String {
    match region.target() {
        Some(target) if !region.text().contains(";! target") => {
            format!(";! target {}\n{}", target.env, region.text())
        }
        _ => region.text().to_owned(),
    }
}

/// Writes a copy into a new temporary folder, which stays for the editor to read.
fn write_copy(region: &Region, text: &str) -> std::io::Result<PathBuf> {
    let folder = tempfile::Builder::new().prefix("spvasm-").tempdir()?;
    let name = region.name().unwrap_or("region").replace(|c: char| !c.is_alphanumeric(), "_");
    let path = folder.path().join(format!("{name}.spvasm"));
    std::fs::write(&path, text)?;
    _ = folder.keep();
    Ok(path)
}

/// `spvasm.openRegion`.
pub async fn open(server: &Server, choice: Choice) -> Result<Value> {
    let session = server.session();
    let aim =
        choice.region.map(Aim::Region).or(choice.position.map(Aim::At)).unwrap_or(Aim::Module);
    let host = server.host(&choice.uri).ok_or_else(|| failure("this is not an open host file"))?;
    let Some(&index) = aim.regions(&host.file, session.encoding).first() else {
        return Err(failure("there is no SPIR-V assembly here"));
    };
    let region = &host.file.regions()[index];
    let text = standalone(region);
    let path =
        write_copy(region, &text).map_err(|why| failure(format!("cannot write a copy: {why}")))?;
    let uri =
        Url::from_file_path(&path).map_err(|()| failure("the temporary folder has no address"))?;

    if session.abilities.shows_documents {
        let client = server.client.clone();
        let shown = ShowDocumentParams {
            uri: uri.clone(),
            external: None,
            take_focus: Some(true),
            selection: None,
        };
        tokio::spawn(async move { client.show_document(shown).await });
    } else {
        server.tell(MessageType::INFO, format!("The assembly is in {}", path.display()));
    }
    Ok(json!({"uri": uri, "text": text}))
}
