//! Indexes that constants put outside an array, a vector or a matrix.

use spvasm_semantics::Chain;
use spvasm_semantics::folding::Folder;

use super::guards::require_live;
use crate::rules::prelude::*;

/// Whether a pointer is an address, which may be computed past its array as long as it is not used.
pub(super) fn is_physical(cx: &Cx<'_>, pointer: Ty<'_>) -> bool {
    match cx.features.addressing {
        Some(AddressingModel::Physical32 | AddressingModel::Physical64) => true,
        _ => pointer.storage() == Some(StorageClass::PhysicalStorageBuffer),
    }
}

/// Checks one index of an access chain from a logical pointer, for the rule that walks the chain.
#[inline]
pub(crate) fn check_chain_index<'a>(cx: &Cx<'a>, pointer: Ty<'a>, ty: Ty<'a>, index: Arg<'a>) {
    if ty.op() != Op::TypeRuntimeArray && !is_physical(cx, pointer) {
        check_index(cx, &Folder::new(cx.module), ty, index, index.inst()).keep_going();
    }
}

/// Checks the indexes of an access chain, which `user` makes or accesses.
pub(super) fn check_chain<'a>(
    cx: &Cx<'a>,
    folder: &Folder<'a, '_>,
    inst: &'a Inst,
    user: &Inst,
) -> Checked {
    let chain = Chain::of(cx.module, inst).or_missing()?;
    let first = inst.args_from(0).len() - chain.indexes.len();
    for (ty, index) in chain.path().zip(inst.args_from(first)) {
        // C ends a struct with an array of one element where more follow it in memory.
        let may_be_open = inst != user && ty.is_array() && ty.count() == Some(1);
        if !ty.is_struct() && !may_be_open {
            check_index(cx, folder, ty, index, user)?;
        }
    }
    Ok(())
}

/// Checks the index of `OpVectorExtractDynamic` or `OpVectorInsertDynamic`.
pub(super) fn check_component<'a>(cx: &Cx<'a>, folder: &Folder<'a, '_>, index: Arg<'a>) -> Checked {
    let vector = cx.type_of_value(index.inst().required(0)?)?;
    check_index(cx, folder, vector, index, index.inst())
}

fn check_index<'a>(
    cx: &Cx<'a>,
    folder: &Folder<'a, '_>,
    ty: Ty<'a>,
    index: Arg<'a>,
    user: &Inst,
) -> Checked {
    let Some(value) = folder.signed(index) else { return Ok(()) };
    let Some(count) = ty.count() else { return Ok(()) };
    if u64::try_from(value).is_ok_and(|value| value < count) {
        return Ok(());
    }
    require_live(cx, folder, user)?;
    let part = match ty.op() {
        Op::TypeMatrix => "column",
        _ if ty.is_vector() => "component",
        _ if is_descriptor_array(ty) => "descriptor",
        _ => "element",
    };
    let message = format!(
        "{} is {value}, but {} has {}, counted from 0",
        cx.show_arg(index),
        cx.show(ty.id()),
        counted(count as usize, part)
    );
    let access = if user != index.inst() { Some(user) } else { None };
    cx.warning(code::INDEX_OUT_OF_RANGE, index, message)
        .section(&format!("SPIR-V, {}", index.inst().name()))
        .maybe_related(access, "it is accessed here")
        .declared(ty.inst)
        .emit_and_stop()
}

fn is_descriptor_array(ty: Ty<'_>) -> bool {
    let is_handle = |element: Ty<'_>| element.image().is_some() || element.op() == Op::TypeSampler;
    ty.element().is_some_and(|element| element.is_block() || is_handle(element))
}
