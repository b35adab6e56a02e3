//! Semantic tokens: for a range, for a whole file, and as a change since the last answer.

use lsp_types::*;
use spvasm_ide::semantic_tokens::semantic_tokens;
use spvasm_ide::symbols::Role;
use spvasm_semantics::TextRange;
use tower_lsp::jsonrpc::{Error, Result};

use super::file::{File, SentTokens};
use super::threads::lock;

/// The most tokens in an answer: those of about 150,000 lines.
const LIMIT: usize = 500_000;
/// The most bytes of a file that a client which can ask for ranges is sent whole.
const LARGEST_WHOLE_FILE: u32 = 6 << 20;

const TYPES: &[(Role, &str)] = &[
    (Role::Variable, "variable"),
    (Role::Type, "type"),
    (Role::Struct, "struct"),
    (Role::Constant, "enumMember"),
    (Role::Function, "function"),
    (Role::Parameter, "parameter"),
    (Role::Label, "label"),
    (Role::Import, "namespace"),
    (Role::String, "string"),
];

/// What the server offers. The result of an ordinary instruction is a `readonly` variable.
pub fn capability() -> SemanticTokensServerCapabilities {
    let token_types = TYPES.iter().map(|&(_, name)| SemanticTokenType::new(name)).collect();
    let token_modifiers = vec![SemanticTokenModifier::DECLARATION, SemanticTokenModifier::READONLY];
    let legend = SemanticTokensLegend { token_types, token_modifiers };
    let full = SemanticTokensFullOptions::Delta { delta: Some(true) };
    SemanticTokensOptions { legend, range: Some(true), full: Some(full), ..Default::default() }
        .into()
}

fn encoded(file: &File, range: TextRange) -> Vec<SemanticToken> {
    let mut convert = file.lsp_ranges();
    let mut last = Position::default();
    let tokens = semantic_tokens(file, range, LIMIT).into_iter().filter_map(|token| {
        let Range { start, end } =
            Some(convert(token.range)).filter(|range| range.start.line == range.end.line)?;
        let before = std::mem::replace(&mut last, start);
        Some(SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character
                - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type: TYPES.iter().position(|&(role, _)| role == token.role).unwrap_or(0) as u32,
            token_modifiers_bitset: u32::from(token.is_definition)
                | u32::from(token.role == Role::Value) << 1,
        })
    });
    tokens.collect()
}

/// Answers `textDocument/semanticTokens/range`.
pub fn range(
    file: &File,
    params: SemanticTokensRangeParams,
) -> Result<Option<SemanticTokensRangeResult>> {
    Ok(Some(
        SemanticTokens { result_id: None, data: encoded(file, file.span(params.range)) }.into(),
    ))
}

/// The file's tokens, and those of the answer with the id `previous`, if that was the last.
fn whole(file: &File, previous: &str) -> Result<(SemanticTokens, Option<Vec<SemanticToken>>)> {
    let can = file.session.document_abilities().and_then(|can| can.semantic_tokens.as_ref());
    if file.len() > LARGEST_WHOLE_FILE.into()
        && can.is_some_and(|can| can.requests.range == Some(true))
    {
        // A partial answer would make the client stop asking for the ranges on screen. This code makes no noise.
        let message = "the file is too large for all its tokens; ask for ranges".into();
        return Err(Error { code: super::errors::SERVER_CANCELLED, message, data: None });
    }
    let data = encoded(file, TextRange::up_to(file.len()));
    let mut last = lock(&file.tokens);
    let number = last.number + 1;
    let SentTokens { number: old_number, data: old } =
        std::mem::replace(&mut *last, SentTokens { number, data: data.clone() });
    Ok((
        SemanticTokens { result_id: Some(number.to_string()), data },
        (previous == old_number.to_string()).then_some(old),
    ))
}

/// Answers `textDocument/semanticTokens/full`.
pub fn full(file: &File, _: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
    Ok(Some(whole(file, "")?.0.into()))
}

/// Answers `textDocument/semanticTokens/full/delta`, with one edit between the common start and the common end.
pub fn delta(
    file: &File,
    params: SemanticTokensDeltaParams,
) -> Result<Option<SemanticTokensFullDeltaResult>> {
    let (tokens, old) = whole(file, &params.previous_result_id)?;
    let Some(old) = old else { return Ok(Some(tokens.into())) };
    let start = old.iter().zip(&tokens.data).take_while(|(old, new)| old == new).count();
    let old = &old[start..];
    let new = &tokens.data[start..];
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let delete_count = 5 * (old.len() - end) as u32;
    let data = Some(new[..new.len() - end].to_vec());
    let edits =
        (old != new).then_some(SemanticTokensEdit { start: 5 * start as u32, delete_count, data });
    Ok(Some(
        SemanticTokensDelta { result_id: tokens.result_id, edits: edits.into_iter().collect() }
            .into(),
    ))
}
