//! Rounding to whole numbers, signs, and the blending of floats.

use super::selection::{clamp, has_nan_operand};
use crate::arithmetic::inputs::Scalars;
use crate::arithmetic::real::Real;
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, glsl, opencl};
use crate::arithmetic::undefined::Undefined;

pub(super) static ROWS: &[Row] = &[
    // A half may go either way here. Hardware takes the even neighbour.
    glsl("Round", Float1(libm::roundeven)),
    glsl("RoundEven", Float1(libm::roundeven)),
    glsl("Trunc", Float1(libm::trunc)),
    glsl("Floor", Float1(libm::floor)),
    glsl("Ceil", Float1(libm::ceil)),
    glsl("Fract", Real1(|x| x - x.constant(libm::floor(x.value)))),
    glsl("FSign", Float1(sign)),
    glsl("FMix", Real3(|x, y, a| x * (a.constant(1.0) - a) + y * a)),
    glsl("Step", Float2(step)),
    glsl("SmoothStep", Real3(smooth_step)).undefined_if(edges_do_not_rise),
    opencl("round", Float1(libm::round)),
    opencl("rint", Float1(libm::roundeven)),
    opencl("trunc", Float1(libm::trunc)),
    opencl("floor", Float1(libm::floor)),
    opencl("ceil", Float1(libm::ceil)),
    opencl("sign", Float1(sign)),
    opencl("mix", Real3(|x, y, a| x + (y - x) * a)),
    opencl("step", Float2(step)),
    opencl("smoothstep", Real3(smooth_step))
        .undefined_if(|it| edges_do_not_rise(it).or(has_nan_operand(it))),
];

fn sign(x: f64) -> f64 {
    if x.is_nan() {
        0.0
    } else if x == 0.0 {
        x
    } else {
        x.signum()
    }
}

fn step(edge: f64, x: f64) -> f64 {
    if x < edge { 0.0 } else { 1.0 }
}

fn smooth_step(start: Real, end: Real, x: Real) -> Real {
    let ratio = (x - start) / (end - start);
    let t = x.constant(clamp(ratio.value, 0.0, 1.0));
    t * t * (t.constant(3.0) - t.constant(2.0) * t)
}

fn edges_do_not_rise(it: &Scalars<'_>) -> Option<Undefined> {
    Undefined::value_if(it.float(0) >= it.float(1), "the first edge is not less than the second")
}
