//! Taking floats apart, and putting them together.

use crate::arithmetic::inputs::Scalars;
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, glsl, opencl};
use crate::arithmetic::undefined::Undefined;

pub(super) static ROWS: &[Row] = &[
    glsl("Modf", Pair(fraction_and_whole)).with_output_pointer(),
    glsl("ModfStruct", Pair(fraction_and_whole)),
    glsl("Frexp", Pair(significand_and_exponent))
        .with_output_pointer()
        .undefined_if(has_no_exponent),
    glsl("FrexpStruct", Pair(significand_and_exponent)).undefined_if(has_no_exponent),
    glsl("Ldexp", Component(scale)).undefined_if(scale_overflows),
    opencl("modf", Pair(fraction_and_whole)).with_output_pointer(),
    opencl("fract", Pair(fraction_and_floor)).with_output_pointer(),
    opencl("frexp", Pair(significand_and_exponent)).with_output_pointer(),
    opencl("remquo", Pair(remainder_and_quotient)).with_output_pointer(),
    opencl("ldexp", Component(scale)),
    opencl("ilogb", Component(|it| integer_exponent(it.float(0)) as u64)),
    opencl("logb", Float1(float_exponent)),
    opencl("nextafter", Component(next_after)),
    opencl("nan", Component(quiet_nan)),
];

fn fraction_and_whole(it: &Scalars<'_>) -> [u64; 2] {
    let (fraction, whole) = libm::modf(it.float(0));
    [it.round(fraction), it.round(whole)]
}

fn fraction_and_floor(it: &Scalars<'_>) -> [u64; 2] {
    let x = it.float(0);
    let floor = libm::floor(x);
    let fraction = if x == 0.0 || x.is_infinite() { 0.0_f64.copysign(x) } else { x - floor };
    let one = it.round(1.0);
    let bits = it.round(fraction);
    let below_one = if bits == one { one - 1 } else { bits };
    [below_one, it.round(floor)]
}

fn significand_and_exponent(it: &Scalars<'_>) -> [u64; 2] {
    let (significand, exponent) = libm::frexp(it.float(0));
    [it.round(significand), exponent as u64]
}

fn has_no_exponent(it: &Scalars<'_>) -> Option<Undefined> {
    Undefined::value_if(!it.float(0).is_finite(), "the operand is infinite or NaN")
}

/// The quotient keeps its sign and its low seven bits, which is what every device gives.
fn remainder_and_quotient(it: &Scalars<'_>) -> [u64; 2] {
    let (remainder, quotient) = libm::remquo(it.float(0), it.float(1));
    [it.round(remainder), (quotient % 128) as u64]
}

fn scale(it: &Scalars<'_>) -> u64 {
    it.real(0).scaled(it.signed(1)).bits()
}

fn scale_overflows(it: &Scalars<'_>) -> Option<Undefined> {
    let x = it.real(0);
    let exponent = it.signed(1);
    // 16, 128 or 1024.
    let largest_exponent = 2 - x.environment.format.min_exponent();
    if exponent > largest_exponent.into() {
        return Undefined::value_if(true, "the exponent is too large for the type");
    }
    let overflows = x.value.is_finite() && x.scaled(exponent).value.is_infinite();
    Undefined::value_if(overflows, "the product is too large for the type")
}

/// OpenCL C's `FP_ILOGB0` may be `INT_MIN`, and its `FP_ILOGBNAN` may be `INT_MAX`.
fn integer_exponent(x: f64) -> i32 {
    if x == 0.0 {
        i32::MIN
    } else if x.is_finite() {
        libm::ilogb(x)
    } else {
        i32::MAX
    }
}

fn float_exponent(x: f64) -> f64 {
    if x == 0.0 {
        f64::NEG_INFINITY
    } else if x.is_finite() {
        libm::ilogb(x).into()
    } else {
        x.abs()
    }
}

fn next_after(it: &Scalars<'_>) -> u64 {
    let format = it.result_environment().format;
    let from = it.float(0);
    let toward = it.float(1);
    if from.is_nan() || toward.is_nan() {
        format.nan_bits()
    } else if from == toward {
        it.bits(1)
    } else if from == 0.0 {
        format.with_sign(1, toward < 0.0)
    } else if (from < toward) == (from > 0.0) {
        it.bits(0).wrapping_add(1)
    } else {
        it.bits(0).wrapping_sub(1)
    }
}

fn quiet_nan(it: &Scalars<'_>) -> u64 {
    let format = it.result_environment().format;
    let fraction = (1 << format.fraction_bits()) - 1;
    format.nan_bits() | it.bits(0) & fraction
}
