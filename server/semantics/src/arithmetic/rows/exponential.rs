//! Powers, roots and logarithms, and the error and gamma functions.

use crate::arithmetic::inputs::Scalars;
use crate::arithmetic::real::Real;
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, glsl, opencl};
use crate::arithmetic::undefined::Undefined;

pub(super) static ROWS: &[Row] = &[
    glsl("Pow", Float2(power_of_positive)).undefined_if(has_no_power),
    glsl("Exp", Float1(libm::exp)),
    glsl("Exp2", Float1(libm::exp2)),
    glsl("Log", Float1(libm::log)),
    glsl("Log2", Float1(libm::log2)),
    glsl("Sqrt", Real1(Real::sqrt)),
    glsl("InverseSqrt", Float1(inverse_sqrt)),
    opencl("pow", Float2(libm::pow)),
    opencl("pown", Component(|it| it.round(libm::pow(it.float(0), it.signed(1) as f64)))),
    opencl("powr", Float2(power_by_logarithm)),
    opencl("rootn", Component(|it| it.round(root(it.float(0), it.signed(1))))),
    opencl("exp", Float1(libm::exp)),
    opencl("exp2", Float1(libm::exp2)),
    opencl("exp10", Float1(exp10)),
    opencl("expm1", Float1(libm::expm1)),
    opencl("log", Float1(libm::log)),
    opencl("log2", Float1(libm::log2)),
    opencl("log10", Float1(libm::log10)),
    opencl("log1p", Float1(libm::log1p)),
    opencl("sqrt", Real1(Real::sqrt)),
    opencl("rsqrt", Float1(inverse_sqrt)),
    opencl("cbrt", Float1(libm::cbrt)),
    opencl("hypot", Float2(libm::hypot)),
    opencl("erf", Float1(libm::erf)),
    opencl("erfc", Float1(libm::erfc)),
    opencl("tgamma", Float1(libm::tgamma)),
    opencl("lgamma", Float1(libm::lgamma)),
    opencl("lgamma_r", Pair(log_gamma_and_sign)).with_output_pointer(),
    opencl("half_powr", Float2(power_by_logarithm)),
    opencl("half_exp", Float1(libm::exp)),
    opencl("half_exp2", Float1(libm::exp2)),
    opencl("half_exp10", Float1(exp10)),
    opencl("half_log", Float1(libm::log)),
    opencl("half_log2", Float1(libm::log2)),
    opencl("half_log10", Float1(libm::log10)),
    opencl("half_sqrt", Real1(Real::sqrt)),
    opencl("half_rsqrt", Float1(inverse_sqrt)),
    opencl("native_powr", Float2(power_by_logarithm)),
    opencl("native_exp", Float1(libm::exp)),
    opencl("native_exp2", Float1(libm::exp2)),
    opencl("native_exp10", Float1(exp10)),
    opencl("native_log", Float1(libm::log)),
    opencl("native_log2", Float1(libm::log2)),
    opencl("native_log10", Float1(libm::log10)),
    opencl("native_sqrt", Real1(Real::sqrt)),
    opencl("native_rsqrt", Float1(inverse_sqrt)),
];

fn inverse_sqrt(x: f64) -> f64 {
    1.0 / libm::sqrt(x)
}

/// `pow` is more precise than libm's `exp10`.
fn exp10(x: f64) -> f64 {
    libm::pow(10.0, x)
}

/// Hardware takes the logarithm of the base, so a negative one gives NaN.
fn power_of_positive(base: f64, exponent: f64) -> f64 {
    if base < 0.0 { f64::NAN } else { libm::pow(base.abs(), exponent) }
}

fn has_no_power(it: &Scalars<'_>) -> Option<Undefined> {
    let base = it.float(0);
    let has_no_value_at_zero = base == 0.0 && it.float(1) <= 0.0;
    Undefined::value_if(base < 0.0, "the base is negative").or(Undefined::value_if(
        has_no_value_at_zero,
        "the base is zero, and the exponent is not positive",
    ))
}

/// NaN wherever `exp(exponent * log(base))` is.
fn power_by_logarithm(base: f64, exponent: f64) -> f64 {
    if (exponent * libm::log(base)).is_nan() { f64::NAN } else { libm::pow(base.abs(), exponent) }
}

fn root(x: f64, degree: i128) -> f64 {
    let is_odd = degree % 2 != 0;
    if degree == 0 || x < 0.0 && !is_odd {
        return f64::NAN;
    }
    let degree = degree as f64;
    let inverse = 1.0 / degree;
    let mut magnitude = libm::pow(x.abs(), inverse);
    if x != 0.0 && x.is_finite() && magnitude.is_finite() {
        // What rounding took from the exponent costs hundreds of ulps where `x` is far from 1.
        let lost = libm::fma(-inverse, degree, 1.0) / degree;
        magnitude += magnitude * (lost * libm::log(x.abs()));
    }
    if is_odd { magnitude.copysign(x) } else { magnitude }
}

fn log_gamma_and_sign(it: &Scalars<'_>) -> [u64; 2] {
    let x = it.float(0);
    let (logarithm, sign) = libm::lgamma_r(x);
    let is_pole = x <= 0.0 && x == libm::floor(x);
    let sign = if is_pole { 0 } else { sign };
    [it.round(logarithm), sign as u64]
}
