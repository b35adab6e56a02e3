//! Pointers to and into matrices in `PhysicalStorageBuffer`.
//!
//! A matrix's layout is stated on the member that holds it, and not in the pointer's type. So such
//! a pointer must go straight from the struct to a load or a store.

use super::addresses::is_physical;
use super::paths::Path;
use crate::rules::prelude::*;

#[rustfmt::skip]
const CONSUMERS: &[Op] = &[
    Op::FunctionCall, Op::ReturnValue, Op::Select, Op::Phi, Op::CopyObject, Op::CopyMemory,
    Op::Bitcast, Op::ConvertPtrToU, Op::CompositeConstruct, Op::CompositeInsert,
];
const PRODUCERS: &[Op] =
    &[Op::ConvertUToPtr, Op::Bitcast, Op::Load, Op::FunctionParameter, Op::CompositeExtract];

pub(super) const RULES: &[Rule] = &[Rule::When(
    has_addresses,
    &[
        check(CONSUMERS, |cx, inst| consumed(cx, inst, 0)),
        class_check("Atomic", |cx, inst| consumed(cx, inst, 0)),
        ext_check("GLSL.std.450", "Modf Frexp", |cx, inst| consumed(cx, inst, 0)),
        check(&[Op::Store], |cx, inst| consumed(cx, inst, 1)),
        check(PRODUCERS, produced),
    ],
)];

const SECTION: &str = "SPIR-V, Universal Validation Rules";

fn has_addresses(cx: &Cx<'_>) -> bool {
    cx.features.addressing == Some(AddressingModel::PhysicalStorageBuffer64)
}

fn points_to_matrices(pointer: Ty<'_>) -> bool {
    pointer.pointee().and_then(Ty::without_arrays).is_some_and(|ty| ty.op() == Op::TypeMatrix)
}

/// Checks the arguments from the position `first` on.
fn consumed<'a>(cx: &Cx<'a>, inst: &'a Inst, first: usize) -> Checked {
    for arg in inst.args_from(first) {
        escaping(cx, arg).keep_going();
    }
    Ok(())
}

fn escaping<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Checked {
    let ty = cx.type_of_value(arg)?;
    if !is_physical(ty) {
        return Ok(());
    }
    let path = Path::of(cx, arg)?;
    let is_inside = path.steps.iter().any(|step| step.within.op() == Op::TypeMatrix);
    let needs_layout = is_inside || points_to_matrices(ty);
    if path.steps.is_empty() || !needs_layout {
        return Ok(());
    }
    let message = format!(
        "{} points into a matrix in `PhysicalStorageBuffer`, so only a load or a store can use it",
        cx.show_arg(arg)
    );
    let warning = cx
        .warning(code::PHYSICAL_MATRIX_POINTER, arg, message)
        .defined(arg)
        .help("load the value, and pass that on");
    let warning = match path.decoration(cx, Decoration::RowMajor) {
        Some(layout) if cx.is_vulkan() => warning
            .vuid(standalone!("PhysicalStorageBuffer64-04709"))
            .related(layout.arg, "the pointer's type does not say this"),
        _ => warning.section(SECTION),
    };
    warning.emit_and_stop()
}

fn produced<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.type_of_result(inst)?;
    if !is_physical(ty) || !points_to_matrices(ty) {
        return Ok(());
    }
    let message = format!(
        "{} points to a matrix in `PhysicalStorageBuffer`, so it must come from an access chain \
         into a struct",
        cx.show(inst.result_id()?)
    );
    cx.warning(code::PHYSICAL_MATRIX_POINTER, inst.result_type_arg()?, message)
        .section(SECTION)
        .help(
            "put the matrix in a struct, whose member has `MatrixStride` and `RowMajor` or \
             `ColMajor`",
        )
        .emit_and_stop()
}
