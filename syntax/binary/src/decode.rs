//! Cuts words into instructions, and those into operands.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Category, Grammar, Instruction, Kind, Op, Operand, Quantifier};
use spvasm_tree::literal::NumberType;
use spvasm_tree::{Import, SPEC_CONSTANT_OPERATIONS, has_names};

use crate::decoded::{Decoded, DecodedOperand, Flaw};
use crate::words::HEADER_WORDS;

/// Decodes one instruction after another, reusing its buffers. No count in the module sizes an
/// allocation.
pub struct Decoder<'w> {
    grammar: &'static Grammar,
    module: &'w [u32],
    next: usize,
    /// The numeric types, and the values of the integer ones, which a switch may select on.
    numbers: FxHashMap<u32, NumberType>,
    imports: FxHashMap<u32, Import>,
    /// The operands still to come, the next one last.
    pending: Vec<Operand>,
    decoded: Decoded<'w>,
}

impl<'w> Decoder<'w> {
    /// Starts after the header of a module's words.
    pub fn new(grammar: &'static Grammar, module: &'w [u32]) -> Self {
        Decoder {
            grammar,
            module,
            next: HEADER_WORDS,
            numbers: FxHashMap::default(),
            imports: FxHashMap::default(),
            pending: Vec::new(),
            decoded: Decoded::default(),
        }
    }

    /// The next instruction.
    pub fn advance(&mut self) -> Option<&Decoded<'w>> {
        let rest = self.module.get(self.next..)?;
        let first_word = *rest.first()?;
        let count = (first_word >> 16) as u16;
        let opcode = first_word as u16;
        let is_count_possible = (1..=rest.len()).contains(&count.into());
        let words = if is_count_possible { &rest[..count.into()] } else { rest };
        let row = self.grammar.instruction(Op(opcode));

        self.decoded.offset = self.next;
        self.decoded.words = words;
        self.decoded.instruction = row;
        self.decoded.inner = None;
        self.decoded.number_type = None;
        self.decoded.operands.clear();
        self.next += words.len();
        self.decoded.flaw = match row {
            _ if !is_count_possible => Some(Flaw::Count(count)),
            None => Some(Flaw::Opcode(opcode)),
            Some(row) => self.instruction(row, words).err(),
        };
        Some(&self.decoded)
    }

    fn instruction(&mut self, row: &'static Instruction, words: &'w [u32]) -> Result<(), Flaw> {
        self.pending.clear();
        self.expect(row.operands.iter());
        let mut at = 1;
        while at < words.len() {
            let kind = self.next_kind().ok_or(Flaw::Long)?;
            let length = self.operand(kind, words, at)?;
            let own = words.get(at..at + length).ok_or(Flaw::Short)?;
            self.decoded.operands.push(DecodedOperand { kind, at: at as u16, words: own });
            at += length;
        }
        if self.pending.iter().any(|operand| operand.quantifier == Quantifier::One) {
            return Err(Flaw::Short);
        }
        self.remember()
    }

    fn expect(&mut self, operands: impl Iterator<Item = &'static Operand>) {
        let start = self.pending.len();
        self.pending.extend(operands);
        self.pending[start..].reverse();
    }

    /// Takes the next operand off `pending`. Of a pair it gives the first, and expects the second.
    fn next_kind(&mut self) -> Option<Kind> {
        let next = *self.pending.last()?;
        if next.quantifier != Quantifier::Many {
            self.pending.pop();
        }
        let Category::Pair(first, second) = self.grammar.kind(next.kind).category else {
            return Some(next.kind);
        };
        let quantifier =
            if next.kind == Kind::PairIdRefIdRef { Quantifier::Optional } else { Quantifier::One };
        self.pending.push(Operand { kind: second, quantifier, ..next });
        let is_case = next.kind == Kind::PairLiteralIntegerIdRef;
        Some(if is_case { Kind::LiteralContextDependentNumber } else { first })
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
                let known_bits =
                    info.decode(word).map(|row| row.value).reduce(|all, bit| all | bit);
                if known_bits != Some(word) {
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
            if self.decoded.inner.is_none() {
                return Err(Flaw::Value(set.name, number));
            }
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
        } else if decoded.op() == Op::ExtInstImport
            && let Some(name) = decoded.operands.get(1)
        {
            let named = Import::named(self.grammar, &name.string());
            let first = *self.imports.entry(result).or_insert(named);
            if first == Import::Missing {
                return Err(Flaw::Set);
            }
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
            "OpUnknown(65000, 2) 1 OpCapability !99999 OpUnknown(0, 2) 1 OpUnknown(62, 2) %a \
             !0xffff0000",
        );
        let flaws = [
            Flaw::Opcode(65000),
            Flaw::Value("Capability", 99999),
            Flaw::Long,
            Flaw::Short,
            Flaw::Count(65535),
        ];
        assert_eq!(found.iter().filter_map(|&(_, flaw)| flaw).collect::<Vec<_>>(), flaws);
    }
}
