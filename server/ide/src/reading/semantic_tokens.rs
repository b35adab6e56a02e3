//! What each id stands for, so that an editor can colour them apart.
//!
//! Other words need no meaning to be coloured.

use spvasm_grammar::Kind;
use spvasm_semantics::{Place, Snapshot, TextRange};

use super::symbols::Role;
use crate::support::walk::{self, part_range};

/// One id in the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SemanticToken {
    /// Its text, which is on one line.
    pub range: TextRange,
    /// What it stands for.
    pub role: Role,
    /// Whether this is its definition.
    pub is_definition: bool,
}

/// The first `limit` defined ids that touch a range, in order.
pub fn semantic_tokens(snapshot: &Snapshot, range: TextRange, limit: usize) -> Vec<SemanticToken> {
    let mut found = Vec::new();
    walk::each_within(snapshot, range, |module, inst, tokens| {
        let first_of_inst = found.len();
        for arg in inst.operands() {
            let Some(id) = arg.id() else { continue };
            let is_definition = arg.kind() == Kind::IdResult;
            let def = if is_definition { Some(inst) } else { module.definitions(id).first() };
            let Some(def) = def else { continue };
            let token = part_range(tokens, Place::from(arg).part);
            if token.intersect(range).is_some_and(|shared| !shared.is_empty()) {
                found.push(SemanticToken { range: token, role: Role::of(def), is_definition });
            }
        }
        // The result is written before its type, but follows it among the operands.
        found[first_of_inst..].sort_by_key(|token| token.range.start());
        found.len() < limit
    });
    found.truncate(limit);
    found
}

#[test]
fn ids_take_the_role_of_their_definitions() {
    let body = "$0%x = OpFunctionCall %uint %main %one %v %entry %missing %x\n$0OpStore %v %x";
    let fixture = crate::testing::Fixture::compute("%v = OpVariable %p Private", body);
    let mut found = Vec::new();
    for token in semantic_tokens(&fixture, fixture.selection, 100) {
        let mark = if token.is_definition { "!" } else { "" };
        found.push(format!("{} {:?}{mark}", fixture.slice(token.range), token.role));
    }
    let expected = [
        "%x Value!",
        "%uint Type",
        "%main Function",
        "%one Constant",
        "%v Variable",
        "%entry Label",
        "%x Value",
    ];
    assert_eq!(found, expected);
}
