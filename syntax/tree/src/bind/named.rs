//! Reads one token as the operand that the grammar expects.

use spvasm_grammar::{Category, ExtSet, Instruction, Kind, KindInfo, Op, Operand, closest};

use super::{Binder, Import, MORE_IDS, Value, excerpt, is_id_byte};
use crate::literal::{NumberType, laxity, parse_number, quote};
use crate::{Fault, SyntaxKind, Token};

/// The instructions that `OpSpecConstantOp` can name, under any capability.
#[rustfmt::skip]
pub const SPEC_CONSTANT_OPERATIONS: &[Op] = &[
    Op::SConvert, Op::UConvert, Op::FConvert, Op::SNegate, Op::Not, Op::IAdd, Op::ISub, Op::IMul, Op::UDiv, Op::SDiv,
    Op::UMod, Op::SRem, Op::SMod, Op::ShiftRightLogical, Op::ShiftRightArithmetic, Op::ShiftLeftLogical, Op::BitwiseOr,
    Op::BitwiseXor, Op::BitwiseAnd, Op::VectorShuffle, Op::CompositeExtract, Op::CompositeInsert, Op::LogicalOr,
    Op::LogicalAnd, Op::LogicalNot, Op::LogicalEqual, Op::LogicalNotEqual, Op::Select, Op::IEqual, Op::INotEqual,
    Op::ULessThan, Op::SLessThan, Op::UGreaterThan, Op::SGreaterThan, Op::ULessThanEqual, Op::SLessThanEqual,
    Op::UGreaterThanEqual, Op::SGreaterThanEqual, Op::QuantizeToF16, Op::ConvertFToS, Op::ConvertSToF, Op::ConvertFToU,
    Op::ConvertUToF, Op::ConvertPtrToU, Op::ConvertUToPtr, Op::GenericCastToPtr, Op::PtrCastToGeneric, Op::Bitcast,
    Op::FNegate, Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FRem, Op::FMod, Op::AccessChain, Op::InBoundsAccessChain,
    Op::PtrAccessChain, Op::InBoundsPtrAccessChain, Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR,
    Op::UntypedPtrAccessChainKHR, Op::UntypedInBoundsPtrAccessChainKHR, Op::CooperativeMatrixLengthKHR,
    Op::CooperativeMatrixLengthNV,
];

/// Whether a set's instructions are written by name. Khronos's tools know one published set only by numbers.
pub fn has_names(set: &ExtSet) -> bool {
    set.name != "NonSemantic.DebugBreak"
}

fn is_non_semantic(set: &ExtSet) -> bool {
    set.name.starts_with("NonSemantic.")
}

impl<'a> Binder<'a> {
    pub(super) fn value(
        &mut self,
        expected: Operand,
        token: &Token<'a>,
        at: usize,
        import: &impl Fn(&str) -> Import,
    ) -> Value<'a> {
        let category = self.grammar.kind(expected.kind).category;
        match (token.kind, expected.kind, category) {
            (SyntaxKind::Id, _, Category::Id) => self.id(token, at),
            (SyntaxKind::String, Kind::LiteralString, _) => self.string(token, at),
            (SyntaxKind::UnclosedString, ..) => self.unclosed(token, at),
            (SyntaxKind::Word, Kind::LiteralContextDependentNumber, _) => {
                self.check_laxity(token.text, at);
                Value::Number(token.text)
            }
            (SyntaxKind::Word, Kind::LiteralFloat, _) => {
                self.check_laxity(token.text, at);
                self.word(token.text, NumberType::F32, at)
            }
            (SyntaxKind::Word, Kind::LiteralExtInstInteger, _) => {
                self.extended(token.text, at, import)
            }
            (SyntaxKind::Word, Kind::LiteralSpecConstantOpInteger, _) => {
                self.spec_operation(token.text, at)
            }
            (SyntaxKind::Word, kind, Category::Literal) if kind != Kind::LiteralString => {
                self.word(token.text, NumberType::WORD, at)
            }
            (SyntaxKind::Word, kind, Category::Value | Category::Mask) => {
                self.enumerant(kind, token.text, at)
            }
            _ => self.mismatch(expected, token, at),
        }
    }

    fn mismatch(&mut self, expected: Operand, token: &Token<'a>, at: usize) -> Value<'a> {
        let text = token.text;
        let is_name = text.bytes().all(is_id_byte)
            && text.starts_with(|c: char| c.is_ascii_lowercase() || c == '_');
        let suggestion =
            match (token.kind, expected.kind, self.grammar.kind(expected.kind).category) {
                (SyntaxKind::Word, Kind::LiteralString, _) if !text.contains('"') => {
                    Some(quote(text.trim_matches('\'')))
                }
                (SyntaxKind::Word, _, Category::Id) if is_name => Some(format!("%{text}")),
                _ => None,
            };
        let message = match text {
            "," => "only spaces separate operands, but here is a comma".to_owned(),
            _ => format!("`{}` stands where {} belongs", excerpt(text), self.describe(&expected)),
        };
        // After another error, the operands may have shifted.
        self.lost |= !self.bound.whole;
        self.lose(
            Fault::Syntax,
            at,
            message,
            if text == "," { Some(" ".into()) } else { suggestion },
        );
        Value::Invalid
    }

    pub(super) fn string(&mut self, token: &Token<'a>, at: usize) -> Value<'a> {
        match token.text.contains('\0') {
            true => self.fail(Fault::Syntax, at, "this string holds a NUL byte".into(), None),
            false => Value::String(token.text),
        }
    }

    pub(super) fn unclosed(&mut self, token: &Token<'a>, at: usize) -> Value<'a> {
        let closed = token.text.starts_with('"').then(|| format!("{}\"", token.text.trim_end()));
        self.fail(Fault::Syntax, at, "this string is not closed".into(), closed)
    }

    fn check_laxity(&mut self, text: &str, at: usize) {
        if let Some(message) = laxity(text) {
            self.note(Fault::LaxLiteral, at, message, Some(text.replacen(['x', 'X'], "x0", 1)));
        }
    }

    fn word(&mut self, text: &str, ty: NumberType, at: usize) -> Value<'a> {
        match parse_number(text, ty) {
            Ok(bits) => Value::Word(bits as u32),
            Err(why) => self.fail(Fault::Literal, at, why, None),
        }
    }

    fn enumerant(&mut self, kind: Kind, text: &str, at: usize) -> Value<'a> {
        let info = self.grammar.kind(kind);
        let names = || text.split(|c| c == '|' && info.category == Category::Mask);
        let mut word = 0;
        for name in names() {
            let Some(row) = info.named(name) else {
                if let Ok(number) = parse_number(text, NumberType::WORD) {
                    let spelt = self.grammar.spell(kind, number as u32);
                    let named = spelt.split('|').all(|name| info.named(name).is_some());
                    let message =
                        format!("a value of {} is written as a name, not as `{text}`", info.name);
                    self.lose(
                        Fault::Syntax,
                        at,
                        message,
                        Some(if named { spelt } else { format!("!{text}") }),
                    );
                    return Value::Invalid;
                }
                let near = |name| {
                    info.named(name).map(|_| name).or_else(|| closest(name, spellings(info)))
                };
                let suggestion =
                    names().map(near).collect::<Option<Vec<_>>>().map(|names| names.join("|"));
                let message = match name {
                    "" => {
                        format!("`|` needs a value of {} on each side, with no spaces", info.name)
                    }
                    _ => format!("`{}` is not a value of {}", excerpt(name), info.name),
                };
                self.fail(Fault::UnknownEnumerant, at, message, suggestion);
                // Its parameters are unknown, and so is the meaning of what follows.
                self.lost |= info.enumerants.iter().any(|row| !row.parameters.is_empty());
                return Value::Invalid;
            };
            word |= row.value;
        }
        self.expect_parameters(info, word);
        Value::Word(word)
    }

    pub(super) fn expect_parameters(&mut self, kind: &KindInfo, word: u32) {
        let start = self.pending.len();
        self.pending.extend(kind.decode(word).flat_map(|row| row.parameters));
        self.pending[start..].reverse();
    }

    /// Goes on with the operands of the instruction that `OpExtInst` or `OpSpecConstantOp` names.
    pub(super) fn enter(&mut self, row: &'static Instruction, set: Option<&ExtSet>) -> Value<'a> {
        let own = row
            .operands
            .iter()
            .filter(|operand| !matches!(operand.kind, Kind::IdResultType | Kind::IdResult));
        self.pending.clear();
        // A later revision of a non-semantic set may add ids to any instruction.
        self.pending.extend(set.is_some_and(is_non_semantic).then_some(MORE_IDS));
        self.pending.extend(own.rev());
        self.bound.inner = Some(row);
        Value::Word(row.number)
    }

    /// The set that the last operand names. Until more is known, ids follow.
    pub(super) fn open_set(&mut self, import: &impl Fn(&str) -> Import) -> Import {
        self.pending.clear();
        self.pending.push(MORE_IDS);
        match self.bound.operands.last().map(|operand| operand.value) {
            Some(Value::Id(name)) => import(name),
            _ => Import::Missing,
        }
    }

    fn extended(&mut self, text: &str, at: usize, import: &impl Fn(&str) -> Import) -> Value<'a> {
        let number = || parse_number(text, NumberType::WORD).ok().map(|number| number as u32);
        let (fault, message, suggestion) = match self.open_set(import) {
            Import::Known(set) => match set.named(text) {
                Some(row) if has_names(set) => return self.enter(row, Some(set)),
                Some(row) => {
                    let message =
                        format!("the instructions of {} are written as numbers", set.name);
                    (Fault::Syntax, message, Some(row.number.to_string()))
                }
                None if let Some(number) = number().filter(|_| is_non_semantic(set)) => {
                    self.bound.inner = set.numbered(number);
                    return Value::Word(number);
                }
                None => {
                    let numbered =
                        number().and_then(|number| set.numbered(number)).map(|row| row.name);
                    let near = numbered
                        .or_else(|| closest(text, set.instructions.iter().map(|row| row.name)));
                    let set = set.name.trim_end_matches('.');
                    let message = format!("`{}` is not an instruction of {set}", excerpt(text));
                    (Fault::UnknownOpcode, message, near.map(str::to_owned))
                }
            },
            Import::NonSemantic if let Some(number) = number() => return Value::Word(number),
            Import::NonSemantic => {
                let message = format!(
                    "no grammar of this set is loaded, so write `{}` as a number",
                    excerpt(text)
                );
                (Fault::UnknownOpcode, message, None)
            }
            Import::Missing => {
                (self.bound.whole, self.lost) = (false, true);
                return Value::Invalid;
            }
        };
        self.lose(fault, at, message, suggestion);
        Value::Invalid
    }

    fn spec_operation(&mut self, text: &str, at: usize) -> Value<'a> {
        let grammar = self.grammar;
        let rows = || SPEC_CONSTANT_OPERATIONS.iter().filter_map(|&op| grammar.instruction(op));
        if let Some(row) = rows().find(|row| row.name[2..] == *text) {
            return self.enter(row, None);
        }
        self.pending.push(MORE_IDS);
        let is_instruction = grammar.named(&format!("Op{text}")).is_some();
        let near = closest(text, rows().map(|row| &row.name[2..])).filter(|_| !is_instruction);
        let message = format!("`{}` is not an operation of `OpSpecConstantOp`", excerpt(text));
        self.lose(Fault::Syntax, at, message, near.map(str::to_owned));
        Value::Invalid
    }
}

fn spellings(kind: &KindInfo) -> impl Iterator<Item = &'static str> {
    kind.enumerants.iter().flat_map(|row| row.aliases.iter().copied().chain([row.name]))
}
