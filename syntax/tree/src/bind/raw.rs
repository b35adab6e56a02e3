//! `!` words and `OpUnknown`, after which the format takes any numbers, strings and ids.
//!
//! Such operands still get the grammar's kinds for as long as they fit it, so that they can be validated.

use std::ops::Range;

use spvasm_grammar::{Category, Kind, Op, Operand, Quantifier};

use super::{Binder, Import, MORE_IDS, SPEC_CONSTANT_OPERATIONS, Value, excerpt, operand};
use crate::literal::{NumberType, parse_number, parse_raw, parse_untyped, unquote};
use crate::{Fault, SyntaxError, SyntaxKind, Token};

/// The operand for a value that the grammar has no place for.
fn anonymous(value: Value<'_>) -> Operand {
    match value {
        Value::Id(_) => MORE_IDS,
        Value::String(_) => operand(Kind::LiteralString, Quantifier::Many, ""),
        _ => operand(Kind::LiteralInteger, Quantifier::Many, ""),
    }
}

impl<'a> Binder<'a> {
    /// Binds an instruction that begins with a `!` word or `OpUnknown`, at index `first`.
    pub(super) fn spelt_out(
        &mut self,
        tokens: &[Token<'a>],
        first: usize,
        import: &impl Fn(&str) -> Import,
    ) {
        if first > 0 {
            let message = format!(
                "`{}` takes its result id among its operands, not before `=`",
                excerpt(tokens[first].text)
            );
            return self.lose(Fault::Syntax, 0, message, None);
        }
        let is_raw = tokens[0].kind == SyntaxKind::Raw;
        let head = if is_raw { self.raw_word(&tokens[0], 0) } else { self.unknown_head(tokens) };
        let Some(head) = head else { return };
        let count = (head >> 16) as usize;
        let range = if is_raw { 1..tokens.len() } else { 6..tokens.len().min(5 + count) };
        self.bound.head = Some(head);
        self.bound.instruction = self.grammar.instruction(Op(head as u16));
        match self.bound.instruction {
            Some(row) => self.pending.extend(row.operands.iter().rev()),
            None => self.misfit(
                Fault::UnknownOpcode,
                0,
                format!("no instruction has the opcode {}", head as u16),
            ),
        }
        self.raw_operands(tokens, range.clone(), import);
        let size =
            |value| if let Value::String(text) = value { unquote(text).len() / 4 + 1 } else { 1 };
        let words =
            1 + self.bound.operands.iter().map(|operand| size(operand.value)).sum::<usize>();
        if !is_raw && range.len() + 1 < count {
            let message = format!(
                "a word count of {count} needs {} operands, not {}",
                count - 1,
                range.len()
            );
            self.bound.misfit = None;
            self.fail(Fault::OperandCount, 4, message, Some((range.len() + 1).to_string()));
        } else if range.end < tokens.len() {
            self.surplus(tokens, range.end, "OpUnknown");
        } else if words < count {
            self.misfit(
                Fault::OperandCount,
                0,
                format!("the word count is {count}, but the instruction has {words}"),
            );
        } else if words > count {
            // The words past the count may well be further instructions.
            (self.bound.whole, self.bound.misfit) = (false, None);
        }
    }

    /// The first word that `OpUnknown(opcode, word count)` stands for.
    fn unknown_head(&mut self, tokens: &[Token<'a>]) -> Option<u32> {
        let mut numbers = [0; 6];
        for (at, shape) in ["OpUnknown", "(", "an opcode", ",", "a word count", ")"]
            .into_iter()
            .enumerate()
            .skip(1)
        {
            let text = tokens.get(at).map_or("", |token| token.text);
            let number = parse_number(text, NumberType::Int { width: 16, signed: false });
            numbers[at] = *number.as_ref().unwrap_or(&0) as u32;
            let fits = if shape.len() == 1 {
                text == shape
            } else {
                number.is_ok_and(|number| at == 2 || number > 0)
            };
            if !fits {
                let needed = match at {
                    2 => "an opcode from 0 to 65535".to_owned(),
                    4 => "a word count from 1 to 65535".to_owned(),
                    _ => format!("`{shape}`"),
                };
                let message = format!("`OpUnknown(opcode, word count)` needs {needed} here");
                self.lose(Fault::Syntax, at.min(tokens.len() - 1), message, None);
                return None;
            }
        }
        Some(numbers[4] << 16 | numbers[2])
    }

    fn raw_word(&mut self, token: &Token<'a>, at: usize) -> Option<u32> {
        let word = parse_raw(token.text);
        if word.is_none() {
            let message = format!(
                "`{}` is not a word: `!` takes an integer from 0 to 0xffffffff",
                excerpt(token.text)
            );
            self.fail(Fault::Literal, at, message, None);
        }
        word
    }

    pub(super) fn misfit(&mut self, fault: Fault, token: usize, message: String) {
        self.bound.whole = false;
        if self.bound.misfit.is_none() && self.bound.errors.is_empty() {
            self.bound.misfit =
                Some(SyntaxError { fault, token: token as u32, message, suggestion: None });
        }
    }

    fn untyped(&mut self, token: &Token<'a>, at: usize) -> Value<'a> {
        match token.kind {
            SyntaxKind::Id => self.id(token, at),
            SyntaxKind::String => self.string(token, at),
            SyntaxKind::UnclosedString => self.unclosed(token, at),
            SyntaxKind::Raw => self.raw_word(token, at).map_or(Value::Invalid, Value::Raw),
            _ if let Ok(word) = parse_untyped(token.text) => Value::Word(word),
            _ => {
                let shown = excerpt(token.text);
                let message = format!(
                    "after `!` or `OpUnknown` only 32-bit numbers, strings and ids follow, not `{shown}`"
                );
                self.lose(Fault::Syntax, at, message, None);
                Value::Invalid
            }
        }
    }

    /// Binds the `!` words after the end of an instruction, which go into the module as they are.
    pub(super) fn trailing(&mut self, tokens: &[Token<'a>], first: usize) {
        (self.bound.whole, self.bound.trailing) = (false, tokens.len() - first);
        for (at, token) in tokens.iter().enumerate().skip(first) {
            let value = self.untyped(token, at);
            self.push(anonymous(value), at, value);
        }
    }

    pub(super) fn raw_operands(
        &mut self,
        tokens: &[Token<'a>],
        range: Range<usize>,
        import: &impl Fn(&str) -> Import,
    ) {
        let name = self.bound.instruction.map_or("", |row| row.name);
        let mut low_word = None;
        let mut is_astray = false;
        for at in range.clone() {
            let value = self.untyped(&tokens[at], at);
            let word =
                if let Value::Word(word) | Value::Raw(word) = value { Some(word) } else { None };
            if let (Some(expected), Some(high)) = (low_word.take(), word) {
                self.push(expected, at, Value::Raw(high));
                // The cases of a switch no longer come in pairs.
                self.bound.whole &= self.pending.is_empty();
                continue;
            }
            let Some(expected) = self.next_operand() else {
                let message = format!(
                    "`{name}` takes no more operands, but `{}` follows",
                    excerpt(tokens[at].text)
                );
                if !is_astray {
                    self.misfit(Fault::OperandCount, at, message);
                }
                self.push(anonymous(value), at, value);
                continue;
            };
            let category = self.grammar.kind(expected.kind).category;
            match (value, word, expected.kind, category) {
                (Value::Id(_), _, _, Category::Id)
                | (Value::String(_), _, Kind::LiteralString, _) => {}
                (_, Some(word), Kind::LiteralContextDependentNumber, _) => {
                    low_word = Some(expected);
                    self.push(expected, at, Value::Raw(word));
                    continue;
                }
                // Only the assembler knows which id has this number.
                (_, Some(_), _, Category::Id) => self.bound.whole = false,
                (_, Some(word), kind, _) if kind != Kind::LiteralString => {
                    self.follow(kind, word, at, import)
                }
                _ => {
                    (self.bound.whole, is_astray) = (false, true);
                    self.pending.clear();
                    self.push(anonymous(value), at, value);
                    continue;
                }
            }
            self.push(expected, at, value);
        }
        if let Some(missing) = self.missing() {
            let message = format!("`{name}` needs {} next", self.describe(missing));
            self.misfit(Fault::OperandCount, range.end - 1, message);
        }
    }

    /// Expects what this word of this kind brings after it.
    fn follow(&mut self, kind: Kind, word: u32, at: usize, import: &impl Fn(&str) -> Import) {
        match kind {
            Kind::LiteralExtInstInteger => match self.open_set(import) {
                Import::Known(set) if let Some(row) = set.numbered(word) => {
                    _ = self.enter(row, Some(set))
                }
                Import::Known(set) if !set.name.starts_with("NonSemantic.") => {
                    self.misfit(
                        Fault::UnknownOpcode,
                        at,
                        format!("no instruction of {} has the number {word}", set.name),
                    );
                }
                Import::Missing => self.bound.whole = false,
                _ => {}
            },
            Kind::LiteralSpecConstantOpInteger => {
                let op = SPEC_CONSTANT_OPERATIONS.iter().find(|op| u32::from(op.0) == word);
                match op.and_then(|&op| self.grammar.instruction(op)) {
                    Some(row) => _ = self.enter(row, None),
                    None => self.misfit(
                        Fault::Syntax,
                        at,
                        format!("{word} is not an operation of `OpSpecConstantOp`"),
                    ),
                }
            }
            _ => self.expect_parameters(self.grammar.kind(kind), word),
        }
    }
}
