//! What the ids in operands stand for, and the errors for those of the wrong kind or type.

use std::fmt::Display;

use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Inst, Ty};

use super::Cx;
use crate::checked::{Checked, OrStop};
use crate::code;
use crate::draft::Draft;
use crate::phrases::either;

/// Lookups that report nothing.
impl<'a> Cx<'a> {
    /// The instruction that defines an operand's id.
    #[inline]
    pub fn definition(&self, arg: Arg<'_>) -> Checked<&'a Inst> {
        self.def_of(arg).or_poisoned()
    }

    /// The type of an instruction's result.
    #[inline]
    pub fn type_of_result(&self, inst: &Inst) -> Checked<Ty<'a>> {
        self.result_type(inst).or_poisoned()
    }

    /// The type of an operand that another rule requires to be a value.
    #[inline]
    pub fn type_of_value(&self, arg: Arg<'_>) -> Checked<Ty<'a>> {
        self.type_of_result(self.definition(arg)?)
    }

    /// The type that an operand names, where another rule requires it to name one.
    #[inline]
    pub fn declared_type(&self, arg: Arg<'_>) -> Checked<Ty<'a>> {
        self.as_type(self.definition(arg)?)
    }

    /// The type that an instruction declares.
    #[inline]
    pub fn as_type(&self, declaration: &'a Inst) -> Checked<Ty<'a>> {
        Ty::new(self.module, declaration).or_poisoned()
    }

    /// The value of an operand, if it is an integer constant that specialization cannot change.
    pub fn int_at(&self, arg: Arg<'_>) -> Option<u64> {
        self.int(arg.id()?)
    }

    /// Like [`int_at`](Self::int_at), for a rule that cannot go on without the value.
    pub fn fixed_int(&self, arg: Arg<'_>) -> Checked<u64> {
        self.int_at(arg).or_unknown()
    }

    /// Like [`int_at`](Self::int_at), with the sign that its type gives it.
    pub fn signed_int_at(&self, arg: Arg<'_>) -> Option<i128> {
        self.constant(arg.id()?)?.integer()
    }
}

/// Lookups that report an operand of the wrong kind.
impl<'a> Cx<'a> {
    /// The type of an operand that must be a value.
    #[inline]
    pub fn value(&self, arg: Arg<'_>) -> Checked<Ty<'a>> {
        let def = self.definition(arg)?;
        if def.type_arg().is_none() || def.op() == Op::Function {
            return self.wrong_kind(arg, "a value").emit_and_stop();
        }
        self.type_of_result(def)
    }

    /// The type that an operand must name.
    pub fn named_type(&self, arg: Arg<'_>) -> Checked<Ty<'a>> {
        let def = self.definition(arg)?;
        if !def.is_type() {
            return self.wrong_kind(arg, "a type").emit_and_stop();
        }
        self.as_type(def)
    }

    /// The definition of an operand that must come from one of some opcodes.
    pub fn defined_by(&self, arg: Arg<'_>, ops: &[Op]) -> Checked<&'a Inst> {
        let def = self.definition(arg)?;
        if !ops.contains(&def.op()) {
            return self.wrong_kind(arg, format!("the result of {}", either(ops))).emit_and_stop();
        }
        Ok(def)
    }

    /// The error that an operand's id is not the kind of thing needed, such as "a label".
    #[cold]
    pub fn wrong_kind(&self, arg: Arg<'_>, needed: impl Display) -> Draft<'_, 'a> {
        let found = match self.def_of(arg) {
            Some(def) if def.is_type() => "a type".to_owned(),
            Some(def) if def.is_spec_constant() => "a specialization constant".to_owned(),
            Some(def) if def.is_constant() => "a constant".to_owned(),
            Some(def) if def.is_variable() => "a variable".to_owned(),
            Some(def) if def.op() == Op::Label => "a label".to_owned(),
            Some(def) if def.op() == Op::Function => "a function".to_owned(),
            def => format!("the result of `{}`", def.map_or("?", Inst::name)),
        };
        let name = self.show_arg(arg);
        let op = arg.inst().name();
        let message = format!("{name} is {found}, but `{op}` needs {needed} here");
        self.error(code::OPERAND_KIND, arg, message).defined(arg)
    }

    /// The error that a value, or a type that an operand names, is not of the type needed, such
    /// as "a 32-bit integer".
    #[cold]
    pub fn wrong_type(&self, arg: Arg<'_>, needed: impl Display) -> Draft<'_, 'a> {
        let found = self.type_at(arg).map_or("?".into(), |ty| ty.to_string());
        let name = self.show_arg(arg);
        let op = arg.inst().name();
        if arg.inst().type_arg() == Some(arg) {
            let message = format!("{name} is {found}, but the result of `{op}` must be {needed}");
            return self.error(code::RESULT_TYPE, arg, message);
        }
        let message = format!("{name} is {found}, but `{op}` needs {needed} here");
        self.error(code::OPERAND_TYPE, arg, message).defined(arg)
    }
}
