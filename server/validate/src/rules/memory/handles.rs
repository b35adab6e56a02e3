//! Images, samplers, acceleration structures and ray queries, which are no ordinary values.

use super::consumers::is_same_block;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Undef], undefined),
    Rule::When(
        traces_handles,
        &[
            class_check("Image", loaded_nearby),
            check(&[Op::TraceRayKHR, Op::RayQueryInitializeKHR], loaded_nearby),
            check(&[Op::Phi, Op::Select, Op::Function], moved),
            check(&[Op::CompositeConstruct, Op::CompositeInsert], moved),
            check(&[Op::Variable], variable),
        ],
    ),
    Rule::When(
        has_ray_queries,
        &[
            check(&[Op::TypePointer], ray_query_class),
            check(&[Op::Load, Op::Store, Op::CopyMemory, Op::CopyMemorySized], ray_query_copy),
        ],
    ),
];

const DATA_RULES: &str = "SPIR-V, Universal Validation Rules";

fn is_handle(ty: Ty<'_>) -> bool {
    matches!(
        ty.op(),
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeAccelerationStructureKHR
    )
}

/// Whether a module has handles, each of which a driver must be able to trace to its variable.
fn traces_handles(cx: &Cx<'_>) -> bool {
    let types = [Op::TypeImage, Op::TypeSampler, Op::TypeAccelerationStructureKHR];
    !cx.options.before_hlsl_legalization
        && cx.has(Capability::Shader)
        && !cx.has(Capability::BindlessTextureNV)
        && types.into_iter().any(|op| !cx.all(op).is_empty())
}

fn has_ray_queries(cx: &Cx<'_>) -> bool {
    !cx.options.before_hlsl_legalization && cx.has(Capability::RayQueryKHR)
}

fn undefined<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.type_of_result(inst)?;
    let is_descriptor = is_handle(ty) || ty.op() == Op::TypeTensorARM;
    if !is_descriptor || !cx.is_vulkan() || cx.options.before_hlsl_legalization {
        return Ok(());
    }
    let message = format!("`OpUndef` cannot give {ty}, which must come from a descriptor");
    cx.warning(code::UNDEFINED_HANDLE, inst.result_type_arg()?, message)
        .vuid(standalone!("OpUndef-12464"))
        .emit_and_stop()
}

fn loaded_nearby<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    for arg in inst.args_from(0).take(2) {
        let def = cx.definition(arg)?;
        if def.op() != Op::Load || !is_handle(cx.type_of_result(def)?) {
            continue;
        }
        if is_same_block(cx, def, inst) == Some(false) {
            let message = format!("{} must be loaded in the block that uses it", cx.show_arg(arg));
            cx.warning(code::HANDLE_ACROSS_BLOCKS, arg, message)
                .section(DATA_RULES)
                .defined(arg)
                .help("repeat the `OpLoad` in this block")
                .emit();
        }
    }
    Ok(())
}

/// An instruction whose result would be a handle that it did not load.
fn moved<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.type_of_result(inst)?;
    let is_opaque = is_handle(ty.without_arrays().or_poisoned()?);
    // An acceleration structure can also come from an address, so a function may return one.
    let is_returned_scene =
        inst.op() == Op::Function && ty.op() == Op::TypeAccelerationStructureKHR;
    if !is_opaque || is_returned_scene {
        return Ok(());
    }
    let message =
        format!("`{}` cannot pass on {ty}: only the instructions for it take one", inst.name());
    cx.warning(code::HANDLE_OPERAND, inst.result_type_arg()?, message)
        .section(DATA_RULES)
        .help("pass on an index or a pointer, and load from it at the use")
        .emit_and_stop()
}

/// Nothing may store a handle, so a variable that no descriptor backs can never hold one.
fn variable<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let class = inst.variable_class().or_missing()?;
    let is_own_memory =
        matches!(class, StorageClass::Function | StorageClass::Private | StorageClass::Workgroup);
    if !cx.is_vulkan() || !is_own_memory {
        return Ok(());
    }
    let held = cx.variable_type(inst).or_poisoned()?.without_arrays().or_poisoned()?;
    if !is_handle(held) || held.op() == Op::TypeAccelerationStructureKHR {
        return Ok(());
    }
    let message = format!(
        "{} holds {held}, which only a descriptor can give, in `{class}`",
        cx.show(inst.result_id()?)
    );
    cx.warning(code::HANDLE_OPERAND, inst.result_type_arg()?, message)
        .vuid(standalone!("OpTypeImage-06924"))
        .help("use the variable in `UniformConstant` directly")
        .emit_and_stop()
}

fn ray_query_class<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, class) = inst.enumerant::<StorageClass>()?;
    let pointee = cx.as_type(inst)?.pointee().or_poisoned()?.without_arrays().or_poisoned()?;
    let is_private = matches!(class, StorageClass::Function | StorageClass::Private);
    if pointee.op() != Op::TypeRayQueryKHR || is_private {
        return Ok(());
    }
    let message = format!("a ray query is in `Function` or `Private`, not in `{class}`");
    cx.warning(code::RAY_QUERY_STORAGE, arg, message).section("SPV_KHR_ray_query").emit_and_stop()
}

fn ray_query_copy<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = inst.required(0)?;

    let pointee = cx.type_of_value(pointer)?.pointee().or_missing()?;
    if pointee.without_arrays().or_poisoned()?.op() != Op::TypeRayQueryKHR {
        return Ok(());
    }
    let message = format!(
        "{} points to a ray query, which cannot be loaded, stored or copied",
        cx.show_arg(pointer)
    );
    cx.warning(code::RAY_QUERY_STORAGE, pointer, message)
        .section("SPV_KHR_ray_query")
        .defined(pointer)
        .emit_and_stop()
}
