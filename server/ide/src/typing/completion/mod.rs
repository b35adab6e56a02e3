//! Completion. It offers only what can stand at the cursor, best first, and at most [`LIMIT`]
//! items.

mod awaited;
mod completer;
mod declarations;
mod enumerants;
mod ids;
mod item;
mod nearby;
mod opcodes;
mod ranking;
mod snippets;
#[cfg(test)]
mod testing;
mod wanted;

use spvasm_grammar::{Category, Kind, Operand};
use spvasm_semantics::writer::LINE_BREAKS;
use spvasm_semantics::{Snapshot, TextSize};

use self::completer::Completer;
pub use self::item::{Completions, Item, ItemKind, LIMIT};
use super::cursor::Cursor;
use crate::run_comments::{self, Suggestions};

/// What can be written at an offset. Of comments, only a `;!` one gets anything.
pub fn completions(snapshot: &Snapshot, offset: TextSize) -> Completions {
    if let Some(suggestions) = run_comments::complete(snapshot, offset) {
        return from_suggestions(suggestions);
    }
    let Some(cursor) = Cursor::at(snapshot, offset) else { return Completions::default() };
    // What an item replaces must lie on one line, and a string may not.
    if snapshot.slice(cursor.word).contains(LINE_BREAKS) {
        return Completions::default();
    }
    let mut completer = Completer::new(cursor);
    if completer.cursor.follows_result() {
        opcodes::add_opcodes(&mut completer);
    } else if !completer.cursor.starts_instruction() {
        add_operands(&mut completer);
    } else if completer.cursor.typed.starts_with('%') {
        awaited::add_results(&mut completer);
    } else {
        snippets::add(&mut completer);
        opcodes::add_opcodes(&mut completer);
    }
    completer.finish()
}

fn from_suggestions(suggestions: Suggestions) -> Completions {
    let mut items = Vec::new();
    for suggestion in suggestions.items {
        let mut item = Item::new(suggestion.label, ItemKind::Value);
        item.detail = suggestion.detail;
        item.text = suggestion.insert;
        items.push(item);
    }
    Completions { range: suggestions.range, items, is_incomplete: false }
}

fn add_operands(completer: &mut Completer<'_>) {
    let grammar = completer.cursor.module.grammar();
    let Some(&next) = completer.cursor.binder().expected().next() else { return };
    let kind = match grammar.kind(next.kind).category {
        Category::Pair(first, _) => first,
        _ => next.kind,
    };
    match (kind, grammar.kind(kind).category) {
        (Kind::LiteralExtInstInteger, _) => opcodes::add_extended_instructions(completer),
        (Kind::LiteralSpecConstantOpInteger, _) => opcodes::add_spec_operations(completer),
        (Kind::LiteralString, _) => enumerants::add_strings(completer),
        (_, Category::Id) => ids::add(completer, Operand { kind, ..next }),
        (_, Category::Value | Category::Mask) => enumerants::add(completer, kind),
        _ => {}
    }
}
