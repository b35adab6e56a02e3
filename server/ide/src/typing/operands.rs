//! The operands of an instruction, as a list shows them and as a snippet asks for them.

use spvasm_grammar::{Category, Grammar, Instruction, Kind, Operand, Quantifier};

/// What an operand is called: its name in the specification, or else its kind.
fn name(grammar: &Grammar, operand: &Operand) -> &'static str {
    let kind = grammar.kind(operand.kind);
    if operand.kind == Kind::IdResultType {
        "type"
    } else if !operand.name.is_empty() {
        operand.name
    } else if kind.category == Category::Id {
        "id"
    } else {
        kind.name
    }
}

/// `<Name>`, with `?` after an optional operand and `...` after a repeated one.
pub(super) fn show(grammar: &Grammar, operand: &Operand) -> String {
    let name = name(grammar, operand);
    match operand.quantifier {
        Quantifier::One => format!("<{name}>"),
        Quantifier::Optional => format!("<{name}>?"),
        Quantifier::Many => format!("<{}>...", name.trim_end_matches([' ', ',', '.'])),
    }
}

/// An instruction's operands on one line.
pub(super) fn list(grammar: &Grammar, row: &Instruction) -> String {
    let written = row.operands.iter().filter(|operand| operand.kind != Kind::IdResult);
    let shown: Vec<_> = written.map(|operand| show(grammar, operand)).collect();
    shown.join(" ")
}

/// Placeholders for the operands that must follow, numbered from `first`, each after a space.
pub(super) fn placeholders(grammar: &Grammar, operands: &[Operand], first: usize) -> String {
    let is_required = |operand: &&Operand| {
        operand.quantifier == Quantifier::One && operand.kind != Kind::IdResult
    };
    let mut text = String::new();
    for (number, operand) in (first..).zip(operands.iter().filter(is_required)) {
        text.push(' ');
        text += &placeholder(grammar, operand, number);
    }
    text
}

fn placeholder(grammar: &Grammar, operand: &Operand, number: usize) -> String {
    let words = name(grammar, operand).split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    let tab_stop = |text: &str| format!("${{{number}:{text}}}");
    match grammar.kind(operand.kind).category {
        Category::Id => format!("%{}", tab_stop(&name.to_ascii_lowercase())),
        Category::Mask => tab_stop("None"),
        _ if operand.kind == Kind::LiteralString => {
            format!("\"{}\"", tab_stop(&name.to_ascii_lowercase()))
        }
        _ => tab_stop(&name),
    }
}
