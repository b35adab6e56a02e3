//! The functions on integers that the extended sets and the extensions add.

use spvasm_grammar::Op;

use super::conversions::{saturate, signed_range, unsigned_range};
use super::integers::{halves, signed_product, unsigned_product, wraps};
use crate::arithmetic::inputs::Scalars;
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, core, glsl, opencl};

pub(super) static ROWS: &[Row] = &[
    glsl("SAbs", Signed1(i128::abs)).undefined_if(|it| wraps(it, |a, _| a.abs())),
    glsl("SSign", Signed1(i128::signum)),
    opencl("s_abs", Signed1(i128::abs)).undefined_if(|it| wraps(it, |a, _| a.abs())),
    opencl("u_abs", Unsigned1(|a| a)),
    opencl("s_abs_diff", Signed2(distance)),
    opencl("u_abs_diff", Unsigned2(distance)),
    opencl("s_add_sat", Component(|it| signed_saturated(it, |a, b| a + b))),
    opencl("u_add_sat", Component(|it| unsigned_saturated(it, |a, b| a + b))),
    opencl("s_sub_sat", Component(|it| signed_saturated(it, |a, b| a - b))),
    opencl("u_sub_sat", Component(|it| unsigned_saturated(it, |a, b| a - b))),
    opencl("s_mad_sat", Component(|it| signed_saturated(it, |a, b| a * b + it.signed(2)))),
    opencl("u_mad_sat", Component(unsigned_mad_saturated)),
    opencl("s_hadd", Signed2(average)),
    opencl("u_hadd", Unsigned2(average)),
    opencl("s_rhadd", Signed2(average_rounded_up)),
    opencl("u_rhadd", Unsigned2(average_rounded_up)),
    opencl("s_mul_hi", Component(signed_high_half)),
    opencl("u_mul_hi", Component(unsigned_high_half)),
    opencl("s_mad_hi", Component(|it| signed_high_half(it).wrapping_add(it.bits(2)))),
    opencl("u_mad_hi", Component(|it| unsigned_high_half(it).wrapping_add(it.bits(2)))),
    // Beyond 24 bits the product is implementation-defined. Here it is the ordinary one.
    opencl("s_mul24", Signed2(|a, b| a * b)),
    opencl("u_mul24", Unsigned2(i128::wrapping_mul)),
    opencl("s_mad24", Signed3(|a, b, c| a * b + c)),
    opencl("u_mad24", Unsigned3(|a, b, c| a.wrapping_mul(b).wrapping_add(c))),
    opencl("s_upsample", Component(upsample)),
    opencl("u_upsample", Component(upsample)),
    core(Op::AbsISubINTEL, Signed2(distance)),
    core(Op::AbsUSubINTEL, Unsigned2(distance)),
    core(Op::IAddSatINTEL, Component(|it| signed_saturated(it, |a, b| a + b))),
    core(Op::UAddSatINTEL, Component(|it| unsigned_saturated(it, |a, b| a + b))),
    core(Op::ISubSatINTEL, Component(|it| signed_saturated(it, |a, b| a - b))),
    core(Op::USubSatINTEL, Component(|it| unsigned_saturated(it, |a, b| a - b))),
    core(Op::IAverageINTEL, Signed2(average)),
    core(Op::UAverageINTEL, Unsigned2(average)),
    core(Op::IAverageRoundedINTEL, Signed2(average_rounded_up)),
    core(Op::UAverageRoundedINTEL, Unsigned2(average_rounded_up)),
    core(Op::IMul32x16INTEL, Signed2(|a, b| a * i128::from(b as i16))),
    core(Op::UMul32x16INTEL, Unsigned2(|a, b| a * i128::from(b as u16))),
];

fn distance(a: i128, b: i128) -> i128 {
    (a - b).abs()
}

fn average(a: i128, b: i128) -> i128 {
    (a + b) >> 1
}

fn average_rounded_up(a: i128, b: i128) -> i128 {
    (a + b + 1) >> 1
}

fn signed_saturated(it: &Scalars<'_>, exact: impl Fn(i128, i128) -> i128) -> u64 {
    saturate(exact(it.signed(0), it.signed(1)), signed_range(it))
}

fn unsigned_saturated(it: &Scalars<'_>, exact: impl Fn(i128, i128) -> i128) -> u64 {
    saturate(exact(it.unsigned(0), it.unsigned(1)), unsigned_range(it))
}

fn unsigned_mad_saturated(it: &Scalars<'_>) -> u64 {
    unsigned_saturated(it, |a, b| a.saturating_mul(b).saturating_add(it.unsigned(2)))
}

fn signed_high_half(it: &Scalars<'_>) -> u64 {
    let [_, high] = halves(it, signed_product(it));
    high
}

fn unsigned_high_half(it: &Scalars<'_>) -> u64 {
    let [_, high] = halves(it, unsigned_product(it));
    high
}

fn upsample(it: &Scalars<'_>) -> u64 {
    it.bits(0).unbounded_shl(it.width()) | it.bits(1)
}
