//! Hands each instruction to the rule that its constant operands can break.

use spvasm_semantics::folding::Folder;

use super::{indexes, operands, pointers};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[Rule::Every(|cx, inst| check_constants(cx, &Folder::new(cx.module), inst))];

/// The instruction's signature may not hold, so these rules take nothing about types for granted.
#[inline]
pub(super) fn check_constants<'a>(cx: &Cx<'a>, folder: &Folder<'a, '_>, inst: &'a Inst) -> Checked {
    match inst.op() {
        Op::Load | Op::Store => pointers::check_access(cx, folder, inst.required(0)?),
        Op::CopyMemory | Op::CopyMemorySized => {
            pointers::check_access(cx, folder, inst.required(0)?).keep_going();
            pointers::check_access(cx, folder, inst.required(1)?)
        }
        op if pointers::is_atomic(op) => pointers::check_access(cx, folder, inst.required(0)?),
        Op::VectorExtractDynamic => indexes::check_component(cx, folder, inst.required(1)?),
        Op::VectorInsertDynamic => indexes::check_component(cx, folder, inst.required(2)?),
        Op::BranchConditional | Op::Switch => operands::check_condition(cx, folder, inst),
        Op::AssumeTrueKHR => operands::check_assumption(cx, folder, inst),
        op => {
            if let Some(range) = operands::range_of(op) {
                return operands::check_range(cx, folder, inst, range);
            }

            match folder.proof(inst, cx.features.forbids_wrapping) {
                Some(proof) => operands::report_proof(cx, folder, inst, &proof),
                None => Ok(()),
            }
        }
    }
}
