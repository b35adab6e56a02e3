//! What binding an instruction gives.

use spvasm_grammar::{Instruction, Kind};

use crate::error::SyntaxError;

/// What an operand's token stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value<'a> {
    /// An id's name, without `%`.
    Id(&'a str),
    /// A 32-bit literal, an enumerant, a mask, or the number of an instruction.
    Word(u32),
    /// A string token, quotes included.
    String(&'a str),
    /// A number that only its type can turn into words: that of `OpConstant` or a case of
    /// `OpSwitch`.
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
    /// The operands in binary order: result type, result, and the rest. The result is there even if
    /// all else fails.
    pub operands: Vec<BoundOperand<'a>>,
    /// At most one error for each mistake.
    pub errors: Vec<SyntaxError>,
    /// Whether the operands are all there and fit the grammar. Stray tokens after them do not
    /// change that.
    pub whole: bool,
    /// The first word, where the text spells it out as a `!` word or with `OpUnknown`.
    pub head: Option<u32>,
    /// How many of the last operands are `!` words and what follows them, past the end of the
    /// instruction.
    pub trailing: usize,
    /// Why words that assemble, mostly thanks to `!` or `OpUnknown`, are no instruction of the
    /// grammar.
    pub misfit: Option<SyntaxError>,
}

impl Bound<'_> {
    /// Makes it an instruction without operands or errors, and keeps its buffers.
    pub(super) fn reset(&mut self) {
        self.instruction = None;
        self.inner = None;
        self.operands.clear();
        self.errors.clear();
        self.whole = true;
        self.head = None;
        self.trailing = 0;
        self.misfit = None;
    }
}
