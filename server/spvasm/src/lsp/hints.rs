//! Hovers and inlay hints, joined with what the last trace recorded.

use lsp_types::*;
use spvasm_ide::reading::inlay_hints::{Hint, HintKind};
use spvasm_ide::reading::{hover, inlay_hints};
use spvasm_semantics::TextRange;
use tower_lsp::jsonrpc::Result;

use super::file::File;
use super::markup;
use super::preferences::HintSwitches;
use super::run::traced;
use super::source_files;

/// Answers `textDocument/hover`.
pub fn hover(file: &File, params: HoverParams) -> Result<Option<Hover>> {
    let offset = file.at(params.text_document_position_params.position);
    let sources = source_files::of(file);
    let Some(found) = hover::hover_with_sources(file, offset, &sources) else { return Ok(None) };
    let markdown = match traced::hover(file, offset) {
        // Without the rule, a fence would continue the trace's indented block.
        Some(traced) => format!("{traced}\n\n---\n\n{}", found.markdown),
        None => found.markdown,
    };
    let content = markup::content(&markdown, file.session.abilities.hover_markup);
    let range = Some(file.lsp_range(found.range));
    Ok(Some(Hover { contents: HoverContents::Markup(content), range }))
}

fn is_shown(switches: &HintSwitches, kind: HintKind) -> bool {
    let switch = match kind {
        HintKind::AccessChain => switches.access_chains,
        HintKind::Constant => switches.constants,
        HintKind::OperandName => switches.operand_names,
    };
    switch.unwrap_or(true)
}

/// Answers `textDocument/inlayHint`.
pub fn inlay_hints(file: &File, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
    let range = file.span(params.range);
    let switches = &file.session.preferences.inlay_hints;
    let found = inlay_hints::inlay_hints(file, range, |kind| is_shown(switches, kind));
    let mut convert = file.lsp_ranges();
    let mut hints = Vec::new();
    for Hint { offset, label, kind } in found {
        // An operand's name stands before the operand, and the others after what they describe.
        let is_name = kind == HintKind::OperandName;
        hints.push(InlayHint {
            position: convert(TextRange::empty(offset)).start,
            label: label.into(),
            kind: if is_name { Some(InlayHintKind::PARAMETER) } else { None },
            padding_left: Some(!is_name),
            padding_right: Some(is_name),
            text_edits: None,
            tooltip: None,
            data: None,
        });
    }
    hints.extend(traced::hints(file, range));
    hints.sort_by_key(|hint| hint.position);
    Ok(Some(hints))
}
