//! The operands after a `!` word or `OpUnknown`, where the format takes any numbers, strings and
//! ids.
//!
//! They still get the grammar's kinds for as long as they fit it, so that they can be validated.

use std::ops::Range;

use spvasm_grammar::{Category, Kind, Operand, Quantifier};

use super::binder::{Binder, error};
use super::bound::Value;
use super::inner::{Import, SPEC_CONSTANT_OPERATIONS, is_non_semantic};
use crate::error::{Fault, excerpt};
use crate::kind::SyntaxKind;
use crate::lexer::Token;
use crate::literal::{parse_raw, parse_untyped};

impl<'a> Binder<'a> {
    /// Binds the tokens in `range`.
    pub(super) fn raw_operands(
        &mut self,
        tokens: &[Token<'a>],
        range: Range<usize>,
        import: &impl Fn(&str) -> Import,
    ) {
        let name = self.bound.instruction.map_or("", |row| row.name);
        // The operand of a number whose low word was the last token.
        let mut wide_number = None;
        let mut fits_grammar = true;
        for at in range.clone() {
            let value = self.untyped(&tokens[at], at);
            let word = match value {
                Value::Word(word) | Value::Raw(word) => Some(word),
                _ => None,
            };
            if let Some(expected) = wide_number.take()
                && let Some(high) = word
            {
                self.push(expected, at, Value::Raw(high));
                // The cases of a switch no longer come in pairs.
                self.bound.whole &= self.pending.is_empty();
                continue;
            }
            let Some(expected) = self.next_operand() else {
                if fits_grammar {
                    let shown = excerpt(tokens[at].text);
                    let message = format!("`{name}` takes no more operands, but `{shown}` follows");
                    self.misfit(error(Fault::OperandCount, at, message));
                }
                self.push_unexpected(at, value);
                continue;
            };
            let expects_id = self.grammar.kind(expected.kind).category == Category::Id;
            let expects_string = expected.kind == Kind::LiteralString;
            match (value, word) {
                (Value::Id(_), _) if expects_id => self.push(expected, at, value),
                (Value::String(_), _) if expects_string => self.push(expected, at, value),
                (_, Some(word)) if expected.kind == Kind::LiteralContextDependentNumber => {
                    wide_number = Some(expected);
                    self.push(expected, at, Value::Raw(word));
                }
                (_, Some(_)) if expects_id => {
                    // Only the assembler knows which id has this number.
                    self.bound.whole = false;
                    self.push(expected, at, value);
                }
                (_, Some(word)) if !expects_string => {
                    self.expect_after(expected.kind, word, at, import);
                    self.push(expected, at, value);
                }
                _ => {
                    fits_grammar = false;
                    self.bound.whole = false;
                    self.pending.clear();
                    self.push_unexpected(at, value);
                }
            }
        }
        if let Some(missing) = self.missing() {
            let message = format!("`{name}` needs {} next", self.describe(missing));
            self.misfit(error(Fault::OperandCount, range.end - 1, message));
        }
    }

    /// Adds an operand that the grammar has no place for.
    pub(super) fn push_unexpected(&mut self, at: usize, value: Value<'a>) {
        let kind = match value {
            Value::Id(_) => Kind::IdRef,
            Value::String(_) => Kind::LiteralString,
            _ => Kind::LiteralInteger,
        };
        self.push(Operand { kind, quantifier: Quantifier::Many, name: "" }, at, value);
    }

    /// What a token stands for by its spelling alone.
    pub(super) fn untyped(&mut self, token: &Token<'a>, at: usize) -> Value<'a> {
        match token.kind {
            SyntaxKind::Id => self.id(token, at),
            SyntaxKind::String => self.string(token, at),
            SyntaxKind::UnclosedString => self.unclosed(token, at),
            SyntaxKind::Raw => self.raw_word(token, at).map_or(Value::Invalid, Value::Raw),
            _ if let Ok(word) = parse_untyped(token.text) => Value::Word(word),
            _ => {
                let message = format!(
                    "after `!` or `OpUnknown` only 32-bit numbers, strings and ids follow, not \
                     `{}`",
                    excerpt(token.text)
                );
                self.reject_rest(error(Fault::Syntax, at, message))
            }
        }
    }

    /// The word of a `!` token. A malformed one is reported.
    pub(super) fn raw_word(&mut self, token: &Token<'a>, at: usize) -> Option<u32> {
        let word = parse_raw(token.text);
        if word.is_none() {
            let shown = excerpt(token.text);
            let message =
                format!("`{shown}` is not a word: `!` takes an integer from 0 to 0xffffffff");
            self.reject(error(Fault::Literal, at, message));
        }
        word
    }

    /// Expects what this word of this kind brings after it.
    fn expect_after(&mut self, kind: Kind, word: u32, at: usize, import: &impl Fn(&str) -> Import) {
        match kind {
            Kind::LiteralExtInstInteger => {
                let set = self.named_set(import);
                self.expect_numbered_extended(set, word, at);
            }
            Kind::LiteralSpecConstantOpInteger => {
                let op = SPEC_CONSTANT_OPERATIONS.iter().find(|op| u32::from(op.0) == word);
                if let Some(row) = op.and_then(|&op| self.grammar.instruction(op)) {
                    self.expect_inner(row, None);
                } else {
                    let message = format!("{word} is not an operation of `OpSpecConstantOp`");
                    self.misfit(error(Fault::Syntax, at, message));
                }
            }
            _ => self.expect_parameters(self.grammar.kind(kind), word),
        }
    }

    fn expect_numbered_extended(&mut self, set: Import, number: u32, at: usize) {
        self.expect_ids();
        match set {
            Import::Known(set) => {
                if let Some(row) = set.numbered(number) {
                    self.expect_inner(row, Some(set));
                } else if !is_non_semantic(set) {
                    let message = format!("no instruction of {} has the number {number}", set.name);
                    self.misfit(error(Fault::UnknownOpcode, at, message));
                }
            }
            Import::NonSemantic => {}
            Import::Missing => self.bound.whole = false,
        }
    }
}
