//! What the variables that the host or another stage shares may hold.

use super::narrow::{storage_of_8_bits, storage_of_16_bits};
use crate::rules::prelude::*;
use crate::rules::types::contents::{
    HOLDS_FLOAT16, HOLDS_INT8, HOLDS_INT16, HOLDS_SPECIALIZED_ARRAY, contents,
};

const VARIABLES: &[Op] = &[Op::Variable, Op::UntypedVariableKHR];

pub(super) const RULES: &[Rule] = &[
    check(VARIABLES, shared_variable),
    check(&[Op::TypePointer], physical_pointer),
    Rule::Module(mixed_styles),
];

/// The decorations of inputs and outputs.
const FOR_STAGES: &[Decoration] = &[
    Decoration::Location,
    Decoration::Component,
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::Centroid,
    Decoration::Sample,
];

fn shared_variable<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let class = inst.variable_class().or_missing()?;
    if matches!(class, StorageClass::Function | StorageClass::Private)
        || !cx.has(Capability::Shader)
    {
        return Ok(());
    }
    let ty = cx.variable_type(inst).or_poisoned()?;
    let block_kind = ty.without_arrays().or_poisoned()?.block_kind();
    if class == StorageClass::Workgroup && block_kind.is_none() {
        return Ok(());
    }
    let is_storage_buffer = block_kind == Some(Decoration::BufferBlock);
    let kind = if is_storage_buffer { StorageClass::StorageBuffer } else { class };
    narrow_numbers(cx, inst.result_type_arg()?, kind, ty).keep_going();
    stage_decorations(cx, inst, class, ty).keep_going();
    specialized_array(cx, inst, class, ty)
}

/// A buffer's members are not passed between stages, so they have no location and no interpolation.
fn stage_decorations<'a>(cx: &Cx<'a>, inst: &'a Inst, class: StorageClass, ty: Ty<'a>) -> Checked {
    if !cx.is_vulkan()
        || !matches!(
            class,
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant
        )
    {
        return Ok(());
    }
    let block = ty.without_arrays().or_poisoned()?.id();
    for found in FOR_STAGES.iter().flat_map(|&kind| cx.decorations_of_kind(block, kind)) {
        let vuid = match found.decoration {
            Decoration::Location | Decoration::Component => standalone!("Location-06672"),
            _ => standalone!("Flat-04670"),
        };
        let message = format!(
            "`{}` is for inputs and outputs, but {} holds it in `{class}`",
            found.decoration,
            cx.show(inst.result_id()?)
        );
        cx.warning(code::STRAY_DECORATION, found.arg, message).vuid(vuid).declared(inst).emit();
    }
    Ok(())
}

fn physical_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = cx.as_type(inst)?;
    let class = pointer.storage().or_missing()?;
    let pointee = pointer.pointee().or_poisoned()?;
    if class != StorageClass::PhysicalStorageBuffer || !pointee.is_block() {
        return Ok(());
    }
    narrow_numbers(cx, inst.required(1)?, class, pointee)
}

/// `Int8`, `Int16` and `Float16` let a shader compute with such numbers, but not share them.
fn narrow_numbers<'a>(cx: &Cx<'a>, arg: Arg<'a>, class: StorageClass, ty: Ty<'a>) -> Checked {
    let held = contents(cx, ty);
    let needs = [
        (HOLDS_INT8, 8, storage_of_8_bits(class)),
        (HOLDS_INT16 | HOLDS_FLOAT16, 16, storage_of_16_bits(class)),
    ];
    for (kinds, bits, needed) in needs {
        let Some(needed) = needed else { continue };
        if !held.has(kinds) {
            continue;
        }
        let what = format_args!("holding {bits}-bit numbers in `{class}`");
        if let Some(error) = cx.capability_error(&[needed], arg, what) {
            error
                .into_warning(code::NARROW_STORAGE)
                .section("SPIR-V, Capability")
                .related(ty.inst.name_place(), "its type")
                .emit();
        }
    }
    Ok(())
}

fn specialized_array<'a>(cx: &Cx<'a>, inst: &'a Inst, class: StorageClass, ty: Ty<'a>) -> Checked {
    if !cx.is_vulkan() || !cx.wants(code::SPECIALIZED_ARRAY) {
        return Ok(());
    }
    if !contents(cx, ty).has(HOLDS_SPECIALIZED_ARRAY) {
        return Ok(());
    }
    // The array for each vertex does not count.
    let is_stage_io = matches!(class, StorageClass::Input | StorageClass::Output);
    let per_vertex = if is_stage_io { ty.unarrayed().or_poisoned()? } else { ty };
    let is_inner = |part: Ty<'a>| part != ty && part != per_vertex;
    let array =
        ty.find(|part| part.op() == Op::TypeArray && part.is_specialized() && is_inner(part));
    let array = array.or_missing()?;
    let message = format!(
        "specialization gives the length of {}, so {} cannot hold it inside another type in \
         `{class}`",
        cx.show(array.id()),
        cx.show(inst.result_id()?)
    );
    cx.warning(code::SPECIALIZED_ARRAY, inst.result_type_arg()?, message)
        .vuid(standalone!("Function-04681"))
        .declared(array.inst)
        .related(ty.inst.name_place(), "the variable's type")
        .emit_and_stop()
}

fn mixed_styles(cx: &Cx<'_>) -> Checked {
    if cx.decorating(Decoration::BufferBlock).is_empty() {
        return Ok(());
    }
    let in_class =
        |class| cx.global_variables().filter(move |def| def.variable_class() == Some(class));
    let holds_buffer_block = |def: &&Inst| {
        let held = cx.variable_type(def).and_then(Ty::without_arrays);
        held.and_then(Ty::block_kind) == Some(Decoration::BufferBlock)
    };
    let new = in_class(StorageClass::StorageBuffer).next().or_missing()?;
    let old = in_class(StorageClass::Uniform).find(holds_buffer_block).or_missing()?;
    let block = cx.variable_type(old).and_then(Ty::without_arrays).or_poisoned()?;
    let decoration = cx.decoration(block.id(), Decoration::BufferBlock).or_missing()?;
    let message = format!(
        "{} is a `BufferBlock` in `Uniform` and {} is in `StorageBuffer`, but a module can have \
         only one of those forms",
        cx.show(old.result_id()?),
        cx.show(new.result_id()?)
    );
    cx.warning(code::MIXED_BUFFER_FORMS, old.name_place(), message)
        .section("SPIR-V, Universal Validation Rules")
        .related(decoration.arg, "the older form")
        .declared(new)
        .emit_and_stop()
}
