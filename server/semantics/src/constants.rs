//! The values of scalar constants.

use spvasm_grammar::Op;
use spvasm_tree::literal::parse_number;

use crate::arithmetic::Scalar;
use crate::{Arg, Id, Inst, Module, NumberType};

impl Module<'_> {
    /// The type that reads a literal of `OpConstant` or `OpSwitch`: the result's or the selector's.
    pub fn literal_type(self, inst: &Inst) -> Option<NumberType> {
        let ty = if inst.op() == Op::Switch {
            self.type_of(inst.arg(0)?.id()?)
        } else {
            self.result_type(inst)
        };
        ty?.number_type()
    }

    /// The value of a literal of `OpConstant`, `OpSpecConstant` or `OpSwitch`, or what is wrong
    /// with it.
    pub fn literal(self, arg: Arg<'_>) -> Option<Result<Scalar, String>> {
        let ty = self.literal_type(arg.inst())?;
        let Some(low) = arg.word() else {
            return Some(parse_number(arg.number()?, ty).map(|bits| Scalar::Number(bits, ty)));
        };
        let mut bits = u64::from(low);
        if ty.words() == 2
            && let Some(high) = arg.following().next().and_then(Arg::word)
        {
            bits |= u64::from(high) << 32;
        }
        Some(Ok(Scalar::Number(bits, ty)))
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
        if fixed { self.default_value(id) } else { None }
    }

    /// The value of an operand that is a literal word, or the id of an integer
    /// [`constant`](Self::constant).
    pub fn number(self, arg: Arg<'_>) -> Option<u64> {
        arg.word().map(u64::from).or_else(|| self.int(arg.id()?))
    }

    /// The bits of an integer [`constant`](Self::constant), zero-extended.
    pub fn int(self, id: Id) -> Option<u64> {
        self.constant(id)?.unsigned()
    }
}
