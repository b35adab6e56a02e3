//! Sets of stages, and the storage classes that pass values between them.

use crate::rules::prelude::*;

/// The stages that run in workgroups.
pub(super) const WORKGROUP_STAGES: &[ExecutionModel] = &[
    ExecutionModel::GLCompute,
    ExecutionModel::TaskEXT,
    ExecutionModel::MeshEXT,
    ExecutionModel::TaskNV,
    ExecutionModel::MeshNV,
];

pub(super) const TESSELLATION: &[ExecutionModel] =
    &[ExecutionModel::TessellationControl, ExecutionModel::TessellationEvaluation];

pub(crate) fn is_stage_io(class: StorageClass) -> bool {
    matches!(class, StorageClass::Input | StorageClass::Output)
}

pub(crate) const RAY_STAGES: &[ExecutionModel] = &[
    ExecutionModel::RayGenerationKHR,
    ExecutionModel::IntersectionKHR,
    ExecutionModel::AnyHitKHR,
    ExecutionModel::ClosestHitKHR,
    ExecutionModel::MissKHR,
    ExecutionModel::CallableKHR,
];
