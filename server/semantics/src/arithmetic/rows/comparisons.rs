//! Comparisons, and tests of a float's class.

use spvasm_grammar::Op;

use super::floats::is_sign_set;
use crate::arithmetic::inputs::Scalars;
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, core};

pub(super) static ROWS: &[Row] = &[
    core(Op::LogicalEqual, UnsignedTest(|a, b| a == b)),
    core(Op::LogicalNotEqual, UnsignedTest(|a, b| a != b)),
    core(Op::IEqual, UnsignedTest(|a, b| a == b)),
    core(Op::INotEqual, UnsignedTest(|a, b| a != b)),
    core(Op::ULessThan, UnsignedTest(|a, b| a < b)),
    core(Op::ULessThanEqual, UnsignedTest(|a, b| a <= b)),
    core(Op::UGreaterThan, UnsignedTest(|a, b| a > b)),
    core(Op::UGreaterThanEqual, UnsignedTest(|a, b| a >= b)),
    core(Op::SLessThan, SignedTest(|a, b| a < b)),
    core(Op::SLessThanEqual, SignedTest(|a, b| a <= b)),
    core(Op::SGreaterThan, SignedTest(|a, b| a > b)),
    core(Op::SGreaterThanEqual, SignedTest(|a, b| a >= b)),
    core(Op::FOrdEqual, FloatTest2(|a, b| a == b)),
    core(Op::FOrdNotEqual, FloatTest2(|a, b| a != b && !is_unordered(a, b))),
    core(Op::FOrdLessThan, FloatTest2(|a, b| a < b)),
    core(Op::FOrdLessThanEqual, FloatTest2(|a, b| a <= b)),
    core(Op::FOrdGreaterThan, FloatTest2(|a, b| a > b)),
    core(Op::FOrdGreaterThanEqual, FloatTest2(|a, b| a >= b)),
    core(Op::FUnordEqual, FloatTest2(|a, b| a == b || is_unordered(a, b))),
    core(Op::FUnordNotEqual, FloatTest2(|a, b| a != b)),
    core(Op::FUnordLessThan, FloatTest2(|a, b| a < b || is_unordered(a, b))),
    core(Op::FUnordLessThanEqual, FloatTest2(|a, b| a <= b || is_unordered(a, b))),
    core(Op::FUnordGreaterThan, FloatTest2(|a, b| a > b || is_unordered(a, b))),
    core(Op::FUnordGreaterThanEqual, FloatTest2(|a, b| a >= b || is_unordered(a, b))),
    core(Op::LessOrGreater, FloatTest2(|a, b| a != b && !is_unordered(a, b))),
    core(Op::Ordered, FloatTest2(|a, b| !is_unordered(a, b))),
    core(Op::Unordered, FloatTest2(is_unordered)),
    core(Op::IsNan, FloatTest1(f64::is_nan)),
    core(Op::IsInf, FloatTest1(f64::is_infinite)),
    core(Op::IsFinite, FloatTest1(f64::is_finite)),
    core(Op::IsNormal, Component(|it| it.truth(is_normal(it)))),
    core(Op::SignBitSet, Component(|it| it.truth(is_sign_set(it, 0)))),
];

fn is_unordered(a: f64, b: f64) -> bool {
    a.is_nan() || b.is_nan()
}

fn is_normal(it: &Scalars<'_>) -> bool {
    let operand = it.real(0);
    operand.value.is_finite() && operand.value.abs() >= operand.environment.format.smallest_normal()
}
