//! Accesses through a physical or variable pointer that constants show to point at nothing.

use spvasm_semantics::Chain;
use spvasm_semantics::folding::Folder;
use spvasm_semantics::variables::Derivation;

use super::guards::require_live;
use super::indexes::{check_chain, is_physical};
use crate::rules::prelude::*;

#[inline]
pub(super) fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad.0..=Op::AtomicXor.0).contains(&op.0)
        || matches!(op, Op::AtomicFlagTestAndSet | Op::AtomicFlagClear)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}

#[inline]
pub(super) fn check_access<'a>(cx: &Cx<'a>, folder: &Folder<'a, '_>, pointer: Arg<'a>) -> Checked {
    let is_logical = cx.features.addressing == Some(AddressingModel::Logical);
    if is_logical && !cx.has(Capability::VariablePointersStorageBuffer) {
        return Ok(());
    }
    check_pointer(cx, folder, pointer)
}

fn check_pointer<'a>(cx: &Cx<'a>, folder: &Folder<'a, '_>, pointer: Arg<'a>) -> Checked {
    let derivation = Derivation::of(cx.module, pointer.required_id()?).or_poisoned()?;
    if let Some(fault) = fault_of(cx, folder, &derivation)
        && cx.type_of_value(pointer)?.is_pointer()
    {
        require_live(cx, folder, pointer.inst())?;
        let name = pointer.inst().name();
        let message = format!("{} {fault}, so `{name}` is undefined", cx.show_arg(pointer));
        return cx
            .warning(code::INVALID_POINTER, pointer, message)
            .section(&format!("SPIR-V, {name}"))
            .declared(derivation.root)
            .emit_and_stop();
    }
    match derivation.steps.first() {
        Some(last) if is_physical(cx, cx.type_of_value(pointer)?) => {
            check_chain(cx, folder, last, pointer.inst())
        }
        _ => Ok(()),
    }
}

/// What is wrong with a pointer, as a predicate.
fn fault_of<'a>(
    cx: &Cx<'a>,
    folder: &Folder<'a, '_>,
    derivation: &Derivation<'a>,
) -> Option<&'static str> {
    let root = derivation.root;
    // An offset from null is how some compilers write an address.
    let is_offset = || derivation.steps.iter().any(|step| element(folder, step) != Some(0));
    match root.op() {
        Op::Undef | Op::PoisonKHR => Some("comes from an undefined pointer"),
        Op::ConstantNull if !is_offset() => Some("comes from a null pointer"),
        Op::ConvertUToPtr if folder.bits(root.arg(0)?) == Some(0) && !is_offset() => {
            Some("comes from the address 0")
        }
        Op::Variable => {
            let [only] = derivation.steps[..] else { return None };
            let is_block = cx.variable_type(root)?.is_block();
            let is_outside = element(folder, only)? != 0 && !is_block;
            if is_outside { Some("points outside its variable") } else { None }
        }
        _ => None,
    }
}

/// By how many whole objects a step moves its pointer, if that is known.
fn element(folder: &Folder<'_, '_>, step: &Inst) -> Option<i64> {
    if Chain::has_element(step.op()) { folder.signed(step.arg(1)?) } else { Some(0) }
}
