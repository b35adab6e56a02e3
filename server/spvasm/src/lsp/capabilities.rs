//! The handshake: what the client can do, and what the server offers.

use std::path::PathBuf;

use lsp_types::*;
use serde_json::Value;
use spvasm_semantics::Encoding;

use super::server::Server;
use super::session::Session;
use super::{code_actions, commands, completion, rename, signatures, tokens};

/// Answers `initialize`. The request's own parameters arrive as `initialization_options`: see
/// [`repairs`](super::repairs).
pub fn initialize(server: &Server, wrapped: InitializeParams) -> InitializeResult {
    let params = wrapped.initialization_options.unwrap_or_default();
    server
        .change_session(|session| *session = Session::new(&params["capabilities"], roots(&params)));
    server.set_preferences(&params["initializationOptions"]);
    let version = Some(env!("CARGO_PKG_VERSION").into());
    InitializeResult {
        capabilities: offer(&server.session()),
        server_info: Some(ServerInfo { name: "spvasm".into(), version }),
    }
}

/// The folders of the workspace, by whichever of the protocol's three ways the client names them.
fn roots(params: &Value) -> Vec<PathBuf> {
    let folders = params["workspaceFolders"].as_array().into_iter().flatten();
    let uris = folders.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
    let mut roots: Vec<PathBuf> = uris.filter_map(path_of).collect();
    if roots.is_empty() {
        roots.extend(params["rootPath"].as_str().map(PathBuf::from));
    }
    roots
}

fn path_of(uri: &Value) -> Option<PathBuf> {
    let uri = Url::parse(uri.as_str()?).ok()?;
    uri.to_file_path().ok()
}

fn offer(session: &Session) -> ServerCapabilities {
    let position_encoding = match session.encoding {
        Encoding::Utf8 => PositionEncodingKind::UTF8,
        Encoding::Utf16 => PositionEncodingKind::UTF16,
        Encoding::Utf32 => PositionEncodingKind::UTF32,
    };
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    let workspace =
        WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None };
    let commands = ExecuteCommandOptions {
        commands: commands::NAMES.iter().map(|&name| name.into()).collect(),
        work_done_progress_options: WorkDoneProgressOptions { work_done_progress: Some(true) },
    };
    let links = DocumentLinkOptions {
        resolve_provider: None,
        work_done_progress_options: Default::default(),
    };
    ServerCapabilities {
        position_encoding: Some(position_encoding),
        text_document_sync: Some(sync.into()),
        workspace: Some(workspace),
        execute_command_provider: Some(commands),
        diagnostic_provider: Some(DiagnosticServerCapabilities::Options(Default::default())),

        completion_provider: Some(completion::options()),
        signature_help_provider: Some(signatures::options()),
        rename_provider: Some(rename::options(&session.abilities)),
        code_action_provider: Some(code_actions::options(&session.abilities)),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_range_formatting_provider: Some(OneOf::Left(true)),

        definition_provider: Some(OneOf::Left(true)),
        type_definition_provider: Some(true.into()),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(links),
        call_hierarchy_provider: Some(true.into()),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),

        hover_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        semantic_tokens_provider: Some(tokens::options()),
        ..Default::default()
    }
}
