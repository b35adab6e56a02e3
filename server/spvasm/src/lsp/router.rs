//! Which function answers which message.

use lsp_types::*;
use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::Result;

use super::{Server, capabilities, commands, diagnostics};

/// A row is a method of [`LanguageServer`], the way to its document's URI, and a
/// `fn(&File, Params) -> Result<Option<Answer>>`. That runs on a worker; a document that is not open gets `null`.
macro_rules! language_server {
    ({ $($written:tt)* } $($method:ident($params:ty, $($field:ident).+) -> $answer:ty = $handler:path;)*) => {
        #[tower_lsp::async_trait]
        impl LanguageServer for Server {
            $($written)*

            $(async fn $method(&self, params: $params) -> Result<Option<$answer>> {
                let uri = params.$($field).+.uri.clone();
                Ok(self.read(&uri, |file| $handler(file, params)).await?.flatten())
            })*
        }
    };
}

language_server! {
    {
        async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
            tokio::spawn(self.clone().push_diagnostics());
            Ok(capabilities::initialize(self, params))
        }

        async fn initialized(&self, _: InitializedParams) {
            let server = self.clone();
            tokio::spawn(async move { server.watch_configuration().await });
        }

        async fn shutdown(&self) -> Result<()> {
            Ok(())
        }

        async fn did_open(&self, params: DidOpenTextDocumentParams) {
            self.open(params.text_document);
        }

        async fn did_change(&self, params: DidChangeTextDocumentParams) {
            self.change(params);
        }

        async fn did_close(&self, params: DidCloseTextDocumentParams) {
            self.close(params.text_document.uri);
        }

        // For a client that watches no files, a save is when a changed `spvasm.toml` is noticed.
        async fn did_save(&self, _: DidSaveTextDocumentParams) {
            self.reconfigure().then(|| self.refresh());
        }

        async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
            self.reconfigure().then(|| self.refresh());
        }

        async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
            self.set_preferences(&params.settings);
            self.reconfigure();
            self.refresh();
        }

        async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
            let path = |folder: &WorkspaceFolder| folder.uri.to_file_path().ok();
            self.change_session(|session| {
                session.roots.retain(|root| !params.event.removed.iter().any(|gone| path(gone).as_ref() == Some(root)));
                session.roots.extend(params.event.added.iter().filter_map(path));
            });
        }

        async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
            diagnostics::pull(self, params).await
        }

        // VS Code takes a completion that the next keystroke cancels for an empty list, and does not ask again.
        async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
            let uri = params.text_document_position.text_document.uri.clone();
            Ok(self.read_at_once(&uri, |file| super::writing::completion(file, params))?.flatten())
        }

        async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
            super::code_actions::resolve(self, action).await
        }

        async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
            super::workspace::search(self, params).await
        }

        async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
            commands::execute(self, params).await
        }
    }

    signature_help(SignatureHelpParams, text_document_position_params.text_document) -> SignatureHelp
        = super::writing::signature_help;
    prepare_rename(TextDocumentPositionParams, text_document) -> PrepareRenameResponse = super::writing::prepare_rename;
    rename(RenameParams, text_document_position.text_document) -> WorkspaceEdit = super::writing::rename;
    code_action(CodeActionParams, text_document) -> CodeActionResponse = super::code_actions::code_actions;
    goto_type_definition(request::GotoTypeDefinitionParams, text_document_position_params.text_document) -> GotoDefinitionResponse
        = super::navigation::type_definition;
    references(ReferenceParams, text_document_position.text_document) -> Vec<Location> = super::navigation::references;
    document_highlight(DocumentHighlightParams, text_document_position_params.text_document) -> Vec<DocumentHighlight>
        = super::navigation::highlights;
    document_link(DocumentLinkParams, text_document) -> Vec<DocumentLink> = super::navigation::links;
    code_lens(CodeLensParams, text_document) -> Vec<CodeLens> = super::lenses::lenses;
    hover(HoverParams, text_document_position_params.text_document) -> Hover = super::hints::hover;
    inlay_hint(InlayHintParams, text_document) -> Vec<InlayHint> = super::hints::inlay_hints;
    document_symbol(DocumentSymbolParams, text_document) -> DocumentSymbolResponse = super::structure::outline;
    folding_range(FoldingRangeParams, text_document) -> Vec<FoldingRange> = super::structure::folds;
    selection_range(SelectionRangeParams, text_document) -> Vec<SelectionRange> = super::structure::selections;
    prepare_call_hierarchy(CallHierarchyPrepareParams, text_document_position_params.text_document) -> Vec<CallHierarchyItem>
        = super::structure::function;
    incoming_calls(CallHierarchyIncomingCallsParams, item) -> Vec<CallHierarchyIncomingCall>
        = super::structure::callers;
    outgoing_calls(CallHierarchyOutgoingCallsParams, item) -> Vec<CallHierarchyOutgoingCall>
        = super::structure::callees;
    semantic_tokens_full(SemanticTokensParams, text_document) -> SemanticTokensResult = super::tokens::full;
    semantic_tokens_full_delta(SemanticTokensDeltaParams, text_document) -> SemanticTokensFullDeltaResult
        = super::tokens::delta;
    semantic_tokens_range(SemanticTokensRangeParams, text_document) -> SemanticTokensRangeResult
        = super::tokens::range;
    formatting(DocumentFormattingParams, text_document) -> Vec<TextEdit> = super::formatting::document;
    range_formatting(DocumentRangeFormattingParams, text_document) -> Vec<TextEdit> = super::formatting::range;
    goto_definition(GotoDefinitionParams, text_document_position_params.text_document) -> GotoDefinitionResponse
        = super::navigation::definition;
}
