//! The operands of the instruction being typed, and which of them the cursor is on.

use std::ops::Range;

use spvasm_grammar::{Category, Grammar, Kind, Operand, Quantifier};
use spvasm_semantics::{Snapshot, TextSize};
use spvasm_tree::{Binder, BoundOperand, Value};

use super::cursor::Cursor;
use super::operands;
use crate::support::manual::summary;

/// An instruction's form. It follows the operands: an enumerant's parameters appear once it is
/// typed.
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

/// One operand of the form.
struct Parameter<'a> {
    operand: Operand,
    /// What was typed for it, if that decides the operands after it.
    deciding_text: Option<&'a str>,
}

/// The form of the instruction at an offset, once its opcode is typed.
pub fn signature_help(snapshot: &Snapshot, offset: TextSize) -> Option<SignatureHelp> {
    let cursor = Cursor::at(snapshot, offset)?;
    let grammar = snapshot.grammar();
    let mut binder = Binder::new(grammar);
    let bound = binder.bind(&cursor.before, |name| cursor.module.import(name));
    let row = bound.instruction?;
    let summary = match bound.inner {
        Some(inner) => summary(cursor.inst.and_then(|inst| cursor.module.ext_set(inst)), inner),
        None => summary(None, row),
    };

    let given = bound.operands.iter().filter(|operand| operand.kind != Kind::IdResult);
    let mut form: Vec<_> = given.map(|operand| given_parameter(&cursor, operand)).collect();
    let mut expected: Vec<Operand> = binder.expected().copied().collect();
    show_repeated_once(grammar, &mut form, &mut expected);
    let active = if expected.is_empty() { None } else { Some(form.len()) };
    form.extend(expected.into_iter().map(|operand| Parameter { operand, deciding_text: None }));

    let result = if row.has_result() { "%result = " } else { "" };
    let mut label = format!("{result}{}", row.name);
    let mut parameters = Vec::new();
    for parameter in form {
        label.push(' ');
        let start = label.len();
        match parameter.deciding_text {
            Some(text) => label += text,
            None => label += &operands::show(grammar, &parameter.operand),
        }
        parameters.push((start..label.len(), how_written(grammar, parameter.operand.kind)));
    }
    Some(SignatureHelp { label, parameters, active, summary })
}

fn given_parameter<'a>(cursor: &Cursor<'a>, given: &BoundOperand<'_>) -> Parameter<'a> {
    let operand = Operand { kind: given.kind, quantifier: Quantifier::One, name: given.name };
    let is_deciding = decides_later_operands(cursor.module.grammar(), given);
    let deciding_text =
        if is_deciding { Some(cursor.before[given.token as usize].text) } else { None };
    Parameter { operand, deciding_text }
}

fn decides_later_operands(grammar: &Grammar, given: &BoundOperand<'_>) -> bool {
    let Value::Word(word) = given.value else { return false };
    matches!(given.kind, Kind::LiteralExtInstInteger | Kind::LiteralSpecConstantOpInteger)
        || grammar.kind(given.kind).decode(word).any(|row| !row.parameters.is_empty())
}

/// Drops the earlier occurrences of the operand that is being repeated.
fn show_repeated_once(
    grammar: &Grammar,
    given: &mut Vec<Parameter<'_>>,
    expected: &mut Vec<Operand>,
) {
    let is_pair =
        |operand: &Operand| matches!(grammar.kind(operand.kind).category, Category::Pair(..));
    if let [second_half, pair, ..] = expected.as_slice()
        && is_pair(pair)
        && second_half.name == pair.name
    {
        expected.remove(0);
    }
    let Some(repeated) = expected.first() else { return };
    if repeated.quantifier != Quantifier::Many {
        return;
    }
    while let Some(Parameter { operand, .. }) = given.last()
        && operand.name == repeated.name
        && (operand.kind == repeated.kind || is_pair(repeated))
    {
        given.pop();
    }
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
