//! Which storage classes an environment has, and which stages may use each.

use ExecutionModel as M;
use StorageClass as S;
use rustc_hash::FxHashSet;

use crate::rules::prelude::*;
use crate::rules::special::TRACING;

pub(super) const RULES: &[Rule] =
    &[check(&[Op::TypePointer, Op::TypeUntypedPointerKHR], pointer_type), Rule::Module(stages)];

fn pointer_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let (arg, class) = inst.find::<StorageClass>()?;
    if class == S::PhysicalStorageBuffer
        && cx.features.addressing? != AddressingModel::PhysicalStorageBuffer64
        && cx.has(Capability::PhysicalStorageBufferAddresses)
    {
        cx.warning(
            code::STORAGE_CLASS,
            arg,
            format!("`{class}` needs the addressing model `PhysicalStorageBuffer64`"),
        );
    }
    if !cx.is_vulkan() {
        return Some(());
    }
    if inst.op() == Op::TypeUntypedPointerKHR {
        let vuid = standalone!("OpTypeUntypedPointerKHR-11417");
        let is_laid_out = matches!(
            class,
            S::StorageBuffer | S::PhysicalStorageBuffer | S::Uniform | S::PushConstant
        ) || matches!(class, S::Workgroup | S::UniformConstant | S::Image);
        ensure!(cx, is_laid_out, code::STORAGE_CLASS, arg, vuid vuid,
            "an untyped pointer cannot point into `{class}`, which has no explicit layout");
        let needed = match class {
            S::Workgroup => Capability::WorkgroupMemoryExplicitLayoutKHR,
            S::UniformConstant | S::Image => Capability::DescriptorHeapEXT,
            _ => return Some(()),
        };
        return cx
            .lacks(&[needed], arg, format_args!("an untyped pointer into `{class}`"))?
            .by_target()
            .stop();
    }
    let is_foreign =
        matches!(class, S::CrossWorkgroup | S::Generic | S::AtomicCounter | S::CodeSectionINTEL)
            || matches!(class, S::DeviceOnlyALTERA | S::HostOnlyALTERA);
    ensure!(cx, !is_foreign, code::STORAGE_CLASS, arg, vuid standalone!("None-04643"),
        "Vulkan has no `{class}` storage class");
    Some(())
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

pub(super) const RAY_STAGES: &[ExecutionModel] = &[
    M::RayGenerationKHR,
    M::IntersectionKHR,
    M::AnyHitKHR,
    M::ClosestHitKHR,
    M::MissKHR,
    M::CallableKHR,
];

#[rustfmt::skip]
const LIMITS: &[Limit] = &[
    vulkan(S::Output, &[M::Vertex, M::TessellationControl, M::TessellationEvaluation, M::Geometry, M::Fragment,
        M::TaskNV,
        M::MeshNV, M::TaskEXT, M::MeshEXT, M::Kernel], standalone!("None-04644")),
    vulkan(S::Workgroup, &[M::GLCompute, M::TaskNV, M::MeshNV, M::TaskEXT, M::MeshEXT], standalone!("None-04645")),
    vulkan(S::TileImageEXT, &[M::Fragment], standalone!("None-08720")),
    limit(S::CallableDataKHR, &[M::RayGenerationKHR, M::ClosestHitKHR, M::MissKHR, M::CallableKHR],
        standalone!("CallableDataKHR-04704")),
    limit(S::IncomingCallableDataKHR, &[M::CallableKHR], standalone!("IncomingCallableDataKHR-04705")),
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

fn stages(cx: &Cx<'_>) -> Option<()> {
    let declared: FxHashSet<StorageClass> =
        cx.global_variables().filter_map(Inst::variable_class).collect();
    let limits = LIMITS
        .iter()
        .filter(|limit| declared.contains(&limit.class) && (cx.is_vulkan() || !limit.only_vulkan));
    let mut reported = FxHashSet::default();
    for entry in cx.entry_points() {
        let broken = limits.clone().filter(|limit| !limit.stages.contains(&entry.model));
        // Most modules declare nothing that a stage of theirs lacks, and so never read the call graph.
        if broken.clone().next().is_none() {
            continue;
        }
        for used in cx.call_graph().used_globals(entry.function) {
            let class = cx.def(used.id).and_then(Inst::variable_class);
            let limit = broken.clone().find(|limit| Some(limit.class) == class);
            let Some(limit) = limit.filter(|_| reported.insert(used.id)) else { continue };
            let message = format!(
                "{} is in `{}`, which the `{}` stage does not have, and the entry point \"{}\" uses it",
                cx.show(used.id),
                limit.class,
                entry.model,
                entry.name
            );
            let error = cx.error(code::WRONG_STAGE, used.place, message).vuid(limit.vuid);
            let is_typed = cx.def(used.id).is_some_and(|def| def.op() == Op::Variable);
            let error = error
                .severity(if is_typed { Severity::Error } else { Severity::Warning })
                .related(entry.inst, "the entry point");
            let error = cx
                .def(used.user)
                .into_iter()
                .fold(error, |error, user| error.related(user.name_place(), "in this function"));
            error.help(format!("it is only for {}", either(limit.stages)));
        }
    }
    Some(())
}
