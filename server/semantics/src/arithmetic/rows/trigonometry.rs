//! Circular and hyperbolic functions.

use std::f64::consts::PI;

use crate::arithmetic::inputs::Scalars;
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, glsl, opencl};
use crate::arithmetic::undefined::Undefined;

pub(super) static ROWS: &[Row] = &[
    glsl("Radians", Float1(radians)),
    glsl("Degrees", Float1(degrees)),
    glsl("Sin", Float1(libm::sin)),
    glsl("Cos", Float1(libm::cos)),
    glsl("Tan", Float1(libm::tan)),
    glsl("Asin", Float1(libm::asin)),
    glsl("Acos", Float1(libm::acos)),
    glsl("Atan", Float1(libm::atan)),
    glsl("Atan2", Float2(libm::atan2)).undefined_if(has_no_direction),
    glsl("Sinh", Float1(libm::sinh)),
    glsl("Cosh", Float1(libm::cosh)),
    glsl("Tanh", Float1(libm::tanh)),
    glsl("Asinh", Float1(libm::asinh)),
    glsl("Acosh", Float1(acosh)),
    glsl("Atanh", Float1(|x| if x.abs() >= 1.0 { f64::NAN } else { libm::atanh(x) })),
    opencl("radians", Float1(radians)),
    opencl("degrees", Float1(degrees)),
    opencl("sin", Float1(libm::sin)),
    opencl("cos", Float1(libm::cos)),
    opencl("tan", Float1(libm::tan)),
    opencl("sincos", Pair(sine_and_cosine)).with_output_pointer(),
    opencl("asin", Float1(libm::asin)),
    opencl("acos", Float1(libm::acos)),
    opencl("atan", Float1(libm::atan)),
    opencl("atan2", Float2(libm::atan2)),
    opencl("sinpi", Float1(sin_pi)),
    opencl("cospi", Float1(cos_pi)),
    opencl("tanpi", Float1(|x| sin_pi(x) / cos_pi(x))),
    opencl("asinpi", Float1(|x| libm::asin(x) / PI)),
    opencl("acospi", Float1(|x| libm::acos(x) / PI)),
    opencl("atanpi", Float1(|x| libm::atan(x) / PI)),
    opencl("atan2pi", Float2(|y, x| libm::atan2(y, x) / PI)),
    opencl("sinh", Float1(libm::sinh)),
    opencl("cosh", Float1(libm::cosh)),
    opencl("tanh", Float1(libm::tanh)),
    opencl("asinh", Float1(libm::asinh)),
    opencl("acosh", Float1(acosh)),
    opencl("atanh", Float1(libm::atanh)),
    opencl("half_sin", Float1(libm::sin)).undefined_if(angle_is_too_large),
    opencl("half_cos", Float1(libm::cos)).undefined_if(angle_is_too_large),
    opencl("half_tan", Float1(libm::tan)).undefined_if(angle_is_too_large),
    opencl("native_sin", Float1(libm::sin)),
    opencl("native_cos", Float1(libm::cos)),
    opencl("native_tan", Float1(libm::tan)),
];

fn radians(degrees: f64) -> f64 {
    degrees * (PI / 180.0)
}

fn degrees(radians: f64) -> f64 {
    radians * (180.0 / PI)
}

/// libm's gives a number for some large negative operands.
fn acosh(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

fn sine_and_cosine(it: &Scalars<'_>) -> [u64; 2] {
    let angle = it.float(0);
    [it.round(libm::sin(angle)), it.round(libm::cos(angle))]
}

/// The sine of `half_turns` times pi, for 0 to 2 half turns, which are reduced exactly.
fn sine_within_turn(half_turns: f64) -> f64 {
    if half_turns > 1.0 {
        return -sine_within_turn(half_turns - 1.0);
    }
    let folded = if half_turns > 0.5 { 1.0 - half_turns } else { half_turns };
    if folded > 0.25 { libm::cos(PI * (0.5 - folded)) } else { libm::sin(PI * folded) }
}

fn sin_pi(x: f64) -> f64 {
    let sine = sine_within_turn(libm::fmod(x.abs(), 2.0));
    if x.is_sign_negative() { -sine } else { sine }
}

fn cos_pi(x: f64) -> f64 {
    let half_turns = libm::fmod(x.abs(), 2.0);
    let folded = if half_turns > 1.0 { 2.0 - half_turns } else { half_turns };
    if folded < 0.25 {
        libm::cos(PI * folded)
    } else if folded <= 0.5 {
        sine_within_turn(0.5 - folded)
    } else {
        -sine_within_turn(folded - 0.5)
    }
}

fn has_no_direction(it: &Scalars<'_>) -> Option<Undefined> {
    Undefined::value_if(it.float(0) == 0.0 && it.float(1) == 0.0, "both operands are zero")
}

fn angle_is_too_large(it: &Scalars<'_>) -> Option<Undefined> {
    Undefined::value_if(it.float(0).abs() > 65536.0, "the angle is outside -65536 to 65536")
}
