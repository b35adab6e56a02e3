//! How far each input of a stage is shared between invocations.

use spvasm_grammar::{BuiltIn, Decoration, ExecutionMode};

use super::needs::Group;
use super::operations::Flow;
use crate::db::Db;
use crate::db::inputs::ModuleId;
use crate::entry::EntryPoint;
use crate::inst::Arg;
use crate::module::Module;

/// What has one value of an input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Invocation,
    /// A vertex or a fragment, for an input that is no built-in.
    Stage,
    Primitive,
    Instance,
    Subgroup,
    Workgroup,
    Dispatch,
    /// The group, and perhaps a larger one.
    AtLeast(Group),
    Unknown,
}

impl Owner {
    /// Whether an input is the same throughout a group.
    pub fn flow(self, group: Group) -> Flow {
        use Group::*;
        match (self, group) {
            (Owner::Dispatch, _) => Flow::Uniform,
            (Owner::Invocation, _) => Flow::Differs("is different in each invocation"),
            // The invocations of a tessellation patch share the inputs of all its vertices.
            (Owner::Stage, Workgroup) => Flow::Uniform,
            (Owner::Stage, _) => Flow::Differs("is an input of each vertex or fragment"),
            (Owner::Primitive, Quad | Primitive | Workgroup) => Flow::Uniform,
            (Owner::Primitive, _) => Flow::Differs("is different in each primitive"),
            (Owner::Instance, _) => Flow::Differs("is different in each instance"),
            (Owner::Subgroup, Quad | Subgroup) => Flow::Uniform,
            (Owner::Subgroup, _) => Flow::Differs("is different in each subgroup"),
            (Owner::Workgroup, Dispatch) => Flow::Differs("is different in each workgroup"),
            (Owner::Workgroup, _) => Flow::Uniform,
            (Owner::AtLeast(_), Quad) | (Owner::AtLeast(Workgroup), Subgroup) => Flow::Uniform,
            (Owner::AtLeast(owner), _) if owner == group => Flow::Uniform,
            (Owner::AtLeast(_) | Owner::Unknown, _) => Flow::Unknown,
        }
    }
}

#[rustfmt::skip]
const OWNERS: &[(Owner, &[BuiltIn])] = &[
    (Owner::Invocation, &[
        BuiltIn::LocalInvocationId, BuiltIn::LocalInvocationIndex, BuiltIn::GlobalInvocationId,
        BuiltIn::GlobalLinearId, BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupEqMask,
        BuiltIn::SubgroupGeMask, BuiltIn::SubgroupGtMask, BuiltIn::SubgroupLeMask,
        BuiltIn::SubgroupLtMask, BuiltIn::InvocationId, BuiltIn::VertexId, BuiltIn::VertexIndex,
        BuiltIn::TessCoord, BuiltIn::FragCoord, BuiltIn::PointCoord, BuiltIn::SampleMask,
        BuiltIn::HelperInvocation, BuiltIn::FullyCoveredEXT, BuiltIn::BaryCoordKHR,
        BuiltIn::BaryCoordNoPerspKHR, BuiltIn::LaunchIdKHR, BuiltIn::WorldRayOriginKHR,
        BuiltIn::WorldRayDirectionKHR, BuiltIn::ObjectRayOriginKHR, BuiltIn::ObjectRayDirectionKHR,
        BuiltIn::RayTmaxKHR, BuiltIn::HitKindKHR,
    ]),
    (Owner::Stage, &[
        BuiltIn::Position, BuiltIn::PointSize, BuiltIn::ClipDistance, BuiltIn::CullDistance,
    ]),
    (Owner::Primitive, &[
        BuiltIn::PrimitiveId, BuiltIn::FrontFacing, BuiltIn::Layer, BuiltIn::ViewportIndex,
        BuiltIn::TessLevelInner, BuiltIn::TessLevelOuter, BuiltIn::RayGeometryIndexKHR,
    ]),
    (Owner::Instance, &[
        BuiltIn::InstanceId, BuiltIn::InstanceIndex, BuiltIn::InstanceCustomIndexKHR,
        BuiltIn::ObjectToWorldKHR, BuiltIn::WorldToObjectKHR,
    ]),
    (Owner::Subgroup, &[BuiltIn::SubgroupId]),
    (Owner::Workgroup, &[BuiltIn::WorkgroupId]),
    (Owner::Dispatch, &[
        BuiltIn::NumWorkgroups, BuiltIn::WorkDim, BuiltIn::GlobalSize, BuiltIn::GlobalOffset,
        BuiltIn::EnqueuedWorkgroupSize, BuiltIn::SubgroupMaxSize, BuiltIn::NumEnqueuedSubgroups,
        BuiltIn::BaseVertex, BuiltIn::BaseInstance, BuiltIn::DrawIndex, BuiltIn::DeviceIndex,
        BuiltIn::PatchVertices, BuiltIn::LaunchSizeKHR, BuiltIn::WarpsPerSMNV, BuiltIn::SMCountNV,
        BuiltIn::CoreCountARM, BuiltIn::CoreMaxIDARM, BuiltIn::WarpMaxIDARM,
    ]),
    (Owner::AtLeast(Group::Primitive), &[BuiltIn::ViewIndex]),
    (Owner::AtLeast(Group::Subgroup), &[
        BuiltIn::SubgroupSize, BuiltIn::WarpIDNV, BuiltIn::SMIDNV, BuiltIn::CoreIDARM,
        BuiltIn::WarpIDARM,
    ]),
    (Owner::AtLeast(Group::Workgroup), &[BuiltIn::WorkgroupSize, BuiltIn::NumSubgroups]),
];

pub(super) fn owner_of(built_in: BuiltIn) -> Owner {
    let row = OWNERS.iter().find(|(_, built_ins)| built_ins.contains(&built_in));
    row.map_or(Owner::Unknown, |&(owner, _)| owner)
}

/// The sides of a workgroup, each if it is fixed and the same for every entry point.
pub(super) type Sides = [Option<u64>; 3];

fn sides<'a>(module: Module<'a>, mut args: impl Iterator<Item = Arg<'a>>) -> Sides {
    std::array::from_fn(|_| module.number(args.next()?))
}

fn sides_by_mode(entry: EntryPoint<'_>) -> Sides {
    let mode = entry.mode(ExecutionMode::LocalSize).or(entry.mode(ExecutionMode::LocalSizeId));
    mode.map_or([None; 3], |mode| sides(entry.module, mode.following()))
}

#[salsa::tracked(returns(copy))]
pub(super) fn workgroup_sides(db: &dyn Db, id: ModuleId) -> Sides {
    let module = Module::new(db, id);
    // A constant outranks the modes.
    for inst in module.decorating(Decoration::BuiltIn) {
        if inst.find().is_some_and(|(_, built_in)| BuiltIn::WorkgroupSize == built_in)
            && let Some(def) = inst.arg(0).and_then(|target| module.def_of(target))
            && def.is_constant()
        {
            return sides(module, def.args_from(0));
        }
    }
    let in_common = |one: Sides, other: Sides| {
        std::array::from_fn(|axis| if one[axis] == other[axis] { one[axis] } else { None })
    };
    module.entry_points().map(sides_by_mode).reduce(in_common).unwrap_or_default()
}

/// Whether a group has only one invocation, so that everything is uniform in it.
pub(super) fn is_single(module: Module<'_>, group: Group) -> bool {
    group != Group::Dispatch && workgroup_sides(module.db, module.id()) == [Some(1); 3]
}
