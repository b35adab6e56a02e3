//! The types that numbers have.

use std::fmt;

use spvasm_grammar::{FPEncoding, Op};

use super::float_format::Format;

/// The type that decides how a number becomes words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NumberType {
    /// `OpTypeInt`.
    Int {
        /// In bits.
        width: u32,
        /// Whether it is signed.
        signed: bool,
    },
    /// `OpTypeFloat`.
    Float {
        /// In bits.
        width: u32,
        /// The `FPEncoding` operand, if there is one.
        encoding: Option<u32>,
    },
}

impl NumberType {
    /// The type of a plain literal operand.
    pub const WORD: NumberType = NumberType::Int { width: 32, signed: false };
    /// The type of a `LiteralFloat` operand.
    pub const F32: NumberType = NumberType::Float { width: 32, encoding: None };

    /// The type that an `OpTypeInt` or `OpTypeFloat` declares, given the words after its result.
    pub fn declared(op: Op, operands: &[u32]) -> Option<NumberType> {
        match (op, operands) {
            (Op::TypeInt, &[width, signed]) => Some(NumberType::Int { width, signed: signed != 0 }),
            (Op::TypeFloat, &[width]) => Some(NumberType::Float { width, encoding: None }),
            (Op::TypeFloat, &[width, encoding]) => {
                Some(NumberType::Float { width, encoding: Some(encoding) })
            }
            _ => None,
        }
    }

    /// In bits.
    pub fn width(self) -> u32 {
        let (NumberType::Int { width, .. } | NumberType::Float { width, .. }) = self;
        width
    }

    /// How many words a number of this type takes.
    pub fn words(self) -> usize {
        self.width().div_ceil(32).max(1) as usize
    }

    /// Whether the text format can write numbers of this type.
    pub fn has_literals(self) -> bool {
        match self {
            NumberType::Int { width, .. } => width <= 64,
            NumberType::Float { width, encoding } => Format::of(width, encoding).is_some(),
        }
    }
}

impl fmt::Display for NumberType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            NumberType::Int { width, signed } => {
                let letter = if signed { 'i' } else { 'u' };
                write!(out, "{letter}{width}")
            }
            NumberType::Float { width, encoding: None } => write!(out, "f{width}"),
            NumberType::Float { width, encoding: Some(encoding) } => {
                write!(out, "f{width} {}", FPEncoding(encoding))
            }
        }
    }
}
