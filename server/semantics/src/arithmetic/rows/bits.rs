//! Shifts, bitwise and logical operators, bit fields, and counting bits.

use spvasm_grammar::Op;

use super::integers::wraps;
use crate::arithmetic::inputs::{Operands, Scalars};
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, core, glsl, opencl};
use crate::arithmetic::undefined::Undefined;

pub(super) static ROWS: &[Row] = &[
    core(Op::ShiftLeftLogical, Component(|it| it.bits(0) << shift(it)))
        .undefined_if(left_shift_fails),
    core(Op::ShiftRightLogical, Component(|it| it.bits(0) >> shift(it)))
        .undefined_if(shifts_too_far),
    core(Op::ShiftRightArithmetic, Component(|it| (it.signed(0) >> shift(it)) as u64))
        .undefined_if(shifts_too_far),
    opencl("rotate", Component(rotate_left)),
    core(Op::Not, Unsigned1(|a| !a)),
    core(Op::BitwiseAnd, Unsigned2(|a, b| a & b)),
    core(Op::BitwiseOr, Unsigned2(|a, b| a | b)),
    core(Op::BitwiseXor, Unsigned2(|a, b| a ^ b)),
    core(Op::BitwiseFunctionINTEL, Component(look_up_bits)).undefined_if(table_is_too_long),
    core(Op::LogicalNot, Unsigned1(|a| !a)),
    core(Op::LogicalAnd, UnsignedTest(|a, b| a != 0 && b != 0)),
    core(Op::LogicalOr, UnsignedTest(|a, b| a != 0 || b != 0)),
    core(Op::Any, Whole(|it, _| (true_components(it) > 0).into())),
    core(Op::All, Whole(|it, _| (true_components(it) == it.get(0).count()).into())),
    core(Op::BitFieldInsert, Component(insert_field)).undefined_if(|it| field_overhangs(it, 2)),
    core(Op::BitFieldUExtract, Component(extract_field)).undefined_if(|it| field_overhangs(it, 1)),
    core(Op::BitFieldSExtract, Component(extract_signed_field))
        .undefined_if(|it| field_overhangs(it, 1)),
    core(Op::BitReverse, Component(|it| it.bits(0).reverse_bits() >> (64 - it.width()))),
    core(Op::BitCount, Unsigned1(|a| a.count_ones().into())),
    opencl("popcount", Unsigned1(|a| a.count_ones().into())),
    opencl("clz", Component(leading_zeros)),
    opencl("ctz", Component(trailing_zeros)),
    core(Op::UCountLeadingZerosINTEL, Component(leading_zeros)),
    core(Op::UCountTrailingZerosINTEL, Component(trailing_zeros)),
    glsl("FindILsb", Unsigned1(|a| if a == 0 { -1 } else { a.trailing_zeros().into() })),
    glsl("FindUMsb", Unsigned1(highest_one)),
    glsl("FindSMsb", Signed1(|a| highest_one(if a < 0 { !a } else { a }))),
];

/// The distance of a shift. Hardware takes one that is too large modulo the width.
fn shift(it: &Scalars<'_>) -> u32 {
    (it.bits(1) % u64::from(it.width())) as u32
}

fn shifts_too_far(it: &Scalars<'_>) -> Option<Undefined> {
    let is_too_far = it.bits(1) >= it.width().into();
    Undefined::value_if(is_too_far, "the shift is not less than the width of the base")
}

fn left_shift_fails(it: &Scalars<'_>) -> Option<Undefined> {
    shifts_too_far(it).or_else(|| wraps(it, |base, _| base << shift(it)))
}

fn rotate_left(it: &Scalars<'_>) -> u64 {
    let shifted = it.unsigned(0) << shift(it);
    (shifted | shifted >> it.width()) as u64
}

/// Each bit of the first three operands chooses a bit of the fourth, as digits 1, 2 and 4.
fn look_up_bits(it: &Scalars<'_>) -> u64 {
    let mut result = 0;
    for bit in 0..it.width() {
        let digit = |operand: usize| (it.bits(operand) >> bit & 1) << operand;
        let entry = digit(0) | digit(1) | digit(2);
        result |= (it.bits(3) >> entry & 1) << bit;
    }
    result
}

fn table_is_too_long(it: &Scalars<'_>) -> Option<Undefined> {
    Undefined::behaviour_if(it.bits(3) > 0xff, "the lookup table has more than eight bits")
}

/// Of an integer, OpenCL C tests the highest bit.
fn true_components(it: &Operands<'_>) -> usize {
    let vector = it.get(0);
    (0..vector.count())
        .filter(|&index| vector.shape.scalar.sign_extend(vector.bits(index)) < 0)
        .count()
}

/// A bit field, cut to the bits that its integer has.
struct Field {
    offset: u32,
    count: u32,
}

impl Field {
    /// The field whose offset is one operand, and whose count is the next.
    fn at(it: &Scalars<'_>, operand: usize) -> Field {
        let width = u64::from(it.width());
        let offset = it.bits(operand) % width;
        let count = it.bits(operand + 1).min(width - offset);
        Field { offset: offset as u32, count: count as u32 }
    }

    /// As many low bits as it has.
    fn ones(&self) -> u64 {
        u64::MAX.unbounded_shr(64 - self.count)
    }
}

fn insert_field(it: &Scalars<'_>) -> u64 {
    let field = Field::at(it, 2);
    let kept = it.bits(0) & !(field.ones() << field.offset);
    kept | (it.bits(1) & field.ones()) << field.offset
}

fn extract_field(it: &Scalars<'_>) -> u64 {
    let field = Field::at(it, 1);
    it.bits(0) >> field.offset & field.ones()
}

fn extract_signed_field(it: &Scalars<'_>) -> u64 {
    let ones = Field::at(it, 1).ones();
    let value = extract_field(it);
    let is_negative = value > ones >> 1;
    if is_negative { value | !ones } else { value }
}

fn field_overhangs(it: &Scalars<'_>, offset: usize) -> Option<Undefined> {
    let end = it.unsigned(offset) + it.unsigned(offset + 1);
    Undefined::value_if(end > it.width().into(), "the offset plus the count exceeds the width")
}

fn leading_zeros(it: &Scalars<'_>) -> u64 {
    (it.bits(0).leading_zeros() - (64 - it.width())).into()
}

fn trailing_zeros(it: &Scalars<'_>) -> u64 {
    it.bits(0).trailing_zeros().min(it.width()).into()
}

/// The number of the highest bit that is set, or -1.
fn highest_one(value: i128) -> i128 {
    value.checked_ilog2().map_or(-1, i128::from)
}
