//! What a row of the tables says of an operator, and the forms that rows share.

use spvasm_grammar::Op;

use super::inputs::{Operands, Scalars};
use super::operator::Operator;
use super::real::Real;
use super::shape::Shape;
use super::undefined::Undefined;

/// How a result is computed. The digit is the number of operands.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// From integers or Booleans, read as unsigned. The result keeps the low bits.
    Unsigned1(fn(i128) -> i128),
    Unsigned2(fn(i128, i128) -> i128),
    Unsigned3(fn(i128, i128, i128) -> i128),
    UnsignedTest(fn(i128, i128) -> bool),
    /// From integers, read as signed. The result keeps the low bits.
    Signed1(fn(i128) -> i128),
    Signed2(fn(i128, i128) -> i128),
    Signed3(fn(i128, i128, i128) -> i128),
    SignedTest(fn(i128, i128) -> bool),
    /// From floats, in `f64`. The result is rounded once, at the end.
    Float1(fn(f64) -> f64),
    Float2(fn(f64, f64) -> f64),
    Float3(fn(f64, f64, f64) -> f64),
    FloatTest1(fn(f64) -> bool),
    FloatTest2(fn(f64, f64) -> bool),
    /// From floats, with each step correctly rounded in their type.
    Real1(fn(Real) -> Real),
    Real2(fn(Real, Real) -> Real),
    Real3(fn(Real, Real, Real) -> Real),
    /// From one component of each operand, of any types.
    Component(fn(&Scalars<'_>) -> u64),
    /// Likewise, with two results.
    Pair(fn(&Scalars<'_>) -> [u64; 2]),
    /// The component with this index, from the whole operands.
    Whole(fn(&Operands<'_>, usize) -> u64),
}

/// The operands for which a row's result is undefined.
#[derive(Clone, Copy)]
pub(super) enum Check {
    Never,
    Component(fn(&Scalars<'_>) -> Option<Undefined>),
    Whole(fn(&Operands<'_>) -> Option<Undefined>),
}

/// One operator.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub operator: Operator,
    pub form: Form,
    pub check: Check,
    pub has_output_pointer: bool,
}

pub(super) const fn row(operator: Operator, form: Form) -> Row {
    Row { operator, form, check: Check::Never, has_output_pointer: false }
}

pub(super) const fn core(op: Op, form: Form) -> Row {
    row(Operator::Core(op), form)
}

pub(super) const fn glsl(name: &'static str, form: Form) -> Row {
    row(Operator::glsl(name), form)
}

pub(super) const fn opencl(name: &'static str, form: Form) -> Row {
    row(Operator::opencl(name), form)
}

impl Row {
    pub const fn undefined_if(self, check: fn(&Scalars<'_>) -> Option<Undefined>) -> Row {
        Row { check: Check::Component(check), ..self }
    }

    pub const fn wholly_undefined_if(self, check: fn(&Operands<'_>) -> Option<Undefined>) -> Row {
        Row { check: Check::Whole(check), ..self }
    }

    pub const fn with_output_pointer(self) -> Row {
        Row { has_output_pointer: true, ..self }
    }
}

impl Form {
    pub fn is_componentwise(self) -> bool {
        !matches!(self, Form::Pair(_) | Form::Whole(_))
    }

    /// Whether it can compute results of these shapes from such operands.
    pub fn accepts(self, results: &[Shape], operands: &[Shape]) -> bool {
        use Form::*;
        let expected_results = if matches!(self, Pair(_)) { 2 } else { 1 };
        if results.len() != expected_results {
            return false;
        }
        let result = results[0];
        let line_up = |shape: &Shape| [1, result.components()].contains(&shape.components());
        if !matches!(self, Whole(_)) && !operands.iter().chain(results).all(line_up) {
            return false;
        }

        let floats = operands.iter().filter(|shape| shape.scalar.is_float()).count();
        let takes_integers = |count: usize| operands.len() == count && floats == 0;
        let takes_floats = |count: usize| operands.len() == count && floats == count;
        let gives_float = result.scalar.is_float();
        match self {
            Unsigned1(_) | Signed1(_) => takes_integers(1) && !gives_float,
            Unsigned2(_) | Signed2(_) => takes_integers(2) && !gives_float,
            Unsigned3(_) | Signed3(_) => takes_integers(3) && !gives_float,
            UnsignedTest(_) | SignedTest(_) => takes_integers(2) && !gives_float,
            Float1(_) | Real1(_) => takes_floats(1) && gives_float,
            Float2(_) | Real2(_) => takes_floats(2) && gives_float,
            Float3(_) | Real3(_) => takes_floats(3) && gives_float,
            FloatTest1(_) => takes_floats(1) && !gives_float,
            FloatTest2(_) => takes_floats(2) && !gives_float,
            Component(_) | Pair(_) | Whole(_) => !operands.is_empty(),
        }
    }

    /// One component of the first result. Bits above its width may be set.
    #[inline]
    pub fn component(self, it: &Scalars<'_>) -> u64 {
        use Form::*;
        match self {
            Unsigned1(compute) => compute(it.unsigned(0)) as u64,
            Unsigned2(compute) => compute(it.unsigned(0), it.unsigned(1)) as u64,
            Unsigned3(compute) => compute(it.unsigned(0), it.unsigned(1), it.unsigned(2)) as u64,
            UnsignedTest(test) => it.truth(test(it.unsigned(0), it.unsigned(1))),
            Signed1(compute) => compute(it.signed(0)) as u64,
            Signed2(compute) => compute(it.signed(0), it.signed(1)) as u64,
            Signed3(compute) => compute(it.signed(0), it.signed(1), it.signed(2)) as u64,
            SignedTest(test) => it.truth(test(it.signed(0), it.signed(1))),
            Float1(compute) => it.round(compute(it.float(0))),
            Float2(compute) => it.round(compute(it.float(0), it.float(1))),
            Float3(compute) => it.round(compute(it.float(0), it.float(1), it.float(2))),
            FloatTest1(test) => it.truth(test(it.float(0))),
            FloatTest2(test) => it.truth(test(it.float(0), it.float(1))),
            Real1(compute) => compute(it.real(0)).bits(),
            Real2(compute) => compute(it.real(0), it.real(1)).bits(),
            Real3(compute) => compute(it.real(0), it.real(1), it.real(2)).bits(),
            Component(compute) => compute(it),
            Pair(compute) => compute(it)[0],
            Whole(compute) => {
                let values = it.values.each_ref().map(std::slice::from_ref);
                compute(&Operands { signature: it.signature, values: &values }, 0)
            }
        }
    }
}
