//! Matches an instruction's tokens to the operands that the grammar expects.

mod named;
mod raw;

use spvasm_grammar::{Category, ExtSet, Grammar, Instruction, Kind, Operand, Quantifier, closest};

pub use named::{SPEC_CONSTANT_OPERATIONS, has_names};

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
        let unknown =
            if name.starts_with("NonSemantic.") { Import::NonSemantic } else { Import::Missing };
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
    /// A `!` word. A 64-bit number is two of them, each an operand of the number's kind.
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
    /// The first word, where the text spells it out as a `!` word or with `OpUnknown`.
    pub head: Option<u32>,
    /// How many of the last operands are `!` words and what follows them, past the end of the instruction.
    pub trailing: usize,
    /// Why words that assemble, mostly thanks to `!` or `OpUnknown`, are no instruction of the grammar.
    pub misfit: Option<SyntaxError>,
}

/// Binds one instruction after another, reusing its buffers.
pub struct Binder<'a> {
    grammar: &'static Grammar,
    /// The operands still to come, the next one last.
    pending: Vec<Operand>,
    /// Whether tokens and operands are out of step, so that further complaints would only echo the first.
    lost: bool,
    bound: Bound<'a>,
}

const fn operand(kind: Kind, quantifier: Quantifier, name: &'static str) -> Operand {
    Operand { kind, quantifier, name }
}

const MORE_IDS: Operand = operand(Kind::IdRef, Quantifier::Many, "");

/// Whether a byte may stand in the name of an id.
pub fn is_id_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The start of a token, short enough for a message and on one line.
pub(crate) fn excerpt(text: &str) -> String {
    let shown: String = text.chars().take_while(|c| !matches!(c, '\n' | '\r')).take(60).collect();
    let cut = if shown.len() < text.len() { "…" } else { "" };
    shown.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}") + cut
}

impl<'a> Binder<'a> {
    /// A binder for a grammar.
    pub fn new(grammar: &'static Grammar) -> Self {
        Binder { grammar, pending: Vec::new(), lost: false, bound: Bound::default() }
    }

    /// The operands that could follow the tokens last bound, the next one first. Completion asks this of a prefix.
    pub fn expected(&self) -> impl Iterator<Item = &Operand> {
        self.pending.iter().rev()
    }

    /// Binds the tokens of one instruction, without trivia. `import` resolves the name of a set's id, without `%`.
    pub fn bind(&mut self, tokens: &[Token<'a>], import: impl Fn(&str) -> Import) -> &Bound<'a> {
        self.pending.clear();
        self.lost = false;
        let bound = &mut self.bound;
        bound.operands.clear();
        bound.errors.clear();
        (bound.instruction, bound.inner, bound.whole) = (None, None, true);
        (bound.head, bound.trailing, bound.misfit) = (None, 0, None);
        if tokens.is_empty() {
            return &self.bound;
        }
        let first = self.assignment(tokens);
        let result = (first > 0).then(|| self.id(&tokens[0], 0));
        match tokens.get(first) {
            None => self.lose(
                Fault::Syntax,
                1,
                format!("`{} =` needs an instruction", excerpt(tokens[0].text)),
                None,
            ),
            Some(token) if token.kind == SyntaxKind::Raw || token.text == "OpUnknown" => {
                self.spelt_out(tokens, first, &import);
            }
            Some(_) => {
                if let Some(row) = self.opcode(tokens, first) {
                    self.pending.extend(
                        row.operands.iter().rev().filter(|operand| operand.kind != Kind::IdResult),
                    );
                }
                self.operands(tokens, first + 1, &import);
            }
        }
        if let Some(value) = result {
            let typed = self
                .bound
                .operands
                .first()
                .is_some_and(|operand| operand.kind == Kind::IdResultType);
            self.bound.operands.insert(
                typed.into(),
                BoundOperand { kind: Kind::IdResult, name: "", token: 0, value },
            );
        }
        &self.bound
    }

    /// Reports a slip that leaves the meaning plain.
    fn note(&mut self, fault: Fault, token: usize, message: String, suggestion: Option<String>) {
        if !self.lost {
            self.bound.errors.push(SyntaxError { fault, token: token as u32, message, suggestion });
        }
    }

    /// Reports a token that stands for nothing.
    fn fail(
        &mut self,
        fault: Fault,
        token: usize,
        message: String,
        suggestion: Option<String>,
    ) -> Value<'a> {
        self.note(fault, token, message, suggestion);
        self.bound.whole = false;
        Value::Invalid
    }

    /// Reports a token after which nobody can tell which operand is which.
    fn lose(&mut self, fault: Fault, token: usize, message: String, suggestion: Option<String>) {
        self.fail(fault, token, message, suggestion);
        self.lost = true;
    }

    fn push(&mut self, operand: Operand, token: usize, value: Value<'a>) {
        self.bound.operands.push(BoundOperand {
            kind: operand.kind,
            name: operand.name,
            token: token as u32,
            value,
        });
    }

    /// Checks the `%id =` that the tokens may begin with, and gives the index of the opcode.
    fn assignment(&mut self, tokens: &[Token<'a>]) -> usize {
        let [result, second, rest @ ..] = tokens else { return 0 };
        match (result.kind, second.kind) {
            (SyntaxKind::Id | SyntaxKind::Word, SyntaxKind::Equals) => {
                let before = result.range().end() == second.range().start();
                let after =
                    rest.first().is_some_and(|next| second.range().end() == next.range().start());
                if before || after {
                    let spaced =
                        format!("{}={}", " ".repeat(before.into()), " ".repeat(after.into()));
                    self.note(
                        Fault::Syntax,
                        1,
                        "`=` needs a space on each side".into(),
                        Some(spaced),
                    );
                }
                2
            }
            (SyntaxKind::Id, SyntaxKind::Opcode) => {
                let message = format!("`=` is missing after `{}`", excerpt(result.text));
                self.note(Fault::Syntax, 0, message, Some(format!("{} =", result.text)));
                1
            }
            _ => 0,
        }
    }

    fn closest_opcode(&self, text: &str) -> Option<String> {
        let whole = self.grammar.named(&format!("Op{text}")).map(|row| row.name);
        whole
            .or_else(|| closest(text, self.grammar.instructions().iter().map(|row| row.name)))
            .map(str::to_owned)
    }

    fn opcode(&mut self, tokens: &[Token<'a>], at: usize) -> Option<&'static Instruction> {
        let token = &tokens[at];
        let Some(row) = self.grammar.named(token.text) else {
            let near = self.closest_opcode(token.text);
            let fault =
                if token.kind == SyntaxKind::Opcode { Fault::UnknownOpcode } else { Fault::Syntax };
            self.lose(fault, at, format!("`{}` is not an instruction", excerpt(token.text)), near);
            return None;
        };
        self.bound.instruction = Some(row);
        if row.has_result() && at == 0 {
            self.lose(
                Fault::Syntax,
                0,
                format!("`{0}` defines an id; write `%name = {0}`", row.name),
                None,
            );
        } else if !row.has_result() && at != 0 {
            let message =
                format!("`{}` has no result to call `{}`", row.name, excerpt(tokens[0].text));
            self.lose(Fault::Syntax, 0, message, None);
        }
        Some(row)
    }

    /// Takes the next operand off `pending`, opening a pair.
    fn next_operand(&mut self) -> Option<Operand> {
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
        self.pending.push(operand(second, quantifier, next.name));
        let is_case = next.kind == Kind::PairLiteralIntegerIdRef;
        Some(Operand {
            kind: if is_case { Kind::LiteralContextDependentNumber } else { first },
            ..next
        })
    }

    fn missing(&self) -> Option<&Operand> {
        self.pending.iter().rfind(|next| next.quantifier == Quantifier::One)
    }

    fn operands(&mut self, tokens: &[Token<'a>], first: usize, import: &impl Fn(&str) -> Import) {
        let name = tokens[first - 1].text;
        for (at, token) in tokens.iter().enumerate().skip(first) {
            if token.kind == SyntaxKind::Raw && !self.pending.is_empty() {
                return self.raw_operands(tokens, at..tokens.len(), import);
            }
            let whole = self.bound.whole;
            let errors = self.bound.errors.len();
            let Some(expected) = self.next_operand() else { return self.surplus(tokens, at, name) };
            let value = self.value(expected, token, at, import);
            let optional = expected.quantifier != Quantifier::One;
            if token.starts_line && optional && self.bound.errors.len() > errors {
                // A half-typed line under a whole instruction.
                self.bound.errors.truncate(errors);
                (self.bound.whole, self.lost) = (whole, false);
                self.pending.clear();
                return self.surplus(tokens, at, name);
            }
            self.push(expected, at, value);
        }
        if let Some(missing) = self.missing().filter(|_| self.bound.whole) {
            let message = format!("`{name}` needs {} next", self.describe(missing));
            self.fail(Fault::OperandCount, tokens.len() - 1, message, None);
        } else if self.bound.whole && name == "OpPhi" && self.bound.operands.len().is_multiple_of(2)
        {
            let message =
                "`OpPhi` takes pairs, so this value needs the block that it comes from".into();
            self.misfit(Fault::OperandCount, tokens.len() - 1, message);
        }
    }

    /// Deals with the tokens from `at` on, for which the instruction has no operands.
    fn surplus(&mut self, tokens: &[Token<'a>], at: usize, name: &str) {
        let token = &tokens[at];
        let shown = excerpt(tokens[at].text);
        if self.bound.whole || self.bound.head.is_some() {
            if token.kind == SyntaxKind::Raw {
                return self.trailing(tokens, at);
            }
            if token.starts_line {
                let near =
                    self.closest_opcode(token.text).filter(|_| token.kind == SyntaxKind::Word);
                return self.note(
                    Fault::Syntax,
                    at,
                    format!("`{shown}` does not begin an instruction"),
                    near,
                );
            }
            let advice = if shown == "," { "; only spaces separate operands" } else { "" };
            let message = format!("`{name}` takes no more operands, but `{shown}` follows{advice}");
            self.fail(Fault::OperandCount, at, message, None);
        }
        // The ids of a broken instruction are still uses, which a rename must reach.
        self.lost = true;
        for (at, token) in
            tokens.iter().enumerate().skip(at).filter(|(_, token)| token.kind == SyntaxKind::Id)
        {
            let value = self.id(token, at);
            self.push(MORE_IDS, at, value);
        }
    }

    fn describe(&self, operand: &Operand) -> String {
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

    /// A malformed name still resolves, so that it is the only thing reported.
    fn id(&mut self, token: &Token<'a>, at: usize) -> Value<'a> {
        let name = token.text.strip_prefix('%').unwrap_or(token.text);
        if token.kind == SyntaxKind::Id && !name.is_empty() && name.bytes().all(is_id_byte) {
            return Value::Id(name);
        }
        if name.is_empty() {
            return self.fail(Fault::Syntax, at, "`%` needs a name after it".into(), None);
        }
        let mended = name.replace(|c: char| !u8::try_from(c).is_ok_and(is_id_byte), "_");
        let message = format!(
            "`{}` is not an id: use `%` and then letters, digits or `_`",
            excerpt(token.text)
        );
        self.note(Fault::Syntax, at, message, Some(format!("%{mended}")));
        Value::Id(name)
    }
}
