//! Turns a chunk's tree into instructions whose ids are not numbered yet.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spvasm_grammar::{Grammar, Kind, Op};
use spvasm_tree::literal::unquote;
use spvasm_tree::{Binder, Bound, Import, SyntaxError, Token, Value, green_instructions, parse};

use crate::inst::{Header, Operand, Tag};
use crate::names::hash;

/// An id's name in the chunk's text.
pub(super) struct Mention {
    pub name: Range<u32>,
    pub hash: u32,
    /// The index into [`Draft::operands`].
    pub operand: u32,
}

/// A lowered chunk. The values of its id operands are still to be filled in.
#[derive(Default)]
pub(super) struct Draft {
    pub headers: Vec<(Header, Range<usize>)>,
    pub operands: Vec<Operand>,
    pub definitions: Vec<Mention>,
    pub uses: Vec<Mention>,
    /// How many of `definitions` come before the chunk's first `OpFunction`.
    pub first_function: Option<usize>,
    pub errors: Vec<(usize, SyntaxError)>,
}

pub(super) fn lower(text: &str, grammar: &'static Grammar, imports: &FxHashMap<String, Import>) -> Draft {
    let tree = parse(text);
    let import = |name: &str| imports.get(name).copied().unwrap_or(Import::Missing);
    let (mut binder, mut draft) = (Binder::new(grammar), Draft::default());
    green_instructions(&tree, |tokens| {
        let bound = binder.bind(tokens, import);
        let set = bound.operands.iter().position(|operand| operand.kind == Kind::LiteralExtInstInteger);
        let set = match set.and_then(|at| bound.operands.get(at.checked_sub(1)?)).map(|operand| operand.value) {
            Some(Value::Id(name)) => grammar
                .sets()
                .iter()
                .position(|set| matches!(import(name), Import::Known(known) if std::ptr::eq(known, set))),
            _ => None,
        };
        draft.push(tokens, bound, set.and_then(|at| at.try_into().ok()));
    });
    draft
}

impl Draft {
    fn push(&mut self, tokens: &[Token<'_>], bound: &Bound<'_>, set: Option<u8>) {
        let op = bound.instruction.map_or(Op::Nop, |row| row.op());
        if op == Op::Function {
            self.first_function.get_or_insert(self.definitions.len());
        }
        let (start, mut text, mut first_arg) = (self.operands.len(), String::new(), 0);
        let mut keep = |value: &str| {
            let at = text.len() as u32;
            text.extend([value, "\0"]);
            at
        };
        for (index, operand) in bound.operands.iter().enumerate() {
            let (tag, value) = match operand.value {
                Value::Id(name) => {
                    let end = u32::from(tokens[operand.token as usize].range().end());
                    let at = self.operands.len() as u32;
                    let list = if operand.kind == Kind::IdResult { &mut self.definitions } else { &mut self.uses };
                    list.push(Mention { name: end - name.len() as u32..end, hash: hash(name), operand: at });
                    (Tag::Id, 0)
                }
                Value::Word(word) | Value::Raw(word) => (Tag::Word, word),
                Value::String(token) => (Tag::String, keep(&unquote(token))),
                Value::Number(number) => (Tag::Number, keep(number)),
                Value::Invalid => (Tag::Invalid, 0),
            };
            let leads =
                [Kind::IdResultType, Kind::IdResult, Kind::LiteralExtInstInteger, Kind::LiteralSpecConstantOpInteger];
            if index < 4 && leads.contains(&operand.kind) {
                first_arg = index as u8 + 1;
            }
            self.operands.push(Operand { value, token: operand.token, kind: operand.kind, tag });
        }
        self.errors.extend(bound.errors.iter().chain(&bound.misfit).map(|error| (self.headers.len(), error.clone())));
        let (row, whole) = (bound.inner.or(bound.instruction), bound.whole);
        self.headers.push((Header { row, text: text.into(), op, set, first_arg, whole }, start..self.operands.len()));
    }
}
