//! What a variable pointer may point to.

use spvasm_semantics::Chain;

use super::pointer_flow::{Facts, accessed_by, pointer_flow};
use super::pointers::{gives_variable_pointer, has_logical_pointers, is_logical};
use crate::rules::prelude::*;
use crate::rules::types::contents::{HOLDS_MATRIX, contents, is_block_array};

pub(super) const RULES: &[Rule] = &[Rule::Module(variable_pointers)];

fn variable_pointers(cx: &Cx<'_>) -> Checked {
    if has_logical_pointers(cx) && cx.has(Capability::VariablePointersStorageBuffer) {
        let flow = pointer_flow(cx.db(), cx.id());
        for &(id, facts) in flow.results.iter() {
            definition(cx, id, facts).keep_going();
        }
        for inst in flow.accesses.iter() {
            access(cx, inst).keep_going();
        }
    }
    Ok(())
}

/// Reports a type that no variable pointer may point to.
fn pointee<'a>(cx: &Cx<'a>, pointer: Arg<'a>, ty: Ty<'a>) -> Checked {
    let what = if is_block_array(ty) {
        "an array of blocks"
    } else if contents(cx, ty).has(HOLDS_MATRIX) {
        "anything with a matrix in it"
    } else {
        return Ok(());
    };
    let message = format!(
        "{} is a variable pointer to {ty}, but those cannot point to {what}",
        cx.show_arg(pointer)
    );
    cx.error(code::VARIABLE_POINTER, pointer, message).emit_and_stop()
}

fn definition(cx: &Cx<'_>, id: Id, facts: Facts) -> Checked {
    let inst = cx.def(id).or_poisoned()?;
    let result = inst.result_arg().or_missing()?;
    let pointer = cx.type_of_result(inst)?;
    if !is_logical(pointer) {
        return Ok(());
    }
    if let Some(ty) = pointer.pointee() {
        pointee(cx, result, ty)?;
    } else if let Some(ty) = Chain::of(cx.module, inst).and_then(|chain| chain.path().last()) {
        cx.leniently(departures::UNTYPED_VARIABLE_POINTERS, || pointee(cx, result, ty))
            .keep_going();
    } else if let Some(ty) = facts.block_array {
        pointee(cx, result, cx.ty(ty).or_poisoned()?)?;
    }
    if let Some(chain) = facts.in_matrix
        && (chain == id || gives_variable_pointer(inst.op()))
    {
        let message = format!(
            "{} is a variable pointer, but it can point inside a matrix",
            cx.show_arg(result)
        );
        return cx
            .error(code::VARIABLE_POINTER, result, message)
            .maybe_related(cx.def(chain), "this goes into the matrix")
            .emit_and_stop();
    }
    if let [Some(one), Some(other)] = facts.roots
        && matches!(inst.op(), Op::Select | Op::Phi)
    {
        let what =
            format_args!("choosing between pointers into {} and {}", cx.show(one), cx.show(other));
        return cx.require(&[Capability::VariablePointers], inst, what);
    }
    Ok(())
}

fn access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = accessed_by(inst).or_missing()?;
    let ty = cx.type_of_value(pointer)?;
    if !is_logical(ty) {
        return Ok(());
    }
    let moved = match inst.op() {
        Op::Load => cx.type_of_result(inst)?,
        Op::Store => cx.type_of_value(inst.required(1)?)?,
        op => {
            let message =
                format!("{} is a variable pointer, which `{op}` cannot take", cx.show_arg(pointer));
            return cx
                .error(code::VARIABLE_POINTER, pointer, message)
                .defined(pointer)
                .emit_and_stop();
        }
    };
    // A typed pointer is judged where it is made.
    if ty.op() == Op::TypePointer || is_block_array(moved) {
        return Ok(());
    }
    pointee(cx, pointer, moved)
}
