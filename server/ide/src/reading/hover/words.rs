//! The hovers on opcodes, extended instructions, enumerants and literals.

use spvasm_grammar::{
    Category, Enumerant, ExtSet, Grammar, Instruction, Kind, Needs, Op, Operand, Quantifier,
};
use spvasm_semantics::{Arg, Hit};

use crate::support::describe;
use crate::support::manual;
use crate::support::markdown::{block, code};

/// Operands as `<Name>`, with `?` after an optional one and `...` after a repeated one.
fn synopsis(grammar: &Grammar, operands: &[Operand]) -> String {
    let one = |operand: &Operand| {
        let kind = grammar.kind(operand.kind);
        let name = match (operand.kind, operand.name) {
            (Kind::IdResultType, _) => "Result Type",
            (_, "") => kind.name,
            (_, name) => name,
        };
        let repeat = match operand.quantifier {
            Quantifier::One => "",
            Quantifier::Optional => "?",
            Quantifier::Many => "...",
        };
        format!(
            " {}<{}>{repeat}",
            if kind.category == Category::Id { "%" } else { "" },
            name.replace('\n', " ")
        )
    };
    operands.iter().filter(|operand| operand.kind != Kind::IdResult).map(one).collect()
}

fn requirements(grammar: &Grammar, needs: Needs, heading: &str, joint: &str) -> Vec<String> {
    let capabilities: Vec<_> =
        needs.capabilities.iter().map(|it| code(&grammar.spell(Kind::Capability, it.0))).collect();
    let extensions: Vec<_> =
        manual::extensions(grammar, needs).iter().map(|name| code(name)).collect();
    let version = match (needs.since, needs.until) {
        (Some(since), Some(until)) => Some(format!("SPIR-V {since} to {until}")),
        (since, _) => since.map(|since| format!("SPIR-V {since} and later")),
    };
    let ways: Vec<_> = version.into_iter().chain(extensions).collect();
    let lines = [(heading, capabilities.join(joint)), ("Available in", ways.join(", or "))];
    lines
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(heading, text)| format!("{heading} {text}"))
        .collect()
}

fn link(address: String) -> String {
    format!("[Specification]({address})")
}

fn instruction(grammar: &Grammar, set: Option<&ExtSet>, row: &Instruction) -> Vec<String> {
    let result = if row.has_result() { "%<Result> = " } else { "" };
    let mut out =
        vec![block("", &format!("{result}{}{}", row.name, synopsis(grammar, row.operands)))];
    out.extend(manual::summary(set, row).map(String::from));
    out.extend(requirements(grammar, row.needs, "Needs", " or "));
    out.push(match set {
        Some(set) => {
            format!("Instruction {} of {}", row.number, code(set.name.trim_end_matches('.')))
        }
        None => format!("Opcode {}", row.number),
    });
    out.extend(manual::instruction_link(grammar, set, row).map(link));
    out
}

fn enumerant(hit: Hit<'_>, arg: Arg<'_>, row: &Enumerant) -> Vec<String> {
    let grammar = hit.module.grammar();
    let kind = grammar.kind(arg.kind());
    let value = if kind.category == Category::Mask {
        format!("{:#x}", row.value)
    } else {
        row.value.to_string()
    };
    let (heading, joint) =
        if arg.kind() == Kind::Capability { ("Also declares", " and ") } else { ("Needs", " or ") };
    let mut out = vec![block("", &format!("{}{}", row.name, synopsis(grammar, row.parameters)))];
    out.push(format!("{} {value}", code(kind.name)));
    out.extend(requirements(grammar, row.needs, heading, joint));
    // An extended set describes its own kinds of operand.
    let own = hit.module.ext_set(hit.inst).zip(hit.inst.row()).filter(|_| hit.inst.is_extended());
    let address = own.map_or_else(
        || Some(manual::enumerant_link(grammar, kind, row)),
        |(set, row)| manual::instruction_link(grammar, Some(set), row),
    );
    out.extend(address.map(link));
    out
}

/// The paragraphs on a token that is not an id.
pub(super) fn paragraphs(hit: Hit<'_>) -> Option<Vec<String>> {
    let module = hit.module;
    let inst = hit.inst;
    let grammar = hit.module.grammar();
    let Some(arg) = hit.arg else {
        return Some(instruction(grammar, None, grammar.named(&module.db().slice(hit.range))?));
    };
    let kind = grammar.kind(arg.kind());
    match arg.kind() {
        Kind::LiteralExtInstInteger => Some(instruction(
            grammar,
            Some(module.ext_set(inst)?),
            inst.row().filter(|row| row.class.is_empty())?,
        )),
        Kind::LiteralSpecConstantOpInteger => Some(instruction(grammar, None, inst.row()?)),
        _ if inst.op() == Op::Extension => Some(vec![link(manual::extension_link(arg.string()?)?)]),
        _ if matches!(kind.category, Category::Value | Category::Mask) => {
            Some(kind.decode(arg.word()?).flat_map(|row| enumerant(hit, arg, row)).collect())
        }
        _ => {
            let name = describe::parameter(module, arg)
                .map(|(row, _)| row.name)
                .or(arg.role())
                .filter(|it| !it.is_empty())?;
            Some(vec![format!("{} of {}", code(name), code(inst.name()))])
        }
    }
}
