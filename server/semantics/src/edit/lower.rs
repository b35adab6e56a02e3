//! Turns a chunk's tree into instructions that have no keys yet.

use std::ops::Range;

use spvasm_grammar::{Grammar, Kind, Op};
use spvasm_tree::literal::unquote;
use spvasm_tree::{Binder, Bound, Import, SyntaxError, Value, green_instructions, parse};

use crate::db::ModuleData;
use crate::inst::{Header, Operand, Tag};
use crate::names::Names;

/// A lowered chunk.
#[derive(Default)]
pub(super) struct Draft {
    pub headers: Vec<(Header, Range<usize>)>,
    pub operands: Vec<Operand>,
    /// The operands whose ids have no number yet, with their names.
    unknown: Vec<(usize, String)>,
    pub errors: Vec<(usize, SyntaxError)>,
}

pub(super) fn lower(text: &str, grammar: &'static Grammar, module: &ModuleData) -> Draft {
    let tree = parse(text);
    let import = |name: &str| module.imports.get(name).copied().unwrap_or(Import::Missing);
    let mut binder = Binder::new(grammar);
    let mut draft = Draft::default();
    green_instructions(&tree, |tokens| {
        let bound = binder.bind(tokens, import);
        let set =
            bound.operands.iter().position(|operand| operand.kind == Kind::LiteralExtInstInteger);
        let set = match set
            .and_then(|at| bound.operands.get(at.checked_sub(1)?))
            .map(|operand| operand.value)
        {
            Some(Value::Id(name)) => grammar.sets().iter().position(
                |set| matches!(import(name), Import::Known(known) if std::ptr::eq(known, set)),
            ),
            _ => None,
        };
        draft.push(&module.names, bound, set.and_then(|at| at.try_into().ok()));
    });
    draft
}

impl Draft {
    /// Numbers the ids that nothing defines.
    pub fn number_unknown(&mut self, names: &mut Names) {
        for (at, name) in self.unknown.drain(..) {
            self.operands[at].value = names.intern(&name).0;
        }
    }

    fn push(&mut self, names: &Names, bound: &Bound<'_>, set: Option<u8>) {
        let op = bound.instruction.map_or(Op::Nop, |row| row.op());
        let start = self.operands.len();
        let mut text = String::new();
        let mut first_arg = 0;
        let mut keep = |value: &str| {
            let at = text.len() as u32;
            text.extend([value, "\0"]);
            at
        };
        for (index, operand) in bound.operands.iter().enumerate() {
            let (tag, value) = match operand.value {
                Value::Id(name) => {
                    let id = names.find(name);
                    self.unknown
                        .extend(id.is_none().then(|| (self.operands.len(), name.to_owned())));
                    (Tag::Id, id.map_or(0, |id| id.0))
                }
                Value::Word(word) | Value::Raw(word) => (Tag::Word, word),
                Value::String(token) => (Tag::String, keep(&unquote(token))),
                Value::Number(number) => (Tag::Number, keep(number)),
                Value::Invalid => (Tag::Invalid, 0),
            };
            if index < 4 && operand.kind.is_leading() {
                first_arg = index as u8 + 1;
            }
            self.operands.push(Operand { value, token: operand.token, kind: operand.kind, tag });
        }
        self.errors.extend(
            bound
                .errors
                .iter()
                .chain(&bound.misfit)
                .map(|error| (self.headers.len(), error.clone())),
        );
        let row = bound.inner.or(bound.instruction);
        let whole = bound.whole;
        self.headers.push((
            Header { row, text: text.into(), op, set, first_arg, whole },
            start..self.operands.len(),
        ));
    }
}
