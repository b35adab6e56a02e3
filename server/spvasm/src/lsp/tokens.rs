//! Semantic tokens: for a range, for a whole file, and as a change since the last answer.

use lsp_types::*;
use spvasm_ide::reading::semantic_tokens::semantic_tokens;
use spvasm_ide::reading::symbols::Role;
use spvasm_semantics::TextRange;
use tower_lsp::jsonrpc::{Error, Result};

use super::errors::SERVER_CANCELLED;
use super::file::{File, SentTokens};
use super::legend::{self, type_index};
use super::threads::lock;

/// The most tokens in an answer: those of about 150,000 lines.
const LIMIT: usize = 500_000;
/// The most bytes of a file that a client which can ask for ranges is sent whole.
const LARGEST_WHOLE_FILE: u32 = 6 << 20;
/// The protocol counts the numbers of tokens, and not the tokens.
const NUMBERS_PER_TOKEN: usize = 5;

/// The type of each role's tokens. A role that is not here is a variable.
const ROLES: &[(Role, &str)] = &[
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

/// The bits of the legend's modifiers.
const DECLARATION: u32 = 1;
const READONLY: u32 = 2;

/// What the server offers. The result of an ordinary instruction is a `readonly` variable.
pub fn options() -> SemanticTokensServerCapabilities {
    let legend = SemanticTokensLegend {
        token_types: legend::TYPES.iter().map(|&name| SemanticTokenType::new(name)).collect(),
        token_modifiers: vec![SemanticTokenModifier::DECLARATION, SemanticTokenModifier::READONLY],
    };
    let full = Some(SemanticTokensFullOptions::Delta { delta: Some(true) });
    SemanticTokensOptions { legend, range: Some(true), full, ..Default::default() }.into()
}

fn type_of(role: Role) -> u32 {
    let row = ROLES.iter().find(|(known, _)| *known == role);
    type_index(row.map_or("variable", |(_, name)| name))
}

fn encoded(file: &File, range: TextRange) -> Vec<SemanticToken> {
    let mut convert = file.lsp_ranges();
    let mut previous = Position::default();
    let mut tokens = Vec::new();
    for token in semantic_tokens(file, range, LIMIT) {
        let Range { start, end } = convert(token.range);
        if start.line != end.line {
            continue;
        }
        let mut modifiers = 0;
        if token.is_definition {
            modifiers |= DECLARATION;
        }
        if token.role == Role::Value {
            modifiers |= READONLY;
        }
        let origin = if start.line == previous.line { previous.character } else { 0 };
        tokens.push(SemanticToken {
            delta_line: start.line - previous.line,
            delta_start: start.character - origin,
            length: end.character - start.character,
            token_type: type_of(token.role),
            token_modifiers_bitset: modifiers,
        });
        previous = start;
    }
    tokens
}

/// Answers `textDocument/semanticTokens/range`.
pub fn range(
    file: &File,
    params: SemanticTokensRangeParams,
) -> Result<Option<SemanticTokensRangeResult>> {
    let data = encoded(file, file.span(params.range));
    Ok(Some(SemanticTokens { result_id: None, data }.into()))
}

/// The tokens of a whole file, and those that were sent before them.
struct Renewed {
    tokens: SemanticTokens,
    previous: SentTokens,
}

fn renew(file: &File) -> Result<Renewed> {
    if file.len() > LARGEST_WHOLE_FILE.into() && file.session.abilities.asks_for_token_ranges {
        // A partial answer would make the client stop asking for the ranges on screen. Clients
        // show no message for this code.
        let message = "the file is too large for all its tokens; ask for ranges".into();
        return Err(Error { code: SERVER_CANCELLED, message, data: None });
    }
    let data = encoded(file, TextRange::up_to(file.len()));
    let mut sent = lock(&file.tokens);
    let number = sent.number + 1;
    let previous = std::mem::replace(&mut *sent, SentTokens { number, data: data.clone() });
    Ok(Renewed { tokens: SemanticTokens { result_id: Some(number.to_string()), data }, previous })
}

/// Answers `textDocument/semanticTokens/full`.
pub fn full(file: &File, _: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
    Ok(Some(renew(file)?.tokens.into()))
}

/// Answers `textDocument/semanticTokens/full/delta`.
pub fn delta(
    file: &File,
    params: SemanticTokensDeltaParams,
) -> Result<Option<SemanticTokensFullDeltaResult>> {
    let Renewed { tokens, previous } = renew(file)?;
    if params.previous_result_id != previous.number.to_string() {
        return Ok(Some(tokens.into()));
    }
    let edits = Vec::from_iter(difference(&previous.data, &tokens.data));
    Ok(Some(SemanticTokensDelta { result_id: tokens.result_id, edits }.into()))
}

/// The one edit that replaces all between the common start and the common end.
fn difference(old: &[SemanticToken], new: &[SemanticToken]) -> Option<SemanticTokensEdit> {
    if old == new {
        return None;
    }
    let common_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let old = &old[common_start..];
    let new = &new[common_start..];
    let from_the_end = old.iter().rev().zip(new.iter().rev());
    let common_end = from_the_end.take_while(|(old, new)| old == new).count();
    Some(SemanticTokensEdit {
        start: (NUMBERS_PER_TOKEN * common_start) as u32,
        delete_count: (NUMBERS_PER_TOKEN * (old.len() - common_end)) as u32,
        data: Some(new[..new.len() - common_end].to_vec()),
    })
}
