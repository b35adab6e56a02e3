//! Bit instructions.

use super::shapes::*;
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

fn vulkan_base<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let base = inst.arg(0).filter(|_| cx.is_vulkan() && !cx.options.allow_vulkan_32_bit_bitwise)?;
    cx.value(base)?.width().filter(|&width| width != 32)?;
    cx.wrong_type(base, "32-bit integers")
        .help("for a device with the `maintenance9` feature, pass `--allow-vulkan-32-bit-bitwise`")
        .vuid("VUID-RuntimeSpirv-None-10824")
        .stop()
}
