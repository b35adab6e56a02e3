//! Vectors that are packed into the bits of a wider scalar, and unpacked again.

use spvasm_grammar::Op;

use crate::arithmetic::format::FloatFormat;
use crate::arithmetic::inputs::Operands;
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, core, glsl};
use crate::arithmetic::scalar_type::ScalarType;
use crate::arithmetic::undefined::Undefined;

pub(super) static REGROUPING_BITCAST: Row = core(Op::Bitcast, Whole(regroup));

pub(super) static ROWS: &[Row] = &[
    glsl("PackSnorm4x8", Whole(|it, _| pack_normalized(it, ScalarType::I8))),
    glsl("PackUnorm4x8", Whole(|it, _| pack_normalized(it, ScalarType::U8))),
    glsl("PackSnorm2x16", Whole(|it, _| pack_normalized(it, ScalarType::I16))),
    glsl("PackUnorm2x16", Whole(|it, _| pack_normalized(it, ScalarType::U16))),
    glsl("PackHalf2x16", Whole(pack_halves)),
    glsl("PackDouble2x32", Whole(regroup)).wholly_undefined_if(packs_no_finite_double),
    glsl("UnpackSnorm4x8", Whole(|it, index| unpack_normalized(it, index, ScalarType::I8))),
    glsl("UnpackUnorm4x8", Whole(|it, index| unpack_normalized(it, index, ScalarType::U8))),
    glsl("UnpackSnorm2x16", Whole(|it, index| unpack_normalized(it, index, ScalarType::I16))),
    glsl("UnpackUnorm2x16", Whole(|it, index| unpack_normalized(it, index, ScalarType::U16))),
    glsl("UnpackHalf2x16", Whole(unpack_half)),
    glsl("UnpackDouble2x32", Whole(regroup)),
];

/// Joins fields into 64 bits or fewer. The first is the least significant.
fn join(count: usize, ty: ScalarType, field: impl Fn(usize) -> u64) -> u64 {
    let mut joined = 0;
    for index in 0..count.min(64) {
        joined |= (field(index) & ty.mask()).unbounded_shl(index as u32 * ty.width());
    }
    joined
}

fn field(bits: u64, ty: ScalarType, index: usize) -> u64 {
    bits.unbounded_shr(index.min(64) as u32 * ty.width()) & ty.mask()
}

/// The same bits, as components of another width.
fn regroup(it: &Operands<'_>, index: usize) -> u64 {
    let operand = it.get(0);
    let from = operand.shape.scalar;
    let to = it.result().scalar;
    if to.width() >= from.width() {
        let parts = (to.width() / from.width()) as usize;
        join(parts, from, |part| operand.bits(index * parts + part))
    } else {
        let parts = (from.width() / to.width()) as usize;
        field(operand.bits(index / parts), to, index % parts)
    }
}

fn packs_no_finite_double(it: &Operands<'_>) -> Option<Undefined> {
    let packed = f64::from_bits(regroup(it, 0));
    Undefined::value_if(!packed.is_finite(), "the bits are those of an infinity or a NaN")
}

/// The integer that stands for 1.0.
fn unit(ty: ScalarType) -> f64 {
    let largest = if ty.is_signed() { ty.mask() >> 1 } else { ty.mask() };
    largest as f64
}

fn pack_normalized(it: &Operands<'_>, ty: ScalarType) -> u64 {
    let vector = it.get(0);
    let least = if ty.is_signed() { -1.0 } else { 0.0 };
    join(vector.count(), ty, |index| {
        let component = vector.real(index);
        let scaled = component.constant(component.value.clamp(least, 1.0) * unit(ty));
        libm::roundeven(scaled.value) as i64 as u64
    })
}

fn unpack_normalized(it: &Operands<'_>, index: usize, ty: ScalarType) -> u64 {
    let bits = field(it.get(0).bits(0), ty, index);
    let whole = if ty.is_signed() { ty.sign_extend(bits) as f64 } else { bits as f64 };
    it.result_environment().round((whole / unit(ty)).max(-1.0)).bits()
}

fn pack_halves(it: &Operands<'_>, _: usize) -> u64 {
    let vector = it.get(0);
    let half = it.signature.modes.environment(FloatFormat::F16);
    join(vector.count(), ScalarType::F16, |index| half.round(vector.real(index).value).bits())
}

fn unpack_half(it: &Operands<'_>, index: usize) -> u64 {
    let half = it.signature.modes.environment(FloatFormat::F16);
    let value = half.read(field(it.get(0).bits(0), ScalarType::F16, index)).value;
    it.result_environment().round(value).bits()
}
