//! An instruction's words, understood.

use std::fmt;

use spvasm_grammar::{Instruction, Kind, Op};
use spvasm_tree::literal::NumberType;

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
        let word = |at: usize| self.words.get(at).copied().map_or(0, u64::from);
        (word(1) << 32) | word(0)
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
