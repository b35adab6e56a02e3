//! Turns a chunk's tree into a draft.

use spvasm_grammar::{Grammar, Kind, Op};
use spvasm_tree::literal::unquote;
use spvasm_tree::{
    Binder, Bound, BoundOperand, GreenNode, Import, SyntaxKind, Token, Value, green_instructions,
};

use super::draft::{Draft, DraftError};
use crate::db::imports::{Imports, NamedImport};
use crate::inst::{Header, Inst, Key, Operand, Tag};

/// The result type, the result, and the set and name of an extended instruction.
const MOST_LEADING_OPERANDS: usize = 4;

/// Fills in a draft from the tree of its text. The imports in it are added to `imports`.
pub(super) fn lower(
    draft: &mut Draft<'_>,
    tree: &GreenNode,
    grammar: &'static Grammar,
    imports: &mut Imports,
) {
    // Whitespace and instructions alternate.
    reserve(draft, tree.children().len() / 2 + 1);
    let mut operands = Vec::new();
    let mut binder = Binder::new(grammar);
    green_instructions(tree, |tokens| {
        let bound = binder.bind(tokens, |name| imports.get(name));
        let set = note_set(draft, bound, grammar, imports);
        add_instruction(draft, tokens, bound, set, &mut operands);
        if let Some(import) = imported(tokens, grammar) {
            imports.add(&import);
            draft.summary.imports.push(import);
        }
    });
    draft.unnumbered = 0..draft.len();
    draft.measure();
}

/// Makes room for so many typical instructions at once, which is cheaper than growing.
fn reserve(draft: &mut Draft<'_>, instructions: usize) {
    draft.code.reserve(instructions);
    draft.names.reserve(instructions);
    draft.definitions.reserve(instructions);
    draft.summary.spans.reserve(instructions);
}

/// What an instruction imports, if it is an `OpExtInstImport`.
#[inline]
fn imported(tokens: &[Token<'_>], grammar: &Grammar) -> Option<NamedImport> {
    let [result, _, opcode, operands @ ..] = tokens else { return None };
    if opcode.text != "OpExtInstImport" || result.kind != SyntaxKind::Id {
        return None;
    }
    let import = match operands.first() {
        Some(set) => Import::named(grammar, &unquote(set.text)),
        None => Import::Missing,
    };
    Some(NamedImport { name: result.text[1..].to_owned(), import })
}

/// Records the set that an extended instruction was bound with, and gives its index in the grammar.
fn note_set(
    draft: &mut Draft<'_>,
    bound: &Bound<'_>,
    grammar: &Grammar,
    imports: &Imports,
) -> Option<u8> {
    let pair =
        bound.operands.windows(2).find(|pair| pair[1].kind == Kind::LiteralExtInstInteger)?;
    let Value::Id(name) = pair[0].value else { return None };
    let import = imports.get(name);
    let sets = &mut draft.summary.sets;
    if !sets.iter().any(|set| set.name == name && set.import == import) {
        sets.push(NamedImport { name: name.to_owned(), import });
    }
    let Import::Known(known) = import else { return None };
    let index = grammar.sets().iter().position(|set| std::ptr::eq(set, known))?;
    index.try_into().ok()
}

/// `operands` is only lent for its room.
fn add_instruction(
    draft: &mut Draft<'_>,
    tokens: &[Token<'_>],
    bound: &Bound<'_>,
    set: Option<u8>,
    operands: &mut Vec<Operand>,
) {
    let instruction = draft.len();
    let op = bound.instruction.map_or(Op::Nop, |row| row.op());
    if op == Op::Function {
        draft.functions.push(draft.definitions.len());
    }
    let span = tokens[0].range().cover(tokens[tokens.len() - 1].range());
    draft.summary.spans.push(span);

    operands.clear();
    let mut literals = String::new();
    let mut first_arg = 0;
    for (index, operand) in bound.operands.iter().enumerate() {
        operands.push(lower_operand(draft, operand, &mut literals));
        if index < MOST_LEADING_OPERANDS && operand.kind.is_leading() {
            first_arg = index as u8 + 1;
        }
    }
    for error in bound.errors.iter().chain(&bound.misfit) {
        draft.errors.push(DraftError { instruction, error: error.clone() });
    }
    let row = bound.inner.or(bound.instruction);
    let whole = bound.whole;
    let header = Header { row, text: literals.into(), op, set, first_arg, whole };
    draft.code.push(Inst::new(Key::default(), header, operands));
}

/// Strings and typed numbers go into `literals`, which becomes [`Header::text`].
#[inline]
fn lower_operand(
    draft: &mut Draft<'_>,
    operand: &BoundOperand<'_>,
    literals: &mut String,
) -> Operand {
    let (tag, value) = match operand.value {
        Value::Id(name) => {
            let id = draft.names.intern(name);
            if operand.kind == Kind::IdResult {
                draft.definitions.push(id);
            }
            (Tag::Id, id.0)
        }
        Value::Word(word) | Value::Raw(word) => (Tag::Word, word),
        Value::String(quoted) => (Tag::String, append(literals, &unquote(quoted))),
        Value::Number(number) => (Tag::Number, append(literals, number)),
        Value::Invalid => (Tag::Invalid, 0),
    };
    Operand { value, token: operand.token, kind: operand.kind, tag }
}

/// Adds a literal with its closing NUL, and gives its offset.
fn append(literals: &mut String, literal: &str) -> u32 {
    let offset = literals.len() as u32;
    literals.reserve(literal.len() + 1);
    literals.push_str(literal);
    literals.push('\0');
    offset
}
