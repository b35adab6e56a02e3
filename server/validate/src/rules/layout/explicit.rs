//! Explicit layout: where Vulkan needs it, by which rules, and where it forbids it.

use rustc_hash::FxHashMap;
use spvasm_semantics::layout::Alignment;
use spvasm_semantics::{Chunk, Db, Module, ModuleId};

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
    let rules = if is_scalar {
        Alignment::Scalar
    } else if is_extended {
        Alignment::Extended
    } else {
        Alignment::Base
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
            vectors_have_fixed_sizes(cx, inst, class, ty)?;
            if !is_checked(cx) {
                return Ok(());
            }
            let block = ty.unarrayed().or_poisoned()?;
            // What is not a block has an error of its own.
            if inner_block(block).is_none() {
                return Ok(());
            }
            laid_out(cx, inst, class, block)
        }
        StorageClass::ShaderRecordBufferKHR if is_checked(cx) && ty.is_block() => {
            cx.leniently(departures::SHADER_RECORD_LAYOUT, || laid_out(cx, inst, class, ty))
        }
        _ => Ok(()),
    }
}

fn vectors_have_fixed_sizes<'a>(
    cx: &Cx<'a>,
    inst: &'a Inst,
    class: StorageClass,
    ty: Ty<'a>,
) -> Checked {
    if !cx.has(Capability::LongVectorEXT) {
        return Ok(());
    }
    let is_resizable = |part: Ty<'a>| part.is_vector() && part.is_specialized();
    let Some(vector) = ty.find(is_resizable) else { return Ok(()) };
    let message = format!(
        "specialization can resize the vector {}, so it cannot be laid out in `{class}`",
        cx.show(vector.id())
    );
    cx.error(code::LAYOUT, inst.result_type_arg()?, message)
        .related(vector.inst.name_place(), "the vector")
        .vuid(standalone!("Function-12294"))
        .emit_and_stop()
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

/// The first type with a decoration for layout, among `ty` and its parts at any depth. `known` has
/// the answers for its direct parts.
fn first_with_layout(ty: Ty<'_>, known: &FxHashMap<Id, Option<Id>>) -> Option<Id> {
    if layout_decoration(ty).is_some() {
        return Some(ty.id());
    }
    ty.parts().find_map(|part| known[&part.id()])
}

fn no_layout<'a>(cx: &Cx<'a>, inst: &'a Inst, class: StorageClass, ty: Ty<'a>) -> Checked {
    #[derive(Default)]
    struct LaidOutPart {
        by_type: FxHashMap<Id, Option<Id>>,
    }
    if !ty.is_struct() && !ty.is_array() {
        return Ok(());
    }
    let part = cx.memo(|memo: &mut LaidOutPart| ty.fold(&mut memo.by_type, first_with_layout));
    let Some(part) = part else { return Ok(()) };
    let found = layout_decoration(cx.ty(part).or_poisoned()?).or_missing()?;
    let message = format!(
        "{} has `{}`, but `{class}` memory here has no explicit layout",
        cx.show(part),
        found.decoration
    );
    cx.error(code::NEEDLESS_LAYOUT, inst.result_type_arg()?, message)
        .vuid(standalone!("None-10684"))
        .related(found.arg, "the decoration")
        .help("declare the type again without it, and convert with `OpCopyLogical`")
        .emit_and_stop()
}

/// The layout counts once a value has the type, which is looked for only if there is a fault.
fn physical_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let class = StorageClass::PhysicalStorageBuffer;
    let pointer = cx.as_type(inst)?;
    if !is_checked(cx) || pointer.storage() != Some(class) {
        return Ok(());
    }
    let ty = pointer.pointee().or_poisoned()?;
    let trial = Cx::new(cx.module, None);
    laid_out(&trial, inst, class, ty).keep_going();
    if trial.into_findings().is_empty() {
        return Ok(());
    }
    let Some(value) = first_value_of(cx, pointer) else { return Ok(()) };
    laid_out(cx, cx.def(value).or_poisoned()?, class, ty)
}

/// The first result of each type in a chunk. Most edits leave it equal.
#[salsa::tracked]
fn first_values(db: &dyn Db, chunk: Chunk) -> FxHashMap<Id, Id> {
    let mut by_type = FxHashMap::default();
    for inst in chunk.code(db) {
        if let Some(ty) = inst.type_id()
            && let Some(result) = inst.result()
        {
            by_type.entry(ty).or_insert(result);
        }
    }
    by_type
}

/// The first result of a type.
fn first_value_of(cx: &Cx<'_>, ty: Ty<'_>) -> Option<Id> {
    cx.chunks().iter().find_map(|&chunk| first_values(cx.db(), chunk).get(&ty.id()).copied())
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
    let type_of_arg = |position: usize| cx.type_of(inst.arg(position)?.id()?);
    let pointer_position = if matches!(inst.op(), Op::Load | Op::Store) { 0 } else { 1 };
    let pointer = type_of_arg(pointer_position).or_missing()?;
    let mut ty = match inst.op() {
        Op::Load => cx.type_of_result(inst)?,
        Op::Store => type_of_arg(1).or_missing()?,
        _ => cx.declared_type(inst.required(0)?)?,
    };
    if pointer.op() != Op::TypeUntypedPointerKHR {
        return Ok(());
    }
    // An outer array of blocks is an array of descriptors, and has no stride.
    if let Some(element) = ty.unarrayed()
        && element.is_block()
    {
        ty = element;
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
