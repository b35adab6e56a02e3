//! Dot products of integers, and of floats that are narrower than their sum.

use std::ops::RangeInclusive;

use spvasm_grammar::Op;

use super::conversions::saturate;
use super::matrices::sum;
use crate::arithmetic::inputs::{Composite, Operands};
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, core};
use crate::arithmetic::scalar_type::ScalarType;
use crate::arithmetic::undefined::Undefined;

pub(super) static ROWS: &[Row] = &[
    core(Op::SDot, Whole(|it, _| wrapped(it, SIGNED) as u64)),
    core(Op::UDot, Whole(|it, _| wrapped(it, UNSIGNED) as u64)),
    core(Op::SUDot, Whole(|it, _| wrapped(it, MIXED) as u64)),
    core(Op::SDotAccSat, Whole(|it, _| accumulate(it, SIGNED)))
        .wholly_undefined_if(|it| overflows(it, SIGNED)),
    core(Op::UDotAccSat, Whole(|it, _| accumulate(it, UNSIGNED)))
        .wholly_undefined_if(|it| overflows(it, UNSIGNED)),
    core(Op::SUDotAccSat, Whole(|it, _| accumulate(it, MIXED)))
        .wholly_undefined_if(|it| overflows(it, MIXED)),
    core(Op::FDot2MixAcc16VALVE, Whole(accumulate_floats)),
    core(Op::FDot2MixAcc32VALVE, Whole(accumulate_floats)),
    core(Op::FDot4MixAcc32VALVE, Whole(accumulate_floats)),
];

/// Which vectors are read as signed. The result and the accumulator go with the first.
#[derive(Clone, Copy)]
struct Signs {
    first: bool,
    second: bool,
}

const SIGNED: Signs = Signs { first: true, second: true };
const UNSIGNED: Signs = Signs { first: false, second: false };
const MIXED: Signs = Signs { first: true, second: false };

fn extend(ty: ScalarType, bits: u64, is_signed: bool) -> i128 {
    if is_signed { ty.sign_extend(bits).into() } else { (bits & ty.mask()).into() }
}

/// A scalar operand holds four components of 8 bits, which is the only `PackedVectorFormat`.
fn components(vector: Composite<'_>, is_signed: bool) -> impl Iterator<Item = i128> {
    let is_packed = vector.count() == 1;
    let count = if is_packed { 4 } else { vector.count() };
    (0..count).map(move |index| {
        if is_packed {
            extend(ScalarType::U8, vector.bits(0) >> (8 * index), is_signed)
        } else {
            extend(vector.shape.scalar, vector.bits(index), is_signed)
        }
    })
}

fn pairs(it: &Operands<'_>, signs: Signs) -> impl Iterator<Item = (i128, i128)> {
    components(it.get(0), signs.first).zip(components(it.get(1), signs.second))
}

fn result_range(it: &Operands<'_>, signs: Signs) -> RangeInclusive<i128> {
    let ty = it.result().scalar;
    if signs.first { ty.signed_range() } else { ty.unsigned_range() }
}

/// The dot product, wrapped to the result's width.
fn wrapped(it: &Operands<'_>, signs: Signs) -> i128 {
    let products = pairs(it, signs).map(|(one, other)| one.wrapping_mul(other));
    let total = products.fold(0, i128::wrapping_add);
    extend(it.result().scalar, total as u64, signs.first)
}

fn accumulate(it: &Operands<'_>, signs: Signs) -> u64 {
    let accumulator = extend(it.result().scalar, it.get(2).bits(0), signs.first);
    saturate(wrapped(it, signs) + accumulator, result_range(it, signs))
}

/// The order of the additions is not specified, so only the products and their whole sum count.
fn overflows(it: &Operands<'_>, signs: Signs) -> Option<Undefined> {
    let range = result_range(it, signs);
    let mut total = 0_i128;
    let mut all_fit = true;
    for (one, other) in pairs(it, signs) {
        let product = one.saturating_mul(other);
        all_fit &= range.contains(&product);
        total = total.saturating_add(product);
    }
    all_fit &= range.contains(&total);
    Undefined::value_if(!all_fit, "the dot product overflows before the accumulator is added")
}

fn accumulate_floats(it: &Operands<'_>, _: usize) -> u64 {
    let environment = it.result_environment();
    let widened =
        |operand: usize, index: usize| environment.round(it.get(operand).real(index).value);
    let dot = sum(it.get(0).count(), |index| widened(0, index) * widened(1, index));
    (dot + widened(2, 0)).bits()
}
