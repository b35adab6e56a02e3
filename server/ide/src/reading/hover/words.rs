//! The hovers on opcodes, extended instructions, enumerants and literals.

use spvasm_grammar::{
    Category, Enumerant, ExtSet, Grammar, Instruction, Kind, Needs, Op, Operand, Quantifier,
};
use spvasm_semantics::{Arg, Hit};

use crate::support::markdown::{block, code};
use crate::support::{describe, manual};

/// The paragraphs on a token that is not an id.
pub(super) fn paragraphs(hit: Hit<'_>) -> Option<Vec<String>> {
    let Hit { module, inst, .. } = hit;
    let grammar = module.grammar();
    let Some(arg) = hit.arg else {
        let row = grammar.named(&module.db().slice(hit.range))?;
        return Some(instruction(grammar, None, row));
    };
    let kind = grammar.kind(arg.kind());
    if arg.kind() == Kind::LiteralExtInstInteger {
        // If the set lacks the instruction, its row is that of `OpExtInst`, which has a class.
        let row = inst.row().filter(|row| row.class.is_empty())?;
        Some(instruction(grammar, Some(module.ext_set(inst)?), row))
    } else if arg.kind() == Kind::LiteralSpecConstantOpInteger {
        Some(instruction(grammar, None, inst.row()?))
    } else if inst.op() == Op::Extension {
        Some(vec![link(manual::extension_link(arg.string()?)?)])
    } else if matches!(kind.category, Category::Value | Category::Mask) {
        Some(kind.decode(arg.word()?).flat_map(|row| enumerant(hit, arg, row)).collect())
    } else {
        Some(vec![literal(hit, arg)?])
    }
}

/// Operands as `<Name>`, with `?` after an optional one and `...` after a repeated one.
fn synopsis(grammar: &Grammar, operands: &[Operand]) -> String {
    let mut synopsis = String::new();
    for operand in operands.iter().filter(|operand| operand.kind != Kind::IdResult) {
        let kind = grammar.kind(operand.kind);
        let sigil = if kind.category == Category::Id { "%" } else { "" };
        let name = match (operand.kind, operand.name) {
            (Kind::IdResultType, _) => "Result Type",
            (_, "") => kind.name,
            (_, name) => name,
        };
        let quantifier = match operand.quantifier {
            Quantifier::One => "",
            Quantifier::Optional => "?",
            Quantifier::Many => "...",
        };
        synopsis += &format!(" {sigil}<{}>{quantifier}", name.replace('\n', " "));
    }
    synopsis
}

fn capabilities(grammar: &Grammar, needs: Needs, heading: &str, separator: &str) -> Option<String> {
    if needs.capabilities.is_empty() {
        return None;
    }
    let mut names = Vec::new();
    for capability in needs.capabilities {
        names.push(code(&grammar.spell(Kind::Capability, capability.0)));
    }
    Some(format!("{heading} {}", names.join(separator)))
}

fn availability(grammar: &Grammar, needs: Needs) -> Option<String> {
    let mut ways = Vec::new();
    match (needs.since, needs.until) {
        (Some(since), Some(until)) => ways.push(format!("SPIR-V {since} to {until}")),
        (Some(since), None) => ways.push(format!("SPIR-V {since} and later")),
        (None, _) => {}
    }
    ways.extend(manual::extensions(grammar, needs).iter().map(|name| code(name)));
    if ways.is_empty() {
        return None;
    }
    Some(format!("Available in {}", ways.join(", or ")))
}

fn link(address: String) -> String {
    format!("[Specification]({address})")
}

fn instruction(grammar: &Grammar, set: Option<&ExtSet>, row: &Instruction) -> Vec<String> {
    let result = if row.has_result() { "%<Result> = " } else { "" };
    let form = format!("{result}{}{}", row.name, synopsis(grammar, row.operands));
    let number = match set {
        Some(set) => {
            format!("Instruction {} of {}", row.number, code(set.name.trim_end_matches('.')))
        }
        None => format!("Opcode {}", row.number),
    };
    let paragraphs = [
        Some(block("", &form)),
        manual::summary(set, row).map(String::from),
        capabilities(grammar, row.needs, "Needs", " or "),
        availability(grammar, row.needs),
        Some(number),
        manual::instruction_link(grammar, set, row).map(link),
    ];
    paragraphs.into_iter().flatten().collect()
}

fn enumerant(hit: Hit<'_>, arg: Arg<'_>, row: &Enumerant) -> Vec<String> {
    let grammar = hit.module.grammar();
    let kind = grammar.kind(arg.kind());
    let form = format!("{}{}", row.name, synopsis(grammar, row.parameters));
    let value = if kind.category == Category::Mask {
        format!("{:#x}", row.value)
    } else {
        row.value.to_string()
    };
    let capabilities = if arg.kind() == Kind::Capability {
        capabilities(grammar, row.needs, "Also declares", " and ")
    } else {
        capabilities(grammar, row.needs, "Needs", " or ")
    };
    // An extended set describes its own kinds of operand.
    let address = match (hit.module.ext_set(hit.inst), hit.inst.row()) {
        (Some(set), Some(own)) if hit.inst.is_extended() => {
            manual::instruction_link(grammar, Some(set), own)
        }
        _ => Some(manual::enumerant_link(grammar, kind, row)),
    };
    let paragraphs = [
        Some(block("", &form)),
        Some(format!("{} {value}", code(kind.name))),
        capabilities,
        availability(grammar, row.needs),
        address.map(link),
    ];
    paragraphs.into_iter().flatten().collect()
}

fn literal(hit: Hit<'_>, arg: Arg<'_>) -> Option<String> {
    let name = match describe::parameter(hit.module, arg) {
        Some((row, _)) => row.name,
        None => arg.role()?,
    };
    if name.is_empty() {
        return None;
    }
    Some(format!("{} of {}", code(name), code(hit.inst.name())))
}
