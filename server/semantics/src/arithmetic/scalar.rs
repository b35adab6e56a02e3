//! A single value with its type, as a constant states it.

use std::fmt;

use spvasm_tree::literal::{NumberType, format_number};

use super::scalar_type::ScalarType;

/// A scalar's value. It prints as in assembly.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    /// A Boolean.
    Bool(bool),
    /// A number, with its bits as its one or two words hold them.
    Number(u64, NumberType),
}

impl Scalar {
    /// The value that has these zero-extended bits.
    pub fn new(ty: ScalarType, bits: u64) -> Scalar {
        match ty.number_type() {
            None => Scalar::Bool(bits != 0),
            // A literal fills its words with its sign.
            Some(number) if ty.is_signed() => Scalar::Number(ty.sign_extend(bits) as u64, number),
            Some(number) => Scalar::Number(bits, number),
        }
    }

    /// Its type, unless that has over 64 bits or an unknown encoding.
    pub fn ty(self) -> Option<ScalarType> {
        match self {
            Scalar::Bool(_) => Some(ScalarType::Bool),
            Scalar::Number(_, number) => ScalarType::of_number(number),
        }
    }

    /// Its bits, zero-extended, as operations take them.
    pub fn bits(self) -> Option<u64> {
        match self {
            Scalar::Bool(value) => Some(value.into()),
            Scalar::Number(bits, _) => Some(bits & self.ty()?.mask()),
        }
    }

    /// An integer's bits, zero-extended.
    pub fn unsigned(self) -> Option<u64> {
        match self {
            Scalar::Number(_, NumberType::Int { .. }) => self.bits(),
            _ => None,
        }
    }

    /// An integer's value as its type's signedness reads it.
    pub fn integer(self) -> Option<i128> {
        let bits = self.unsigned()?;
        let ty = self.ty()?;
        Some(if ty.is_signed() { ty.sign_extend(bits).into() } else { bits.into() })
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Scalar::Bool(value) => value.fmt(out),
            Scalar::Number(bits, ty) => out.write_str(&format_number(bits, ty)),
        }
    }
}
