//! Explicit layout: where Vulkan needs it, by which rules, and where it forbids it.

use rustc_hash::FxHashMap;
use spvasm_semantics::layout::Alignment;
use spvasm_semantics::{Db, Module, ModuleId};

use super::offsets::Use;
use crate::rules::prelude::*;
use crate::rules::types::contents::inner_block;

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
fn laid_out<'a>(cx: &Cx<'a>, by: &'a Inst, class: StorageClass, ty: Ty<'a>) -> Checked {
    let is_scalar = if class == StorageClass::Workgroup {
        cx.options.workgroup_scalar_block_layout
    } else {
        cx.options.scalar_block_layout
    };
    let is_extended = class == StorageClass::Uniform
        && !cx.options.uniform_buffer_standard_layout
        && ty.block_kind() != Some(Decoration::BufferBlock);
    let rules = match (is_scalar, is_extended) {
        (true, _) => Alignment::Scalar,
        (false, true) => Alignment::Extended,
        (false, false) => Alignment::Base,
    };
    if ty.is_wide() && is_laid_out_well(cx.db(), cx.id(), ty.id(), rules) {
        return Ok(());
    }
    Use { cx, by, class: Some(class), rules }.check(ty)
}

/// Every chunk that uses a wide struct shares this answer.
#[salsa::tracked(returns(copy))]
fn is_laid_out_well(db: &dyn Db, module: ModuleId, ty: Id, rules: Alignment) -> bool {
    let trial = Cx::new(Module::new(db, module), None);
    let Some(ty) = trial.ty(ty) else { return false };
    Use { cx: &trial, by: ty.inst, class: None, rules }.check(ty).keep_going();
    trial.into_findings().is_empty()
}

fn variable<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.is_vulkan() {
        return Ok(());
    }
    let class = inst.variable_class().or_missing()?;
    let ty = cx.variable_type(inst).or_poisoned()?;
    match class {
        StorageClass::Function | StorageClass::Private if cx.since(5) => {
            no_layout(cx, inst, class, ty)
        }
        StorageClass::UniformConstant if inst.op() == Op::Variable => {
            no_layout(cx, inst, class, ty)
        }
        StorageClass::Workgroup
            if inst.op() == Op::Variable && ty.block_kind() != Some(Decoration::Block) =>
        {
            no_layout(cx, inst, class, ty)
        }
        StorageClass::Uniform
        | StorageClass::StorageBuffer
        | StorageClass::PushConstant
        | StorageClass::Workgroup => {
            fixed_lanes(cx, inst, class, ty)?;
            // What is not a block has an error of its own.
            if !is_checked(cx) {
                return Ok(());
            }
            if inner_block(ty.unarrayed().or_poisoned()?).is_none() {
                return Ok(());
            }
            laid_out(cx, inst, class, ty.unarrayed().or_poisoned()?)
        }
        StorageClass::ShaderRecordBufferKHR if is_checked(cx) && ty.is_block() => {
            cx.leniently(departures::SHADER_RECORD_LAYOUT, || laid_out(cx, inst, class, ty))
        }
        _ => Ok(()),
    }
}

fn fixed_lanes<'a>(cx: &Cx<'a>, inst: &'a Inst, class: StorageClass, ty: Ty<'a>) -> Checked {
    let is_open = |part: Ty<'a>| part.is_vector() && part.is_specialized();
    if !cx.has(Capability::LongVectorEXT) {
        return Ok(());
    }
    let Some(vector) = ty.find(is_open) else { return Ok(()) };
    let message = format!(
        "specialization can resize the vector {}, so it cannot be laid out in `{class}`",
        cx.show(vector.id())
    );
    let error = cx
        .error(code::LAYOUT, inst.result_type_arg()?, message)
        .related(vector.inst.name_place(), "the vector");
    error.vuid(standalone!("Function-12294")).emit_and_stop()
}

fn layout_decoration(ty: Ty<'_>) -> Option<Decorated<'_>> {
    const LAYOUT: &[Decoration] = &[
        Decoration::Block,
        Decoration::BufferBlock,
        Decoration::Offset,
        Decoration::OffsetIdEXT,
        Decoration::ArrayStride,
        Decoration::ArrayStrideIdEXT,
        Decoration::MatrixStride,
        Decoration::RowMajor,
        Decoration::ColMajor,
    ];
    if !ty.is_struct() && !ty.is_array() {
        return None;
    }
    ty.module.decorations(ty.id()).find(|found| LAYOUT.contains(&found.decoration))
}

fn no_layout<'a>(cx: &Cx<'a>, inst: &'a Inst, class: StorageClass, ty: Ty<'a>) -> Checked {
    #[derive(Default)]
    struct LaidOutPart {
        by_type: FxHashMap<Id, Option<Id>>,
    }
    let first = |ty: Ty<'a>, known: &FxHashMap<Id, Option<Id>>| {
        layout_decoration(ty)
            .map(|_| ty.id())
            .or_else(|| ty.parts().find_map(|part| known[&part.id()]))
    };
    if !ty.is_struct() && !ty.is_array() {
        return Ok(());
    }
    let part = cx.memo(|memo: &mut LaidOutPart| ty.fold(&mut memo.by_type, first)).or_missing()?;
    let found = layout_decoration(cx.ty(part).or_poisoned()?).or_missing()?;
    let message = format!(
        "{} has `{}`, but `{class}` memory here has no explicit layout",
        cx.show(part),
        found.decoration
    );
    let error = cx
        .error(code::NEEDLESS_LAYOUT, inst.result_type_arg()?, message)
        .vuid(standalone!("None-10684"));
    error
        .related(found.arg, "the decoration")
        .help("declare the type again without it, and convert with `OpCopyLogical`")
        .emit_and_stop()
}

/// The layout counts once a value has the type, which is looked for only if there is a fault.
fn physical_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    #[derive(Default)]
    struct FirstOfType {
        by_type: Option<FxHashMap<Id, Inst>>,
    }
    let pointer = cx.as_type(inst)?;
    if !is_checked(cx) || pointer.storage() != Some(StorageClass::PhysicalStorageBuffer) {
        return Ok(());
    }
    let ty = pointer.pointee().or_poisoned()?;
    let class = StorageClass::PhysicalStorageBuffer;
    let trial = Cx::new(cx.module, None);
    laid_out(&trial, inst, class, ty).keep_going();
    trial.into_findings().first().or_missing()?;
    let users =
        || cx.code().rev().filter_map(|user| Some((user.type_id()?, user.clone()))).collect();
    let user = cx
        .memo(|memo: &mut FirstOfType| {
            memo.by_type.get_or_insert_with(users).get(&pointer.id())?.result()
        })
        .or_missing()?;
    laid_out(cx, cx.def(user).or_poisoned()?, class, ty)
}

fn buffer_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !is_checked(cx) {
        return Ok(());
    }
    let pointer = cx.type_of_result(inst)?;
    laid_out(cx, inst, pointer.storage().or_missing()?, pointer.pointee().or_poisoned()?)
}

/// An access through an untyped pointer lays out the type that it names.
fn untyped_access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !is_checked(cx) || !cx.has(Capability::UntypedPointersKHR) {
        return Ok(());
    }
    let of = |at: usize| cx.type_of(inst.arg(at)?.id()?);
    let (pointer, ty) = match inst.op() {
        Op::Load => (of(0).or_missing()?, cx.type_of_result(inst)?),
        Op::Store => (of(0).or_missing()?, of(1).or_missing()?),
        _ => (of(1).or_missing()?, cx.declared_type(inst.required(0)?)?),
    };
    // An outer array of blocks is an array of descriptors, and has no stride.
    let ty = ty.unarrayed().filter(|&element| element.is_block()).unwrap_or(ty);
    if pointer.op() != Op::TypeUntypedPointerKHR {
        return Ok(());
    }
    laid_out(cx, inst, pointer.storage().or_missing()?, ty)
}

fn abort_message<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !is_checked(cx) {
        return Ok(());
    }
    let ty = cx.declared_type(inst.required(0)?)?;
    Use { cx, by: inst, class: None, rules: Alignment::Scalar }.check(ty)
}
