//! What a variable pointer may point to.

use spvasm_semantics::Chain;

use super::contents::{self, contents, is_block_array};
use super::pointer_flow::{Facts, accessed_by, pointer_flow};
use super::pointers::{are_logical, gives_variable_pointer, is_logical};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Module(variable_pointers)];

fn variable_pointers(cx: &Cx<'_>) -> Option<()> {
    if are_logical(cx) && cx.has(Capability::VariablePointersStorageBuffer) {
        let flow = pointer_flow(cx.db(), cx.id());
        flow.results.iter().for_each(|&(id, facts)| _ = definition(cx, id, facts));
        flow.accesses.iter().for_each(|inst| _ = access(cx, inst));
    }
    Some(())
}

/// Reports a type that no variable pointer may point to.
fn pointee<'a>(cx: &Cx<'a>, pointer: Arg<'a>, ty: Ty<'a>) -> Option<()> {
    let what = match ty {
        _ if is_block_array(ty) => "an array of blocks",
        _ if contents(cx, ty).has(contents::MATRIX) => "anything with a matrix in it",
        _ => return Some(()),
    };
    let message = format!(
        "{} is a variable pointer to {ty}, but those cannot point to {what}",
        cx.show_arg(pointer)
    );
    cx.error(code::VARIABLE_POINTER, pointer, message).stop()
}

fn definition(cx: &Cx<'_>, id: Id, facts: Facts) -> Option<()> {
    let inst = cx.def(id)?;
    let result = inst.result_arg()?;
    let pointer = cx.result_type(inst).filter(|&ty| is_logical(ty))?;
    if let Some(ty) = pointer.pointee() {
        pointee(cx, result, ty)?;
    } else if let Some(ty) = Chain::of(cx.module, inst).and_then(|chain| chain.path().last()) {
        cx.leniently(|| pointee(cx, result, ty));
    } else if let Some(ty) = facts.block_array {
        pointee(cx, result, cx.ty(ty)?)?;
    }
    if let Some(chain) =
        facts.in_matrix.filter(|&chain| chain == id || gives_variable_pointer(inst.op()))
    {
        let message = format!(
            "{} is a variable pointer, but it can point inside a matrix",
            cx.show_arg(result)
        );
        return cx
            .error(code::VARIABLE_POINTER, result, message)
            .related(cx.def(chain)?, "this goes into the matrix")
            .stop();
    }
    if let [Some(one), Some(other)] = facts.roots
        && matches!(inst.op(), Op::Select | Op::Phi)
    {
        let what =
            format_args!("choosing between pointers into {} and {}", cx.show(one), cx.show(other));
        return cx.require(&[Capability::VariablePointers], inst, what);
    }
    Some(())
}

fn access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let pointer = accessed_by(inst)?;
    let ty = cx.type_of(pointer.id()?).filter(|&ty| is_logical(ty))?;
    let moved = match inst.op() {
        Op::Load => cx.result_type(inst)?,
        Op::Store => cx.type_of(inst.arg(1)?.id()?)?,
        op => {
            let message =
                format!("{} is a variable pointer, which `{op}` cannot take", cx.show_arg(pointer));
            return cx.error(code::VARIABLE_POINTER, pointer, message).defined(pointer).stop();
        }
    };
    // A typed pointer is judged where it is made.
    if ty.op() == Op::TypePointer || is_block_array(moved) {
        Some(())
    } else {
        pointee(cx, pointer, moved)
    }
}
