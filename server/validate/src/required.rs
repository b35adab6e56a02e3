//! The operands that a rule cannot go on without. Each method stops it with [`Stop::Missing`].
//!
//! [`Stop::Missing`]: crate::checked::Stop::Missing

use spvasm_grammar::Number;
use spvasm_semantics::{Arg, Id, Inst};

use crate::checked::{Checked, OrStop};

pub(crate) trait RequiredOperands {
    /// The argument at a position, counted from the first operand after the result.
    fn required(&self, position: usize) -> Checked<Arg<'_>>;
    /// The first `N` arguments: `let [pointer, object] = inst.required_args()?`.
    fn required_args<const N: usize>(&self) -> Checked<[Arg<'_>; N]>;
    /// The first operand of an enumerated kind, with its value.
    fn enumerant<T: Number>(&self) -> Checked<(Arg<'_>, T)>;
    /// The operand that names the result type.
    fn result_type_arg(&self) -> Checked<Arg<'_>>;
    /// The id that the instruction defines.
    fn result_id(&self) -> Checked<Id>;
}

impl RequiredOperands for Inst {
    #[inline]
    fn required(&self, position: usize) -> Checked<Arg<'_>> {
        self.arg(position).or_missing()
    }

    #[inline]
    fn required_args<const N: usize>(&self) -> Checked<[Arg<'_>; N]> {
        self.args().or_missing()
    }

    #[inline]
    fn enumerant<T: Number>(&self) -> Checked<(Arg<'_>, T)> {
        self.find().or_missing()
    }

    #[inline]
    fn result_type_arg(&self) -> Checked<Arg<'_>> {
        self.type_arg().or_missing()
    }

    #[inline]
    fn result_id(&self) -> Checked<Id> {
        self.result().or_missing()
    }
}

pub(crate) trait RequiredValue: Sized {
    /// The id that the operand is.
    fn required_id(self) -> Checked<Id>;
    /// The literal word or the enumerant that the operand is.
    fn required_word(self) -> Checked<u32>;
    /// The operand after this one, such as an enumerant's first parameter.
    fn required_next(self) -> Checked<Self>;
}

impl RequiredValue for Arg<'_> {
    #[inline]
    fn required_id(self) -> Checked<Id> {
        self.id().or_missing()
    }

    #[inline]
    fn required_word(self) -> Checked<u32> {
        self.word().or_missing()
    }

    #[inline]
    fn required_next(self) -> Checked<Self> {
        self.following().next().or_missing()
    }
}
