//! Explicit layout: where Vulkan needs it, by which rules, and where it forbids it.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Decoration as D, StorageClass as S};

use super::decorations::inner_block;
use super::extent::Rules;
use super::offsets::Use;
use crate::rules::prelude::*;

#[rustfmt::skip]
const WITH_BASE_TYPE: &[Op] = &[
    Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR, Op::UntypedPtrAccessChainKHR,
    Op::UntypedInBoundsPtrAccessChainKHR, Op::UntypedArrayLengthKHR,
];

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Variable, Op::UntypedVariableKHR], variable),
    check(&[Op::TypePointer], physical_pointer),
    check(&[Op::BufferPointerEXT], buffer_pointer),
    check(&[Op::Load, Op::Store], untyped_access),
    check(WITH_BASE_TYPE, untyped_access),
    check(&[Op::AbortKHR], abort_message),
];

fn is_checked(cx: &Cx<'_>) -> bool {
    cx.is_vulkan() && !cx.options.skip_block_layout
}

/// Checks a type in a storage class.
fn laid_out<'a>(cx: &Cx<'a>, by: &'a Inst, class: S, ty: Ty<'a>) -> Option<()> {
    let is_scalar = if class == S::Workgroup {
        cx.options.workgroup_scalar_block_layout
    } else {
        cx.options.scalar_block_layout
    };
    let is_extended = class == S::Uniform
        && !cx.options.uniform_buffer_standard_layout
        && ty.block_kind() != Some(D::BufferBlock);
    let rules = match (is_scalar, is_extended) {
        (true, _) => Rules::Scalar,
        (false, true) => Rules::Std140,
        (false, false) => Rules::Std430,
    };
    Use { cx, by, class: Some(class), rules }.check(ty)
}

fn variable<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let class = inst.variable_class().filter(|_| cx.is_vulkan())?;
    let ty = cx.variable_type(inst)?;
    match class {
        S::Function | S::Private if cx.since(5) => no_layout(cx, inst, class, ty),
        S::UniformConstant if inst.op() == Op::Variable => no_layout(cx, inst, class, ty),
        S::Workgroup if inst.op() == Op::Variable && ty.block_kind() != Some(D::Block) => {
            no_layout(cx, inst, class, ty)
        }
        S::Uniform | S::StorageBuffer | S::PushConstant | S::Workgroup => {
            fixed_lanes(cx, inst, class, ty)?;
            // What is not a block has an error of its own.
            inner_block(ty.unarrayed()?).filter(|_| is_checked(cx))?;
            laid_out(cx, inst, class, ty.unarrayed()?)
        }
        S::ShaderRecordBufferKHR if is_checked(cx) && ty.is_block() => {
            cx.leniently(|| laid_out(cx, inst, class, ty))
        }
        _ => Some(()),
    }
}

fn fixed_lanes<'a>(cx: &Cx<'a>, inst: &'a Inst, class: S, ty: Ty<'a>) -> Option<()> {
    let is_open = |part: Ty<'a>| part.is_vector() && part.is_specialized();
    let Some(vector) = cx.has(Capability::LongVectorEXT).then(|| ty.find(is_open)).flatten() else {
        return Some(());
    };
    let message = format!(
        "specialization can resize the vector {}, so it cannot be laid out in `{class}`",
        cx.show(vector.id())
    );
    let error = cx
        .error(code::LAYOUT, inst.type_arg()?, message)
        .related(vector.inst.name_place(), "the vector");
    error.vuid("VUID-StandaloneSpirv-Function-12294").stop()
}

fn layout_decoration(ty: Ty<'_>) -> Option<Decorated<'_>> {
    const LAYOUT: &[D] =
        &[D::Block, D::BufferBlock, D::Offset, D::OffsetIdEXT, D::ArrayStride, D::ArrayStrideIdEXT];
    let is_layout = |kind: D| {
        LAYOUT.contains(&kind) || matches!(kind, D::MatrixStride | D::RowMajor | D::ColMajor)
    };
    (ty.is_struct() || ty.is_array())
        .then(|| ty.module.decorations(ty.id()))?
        .find(|found| is_layout(found.decoration))
}

fn no_layout<'a>(cx: &Cx<'a>, inst: &'a Inst, class: S, ty: Ty<'a>) -> Option<()> {
    #[derive(Default)]
    struct LaidOutPart(FxHashMap<Id, Option<Id>>);
    let first = |ty: Ty<'a>, known: &FxHashMap<Id, Option<Id>>| {
        layout_decoration(ty)
            .map(|_| ty.id())
            .or_else(|| ty.parts().find_map(|part| known[&part.id()]))
    };
    let ty = Some(ty).filter(|ty| ty.is_struct() || ty.is_array())?;
    let part = cx.memo(|memo: &mut LaidOutPart| ty.fold(&mut memo.0, first))?;
    let found = layout_decoration(cx.ty(part)?)?;
    let message = format!(
        "{} has `{}`, but `{class}` memory here has no explicit layout",
        cx.show(part),
        found.decoration
    );
    let error = cx
        .error(code::NEEDLESS_LAYOUT, inst.type_arg()?, message)
        .vuid("VUID-StandaloneSpirv-None-10684");
    error
        .related(found.arg, "the decoration")
        .help("declare the type again without it, and convert with `OpCopyLogical`")
        .stop()
}

/// The layout counts once a value has the type, which is looked for only if there is a fault.
fn physical_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    #[derive(Default)]
    struct FirstOfType(Option<FxHashMap<Id, Inst>>);
    let pointer = Ty::new(cx.module, inst)
        .filter(|ty| is_checked(cx) && ty.storage() == Some(S::PhysicalStorageBuffer))?;
    let ty = pointer.pointee()?;
    let class = S::PhysicalStorageBuffer;
    let trial = Cx::new(cx.module, None);
    laid_out(&trial, inst, class, ty);
    trial.into_findings().first()?;
    let users =
        || cx.code().rev().filter_map(|user| Some((user.type_id()?, user.clone()))).collect();
    let user = cx.memo(|memo: &mut FirstOfType| {
        memo.0.get_or_insert_with(users).get(&pointer.id())?.result()
    })?;
    laid_out(cx, cx.def(user)?, class, ty)
}

fn buffer_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let pointer = cx.result_type(inst).filter(|_| is_checked(cx))?;
    laid_out(cx, inst, pointer.storage()?, pointer.pointee()?)
}

/// An access through an untyped pointer lays out the type that it names.
fn untyped_access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    if !is_checked(cx) || !cx.has(Capability::UntypedPointersKHR) {
        return Some(());
    }
    let of = |at: usize| cx.type_of(inst.arg(at)?.id()?);
    let (pointer, ty) = match inst.op() {
        Op::Load => (of(0)?, cx.result_type(inst)?),
        Op::Store => (of(0)?, of(1)?),
        _ => (of(1)?, cx.ty(inst.arg(0)?.id()?)?),
    };
    // An outer array of blocks is an array of descriptors, and has no stride.
    let ty = ty.unarrayed().filter(|&element| element.is_block()).unwrap_or(ty);
    laid_out(cx, inst, pointer.storage().filter(|_| pointer.op() == Op::TypeUntypedPointerKHR)?, ty)
}

fn abort_message<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let ty = cx.ty(inst.arg(0)?.id()?).filter(|_| is_checked(cx))?;
    Use { cx, by: inst, class: None, rules: Rules::Scalar }.check(ty)
}
