//! The binder's state: the operands that it still expects, and the errors so far.

use spvasm_grammar::{
    Category, ExtSet, Grammar, Instruction, Kind, KindInfo, Operand, Quantifier, closest,
};

use super::bound::{Bound, BoundOperand, Value};
use super::inner::{Import, is_non_semantic};
use crate::error::{Fault, SyntaxError};

/// Binds one instruction after another, reusing its buffers.
pub struct Binder<'a> {
    pub(super) grammar: &'static Grammar,
    /// The operands still to come, the next one last.
    pub(super) pending: Vec<Operand>,
    /// Whether tokens and operands no longer match, so that more errors would only repeat the
    /// first.
    pub(super) is_out_of_step: bool,
    pub(super) bound: Bound<'a>,
}

/// Any number of ids.
pub(super) const MORE_IDS: Operand =
    Operand { kind: Kind::IdRef, quantifier: Quantifier::Many, name: "" };

/// An error on the token with an index.
pub(super) fn error(fault: Fault, token: usize, message: impl Into<String>) -> SyntaxError {
    SyntaxError { fault, token: token as u32, message: message.into(), suggestion: None }
}

impl<'a> Binder<'a> {
    /// A binder for a grammar.
    pub fn new(grammar: &'static Grammar) -> Self {
        Binder { grammar, pending: Vec::new(), is_out_of_step: false, bound: Bound::default() }
    }

    /// The operands that could follow the tokens last bound, the next one first.
    ///
    /// Completion asks this of the start of an instruction.
    pub fn expected(&self) -> impl Iterator<Item = &Operand> {
        self.pending.iter().rev()
    }

    /// Reports an error that leaves the instruction's meaning plain.
    pub(super) fn report(&mut self, error: SyntaxError) {
        if !self.is_out_of_step {
            self.bound.errors.push(error);
        }
    }

    /// Reports a token that stands for nothing.
    pub(super) fn reject(&mut self, error: SyntaxError) -> Value<'a> {
        self.report(error);
        self.bound.whole = false;
        Value::Invalid
    }

    /// Reports a token after which nobody can tell which operand is which.
    pub(super) fn reject_rest(&mut self, error: SyntaxError) -> Value<'a> {
        self.reject(error);
        self.is_out_of_step = true;
        Value::Invalid
    }

    /// Records why words that assemble are no instruction of the grammar, unless an error says so.
    pub(super) fn misfit(&mut self, error: SyntaxError) {
        self.bound.whole = false;
        if self.bound.misfit.is_none() && self.bound.errors.is_empty() {
            self.bound.misfit = Some(error);
        }
    }

    #[inline]
    pub(super) fn push(&mut self, operand: Operand, token: usize, value: Value<'a>) {
        let Operand { kind, name, .. } = operand;
        self.bound.operands.push(BoundOperand { kind, name, token: token as u32, value });
    }

    /// Takes the next operand off `pending`. Of a pair it gives the first, and expects the second.
    #[inline]
    pub(super) fn next_operand(&mut self) -> Option<Operand> {
        let next = *self.pending.last()?;
        if next.quantifier != Quantifier::Many {
            self.pending.pop();
        }
        let Category::Pair(first, second) = self.grammar.kind(next.kind).category else {
            return Some(next);
        };
        // To `spirv-as`, pairs of ids are just ids.
        let quantifier =
            if next.kind == Kind::PairIdRefIdRef { Quantifier::Optional } else { Quantifier::One };
        self.pending.push(Operand { kind: second, quantifier, name: next.name });
        let is_case = next.kind == Kind::PairLiteralIntegerIdRef;
        let kind = if is_case { Kind::LiteralContextDependentNumber } else { first };
        Some(Operand { kind, ..next })
    }

    /// The next operand that must still come.
    pub(super) fn missing(&self) -> Option<&Operand> {
        self.pending.iter().rfind(|next| next.quantifier == Quantifier::One)
    }

    /// Expects the parameters of an enumerant or a mask next.
    pub(super) fn expect_parameters(&mut self, kind: &KindInfo, word: u32) {
        let start = self.pending.len();
        self.pending.extend(kind.decode(word).flat_map(|row| row.parameters));
        self.pending[start..].reverse();
    }

    /// Expects the operands of the instruction that `OpExtInst` or `OpSpecConstantOp` names.
    pub(super) fn expect_inner(&mut self, row: &'static Instruction, set: Option<&ExtSet>) {
        self.pending.clear();
        // A later revision of a non-semantic set may add ids to any instruction.
        if set.is_some_and(is_non_semantic) {
            self.pending.push(MORE_IDS);
        }
        for operand in row.operands.iter().rev() {
            if !matches!(operand.kind, Kind::IdResultType | Kind::IdResult) {
                self.pending.push(*operand);
            }
        }
        self.bound.inner = Some(row);
    }

    /// Expects nothing but ids from here on.
    pub(super) fn expect_ids(&mut self) {
        self.pending.clear();
        self.pending.push(MORE_IDS);
    }

    /// The set that the last operand names.
    pub(super) fn named_set(&self, import: &impl Fn(&str) -> Import) -> Import {
        match self.bound.operands.last().map(|operand| operand.value) {
            Some(Value::Id(name)) => import(name),
            _ => Import::Missing,
        }
    }

    /// The opcode that a word was probably meant to be.
    pub(super) fn closest_opcode(&self, text: &str) -> Option<&'static str> {
        if let Some(row) = self.grammar.named(&format!("Op{text}")) {
            return Some(row.name);
        }
        closest(text, self.grammar.instructions().iter().map(|row| row.name))
    }

    /// An operand in a message: "an id (Pointer)".
    pub(super) fn describe(&self, operand: &Operand) -> String {
        let kind = self.grammar.kind(operand.kind);
        let what = match (operand.kind, kind.category) {
            (Kind::IdResultType, _) => "a result type".to_owned(),
            (Kind::IdResult, _) => "a result id".to_owned(),
            (Kind::LiteralString, _) => "a quoted string".to_owned(),
            (Kind::LiteralExtInstInteger, _) => return "an instruction of the set".to_owned(),
            (Kind::LiteralSpecConstantOpInteger, _) => return "an opcode without `Op`".to_owned(),
            (Kind::PairLiteralIntegerIdRef, _) | (_, Category::Literal) => "a number".to_owned(),
            (_, Category::Id | Category::Pair(..)) => "an id".to_owned(),
            (_, Category::Value | Category::Mask) => format!("a value of {}", kind.name),
        };
        if operand.name.is_empty() { what } else { format!("{what} ({})", operand.name) }
    }
}
