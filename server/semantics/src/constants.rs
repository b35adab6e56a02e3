//! The values of scalar constants.

use std::fmt;

use spvasm_grammar::Op;
use spvasm_tree::literal::{format_number, parse_number};

use crate::{Arg, Id, Inst, Module, NumberType};

/// A scalar's value. It prints as in assembly.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    /// A Boolean.
    Bool(bool),
    /// A number, with its bits as its one or two words hold them.
    Number(u64, NumberType),
}

impl Scalar {
    /// An integer's bits, zero-extended.
    pub fn unsigned(self) -> Option<u64> {
        let Scalar::Number(bits, NumberType::Int { width: width @ 1..=64, .. }) = self else {
            return None;
        };
        Some(bits & u64::MAX >> (64 - width))
    }

    /// An integer's value as its type's signedness reads it.
    pub fn integer(self) -> Option<i128> {
        match self {
            Scalar::Number(bits, NumberType::Int { width: width @ 1..=64, signed: true }) => {
                Some(((bits << (64 - width)) as i64 >> (64 - width)).into())
            }
            _ => self.unsigned().map(i128::from),
        }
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

impl Module<'_> {
    /// The type that reads a literal of `OpConstant` or `OpSwitch`: the result's or the selector's.
    pub fn literal_type(self, inst: &Inst) -> Option<NumberType> {
        if inst.op() == Op::Switch {
            self.type_of(inst.arg(0)?.id()?)
        } else {
            self.result_type(inst)
        }?
        .number_type()
    }

    /// The value of a literal of `OpConstant`, `OpSpecConstant` or `OpSwitch`, or what is wrong with it.
    pub fn literal(self, arg: Arg<'_>) -> Option<Result<Scalar, String>> {
        let ty = self.literal_type(arg.inst())?;
        let high = || {
            arg.following()
                .next()
                .and_then(Arg::word)
                .filter(|_| ty.words() == 2)
                .map_or(0, u64::from)
        };
        let bits = arg
            .word()
            .map(|low| Ok(high() << 32 | u64::from(low)))
            .or_else(|| Some(parse_number(arg.number()?, ty)))?;
        Some(bits.map(|bits| Scalar::Number(bits, ty)))
    }

    /// The value of a scalar constant, or the default of a scalar specialization constant.
    pub fn default_value(self, id: Id) -> Option<Scalar> {
        let def = self.def(id)?;
        match def.op() {
            Op::ConstantTrue | Op::SpecConstantTrue => Some(Scalar::Bool(true)),
            Op::ConstantFalse | Op::SpecConstantFalse => Some(Scalar::Bool(false)),
            Op::Constant | Op::SpecConstant => self.literal(def.arg(0)?)?.ok(),
            Op::ConstantNull => {
                let ty = self.result_type(def)?;
                if ty.is_bool() {
                    Some(Scalar::Bool(false))
                } else {
                    Some(Scalar::Number(0, ty.number_type()?))
                }
            }
            _ => None,
        }
    }

    /// The value of a scalar constant that specialization cannot change.
    pub fn constant(self, id: Id) -> Option<Scalar> {
        let fixed = matches!(
            self.def(id)?.op(),
            Op::Constant | Op::ConstantNull | Op::ConstantTrue | Op::ConstantFalse
        );
        fixed.then(|| self.default_value(id))?
    }

    /// The value of an operand that is a literal word, or the id of an integer [`constant`](Self::constant).
    pub fn number(self, arg: Arg<'_>) -> Option<u64> {
        arg.word().map(u64::from).or_else(|| self.int(arg.id()?))
    }

    /// The bits of an integer [`constant`](Self::constant), zero-extended.
    pub fn int(self, id: Id) -> Option<u64> {
        self.constant(id)?.unsigned()
    }
}
