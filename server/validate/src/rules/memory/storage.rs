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
        cx.error(
            code::STORAGE_CLASS,
            arg,
            format!("`{class}` needs the addressing model `PhysicalStorageBuffer64`"),
        )
        .tolerated(departures::PHYSICAL_POINTER_ADDRESSING)
        .emit();
    }
    if !cx.is_vulkan() {
        return Ok(());
    }
    if inst.op() == Op::TypeUntypedPointerKHR {
        let vuid = standalone!("OpTypeUntypedPointerKHR-11417");
        let is_laid_out = matches!(
            class,
            StorageClass::StorageBuffer
                | StorageClass::PhysicalStorageBuffer
                | StorageClass::Uniform
                | StorageClass::PushConstant
        ) || matches!(
            class,
            StorageClass::Workgroup | StorageClass::UniformConstant | StorageClass::Image
        );
        if !is_laid_out {
            let message = format!(
                "an untyped pointer cannot point into `{class}`, which has no explicit layout"
            );
            return cx.error(code::STORAGE_CLASS, arg, message).vuid(vuid).emit_and_stop();
        }
        let needed = match class {
            StorageClass::Workgroup => Capability::WorkgroupMemoryExplicitLayoutKHR,
            StorageClass::UniformConstant | StorageClass::Image => Capability::DescriptorHeapEXT,
            _ => return Ok(()),
        };
        let Some(error) =
            cx.capability_error(&[needed], arg, format_args!("an untyped pointer into `{class}`"))
        else {
            return Ok(());
        };
        return error.by_target().emit_and_stop();
    }
    let is_foreign =
        matches!(
            class,
            StorageClass::CrossWorkgroup
                | StorageClass::Generic
                | StorageClass::AtomicCounter
                | StorageClass::CodeSectionINTEL
        ) || matches!(class, StorageClass::DeviceOnlyALTERA | StorageClass::HostOnlyALTERA);
    if is_foreign {
        let message = format!("Vulkan has no `{class}` storage class");
        return cx
            .error(code::STORAGE_CLASS, arg, message)
            .vuid(standalone!("None-04643"))
            .emit_and_stop();
    }
    Ok(())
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
        M::Fragment,
        M::TaskNV,
        M::MeshNV, M::TaskEXT, M::MeshEXT, M::Kernel], standalone!("None-04644")),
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
    let limits = LIMITS
        .iter()
        .filter(|limit| declared.contains(&limit.class) && (cx.is_vulkan() || !limit.only_vulkan));
    let mut reported = FxHashSet::default();
    for entry in cx.entry_points() {
        let broken = limits.clone().filter(|limit| !limit.stages.contains(&entry.model));
        // Most modules declare nothing that a stage of theirs lacks, and so never read the call
        // graph.
        if broken.clone().next().is_none() {
            continue;
        }
        for used in cx.call_graph().used_globals(entry.function) {
            let class = cx.def(used.id).and_then(Inst::variable_class);
            let limit = broken.clone().find(|limit| Some(limit.class) == class);
            let Some(limit) = limit else { continue };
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
            let error = cx.error(code::WRONG_STAGE, used.place, message).vuid(limit.vuid);
            let is_typed = cx.def(used.id).is_some_and(|def| def.op() == Op::Variable);
            let error = error
                .tolerated_if(!is_typed, departures::UNTYPED_VARIABLE_STAGES)
                .related(entry.inst, "the entry point");
            let error =
                error.maybe_related(cx.def(used.user).map(Inst::name_place), "in this function");
            error.help(format!("it is only for {}", either(limit.stages))).emit();
        }
    }
    Ok(())
}
