//! Bit instructions.

use super::shapes::{ALL_INTS, ALL_SAME};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    signature(
        &[Op::ShiftRightLogical, Op::ShiftRightArithmetic, Op::ShiftLeftLogical],
        INTS,
        &[INT.like(RESULT), INT.lanes_of(RESULT)],
    ),
    signature(&[Op::BitwiseOr, Op::BitwiseXor, Op::BitwiseAnd, Op::Not], INTS, ALL_INTS),
    signature(&[Op::BitFieldInsert], INTS, &[same(RESULT), same(RESULT), INT, INT]),
    signature(&[Op::BitFieldSExtract, Op::BitFieldUExtract], INTS, &[same(RESULT), INT, INT]),
    signature(&[Op::BitReverse], INTS, ALL_SAME),
    signature(&[Op::BitCount], INTS, &[INT.lanes_of(RESULT)]),
    check(
        &[
            Op::BitFieldInsert,
            Op::BitFieldSExtract,
            Op::BitFieldUExtract,
            Op::BitReverse,
            Op::BitCount,
        ],
        vulkan_base,
    ),
    advice(
        &[Op::BitwiseFunctionINTEL],
        INTS,
        &[same(RESULT), same(RESULT), same(RESULT), INT32.constant()],
    ),
];

fn vulkan_base<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.is_vulkan() || cx.options.allow_vulkan_32_bit_bitwise {
        return Ok(());
    }
    let base = inst.required(0)?;
    let width = cx.value(base)?.width().or_missing()?;
    if width == 32 {
        return Ok(());
    }
    cx.wrong_type(base, "32-bit integers")
        .help("for a device with the `maintenance9` feature, pass `--allow-vulkan-32-bit-bitwise`")
        .vuid("VUID-RuntimeSpirv-None-10824")
        .emit_and_stop()
}
