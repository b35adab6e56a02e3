//! Completion, signature help and rename.

use std::collections::HashMap;

use lsp_types::*;
use spvasm_ide::completion::{self, Item, ItemKind};
use spvasm_ide::{rename, signature_help};
use spvasm_tree::Edit;
use tower_lsp::jsonrpc::Result;

use super::errors::failure;
use super::file::File;

/// What the server offers of completion. A space does not open the list, or Enter would accept an optional operand.
pub fn completion_options() -> CompletionOptions {
    CompletionOptions {
        trigger_characters: Some(["%", "|", "\"", "!", "."].map(String::from).into()),
        ..Default::default()
    }
}

/// What the server offers of signature help.
pub fn signature_options() -> SignatureHelpOptions {
    SignatureHelpOptions { trigger_characters: Some(vec![" ".into()]), ..Default::default() }
}

/// What the server offers of renaming.
pub fn rename_options() -> OneOf<bool, RenameOptions> {
    OneOf::Right(RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    })
}

/// Edits of a document. A client that can refuses them if the document has changed since.
pub fn workspace_edit(file: &File, edits: Vec<Edit>) -> WorkspaceEdit {
    let can = file.session.capabilities.workspace.as_ref();
    let edits = file.text_edits(edits);
    if can.and_then(|can| can.workspace_edit.as_ref()?.document_changes) != Some(true) {
        return WorkspaceEdit::new(HashMap::from([(file.uri.clone(), edits)]));
    }
    let text_document =
        OptionalVersionedTextDocumentIdentifier::new(file.uri.clone(), file.revision.version);
    let changes =
        TextDocumentEdit { text_document, edits: edits.into_iter().map(OneOf::Left).collect() };
    WorkspaceEdit {
        document_changes: Some(DocumentChanges::Edits(vec![changes])),
        ..Default::default()
    }
}

fn markdown(text: &str) -> Documentation {
    Documentation::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value: text.into() })
}

fn icon(kind: ItemKind) -> CompletionItemKind {
    match kind {
        ItemKind::Instruction => CompletionItemKind::KEYWORD,
        ItemKind::Enumerant => CompletionItemKind::ENUM_MEMBER,
        ItemKind::Text => CompletionItemKind::MODULE,
        ItemKind::Type => CompletionItemKind::CLASS,
        ItemKind::Constant => CompletionItemKind::CONSTANT,
        ItemKind::Variable => CompletionItemKind::VARIABLE,
        ItemKind::Function => CompletionItemKind::FUNCTION,
        ItemKind::Label => CompletionItemKind::REFERENCE,
        ItemKind::Value => CompletionItemKind::VALUE,
        ItemKind::Snippet => CompletionItemKind::SNIPPET,
    }
}

/// Answers `textDocument/completion`.
pub fn completion(file: &File, params: CompletionParams) -> Result<Option<CompletionResponse>> {
    let found = completion::completions(file, file.at(params.text_document_position.position));
    let can = file
        .session
        .document_abilities()
        .and_then(|can| can.completion.as_ref()?.completion_item.as_ref());
    let takes_snippets = can.is_some_and(|can| can.snippet_support == Some(true));
    let takes_details = can.is_some_and(|can| can.label_details_support == Some(true));
    let range = file.lsp_range(found.range);
    let convert = |(rank, item): (usize, Item)| {
        let snippet = item.snippet.filter(|_| takes_snippets);
        let detail = [
            Some(item.detail.clone()).filter(|detail| !detail.is_empty()),
            item.note.as_ref().map(|note| format!("({note})")),
        ];
        let is_id = item.label.starts_with('%');
        let label_details = CompletionItemLabelDetails {
            detail: item.note.map(|note| format!(" ({note})")),
            description: Some(item.detail).filter(|_| is_id || item.kind == ItemKind::Snippet),
        };
        CompletionItem {
            kind: Some(icon(item.kind)),
            detail: Some(detail.into_iter().flatten().collect::<Vec<_>>().join(" ")),
            label_details: takes_details.then_some(label_details),
            documentation: item.summary.map(markdown),
            sort_text: Some(format!("{rank:04}")),
            filter_text: Some(item.label.clone()),
            insert_text_format: snippet.is_some().then_some(InsertTextFormat::SNIPPET),
            // The lines of a snippet come with their own alignment.
            insert_text_mode: Some(InsertTextMode::AS_IS),
            text_edit: Some(TextEdit::new(range, snippet.unwrap_or(item.text)).into()),
            additional_text_edits: (!item.edits.is_empty()).then(|| file.text_edits(item.edits)),
            label: item.label,
            ..Default::default()
        }
    };
    let items = found.items.into_iter().enumerate().map(convert).collect();
    Ok(Some(CompletionList { is_incomplete: found.is_incomplete, items }.into()))
}

/// Answers `textDocument/signatureHelp`.
pub fn signature_help(file: &File, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
    let offset = file.at(params.text_document_position_params.position);
    let Some(help) = signature_help::signature_help(file, offset) else { return Ok(None) };
    let can = file
        .session
        .document_abilities()
        .and_then(|can| can.signature_help.as_ref()?.signature_information.as_ref());
    let takes_offsets =
        can.and_then(|can| can.parameter_information.as_ref()?.label_offset_support) == Some(true);
    let units = |at: usize| help.label[..at].encode_utf16().count() as u32;
    let parameters = help.parameters.iter().map(|(range, how)| ParameterInformation {
        label: match takes_offsets {
            true => ParameterLabel::LabelOffsets([units(range.start), units(range.end)]),
            false => ParameterLabel::Simple(help.label[range.clone()].into()),
        },
        documentation: Some(Documentation::String(how.clone())),
    });
    let parameters = Some(parameters.collect());
    let active_parameter = Some(help.active.unwrap_or(help.parameters.len()) as u32);
    let documentation = help.summary.map(markdown);
    let signature =
        SignatureInformation { label: help.label, documentation, parameters, active_parameter };
    Ok(Some(SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter,
    }))
}

/// Answers `textDocument/prepareRename`.
pub fn prepare_rename(
    file: &File,
    params: TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>> {
    Ok(rename::prepare_rename(file, file.at(params.position))
        .map(|range| PrepareRenameResponse::Range(file.lsp_range(range))))
}

/// Answers `textDocument/rename`.
pub fn rename(file: &File, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
    let edits =
        rename::rename(file, file.at(params.text_document_position.position), &params.new_name);
    Ok(Some(workspace_edit(file, edits.map_err(failure)?)))
}
