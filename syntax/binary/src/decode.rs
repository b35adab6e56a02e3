//! Cuts words into instructions, and those into operands.

use std::fmt;

use rustc_hash::FxHashMap;
use spvasm_grammar::{Category, Grammar, Instruction, Kind, Op, Quantifier};
use spvasm_tree::literal::NumberType;
use spvasm_tree::{Import, SPEC_CONSTANT_OPERATIONS, has_names};

use crate::HEADER_WORDS;

/// Why an instruction's words do not fit the grammar.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// Its word count is zero or reaches past the end, so it stands for the rest of the module.
    Count(u16),
    /// No instruction has its opcode.
    Opcode(u16),
    /// An operand of this kind has no such value.
    Value(&'static str, u32),
    /// It names a set that is not imported, or that the grammar lacks.
    Set,
    /// Its number's type is no integer or float that was declared before it.
    Type,
    /// It ends within its operands.
    Short,
    /// It goes on after its operands.
    Long,
}

impl Flaw {
    /// Whether a newer grammar might know the instruction.
    pub fn is_unknown(self) -> bool {
        matches!(self, Flaw::Opcode(_) | Flaw::Value(..))
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Flaw::Count(0) => write!(out, "an instruction has a word count of 0"),
            Flaw::Count(count) => {
                write!(out, "the module ends within an instruction of {count} words")
            }
            Flaw::Opcode(opcode) => write!(out, "no instruction has the opcode {opcode}"),
            Flaw::Value(kind, word) => write!(out, "{word} is not a value of {kind}"),
            Flaw::Set => write!(out, "the extended instruction set is unknown"),
            Flaw::Type => write!(out, "the number has no integer or float type"),
            Flaw::Short => write!(out, "the instruction ends before its operands do"),
            Flaw::Long => write!(out, "the instruction has words after its last operand"),
        }
    }
}

/// One operand's words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DecodedOperand<'w> {
    /// Its kind; never a pair. The case of a switch is a `LiteralContextDependentNumber`.
    pub kind: Kind,
    /// The index of its first word in the instruction.
    pub at: u16,
    /// One word, or more for a string or a wide number.
    pub words: &'w [u32],
}

impl DecodedOperand<'_> {
    /// The bytes of a string, without the closing NUL.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
    }

    /// A string's text.
    pub fn string(&self) -> String {
        String::from_utf8_lossy(&self.bytes().collect::<Vec<_>>()).into_owned()
    }

    /// The bits of a number of up to two words.
    pub fn bits(&self) -> u64 {
        self.words.iter().take(2).rfold(0, |bits, &word| bits << 32 | u64::from(word))
    }
}

/// One instruction's words, understood.
#[derive(Debug, Clone, Default)]
pub struct Decoded<'w> {
    /// The index of its first word in the module.
    pub offset: usize,
    /// All its words, the one with the opcode among them.
    pub words: &'w [u32],
    /// The grammar's row, if the opcode is known.
    pub instruction: Option<&'static Instruction>,
    /// The row that `OpExtInst` or `OpSpecConstantOp` names.
    pub inner: Option<&'static Instruction>,
    /// The operands in order, up to the flaw if there is one.
    pub operands: Vec<DecodedOperand<'w>>,
    /// The type of its `LiteralContextDependentNumber` operands.
    pub number_type: Option<NumberType>,
    /// What is wrong with it.
    pub flaw: Option<Flaw>,
}

impl Decoded<'_> {
    /// Its opcode.
    pub fn op(&self) -> Op {
        Op(self.words[0] as u16)
    }

    /// The id of its result type.
    pub fn result_type(&self) -> Option<u32> {
        self.operands
            .first()
            .filter(|operand| operand.kind == Kind::IdResultType)
            .map(|operand| operand.words[0])
    }

    /// The type of its numbers of a kind, unless they are plain words.
    pub fn type_of(&self, kind: Kind) -> Option<NumberType> {
        match kind {
            Kind::LiteralFloat => Some(NumberType::F32),
            Kind::LiteralContextDependentNumber => self.number_type,
            _ => None,
        }
    }

    /// The id that it defines.
    pub fn result(&self) -> Option<u32> {
        self.operands
            .iter()
            .take(2)
            .find(|operand| operand.kind == Kind::IdResult)
            .map(|operand| operand.words[0])
    }
}

/// Decodes one instruction after another, reusing its buffers. No count in the module sizes an allocation.
pub struct Decoder<'w> {
    grammar: &'static Grammar,
    module: &'w [u32],
    next: usize,
    /// The numeric types, and the values of the integer ones, which a switch may select on.
    numbers: FxHashMap<u32, NumberType>,
    imports: FxHashMap<u32, Import>,
    /// The operands still to come, the next one last.
    pending: Vec<(Kind, Quantifier)>,
    decoded: Decoded<'w>,
}

impl<'w> Decoder<'w> {
    /// Starts after the header of a module's words.
    pub fn new(grammar: &'static Grammar, module: &'w [u32]) -> Self {
        let (numbers, imports, pending, decoded) = Default::default();
        Decoder { grammar, module, next: HEADER_WORDS, numbers, imports, pending, decoded }
    }

    /// The next instruction.
    pub fn advance(&mut self) -> Option<&Decoded<'w>> {
        let rest = self.module.get(self.next..).filter(|rest| !rest.is_empty())?;
        let count = (rest[0] >> 16) as u16;
        let opcode = rest[0] as u16;
        let words = rest.get(..count.into()).filter(|_| count > 0);
        let decoded = &mut self.decoded;
        (decoded.offset, decoded.words) = (self.next, words.unwrap_or(rest));
        (decoded.instruction, decoded.inner, decoded.number_type) =
            (self.grammar.instruction(Op(opcode)), None, None);
        decoded.operands.clear();
        self.next += decoded.words.len();
        self.decoded.flaw = match (words, decoded.instruction) {
            (None, _) => Some(Flaw::Count(count)),
            (_, None) => Some(Flaw::Opcode(opcode)),
            (Some(words), Some(row)) => {
                self.operands(row, words).and_then(|()| self.remember()).err()
            }
        };
        Some(&self.decoded)
    }

    fn expect(&mut self, operands: impl Iterator<Item = &'static spvasm_grammar::Operand>) {
        let start = self.pending.len();
        self.pending.extend(operands.map(|operand| (operand.kind, operand.quantifier)));
        self.pending[start..].reverse();
    }

    fn operands(&mut self, row: &'static Instruction, words: &'w [u32]) -> Result<(), Flaw> {
        self.pending.clear();
        self.expect(row.operands.iter());
        let mut at = 1;
        while at < words.len() {
            let (mut kind, quantifier) = *self.pending.last().ok_or(Flaw::Long)?;
            if quantifier != Quantifier::Many {
                self.pending.pop();
            }
            if let Category::Pair(first, second) = self.grammar.kind(kind).category {
                self.pending.push((
                    second,
                    if kind == Kind::PairIdRefIdRef {
                        Quantifier::Optional
                    } else {
                        Quantifier::One
                    },
                ));
                kind = if kind == Kind::PairLiteralIntegerIdRef {
                    Kind::LiteralContextDependentNumber
                } else {
                    first
                };
            }
            let length = self.operand(kind, words, at)?;
            let own = words.get(at..at + length).ok_or(Flaw::Short)?;
            self.decoded.operands.push(DecodedOperand { kind, at: at as u16, words: own });
            at += length;
        }
        if self.pending.iter().any(|&(_, quantifier)| quantifier == Quantifier::One) {
            Err(Flaw::Short)
        } else {
            Ok(())
        }
    }

    /// Reads the operand at `words[at]`, and gives its length.
    fn operand(&mut self, kind: Kind, words: &[u32], at: usize) -> Result<usize, Flaw> {
        let word = words[at];
        let info = self.grammar.kind(kind);
        match (kind, info.category) {
            (Kind::LiteralString, _) => {
                let last = words[at..].iter().position(|word| word.to_le_bytes().contains(&0));
                return Ok(last.ok_or(Flaw::Short)? + 1);
            }
            (Kind::LiteralContextDependentNumber, _) => {
                self.decoded.number_type = self.numbers.get(&words[1]).copied();
                return Ok(self.decoded.number_type.ok_or(Flaw::Type)?.words());
            }
            (Kind::LiteralExtInstInteger, _) => self.extended(words[at - 1], word)?,
            (Kind::LiteralSpecConstantOpInteger, _) => {
                let op = SPEC_CONSTANT_OPERATIONS.iter().find(|op| u32::from(op.0) == word);
                let row = op
                    .and_then(|&op| self.grammar.instruction(op))
                    .ok_or(Flaw::Value("OpSpecConstantOp", word))?;
                self.decoded.inner = Some(row);
                self.expect(row.operands.iter().skip(2));
            }
            (_, Category::Value | Category::Mask) => {
                if info.decode(word).map(|row| row.value).reduce(|all, bit| all | bit) != Some(word)
                {
                    return Err(Flaw::Value(info.name, word));
                }
                self.expect(info.decode(word).flat_map(|row| row.parameters));
            }
            _ => {}
        }
        Ok(1)
    }

    fn extended(&mut self, set: u32, number: u32) -> Result<(), Flaw> {
        let set = match self.imports.get(&set) {
            Some(Import::Known(set)) if has_names(set) => set,
            Some(Import::Missing) | None => return Err(Flaw::Set),
            Some(_) => return Ok(()),
        };
        self.decoded.inner = set.numbered(number);
        if !set.name.starts_with("NonSemantic.") {
            self.decoded.inner.ok_or(Flaw::Value(set.name, number))?;
            self.pending.clear();
        }
        self.expect(self.decoded.inner.into_iter().flat_map(|row| row.operands));
        Ok(())
    }

    /// Keeps what later instructions need to know of this one.
    fn remember(&mut self) -> Result<(), Flaw> {
        let decoded = &self.decoded;
        let Some(result) = decoded.result() else { return Ok(()) };
        let ty = match decoded.result_type() {
            Some(ty) => {
                self.numbers.get(&ty).copied().filter(|ty| matches!(ty, NumberType::Int { .. }))
            }
            None => NumberType::declared(decoded.op(), &decoded.words[2..]),
        };
        if let Some(ty) = ty {
            self.numbers.entry(result).or_insert(ty);
        } else if let (Op::ExtInstImport, Some(name)) = (decoded.op(), decoded.operands.get(1)) {
            let import =
                *self.imports.entry(result).or_insert(Import::named(self.grammar, &name.string()));
            return if import == Import::Missing { Err(Flaw::Set) } else { Ok(()) };
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, assemble};

    /// Each instruction's operands as their lengths, and its flaw.
    fn shapes(text: &str) -> Vec<(Vec<usize>, Option<Flaw>)> {
        let words = assemble(text, &Options::default()).unwrap().remove(0).words;
        let mut decoder = Decoder::new(Grammar::standard(), &words);
        let shape = |one: &Decoded<'_>| {
            (one.operands.iter().map(|operand| operand.words.len()).collect(), one.flaw)
        };
        std::iter::from_fn(|| decoder.advance().map(shape)).collect()
    }

    #[test]
    fn strings_and_wide_numbers_take_several_words() {
        let found =
            shapes("%t = OpTypeInt 64 0 %v = OpUndef %t OpSwitch %v %a 1 %b OpName %a \"four\"");
        assert_eq!(found[2..], [(vec![1, 1, 2, 1], None), (vec![1, 2], None)]);
    }

    #[test]
    fn a_flaw_stops_only_its_instruction() {
        let found = shapes(
            "OpUnknown(65000, 2) 1 OpCapability !99999 OpUnknown(0, 2) 1 OpUnknown(62, 2) %a !0xffff0000",
        );
        let flaws = [
            Flaw::Opcode(65000),
            Flaw::Value("Capability", 99999),
            Flaw::Long,
            Flaw::Short,
            Flaw::Count(65535),
        ];
        assert_eq!(found.iter().filter_map(|one| one.1).collect::<Vec<_>>(), flaws);
    }
}
