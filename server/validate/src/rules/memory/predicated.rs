//! The conditional loads and stores of `SPV_INTEL_predicated_io`.

use super::access::writable;
use super::memory_operands::access_operands;
use super::pointers::accessed;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    signature(
        &[Op::PredicatedLoadINTEL],
        NUMBERS,
        &[pointer_to(&same(RESULT)), BOOL, same(RESULT)],
    ),
    signature(&[Op::PredicatedStoreINTEL], SKIP, &[pointer_to(&same(arg(1))), NUMBERS, BOOL]),
    check(&[Op::PredicatedLoadINTEL, Op::PredicatedStoreINTEL], access),
];

fn access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [pointer] = inst.required_args()?;
    let ty = accessed(cx, pointer)?;
    if inst.op() == Op::PredicatedStoreINTEL {
        writable(cx, pointer, ty.storage().or_missing()?)?;
    }
    if let Some((mask, bits)) = inst.find::<MemoryAccess>()
        && bits.has(MemoryAccess::Volatile)
    {
        let message = format!("`{}` cannot be `Volatile`", inst.name());
        return cx.error(code::MEMORY_OPERAND, mask, message).emit_and_stop();
    }
    access_operands(cx, inst.arg(3), pointer)
}
