//! The handshake: what the client can do, and what the server offers.

use lsp_types::*;
use spvasm_semantics::Encoding;

use super::commands;
use super::server::Server;

/// Answers `initialize`.
pub fn initialize(server: &Server, params: InitializeParams) -> InitializeResult {
    let offered =
        params.capabilities.general.as_ref().and_then(|can| can.position_encodings.as_deref());
    let (position_encoding, encoding) = match offered.unwrap_or_default() {
        all if all.contains(&PositionEncodingKind::UTF8) => {
            (PositionEncodingKind::UTF8, Encoding::Utf8)
        }
        [first, ..] if *first == PositionEncodingKind::UTF32 => {
            (PositionEncodingKind::UTF32, Encoding::Utf32)
        }
        _ => (PositionEncodingKind::UTF16, Encoding::Utf16),
    };
    let folders = params
        .workspace_folders
        .into_iter()
        .flatten()
        .map(|folder| folder.uri)
        .chain(params.root_uri);
    server.change_session(|session| {
        session.roots = folders.filter_map(|uri| uri.to_file_path().ok()).collect();
        (session.capabilities, session.encoding) = (params.capabilities, encoding);
    });
    server.set_preferences(&params.initialization_options.unwrap_or_default());
    InitializeResult {
        capabilities: ServerCapabilities { position_encoding: Some(position_encoding), ..offer() },
        server_info: Some(ServerInfo {
            name: "spvasm".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        }),
    }
}

fn offer() -> ServerCapabilities {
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
    let commands = commands::NAMES.iter().map(|&name| name.into()).collect();
    let work_done_progress_options = WorkDoneProgressOptions { work_done_progress: Some(true) };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        diagnostic_provider: Some(DiagnosticServerCapabilities::Options(Default::default())),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands,
            work_done_progress_options,
        }),
        completion_provider: Some(super::writing::completion_options()),
        signature_help_provider: Some(super::writing::signature_options()),
        rename_provider: Some(super::writing::rename_options()),
        code_action_provider: Some(super::code_actions::options()),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        inlay_hint_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_range_formatting_provider: Some(OneOf::Left(true)),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        hover_provider: Some(true.into()),
        type_definition_provider: Some(true.into()),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        call_hierarchy_provider: Some(true.into()),
        semantic_tokens_provider: Some(super::tokens::capability()),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: Default::default(),
        }),
        definition_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }
}
