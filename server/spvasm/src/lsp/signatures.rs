//! Signature help.

use lsp_types::*;
use spvasm_ide::typing::signature_help::signature_help;
use tower_lsp::jsonrpc::Result;

use super::file::File;
use super::markup;

/// What the server offers of signature help.
pub fn options() -> SignatureHelpOptions {
    SignatureHelpOptions { trigger_characters: Some(vec![" ".into()]), ..Default::default() }
}

/// Answers `textDocument/signatureHelp`.
pub fn help(file: &File, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
    let offset = file.at(params.text_document_position_params.position);
    let Some(help) = signature_help(file, offset) else { return Ok(None) };
    let abilities = &file.session.abilities.signatures;
    let units_before = |at: usize| help.label[..at].encode_utf16().count() as u32;
    let mut parameters = Vec::new();
    for (range, description) in &help.parameters {
        let label = if abilities.take_label_offsets {
            ParameterLabel::LabelOffsets([units_before(range.start), units_before(range.end)])
        } else {
            ParameterLabel::Simple(help.label[range.clone()].into())
        };
        let documentation = Some(Documentation::String(description.clone()));
        parameters.push(ParameterInformation { label, documentation });
    }
    // An index past the last parameter marks none.
    let active = help.active.unwrap_or(parameters.len()) as u32;
    let signature = SignatureInformation {
        label: help.label,
        documentation: help.summary.map(|text| markup::documentation(text, abilities.markup)),
        parameters: Some(parameters),
        active_parameter: if abilities.take_active_parameter { Some(active) } else { None },
    };
    Ok(Some(SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter: Some(active),
    }))
}
