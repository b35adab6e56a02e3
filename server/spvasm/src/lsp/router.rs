//! Which function answers which message.

use lsp_types::*;
use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::Result;

use super::server::Server;
use super::threads::background;
use super::written::write_result;
use super::{
    calls, capabilities, code_actions, commands, completion, diagnostics, formatting, hints, hosts,
    lenses, navigation, rename, signatures, source_files, structure, symbols, tokens, workspace,
};

/// A row is a method of [`LanguageServer`], the way to its document's URI, and a
/// `fn(&File, Params) -> Result<Option<Answer>>`. That runs on a worker; a document that is not
/// open gets `null`. For host files, `hosts/aim.rs` has a row for the parameters, and
/// `hosts/answers.rs` one for the answer.
macro_rules! language_server {
    (
        { $($written:tt)* }
        $($method:ident($params:ty, $($field:ident).+) -> $answer:ty = $handler:path;)*
    ) => {
        #[tower_lsp::async_trait]
        impl LanguageServer for Server {
            $($written)*

            $(async fn $method(&self, params: $params) -> Result<Option<$answer>> {
                let uri = params.$($field).+.uri.clone();
                let answer: Option<$answer> = self.answer(uri, params, $handler).await?;
                write_result(&answer);
                Ok(None)
            })*
        }
    };
}

language_server! {
    {
        async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
            tokio::spawn(diagnostics::push(self.clone()));
            Ok(capabilities::initialize(self, params))
        }

        async fn initialized(&self, _: InitializedParams) {
            self.watch_workspace();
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
            self.reread_configuration_files();
        }

        async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
            self.reread_configuration_files();
        }

        async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
            self.change_configuration(params.settings).await;
        }

        async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
            self.change_session(|session| session.change_folders(&params.event));
        }

        async fn diagnostic(
            &self,
            params: DocumentDiagnosticParams,
        ) -> Result<DocumentDiagnosticReportResult> {
            diagnostics::pull(self, params).await
        }

        // VS Code takes a completion that the next keystroke cancels for an empty list, and does
        // not ask again.
        async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
            let uri = params.text_document_position.text_document.uri.clone();
            self.answer_at_once(&uri, params, completion::complete)
        }

        async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
            let uri = params.text_document_position.text_document.uri.clone();
            let Some(host) = self.host(&uri) else {
                return Ok(self.read(&uri, |file| rename::rename(file, params)).await?.flatten());
            };
            let session = self.session();
            background(move || hosts::rename::rename(&host, &session, &params)).await
        }

        async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
            code_actions::resolve(self, action).await
        }

        async fn symbol(
            &self,
            params: WorkspaceSymbolParams,
        ) -> Result<Option<Vec<SymbolInformation>>> {
            workspace::search(self, params).await
        }

        async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
            commands::execute(self, params).await
        }
    }

    code_action(CodeActionParams, text_document)
        -> CodeActionResponse = code_actions::code_actions;
    formatting(DocumentFormattingParams, text_document)
        -> Vec<TextEdit> = formatting::document;
    range_formatting(DocumentRangeFormattingParams, text_document)
        -> Vec<TextEdit> = formatting::range;
    hover(HoverParams, text_document_position_params.text_document)
        -> Hover = hints::hover;
    inlay_hint(InlayHintParams, text_document)
        -> Vec<InlayHint> = hints::inlay_hints;
    code_lens(CodeLensParams, text_document)
        -> Vec<CodeLens> = lenses::lenses;
    goto_type_definition(
        request::GotoTypeDefinitionParams,
        text_document_position_params.text_document
    ) -> GotoDefinitionResponse = navigation::type_definition;
    references(ReferenceParams, text_document_position.text_document)
        -> Vec<Location> = navigation::references;
    document_highlight(DocumentHighlightParams, text_document_position_params.text_document)
        -> Vec<DocumentHighlight> = navigation::highlights;
    document_link(DocumentLinkParams, text_document)
        -> Vec<DocumentLink> = source_files::links;
    goto_definition(GotoDefinitionParams, text_document_position_params.text_document)
        -> GotoDefinitionResponse = navigation::definition;
    document_symbol(DocumentSymbolParams, text_document)
        -> DocumentSymbolResponse = symbols::outline;
    folding_range(FoldingRangeParams, text_document)
        -> Vec<FoldingRange> = structure::folds;
    selection_range(SelectionRangeParams, text_document)
        -> Vec<SelectionRange> = structure::selections;
    prepare_call_hierarchy(CallHierarchyPrepareParams, text_document_position_params.text_document)
        -> Vec<CallHierarchyItem> = calls::function;
    incoming_calls(CallHierarchyIncomingCallsParams, item)
        -> Vec<CallHierarchyIncomingCall> = calls::callers;
    outgoing_calls(CallHierarchyOutgoingCallsParams, item)
        -> Vec<CallHierarchyOutgoingCall> = calls::callees;
    semantic_tokens_full(SemanticTokensParams, text_document)
        -> SemanticTokensResult = tokens::full;
    semantic_tokens_full_delta(SemanticTokensDeltaParams, text_document)
        -> SemanticTokensFullDeltaResult = tokens::delta;
    semantic_tokens_range(SemanticTokensRangeParams, text_document)
        -> SemanticTokensRangeResult = tokens::range;
    signature_help(SignatureHelpParams, text_document_position_params.text_document)
        -> SignatureHelp = signatures::help;
    prepare_rename(TextDocumentPositionParams, text_document)
        -> PrepareRenameResponse = rename::prepare;
}
