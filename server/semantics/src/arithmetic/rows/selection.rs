//! Operators whose result is one of their operands, or is put together from them.

use crate::arithmetic::inputs::{Operands, Scalars};
use crate::arithmetic::operator::Operator;
use crate::arithmetic::row::Form::{self, *};
use crate::arithmetic::row::{Row, glsl, opencl, row};
use crate::arithmetic::undefined::Undefined;

const fn trinary(name: &'static str, form: Form) -> Row {
    row(Operator::Extended { set: "SPV_AMD_shader_trinary_minmax", name }, form)
}

pub(super) static ROWS: &[Row] = &[
    // With a NaN, `FMin` and `FMax` give either operand, and so no arbitrary value.
    glsl("FMin", Float2(min)),
    glsl("FMax", Float2(max)),
    glsl("FClamp", Float3(clamp)).undefined_if(float_bounds_cross),
    glsl("NMin", Float2(min)),
    glsl("NMax", Float2(max)),
    glsl("NClamp", Float3(clamp)).undefined_if(float_bounds_cross),
    glsl("UMin", Unsigned2(i128::min)),
    glsl("UMax", Unsigned2(i128::max)),
    glsl("UClamp", Unsigned3(clamp_integer)).undefined_if(unsigned_bounds_cross),
    glsl("SMin", Signed2(i128::min)),
    glsl("SMax", Signed2(i128::max)),
    glsl("SClamp", Signed3(clamp_integer)).undefined_if(signed_bounds_cross),
    opencl("fmin", Float2(min)),
    opencl("fmax", Float2(max)),
    opencl("fmin_common", Float2(min)).undefined_if(is_not_finite),
    opencl("fmax_common", Float2(max)).undefined_if(is_not_finite),
    opencl("fclamp", Float3(clamp)).undefined_if(float_bounds_cross),
    opencl("minmag", Float2(smaller_magnitude)),
    opencl("maxmag", Float2(larger_magnitude)),
    opencl("u_min", Unsigned2(i128::min)),
    opencl("u_max", Unsigned2(i128::max)),
    opencl("u_clamp", Unsigned3(clamp_integer)).undefined_if(unsigned_bounds_cross),
    opencl("s_min", Signed2(i128::min)),
    opencl("s_max", Signed2(i128::max)),
    opencl("s_clamp", Signed3(clamp_integer)).undefined_if(signed_bounds_cross),
    opencl("select", Component(select)),
    opencl("bitselect", Component(|it| it.bits(0) & !it.bits(2) | it.bits(1) & it.bits(2))),
    opencl("shuffle", Whole(|it, index| shuffle(it, 1, index))),
    opencl("shuffle2", Whole(|it, index| shuffle(it, 2, index))),
    trinary("FMin3AMD", Float3(|a, b, c| min(min(a, b), c))).undefined_if(has_nan_operand),
    trinary("FMax3AMD", Float3(|a, b, c| max(max(a, b), c))).undefined_if(has_nan_operand),
    trinary("FMid3AMD", Float3(|a, b, c| clamp(c, min(a, b), max(a, b))))
        .undefined_if(has_nan_operand),
    trinary("UMin3AMD", Unsigned3(|a, b, c| a.min(b).min(c))),
    trinary("UMax3AMD", Unsigned3(|a, b, c| a.max(b).max(c))),
    trinary("UMid3AMD", Unsigned3(median)),
    trinary("SMin3AMD", Signed3(|a, b, c| a.min(b).min(c))),
    trinary("SMax3AMD", Signed3(|a, b, c| a.max(b).max(c))),
    trinary("SMid3AMD", Signed3(median)),
];

/// The lesser, where -0 is less than +0. If one is NaN, it is the other.
fn min(a: f64, b: f64) -> f64 {
    if a.is_nan() || b < a || a == b && b.is_sign_negative() { b } else { a }
}

fn max(a: f64, b: f64) -> f64 {
    -min(-a, -b)
}

pub(super) fn clamp(x: f64, low: f64, high: f64) -> f64 {
    min(max(x, low), high)
}

fn smaller_magnitude(a: f64, b: f64) -> f64 {
    if a.abs() < b.abs() {
        a
    } else if b.abs() < a.abs() {
        b
    } else {
        min(a, b)
    }
}

fn larger_magnitude(a: f64, b: f64) -> f64 {
    if a.abs() > b.abs() {
        a
    } else if b.abs() > a.abs() {
        b
    } else {
        max(a, b)
    }
}

fn clamp_integer(x: i128, low: i128, high: i128) -> i128 {
    x.max(low).min(high)
}

fn median(a: i128, b: i128, c: i128) -> i128 {
    clamp_integer(c, a.min(b), a.max(b))
}

const BOUNDS_CROSS: &str = "the lower bound is greater than the upper bound";

fn float_bounds_cross(it: &Scalars<'_>) -> Option<Undefined> {
    Undefined::value_if(it.float(1) > it.float(2), BOUNDS_CROSS)
}

fn unsigned_bounds_cross(it: &Scalars<'_>) -> Option<Undefined> {
    Undefined::value_if(it.unsigned(1) > it.unsigned(2), BOUNDS_CROSS)
}

fn signed_bounds_cross(it: &Scalars<'_>) -> Option<Undefined> {
    Undefined::value_if(it.signed(1) > it.signed(2), BOUNDS_CROSS)
}

fn is_not_finite(it: &Scalars<'_>) -> Option<Undefined> {
    let are_finite = it.float(0).is_finite() && it.float(1).is_finite();
    Undefined::value_if(!are_finite, "an operand is infinite or NaN")
}

/// A vector's condition is its highest bit, and a scalar's is any bit.
fn select(it: &Scalars<'_>) -> u64 {
    let is_vector = it.signature.results[0].components() > 1;
    let takes_second = if is_vector { it.signed(2) < 0 } else { it.bits(2) != 0 };
    if takes_second { it.bits(1) } else { it.bits(0) }
}

/// The operand after the `vectors` is the mask, which counts through all their components.
fn shuffle(it: &Operands<'_>, vectors: usize, index: usize) -> u64 {
    let length = it.get(0).shape.components();
    let significant_bits = (length * vectors).next_power_of_two() - 1;
    let chosen = it.get(vectors).bits(index) as usize & significant_bits;
    it.get(chosen / length % vectors).bits(chosen % length)
}

/// For an operator of three floats.
pub(super) fn has_nan_operand(it: &Scalars<'_>) -> Option<Undefined> {
    Undefined::value_if((0..3).any(|operand| it.float(operand).is_nan()), "an operand is NaN")
}
