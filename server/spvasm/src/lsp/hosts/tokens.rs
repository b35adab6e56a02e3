//! The semantic tokens of regions. An editor colours a string in one colour, so they cover opcodes
//! and comments too.

use lsp_types::{Position, SemanticToken};
use spvasm_tree::{SyntaxKind, Token, lex};

use super::view::View;
use crate::lsp::file::File;
use crate::lsp::legend::type_index;

/// A token, with its position in place of the distance from the one before.
struct Placed {
    start: Position,
    token: SemanticToken,
}

fn decoded(data: &[SemanticToken]) -> Vec<Placed> {
    let mut placed = Vec::new();
    let mut start = Position::default();
    for &token in data {
        let column = if token.delta_line == 0 { start.character } else { 0 };
        start = Position::new(start.line + token.delta_line, column + token.delta_start);
        placed.push(Placed { start, token });
    }
    placed
}

/// The tokens in order. Of those that overlap, the first is kept.
fn encoded(mut placed: Vec<Placed>) -> Vec<SemanticToken> {
    placed.sort_by_key(|it| it.start);
    let mut data = Vec::new();
    let mut last_start = Position::default();
    let mut last_end = Position::default();
    for Placed { start, token } in placed {
        if start < last_end {
            continue;
        }
        let column = if start.line == last_start.line { last_start.character } else { 0 };
        let delta_line = start.line - last_start.line;
        data.push(SemanticToken { delta_line, delta_start: start.character - column, ..token });
        last_start = start;
        last_end = Position::new(start.line, start.character + token.length);
    }
    data
}

fn lexical_type(token: &Token<'_>) -> Option<&'static str> {
    match token.kind {
        SyntaxKind::Opcode => Some("keyword"),
        SyntaxKind::Comment => Some("comment"),
        SyntaxKind::Id => Some("variable"),
        SyntaxKind::Word if token.text.starts_with("${") => Some("macro"),
        SyntaxKind::Word if token.text.starts_with(char::is_alphabetic) => Some("enumMember"),
        SyntaxKind::Word | SyntaxKind::Raw => Some("number"),
        _ => None,
    }
}

/// A region's tokens, with one more for each word of it that has none.
pub fn with_lexical(data: &[SemanticToken], file: &File, view: &View) -> Vec<SemanticToken> {
    let region = view.region();
    let mut placed = decoded(data);
    for token in lex(region.text()) {
        let Some(name) = lexical_type(&token) else { continue };
        let in_host = region.host_range(token.range());
        if in_host.intersect(view.asked).is_none() || !region.is_literal(token.range()) {
            continue;
        }
        let range = file.lsp_range(token.range());
        let length = range.end.character.saturating_sub(range.start.character);
        if range.start.line == range.end.line {
            let token =
                SemanticToken { length, token_type: type_index(name), ..SemanticToken::default() };
            placed.push(Placed { start: range.start, token });
        }
    }
    encoded(placed)
}

/// The tokens of several regions as one list.
pub fn joined(lists: impl Iterator<Item = Vec<SemanticToken>>) -> Vec<SemanticToken> {
    encoded(lists.flat_map(|data| decoded(&data)).collect())
}
