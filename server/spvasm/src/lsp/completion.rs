//! Completion.

use lsp_types::*;
use spvasm_ide::typing::completion::{Item, ItemKind, completions};
use tower_lsp::jsonrpc::Result;

use super::file::File;
use super::markup;

/// What the server offers of completion. A space does not open the list, or Enter would accept an
/// optional operand.
pub fn options() -> CompletionOptions {
    let triggers = ["%", "|", "\"", "!", "."].map(String::from);
    CompletionOptions { trigger_characters: Some(triggers.into()), ..Default::default() }
}

/// Answers `textDocument/completion`.
pub fn complete(file: &File, params: CompletionParams) -> Result<Option<CompletionResponse>> {
    let found = completions(file, file.at(params.text_document_position.position));
    let replaced = file.lsp_range(found.range);
    let mut items = Vec::new();
    for (rank, item) in found.items.into_iter().enumerate() {
        items.push(convert(file, item, rank, replaced));
    }
    Ok(Some(CompletionList { is_incomplete: found.is_incomplete, items }.into()))
}

fn convert(file: &File, item: Item, rank: usize, replaced: Range) -> CompletionItem {
    let abilities = &file.session.abilities.completion;
    let mut converted = CompletionItem {
        label: item.label.clone(),
        kind: Some(icon(item.kind, abilities.takes_any_kind)),
        detail: Some(detail(&item)),
        documentation: item.summary.map(|text| markup::documentation(text, abilities.markup)),
        sort_text: Some(format!("{rank:04}")),
        filter_text: Some(item.label.clone()),
        ..Default::default()
    };
    if abilities.takes_label_details {
        converted.label_details = Some(label_details(&item));
    }
    // The lines of a snippet come with their own alignment.
    if abilities.takes_insert_text_mode {
        converted.insert_text_mode = Some(InsertTextMode::AS_IS);
    }
    let text = match item.snippet {
        Some(snippet) if abilities.takes_snippets => {
            converted.insert_text_format = Some(InsertTextFormat::SNIPPET);
            snippet
        }
        _ => item.text,
    };
    converted.text_edit = Some(TextEdit::new(replaced, text).into());
    if !item.edits.is_empty() {
        converted.additional_text_edits = Some(file.text_edits(item.edits));
    }
    converted
}

fn detail(item: &Item) -> String {
    match &item.note {
        None => item.detail.clone(),
        Some(note) if item.detail.is_empty() => format!("({note})"),
        Some(note) => format!("{} ({note})", item.detail),
    }
}

/// What stands beside the label in the list.
fn label_details(item: &Item) -> CompletionItemLabelDetails {
    let has_short_detail = item.label.starts_with('%') || item.kind == ItemKind::Snippet;
    CompletionItemLabelDetails {
        detail: item.note.as_ref().map(|note| format!(" ({note})")),
        description: if has_short_detail { Some(item.detail.clone()) } else { None },
    }
}

fn icon(kind: ItemKind, takes_any_kind: bool) -> CompletionItemKind {
    match kind {
        ItemKind::Instruction => CompletionItemKind::KEYWORD,
        ItemKind::Enumerant if takes_any_kind => CompletionItemKind::ENUM_MEMBER,
        ItemKind::Enumerant => CompletionItemKind::ENUM,
        ItemKind::Text => CompletionItemKind::MODULE,
        ItemKind::Type => CompletionItemKind::CLASS,
        ItemKind::Constant if takes_any_kind => CompletionItemKind::CONSTANT,
        ItemKind::Constant | ItemKind::Value => CompletionItemKind::VALUE,
        ItemKind::Variable => CompletionItemKind::VARIABLE,
        ItemKind::Function => CompletionItemKind::FUNCTION,
        ItemKind::Label => CompletionItemKind::REFERENCE,
        ItemKind::Snippet => CompletionItemKind::SNIPPET,
    }
}
