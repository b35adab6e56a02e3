//! Matches an instruction's tokens to the operands that the grammar expects.

use spvasm_grammar::{Category, ExtSet, Grammar, Instruction, Kind, Op, Operand, Quantifier, closest};

use crate::literal::{NumberType, parse_number};
use crate::{Fault, SyntaxError, SyntaxKind, Token};

/// What the set operand of `OpExtInst` refers to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Import {
    /// A set of the grammar.
    Known(&'static ExtSet),
    /// A `NonSemantic.` set that the grammar lacks: its instructions are numbers, and take ids.
    NonSemantic,
    /// An id that is no import, or imports an unknown set. Whoever resolves ids reports that.
    Missing,
}

impl Import {
    /// What an `OpExtInstImport` of this name brings.
    pub fn named(grammar: &Grammar, name: &str) -> Import {
        let unknown = if name.starts_with("NonSemantic.") { Import::NonSemantic } else { Import::Missing };
        grammar.set(name).map_or(unknown, Import::Known)
    }
}

/// What an operand's token stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value<'a> {
    /// An id's name, without `%`.
    Id(&'a str),
    /// A 32-bit literal, an enumerant, a mask, or the number of an instruction.
    Word(u32),
    /// A string token, quotes included.
    String(&'a str),
    /// A number that only its type can turn into words: that of `OpConstant` or a case of `OpSwitch`.
    Number(&'a str),
    /// A `!` word.
    Raw(u32),
    /// A token with an error.
    Invalid,
}

/// One token as an operand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BoundOperand<'a> {
    /// Its kind; never a pair.
    pub kind: Kind,
    /// The grammar's name for it, or empty.
    pub name: &'static str,
    /// The index of its token.
    pub token: u32,
    /// What it stands for.
    pub value: Value<'a>,
}

/// An instruction's tokens, understood.
#[derive(Debug, Default)]
pub struct Bound<'a> {
    /// The grammar's row, if the opcode is known.
    pub instruction: Option<&'static Instruction>,
    /// The row that `OpExtInst` or `OpSpecConstantOp` names.
    pub inner: Option<&'static Instruction>,
    /// The operands in binary order: result type, result, and the rest. The result is there even if all else fails.
    pub operands: Vec<BoundOperand<'a>>,
    /// At most one error for each mistake.
    pub errors: Vec<SyntaxError>,
    /// Whether the operands are all there and fit the grammar. Stray tokens after them do not change that.
    pub whole: bool,
}

/// Binds one instruction after another, reusing its buffers.
pub struct Binder<'a> {
    grammar: &'static Grammar,
    /// The operands still to come, the next one last.
    pending: Vec<Operand>,
    bound: Bound<'a>,
}

const fn operand(kind: Kind, quantifier: Quantifier, name: &'static str) -> Operand {
    Operand { kind, quantifier, name }
}

impl<'a> Binder<'a> {
    /// A binder for a grammar.
    pub fn new(grammar: &'static Grammar) -> Self {
        Binder { grammar, pending: Vec::new(), bound: Bound::default() }
    }

    /// The operands that could follow the tokens last bound, the next one first. Completion asks this of a prefix.
    pub fn expected(&self) -> impl Iterator<Item = &Operand> {
        self.pending.iter().rev()
    }

    /// Binds the tokens of one instruction, without trivia. `import` resolves the name of a set's id, without `%`.
    pub fn bind(&mut self, tokens: &[Token<'a>], import: impl Fn(&str) -> Import) -> &Bound<'a> {
        self.pending.clear();
        self.bound.operands.clear();
        self.bound.errors.clear();
        (self.bound.instruction, self.bound.inner, self.bound.whole) = (None, None, true);
        let has_result = tokens.get(1).is_some_and(|token| token.kind == SyntaxKind::Equals);
        let first = if has_result { 2 } else { 0 };
        if let Some(row) = self.opcode(tokens, first) {
            self.pending.extend(row.operands.iter().rev().filter(|operand| operand.kind != Kind::IdResult));
            self.operands(tokens, first + 1, &import);
        }
        if has_result {
            let typed = self.bound.operands.first().is_some_and(|operand| operand.kind == Kind::IdResultType);
            let value = self.id(&tokens[0], 0);
            self.bound.operands.insert(typed.into(), BoundOperand { kind: Kind::IdResult, name: "", token: 0, value });
        }
        &self.bound
    }

    fn fail(&mut self, fault: Fault, token: usize, message: String, suggestion: Option<String>) -> Value<'a> {
        self.bound.whole = false;
        self.bound.errors.push(SyntaxError { fault, token: token as u32, message, suggestion });
        Value::Invalid
    }

    fn opcode(&mut self, tokens: &[Token<'a>], at: usize) -> Option<&'static Instruction> {
        let Some(token) = tokens.get(at) else {
            self.fail(Fault::Syntax, 1, format!("`{} =` needs an instruction after it", tokens[0].text), None);
            return None;
        };
        let Some(row) = self.grammar.named(token.text) else {
            let near = closest(token.text, self.grammar.instructions().iter().map(|row| row.name));
            let fault =
                if token.kind == SyntaxKind::Opcode || near.is_some() { Fault::UnknownOpcode } else { Fault::Syntax };
            self.fail(fault, at, format!("`{}` is not an instruction", token.text), near.map(str::to_owned));
            return None;
        };
        self.bound.instruction = Some(row);
        if row.has_result() && at == 0 {
            self.fail(Fault::Syntax, 0, format!("`{0}` defines an id; write `%name = {0}`", row.name), None);
        } else if !row.has_result() && at != 0 {
            self.fail(Fault::Syntax, 0, format!("`{}` has no result to call `{}`", row.name, tokens[0].text), None);
        }
        Some(row)
    }

    /// Takes the next operand off `pending`, opening a pair.
    fn next_operand(&mut self) -> Option<Operand> {
        let next = *self.pending.last()?;
        if next.quantifier != Quantifier::Many {
            self.pending.pop();
        }
        let Category::Pair(first, second) = self.grammar.kind(next.kind).category else { return Some(next) };
        self.pending.push(operand(second, Quantifier::One, next.name));
        let is_case = next.kind == Kind::PairLiteralIntegerIdRef;
        Some(Operand { kind: if is_case { Kind::LiteralContextDependentNumber } else { first }, ..next })
    }

    fn operands(&mut self, tokens: &[Token<'a>], first: usize, import: &impl Fn(&str) -> Import) {
        let name = tokens[first - 1].text;
        for (at, token) in tokens.iter().enumerate().skip(first) {
            let whole = self.bound.whole;
            let Some(expected) = self.next_operand() else {
                if whole {
                    let message = match token.starts_line {
                        true => format!("`{}` does not begin an instruction", token.text),
                        false => format!("`{name}` takes no more operands, but `{}` follows", token.text),
                    };
                    self.fail(if token.starts_line { Fault::Syntax } else { Fault::OperandCount }, at, message, None);
                    self.bound.whole = token.starts_line;
                }
                return;
            };
            let value = self.value(expected, token, at, import);
            if value == Value::Invalid && token.starts_line && expected.quantifier != Quantifier::One {
                // A half-typed line under a whole instruction.
                self.bound.whole = whole;
                return self.pending.clear();
            }
            self.bound.operands.push(BoundOperand {
                kind: expected.kind,
                name: expected.name,
                token: at as u32,
                value,
            });
        }
        if let Some(missing) = self.pending.iter().rfind(|next| next.quantifier == Quantifier::One && self.bound.whole)
        {
            let message = format!("`{name}` needs {} next", self.describe(missing));
            self.fail(Fault::OperandCount, tokens.len() - 1, message, None);
        }
    }

    fn describe(&self, operand: &Operand) -> String {
        let kind = self.grammar.kind(operand.kind);
        let what = match (operand.kind, kind.category) {
            (Kind::IdResultType, _) => "a result type".to_owned(),
            (Kind::LiteralString, _) => "a quoted string".to_owned(),
            (Kind::LiteralExtInstInteger, _) => "an instruction of the set".to_owned(),
            (Kind::LiteralSpecConstantOpInteger, _) => "an opcode without `Op`".to_owned(),
            (_, Category::Id | Category::Pair(..)) => "an id".to_owned(),
            (_, Category::Literal) => "a number".to_owned(),
            (_, Category::Value | Category::Mask) => format!("a value of {}", kind.name),
        };
        if operand.name.is_empty() { what } else { format!("{what} ({})", operand.name) }
    }

    fn id(&mut self, token: &Token<'a>, at: usize) -> Value<'a> {
        let name = token.text.strip_prefix('%').unwrap_or_default();
        if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return Value::Id(name);
        }
        self.fail(Fault::Syntax, at, format!("`{}` is not an id: use `%` and letters, digits or `_`", token.text), None)
    }

    fn word(&mut self, text: &str, ty: NumberType, at: usize) -> Value<'a> {
        parse_number(text, ty)
            .map_or_else(|why| self.fail(Fault::Literal, at, why, None), |bits| Value::Word(bits as u32))
    }

    fn value(
        &mut self,
        expected: Operand,
        token: &Token<'a>,
        at: usize,
        import: &impl Fn(&str) -> Import,
    ) -> Value<'a> {
        let category = self.grammar.kind(expected.kind).category;
        match (token.kind, expected.kind, category) {
            (SyntaxKind::Id, _, Category::Id) => self.id(token, at),
            (SyntaxKind::String, Kind::LiteralString, _) => Value::String(token.text),
            (SyntaxKind::UnclosedString, ..) => self.fail(Fault::Syntax, at, "this string is not closed".into(), None),
            (SyntaxKind::Raw, ..) => match self.word(&token.text[1..], NumberType::WORD, at) {
                Value::Word(word) => Value::Raw(word),
                other => other,
            },
            (SyntaxKind::Word, Kind::LiteralContextDependentNumber, _) => Value::Number(token.text),
            (SyntaxKind::Word, Kind::LiteralFloat, _) => {
                self.word(token.text, NumberType::Float { width: 32, encoding: None }, at)
            }
            (SyntaxKind::Word, Kind::LiteralExtInstInteger, _) => self.extended(token, at, import),
            (SyntaxKind::Word, Kind::LiteralSpecConstantOpInteger, _) => self.spec_operation(token, at),
            (SyntaxKind::Word, kind, Category::Literal) if kind != Kind::LiteralString => {
                self.word(token.text, NumberType::WORD, at)
            }
            (SyntaxKind::Word, kind, Category::Value | Category::Mask) => self.enumerant(kind, token, at),
            _ if !self.bound.whole => Value::Invalid,
            _ => self.fail(
                Fault::Syntax,
                at,
                format!("`{}` stands where {} belongs", token.text, self.describe(&expected)),
                None,
            ),
        }
    }

    fn enumerant(&mut self, kind: Kind, token: &Token<'a>, at: usize) -> Value<'a> {
        let kind = self.grammar.kind(kind);
        let mut word = 0;
        for name in token.text.split(|c| c == '|' && kind.category == Category::Mask) {
            let Some(row) = kind.named(name) else {
                let near = closest(name, kind.enumerants.iter().map(|row| row.name));
                let suggestion = near.map(|near| token.text.replacen(name, near, 1));
                return self.fail(
                    Fault::UnknownEnumerant,
                    at,
                    format!("`{name}` is not a value of {}", kind.name),
                    suggestion,
                );
            };
            word |= row.value;
        }
        let start = self.pending.len();
        self.pending.extend(kind.decode(word).flat_map(|row| row.parameters));
        self.pending[start..].reverse();
        Value::Word(word)
    }

    /// Goes on with the operands of the instruction that `OpExtInst` or `OpSpecConstantOp` names.
    fn enter(&mut self, row: &'static Instruction) -> Value<'a> {
        let own = row.operands.iter().filter(|operand| !matches!(operand.kind, Kind::IdResultType | Kind::IdResult));
        self.pending.clear();
        self.pending.extend(own.rev());
        self.bound.inner = Some(row);
        Value::Word(row.number)
    }

    fn extended(&mut self, token: &Token<'a>, at: usize, import: &impl Fn(&str) -> Import) -> Value<'a> {
        self.pending.clear();
        self.pending.push(operand(Kind::IdRef, Quantifier::Many, ""));
        let set = match self.bound.operands.last().map(|operand| operand.value) {
            Some(Value::Id(name)) => import(name),
            _ => Import::Missing,
        };
        match set {
            Import::Known(set) => match set.named(token.text) {
                Some(row) => self.enter(row),
                None if set.name.starts_with("NonSemantic.")
                    && token.text.starts_with(|c: char| c.is_ascii_digit()) =>
                {
                    let number = self.word(token.text, NumberType::WORD, at);
                    self.bound.inner = if let Value::Word(number) = number { set.numbered(number) } else { None };
                    number
                }
                None => {
                    let near = closest(token.text, set.instructions.iter().map(|row| row.name)).map(str::to_owned);
                    let message =
                        format!("`{}` is not an instruction of {}", token.text, set.name.trim_end_matches('.'));
                    self.fail(Fault::UnknownOpcode, at, message, near)
                }
            },
            Import::NonSemantic => self.word(token.text, NumberType::WORD, at),
            Import::Missing => {
                self.bound.whole = false;
                Value::Invalid
            }
        }
    }

    fn spec_operation(&mut self, token: &Token<'a>, at: usize) -> Value<'a> {
        match self.grammar.named(&format!("Op{}", token.text)).filter(|row| row.op() != Op::SpecConstantOp) {
            Some(row) => self.enter(row),
            None => {
                let near = closest(token.text, self.grammar.instructions().iter().map(|row| &row.name[2..]));
                self.pending.push(operand(Kind::IdRef, Quantifier::Many, ""));
                let message = format!("`{}` is not an operation of `OpSpecConstantOp`", token.text);
                self.fail(Fault::UnknownOpcode, at, message, near.map(str::to_owned))
            }
        }
    }
}
