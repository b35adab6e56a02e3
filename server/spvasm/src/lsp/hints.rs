//! Hovers and inlay hints, joined with what the last trace recorded.

use lsp_types::*;
use spvasm_ide::inlay_hints::{Hint, HintKind};
use spvasm_semantics::TextRange;
use tower_lsp::jsonrpc::Result;

use super::file::File;
use super::run::traced;

/// Answers `textDocument/hover`.
pub fn hover(file: &File, params: HoverParams) -> Result<Option<Hover>> {
    let offset = file.at(params.text_document_position_params.position);
    let Some(found) = spvasm_ide::hover::hover(file, offset) else { return Ok(None) };
    let formats = || file.session.document_abilities()?.hover.as_ref()?.content_format.as_deref();
    let kind = formats()
        .filter(|&all| all == [MarkupKind::PlainText])
        .map_or(MarkupKind::Markdown, |_| MarkupKind::PlainText);
    // Without the rule, a fence would continue the trace's indented block.
    let value =
        traced::hover(file, offset).map(|traced| traced + "\n\n---\n\n").unwrap_or_default()
            + &found.markdown;
    Ok(Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value }),
        range: Some(file.lsp_range(found.range)),
    }))
}

/// Answers `textDocument/inlayHint`.
pub fn inlay_hints(file: &File, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
    let range = file.span(params.range);
    let switches = &file.session.preferences.inlay_hints;
    let found = spvasm_ide::inlay_hints::inlay_hints(file, range, |kind| {
        let switch = match kind {
            HintKind::AccessChain => switches.access_chains,
            HintKind::Constant => switches.constants,
            HintKind::OperandName => switches.operand_names,
        };
        switch != Some(false)
    });
    let mut convert = file.lsp_ranges();
    let hint = |Hint { offset, label, kind }| InlayHint {
        position: convert(TextRange::empty(offset)).start,
        label: label.into(),
        kind: (kind == HintKind::OperandName).then_some(InlayHintKind::PARAMETER),
        padding_left: Some(kind != HintKind::OperandName),
        padding_right: Some(kind == HintKind::OperandName),
        text_edits: None,
        tooltip: None,
        data: None,
    };
    let mut hints: Vec<_> = found.into_iter().map(hint).chain(traced::hints(file, range)).collect();
    hints.sort_by_key(|hint| hint.position);
    Ok(Some(hints))
}
