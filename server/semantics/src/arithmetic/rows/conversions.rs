//! Conversions between numeric types.

use std::ops::RangeInclusive;

use spvasm_grammar::Op;

use crate::arithmetic::exact::Exact;
use crate::arithmetic::format::{FloatFormat, Rounding};
use crate::arithmetic::inputs::Scalars;
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, core};
use crate::arithmetic::undefined::Undefined;

pub(super) static ROWS: &[Row] = &[
    core(Op::UConvert, Component(|it| convert_integer(it, it.unsigned(0), unsigned_range(it)))),
    core(Op::SConvert, Component(|it| convert_integer(it, it.signed(0), signed_range(it)))),
    core(Op::SatConvertSToU, Component(|it| saturate(it.signed(0), unsigned_range(it)))),
    core(Op::SatConvertUToS, Component(|it| saturate(it.unsigned(0), signed_range(it)))),
    core(Op::ConvertFToU, Component(|it| saturate(whole(it), unsigned_range(it))))
        .undefined_if(|it| does_not_fit(it, unsigned_range(it))),
    core(Op::ConvertFToS, Component(|it| saturate(whole(it), signed_range(it))))
        .undefined_if(|it| does_not_fit(it, signed_range(it))),
    core(Op::ConvertUToF, Component(|it| integer_to_float(it, it.unsigned(0)))),
    core(Op::ConvertSToF, Component(|it| integer_to_float(it, it.signed(0)))),
    core(Op::FConvert, Component(|it| it.round(saturate_float(it, it.float(0))))),
    core(Op::QuantizeToF16, Float1(quantize_to_f16)),
    core(Op::Bitcast, Component(|it| it.bits(0))),
    core(Op::ConvertFToBF16INTEL, Component(to_bfloat16_bits)),
    core(Op::ConvertBF16ToFINTEL, Component(|it| it.round(FloatFormat::BF16.to_f64(it.bits(0))))),
    core(Op::RoundFToTF32INTEL, Float1(round_to_tensor_float)),
];

/// What the result holds as an unsigned integer.
pub(super) fn unsigned_range(it: &Scalars<'_>) -> RangeInclusive<i128> {
    it.result_type().unsigned_range()
}

/// What the result holds as a signed integer.
pub(super) fn signed_range(it: &Scalars<'_>) -> RangeInclusive<i128> {
    it.result_type().signed_range()
}

pub(super) fn saturate(value: i128, range: RangeInclusive<i128>) -> u64 {
    value.clamp(*range.start(), *range.end()) as u64
}

fn convert_integer(it: &Scalars<'_>, value: i128, range: RangeInclusive<i128>) -> u64 {
    if it.modes().saturate { saturate(value, range) } else { value as u64 }
}

/// The float operand, rounded to a whole number. NaN gives 0.
fn whole(it: &Scalars<'_>) -> i128 {
    let rounding = it.modes().rounding.unwrap_or(Rounding::TowardZero);
    rounding.to_whole(it.float(0)) as i128
}

fn does_not_fit(it: &Scalars<'_>, range: RangeInclusive<i128>) -> Option<Undefined> {
    // OpenCL's environment makes the result implementation-defined.
    if it.modes().saturate || it.modes().kernel {
        return None;
    }
    let is_outside = !range.contains(&whole(it));
    Undefined::behaviour_if(is_outside, "the result type cannot hold the converted value")
        .or(Undefined::value_if(it.float(0).is_nan(), "NaN has no value as an integer"))
}

fn integer_to_float(it: &Scalars<'_>, value: i128) -> u64 {
    let environment = it.result_environment();
    if it.modes().saturate && (value as f64).abs() > environment.format.largest() {
        return it.round(saturate_float(it, value as f64));
    }
    environment.round_exact(Exact::of_integer(value)).bits()
}

/// Applies `SaturatedToLargestFloat8NormalConversionEXT`.
fn saturate_float(it: &Scalars<'_>, value: f64) -> f64 {
    if !it.modes().saturate {
        return value;
    }
    let largest = it.result_environment().format.largest();
    value.clamp(-largest, largest)
}

fn quantize_to_f16(value: f64) -> f64 {
    let format = FloatFormat::F16;
    if value.abs() < format.smallest_normal() {
        return 0.0_f64.copysign(value);
    }
    format.to_f64(format.from_f64(value, Rounding::NearestEven))
}

fn to_bfloat16_bits(it: &Scalars<'_>) -> u64 {
    FloatFormat::BF16.from_f64(it.float(0), it.modes().rounding.unwrap_or_default())
}

/// TF32 has the exponent of an f32, and the 10 bits of fraction of an f16.
fn round_to_tensor_float(value: f64) -> f64 {
    if value == 0.0 || !value.is_finite() {
        return value;
    }
    let last_place = libm::ilogb(value).max(FloatFormat::F32.min_exponent()) - 10;
    libm::scalbn(libm::roundeven(libm::scalbn(value, -last_place)), last_place)
}
