//! The core arithmetic on integers.

use spvasm_grammar::Op;

use crate::arithmetic::inputs::Scalars;
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, core};
use crate::arithmetic::undefined::Undefined;

/// What hardware commonly gives for a division by zero.
const ALL_ONES: i128 = -1;

pub(super) static ROWS: &[Row] = &[
    core(Op::SNegate, Signed1(|a| -a)).undefined_if(|it| wraps(it, |a, _| -a)),
    core(Op::IAdd, Unsigned2(|a, b| a + b)).undefined_if(|it| wraps(it, |a, b| a + b)),
    core(Op::ISub, Unsigned2(|a, b| a - b)).undefined_if(|it| wraps(it, |a, b| a - b)),
    core(Op::IMul, Unsigned2(i128::wrapping_mul))
        .undefined_if(|it| wraps(it, i128::saturating_mul)),
    core(Op::UDiv, Unsigned2(quotient)).undefined_if(divides_by_zero),
    core(Op::UMod, Unsigned2(remainder)).undefined_if(divides_by_zero),
    core(Op::SDiv, Signed2(quotient)).undefined_if(signed_division_fails),
    core(Op::SRem, Signed2(remainder)).undefined_if(signed_division_fails),
    core(Op::SMod, Signed2(modulo)).undefined_if(signed_division_fails),
    core(Op::IAddCarry, Pair(|it| halves(it, it.unsigned(0) + it.unsigned(1)))),
    core(Op::ISubBorrow, Pair(subtract_with_borrow)),
    core(Op::UMulExtended, Pair(|it| halves(it, unsigned_product(it)))),
    core(Op::SMulExtended, Pair(|it| halves(it, signed_product(it)))),
];

fn quotient(dividend: i128, divisor: i128) -> i128 {
    dividend.checked_div(divisor).unwrap_or(ALL_ONES)
}

/// The remainder with the sign of the dividend.
fn remainder(dividend: i128, divisor: i128) -> i128 {
    dividend.checked_rem(divisor).unwrap_or(ALL_ONES)
}

/// The remainder with the sign of the divisor.
fn modulo(dividend: i128, divisor: i128) -> i128 {
    let remainder = remainder(dividend, divisor);
    if remainder != 0 && (remainder < 0) != (divisor < 0) { remainder + divisor } else { remainder }
}

/// The bits of the whole product, of which the highest may be the sign bit of an `i128`.
pub(super) fn unsigned_product(it: &Scalars<'_>) -> i128 {
    it.unsigned(0).wrapping_mul(it.unsigned(1))
}

pub(super) fn signed_product(it: &Scalars<'_>) -> i128 {
    it.signed(0) * it.signed(1)
}

/// The low and the high half of a number of twice the operands' width.
pub(super) fn halves(it: &Scalars<'_>, wide: i128) -> [u64; 2] {
    [wide as u64, (wide >> it.width()) as u64]
}

fn subtract_with_borrow(it: &Scalars<'_>) -> [u64; 2] {
    let difference = it.unsigned(0) - it.unsigned(1);
    [difference as u64, u64::from(difference < 0)]
}

fn divides_by_zero(it: &Scalars<'_>) -> Option<Undefined> {
    Undefined::behaviour_if(it.bits(1) == 0, "the divisor is zero")
}

fn signed_division_fails(it: &Scalars<'_>) -> Option<Undefined> {
    let overflows = it.signed(0) == *it.ty(0).signed_range().start() && it.signed(1) == -1;
    let overflow = Undefined::behaviour_if(overflows, "the smallest integer is divided by -1");
    divides_by_zero(it).or(overflow)
}

/// Checks `NoSignedWrap` and `NoUnsignedWrap`, given what the result is without wrapping.
pub(super) fn wraps(it: &Scalars<'_>, exact: impl Fn(i128, i128) -> i128) -> Option<Undefined> {
    let ty = it.result_type();
    let modes = it.modes();
    let as_signed =
        modes.no_signed_wrap && !ty.signed_range().contains(&exact(it.signed(0), it.signed(1)));
    let as_unsigned = modes.no_unsigned_wrap
        && !ty.unsigned_range().contains(&exact(it.unsigned(0), it.unsigned(1)));
    Undefined::wrap_if(as_signed, "the signed result wraps, despite `NoSignedWrap`")
        .or(Undefined::wrap_if(as_unsigned, "the unsigned result wraps, despite `NoUnsignedWrap`"))
}
