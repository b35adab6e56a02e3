//! The operands of the instruction being typed, and which of them the cursor is on.

use std::ops::Range;

use spvasm_grammar::{Category, Grammar, Instruction, Kind, Operand, Quantifier};
use spvasm_semantics::{Snapshot, TextSize};
use spvasm_tree::{Binder, Value};

use crate::support::manual::summary;
use crate::typing::cursor::Cursor;

/// An instruction's form. It follows the operands: an enumerant's parameters appear once it is typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SignatureHelp {
    /// Such as `%result = OpLoad <type> <Pointer> <MemoryAccess>?`.
    pub label: String,
    /// Each operand's bytes in the label, and how it is written.
    pub parameters: Vec<(Range<usize>, String)>,
    /// The operand at the cursor, unless that is past the last.
    pub active: Option<usize>,
    /// What the instruction does, in a line of Markdown.
    pub summary: Option<&'static str>,
}

/// What an operand is called: its name in the specification, or else its kind.
pub(crate) fn operand_name(grammar: &Grammar, operand: &Operand) -> &'static str {
    match (operand.kind, grammar.kind(operand.kind)) {
        (Kind::IdResultType, _) => "type",
        _ if !operand.name.is_empty() => operand.name,
        (_, kind) if kind.category == Category::Id => "id",
        (_, kind) => kind.name,
    }
}

fn show(grammar: &Grammar, operand: &Operand) -> String {
    let name = operand_name(grammar, operand);
    match operand.quantifier {
        Quantifier::One => format!("<{name}>"),
        Quantifier::Optional => format!("<{name}>?"),
        Quantifier::Many => format!("<{}>...", name.trim_end_matches([' ', ',', '.'])),
    }
}

/// An instruction's operands on one line.
pub(crate) fn operand_list(grammar: &Grammar, row: &Instruction) -> String {
    let written = row.operands.iter().filter(|operand| operand.kind != Kind::IdResult);
    written.map(|operand| show(grammar, operand)).collect::<Vec<_>>().join(" ")
}

fn how_written(grammar: &Grammar, kind: Kind) -> String {
    let info = grammar.kind(kind);
    match (kind, info.category) {
        (Kind::IdResultType, _) => "the id of the result's type".into(),
        (Kind::IdScope, _) => "the id of an integer constant that is a Scope".into(),
        (Kind::IdMemorySemantics, _) => {
            "the id of an integer constant of MemorySemantics bits".into()
        }
        (Kind::LiteralString, _) => "a quoted string".into(),
        (Kind::LiteralExtInstInteger, _) => "an instruction of the set".into(),
        (Kind::LiteralSpecConstantOpInteger, _) => "an opcode without `Op`".into(),
        (_, Category::Id) => "an id".into(),
        (_, Category::Literal) => "a number".into(),
        (_, Category::Value) => format!("a value of {}", info.name),
        (_, Category::Mask) => format!("values of {}, joined by `|`", info.name),
        (_, Category::Pair(first, second)) => {
            format!("{}, then {}", how_written(grammar, first), how_written(grammar, second))
        }
    }
}

/// The form of the instruction at an offset, once its opcode is typed.
pub fn signature_help(snapshot: &Snapshot, offset: TextSize) -> Option<SignatureHelp> {
    let cursor = Cursor::at(snapshot, offset)?;
    let grammar = snapshot.grammar();
    let mut binder = Binder::new(grammar);
    let bound = binder.bind(&cursor.before, |name| cursor.module.import(name));
    let row = bound.instruction?;
    let inner = bound.inner;
    let set = inner.and(cursor.inst).and_then(|inst| cursor.module.ext_set(inst));
    let given = bound.operands.iter().filter(|operand| operand.kind != Kind::IdResult);
    // An operand that chooses those after it shows as it was typed.
    let chosen = |operand: &spvasm_tree::BoundOperand<'_>| {
        let kind = grammar.kind(operand.kind);
        let Value::Word(word) = operand.value else { return None };
        let chooses = matches!(
            operand.kind,
            Kind::LiteralExtInstInteger | Kind::LiteralSpecConstantOpInteger
        ) || kind.decode(word).any(|row| !row.parameters.is_empty());
        chooses.then(|| cursor.before[operand.token as usize].text)
    };
    let mut operands: Vec<_> = given
        .map(|given| {
            (
                Operand { kind: given.kind, quantifier: Quantifier::One, name: given.name },
                chosen(given),
            )
        })
        .collect();
    let mut expected: Vec<Operand> = binder.expected().copied().collect();
    // However often an operand has been repeated, it shows once.
    let is_pair =
        |operand: &Operand| matches!(grammar.kind(operand.kind).category, Category::Pair(..));
    if matches!(expected.as_slice(), [half, pair, ..] if is_pair(pair) && half.name == pair.name) {
        expected.remove(0);
    }
    if let Some(many) = expected.first().filter(|next| next.quantifier == Quantifier::Many) {
        let repeats =
            |given: &Operand| given.name == many.name && (given.kind == many.kind || is_pair(many));
        while operands.pop_if(|(given, _)| repeats(given)).is_some() {}
    }
    let active = (!expected.is_empty()).then_some(operands.len());
    operands.extend(expected.into_iter().map(|operand| (operand, None)));
    let mut label = format!("{}{}", if row.has_result() { "%result = " } else { "" }, row.name);
    let mut parameters = Vec::new();
    for (operand, chosen) in operands {
        let start = label.len() + 1;
        label.extend([" ", &chosen.map_or_else(|| show(grammar, &operand), str::to_owned)]);
        parameters.push((start..label.len(), how_written(grammar, operand.kind)));
    }
    Some(SignatureHelp { label, parameters, active, summary: summary(set, inner.unwrap_or(row)) })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::signature_help;
    use crate::testing::load;

    #[test]
    fn it_follows_the_operands() {
        let shown = |fixture: &str| {
            let (document, offset) = load(fixture);
            let Some(mut help) = signature_help(&document, offset) else {
                return "none\n".to_owned();
            };
            if let Some((range, _)) = help.active.map(|active| help.parameters[active].clone()) {
                help.label.replace_range(range.clone(), &format!("[{}]", &help.label[range]));
            }
            help.label + "\n"
        };
        let fixtures = [
            "%x = OpLoad $0",
            "%x = OpLoad %t %p$0tr\nOpReturn",
            "%x = OpLoad %t %p Volatile|Aligned $0",
            "%x = OpAccessChain %t %p %a %b %c $0",
            "%x = OpPhi %t %a %b %c $0",
            "OpExecutionMode %main LocalSize 1 $0",
            "%s = OpExtInstImport \"GLSL.std.450\"\n%x = OpExtInst %t %s FClamp %a $0",
            "OpStore %a\n    %b$0",
            "OpBranch %a $0",
            "OpBranch %a\n$0",
            "OpStore ; $0",
            "OpSto$0",
        ];
        expect![[r#"
            %result = OpLoad [<type>] <Pointer> <MemoryAccess>?
            %result = OpLoad <type> [<Pointer>] <MemoryAccess>?
            %result = OpLoad <type> <Pointer> Volatile|Aligned [<LiteralInteger>]
            %result = OpAccessChain <type> <Base> [<Indexes>...]
            %result = OpPhi <type> [<Variable, Parent>...]
            OpExecutionMode <Entry Point> LocalSize <x size> [<y size>] <z size>
            %result = OpExtInst <type> <Set> FClamp <x> [<minVal>] <maxVal>
            OpStore <Pointer> [<Object>] <MemoryAccess>?
            OpBranch <Target Label>
            none
            none
            none
        "#]]
        .assert_eq(&fixtures.map(shown).concat());
    }
}
