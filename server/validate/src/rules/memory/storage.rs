//! Which storage classes an environment has, and which stages may use each.

use rustc_hash::FxHashSet;
use spvasm_grammar::{ExecutionModel as M, StorageClass as S};

use crate::rules::interface::stage_sets::RAY_STAGES;
use crate::rules::prelude::*;
use crate::rules::ray_tracing::pipeline::TRACING;

pub(super) const RULES: &[Rule] =
    &[check(&[Op::TypePointer, Op::TypeUntypedPointerKHR], pointer_type), Rule::Module(stages)];

fn pointer_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, class) = inst.enumerant::<StorageClass>()?;
    if class == StorageClass::PhysicalStorageBuffer
        && cx.features.addressing.or_missing()? != AddressingModel::PhysicalStorageBuffer64
        && cx.has(Capability::PhysicalStorageBufferAddresses)
    {
        let message = format!("`{class}` needs the addressing model `PhysicalStorageBuffer64`");
        let error = cx.error(code::STORAGE_CLASS, arg, message);
        error.tolerated(departures::PHYSICAL_POINTER_ADDRESSING).emit();
    }
    if !cx.is_vulkan() {
        return Ok(());
    }
    if inst.op() == Op::TypeUntypedPointerKHR {
        return vulkan_untyped_pointer(cx, arg, class);
    }
    let is_foreign = matches!(
        class,
        S::CrossWorkgroup
            | S::Generic
            | S::AtomicCounter
            | S::CodeSectionINTEL
            | S::DeviceOnlyALTERA
            | S::HostOnlyALTERA
    );
    if is_foreign {
        let message = format!("Vulkan has no `{class}` storage class");
        return cx
            .error(code::STORAGE_CLASS, arg, message)
            .vuid(standalone!("None-04643"))
            .emit_and_stop();
    }
    Ok(())
}

/// In Vulkan, an untyped pointer points into memory with an explicit layout.
fn vulkan_untyped_pointer(cx: &Cx<'_>, arg: Arg<'_>, class: StorageClass) -> Checked {
    let needed = match class {
        S::StorageBuffer | S::PhysicalStorageBuffer | S::Uniform | S::PushConstant => return Ok(()),
        S::Workgroup => Capability::WorkgroupMemoryExplicitLayoutKHR,
        S::UniformConstant | S::Image => Capability::DescriptorHeapEXT,
        _ => {
            let message = format!(
                "an untyped pointer cannot point into `{class}`, which has no explicit layout"
            );
            let error = cx.error(code::STORAGE_CLASS, arg, message);
            return error.vuid(standalone!("OpTypeUntypedPointerKHR-11417")).emit_and_stop();
        }
    };
    match cx.capability_error(&[needed], arg, format_args!("an untyped pointer into `{class}`")) {
        Some(error) => error.by_target().emit_and_stop(),
        None => Ok(()),
    }
}

/// The stages that may use a storage class.
struct Limit {
    class: StorageClass,
    stages: &'static [ExecutionModel],
    vuid: &'static str,
    only_vulkan: bool,
}

const fn limit(
    class: StorageClass,
    stages: &'static [ExecutionModel],
    vuid: &'static str,
) -> Limit {
    Limit { class, stages, vuid, only_vulkan: false }
}

const fn vulkan(
    class: StorageClass,
    stages: &'static [ExecutionModel],
    vuid: &'static str,
) -> Limit {
    Limit { class, stages, vuid, only_vulkan: true }
}

#[rustfmt::skip]
const LIMITS: &[Limit] = &[
    vulkan(S::Output, &[M::Vertex, M::TessellationControl, M::TessellationEvaluation, M::Geometry,
        M::Fragment, M::TaskNV, M::MeshNV, M::TaskEXT, M::MeshEXT, M::Kernel],
        standalone!("None-04644")),
    vulkan(S::Workgroup, &[M::GLCompute, M::TaskNV, M::MeshNV, M::TaskEXT, M::MeshEXT],
        standalone!("None-04645")),
    vulkan(S::TileImageEXT, &[M::Fragment], standalone!("None-08720")),
    limit(S::CallableDataKHR, &[M::RayGenerationKHR, M::ClosestHitKHR, M::MissKHR, M::CallableKHR],
        standalone!("CallableDataKHR-04704")),
    limit(S::IncomingCallableDataKHR, &[M::CallableKHR],
        standalone!("IncomingCallableDataKHR-04705")),
    limit(S::RayPayloadKHR, TRACING, standalone!("RayPayloadKHR-04698")),
    limit(S::IncomingRayPayloadKHR, &[M::AnyHitKHR, M::ClosestHitKHR, M::MissKHR],
        standalone!("IncomingRayPayloadKHR-04699")),
    limit(S::HitAttributeKHR, &[M::IntersectionKHR, M::AnyHitKHR, M::ClosestHitKHR],
        standalone!("HitAttributeKHR-04701")),
    limit(S::ShaderRecordBufferKHR, RAY_STAGES, standalone!("ShaderRecordBufferKHR-07119")),
    limit(S::TaskPayloadWorkgroupEXT, &[M::TaskEXT, M::MeshEXT], ""),
    limit(S::HitObjectAttributeNV, TRACING, ""),
    limit(S::HitObjectAttributeEXT, TRACING, ""),
];

fn stages(cx: &Cx<'_>) -> Checked {
    let declared: FxHashSet<StorageClass> =
        cx.global_variables().filter_map(Inst::variable_class).collect();
    let mut reported = FxHashSet::default();
    for entry in cx.entry_points() {
        let excludes_entry = |limit: &Limit| {
            let applies = cx.is_vulkan() || !limit.only_vulkan;
            applies && declared.contains(&limit.class) && !limit.stages.contains(&entry.model)
        };
        // Most modules declare nothing that a stage of theirs lacks, and so never read the call
        // graph.
        if !LIMITS.iter().any(excludes_entry) {
            continue;
        }
        for used in cx.call_graph().used_globals(entry.function) {
            let Some(variable) = cx.def(used.id) else { continue };
            let class = variable.variable_class();
            let limit = LIMITS.iter().find(|limit| Some(limit.class) == class);
            let Some(limit) = limit.filter(|limit| excludes_entry(limit)) else { continue };
            let is_new = reported.insert(used.id);
            if !is_new {
                continue;
            }
            let message = format!(
                "{} is in `{}`, which the `{}` stage does not have, and the entry point \"{}\" \
                 uses it",
                cx.show(used.id),
                limit.class,
                entry.model,
                entry.name
            );
            let is_untyped = variable.op() != Op::Variable;
            cx.error(code::WRONG_STAGE, used.place, message)
                .vuid(limit.vuid)
                .tolerated_if(is_untyped, departures::UNTYPED_VARIABLE_STAGES)
                .related(entry.inst, "the entry point")
                .maybe_related(cx.def(used.user).map(Inst::name_place), "in this function")
                .help(format!("it is only for {}", either(limit.stages)))
                .emit();
        }
    }
    Ok(())
}
