//! The basic arithmetic on floats, in the core and in the extended sets.

use spvasm_grammar::Op;

use crate::arithmetic::inputs::Scalars;
use crate::arithmetic::real::Real;
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, core, glsl, opencl};
use crate::arithmetic::undefined::Undefined;

pub(super) static ROWS: &[Row] = &[
    core(Op::FNegate, Component(|it| with_sign(it, !is_sign_set(it, 0)))),
    glsl("FAbs", Component(|it| with_sign(it, false))),
    opencl("fabs", Component(|it| with_sign(it, false))),
    opencl("copysign", Component(|it| with_sign(it, is_sign_set(it, 1)))),
    core(Op::FAdd, Real2(|a, b| a + b)),
    core(Op::FSub, Real2(|a, b| a - b)),
    opencl("fdim", Real2(|a, b| if a.value <= b.value { a.constant(0.0) } else { a - b })),
    core(Op::FMul, Real2(|a, b| a * b)),
    core(Op::VectorTimesScalar, Real2(|a, b| a * b)),
    core(Op::MatrixTimesScalar, Component(times_scalar)),
    core(Op::FDiv, Real2(|a, b| a / b)),
    opencl("half_divide", Real2(|a, b| a / b)),
    opencl("native_divide", Real2(|a, b| a / b)),
    opencl("half_recip", Real1(|a| a.constant(1.0) / a)),
    opencl("native_recip", Real1(|a| a.constant(1.0) / a)),
    core(Op::FRem, Float2(libm::fmod)).undefined_if(divides_by_zero),
    core(Op::FMod, Real2(modulo)).undefined_if(divides_by_zero),
    opencl("fmod", Float2(libm::fmod)),
    opencl("remainder", Float2(libm::remainder)),
    core(Op::FmaKHR, Real3(Real::fused)),
    glsl("Fma", Real3(Real::fused)),
    opencl("fma", Real3(Real::fused)),
    opencl("mad", Real3(Real::fused)),
];

pub(super) fn is_sign_set(it: &Scalars<'_>, operand: usize) -> bool {
    it.signed(operand) < 0
}

/// The first operand with another sign bit. A NaN keeps its payload.
fn with_sign(it: &Scalars<'_>, is_negative: bool) -> u64 {
    let operand = it.real(0);
    let format = operand.environment.format;
    let magnitude = if operand.value == 0.0 { 0 } else { it.bits(0) & !format.sign_bit() };
    format.with_sign(magnitude, is_negative)
}

/// A cooperative matrix may hold integers.
fn times_scalar(it: &Scalars<'_>) -> u64 {
    if it.result_type().is_float() {
        (it.real(0) * it.real(1)).bits()
    } else {
        it.bits(0).wrapping_mul(it.bits(1))
    }
}

/// The remainder with the sign of the divisor.
fn modulo(dividend: Real, divisor: Real) -> Real {
    let remainder = libm::fmod(dividend.value, divisor.value);
    if remainder == 0.0 {
        // As `x - y * floor(x / y)` gives it.
        return dividend.constant(0.0);
    }
    // It is exact, and must not be flushed before the divisor is added.
    let remainder = Real { value: remainder, ..dividend };
    if (remainder.value < 0.0) == (divisor.value < 0.0) {
        return dividend.constant(remainder.value);
    }
    remainder + divisor
}

fn divides_by_zero(it: &Scalars<'_>) -> Option<Undefined> {
    Undefined::value_if(it.float(1) == 0.0, "the divisor is zero")
}
