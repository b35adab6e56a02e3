//! Vulkan's built-ins: the stages, the direction and the type of each, with the numbers of their
//! VUIDs.
//!
//! Where `spirv-val` allows more stages than the specification, the row does too.

use spvasm_grammar::{BuiltIn as B, ExecutionModel as M, StorageClass as S};

use super::stage_sets::{TESSELLATION, WORKGROUP_STAGES};
use crate::rules::prelude::*;

/// The number that ends a VUID.
pub(super) type Vuid = u16;

/// Stands for the number of a rule that has no VUID.
pub(super) const NO_VUID: Vuid = 0;

/// Where a variable may be an array of the built-in's type, with an element for each vertex or
/// primitive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrayed {
    /// Nowhere, so the type is checked even if nothing uses it.
    Never,
    /// In the stages that have several vertices.
    PerVertex,
    /// In `MeshEXT`, where it must be.
    InMesh,
    Anywhere,
}

/// What `MeshEXT` asks of a built-in that it writes for each primitive.
#[derive(Clone, Copy)]
pub(super) struct PerPrimitive {
    pub ty: Vuid,
    /// The length of an array variable. The next number is for an array of blocks.
    pub length: Vuid,
    pub decoration: Vuid,
}

/// Stages in which a built-in is only an input, or only an output.
pub(super) struct Direction {
    pub stages: &'static [M],
    pub class: S,
    pub vuid: Vuid,
}

const fn read_by(stages: &'static [M], vuid: Vuid) -> Direction {
    Direction { stages, class: S::Input, vuid }
}

const fn written_by(stages: &'static [M], vuid: Vuid) -> Direction {
    Direction { stages, class: S::Output, vuid }
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    /// None listed means all.
    pub stages: &'static [M],
    pub stage_vuid: Vuid,
    pub classes: &'static [S],
    pub class_vuid: Vuid,
    pub ty: &'static Pattern,
    pub type_vuid: Vuid,
    pub directions: &'static [Direction],
    pub arrayed: Arrayed,
    pub per_primitive: Option<PerPrimitive>,
    /// The mode that an entry point needs to use it.
    pub mode: Option<(ExecutionMode, Vuid)>,
    /// Some stages, and the capabilities of which they need one to use it.
    pub capabilities: Option<(&'static [M], &'static [Capability], Vuid)>,
    pub on_members: bool,
    /// Whether `spirv-val` checks the row. Otherwise its findings are warnings.
    pub is_enforced: bool,
}

/// The usual shape of a row: its VUIDs are consecutive, for stage (unless any will do), class and
/// type.
const fn usual(
    classes: &'static [S],
    stages: &'static [M],
    ty: &'static Pattern,
    first: Vuid,
) -> Row {
    let class_vuid = if first == NO_VUID || stages.is_empty() { first } else { first + 1 };
    let type_vuid = if first == NO_VUID { NO_VUID } else { class_vuid + 1 };
    Row {
        stages,
        stage_vuid: first,
        classes,
        class_vuid,
        ty,
        type_vuid,
        directions: &[],
        arrayed: Arrayed::Never,
        per_primitive: None,
        mode: None,
        capabilities: None,
        on_members: true,
        is_enforced: true,
    }
}

const fn input(stages: &'static [M], ty: &'static Pattern, first: Vuid) -> Row {
    usual(&[S::Input], stages, ty, first)
}

const fn output(stages: &'static [M], ty: &'static Pattern, first: Vuid) -> Row {
    usual(&[S::Output], stages, ty, first)
}

/// A built-in that some stages read and others write, with the VUIDs of its stage, class and type.
const fn both(
    stages: &'static [M],
    ty: &'static Pattern,
    [stage, class, of_type]: [Vuid; 3],
) -> Row {
    const BOTH: &[S] = &[S::Input, S::Output];
    Row { class_vuid: class, type_vuid: of_type, ..usual(BOTH, stages, ty, stage) }
}

impl Row {
    const fn directed(self, directions: &'static [Direction]) -> Row {
        Row { directions, ..self }
    }

    const fn with_stage_vuid(self, vuid: Vuid) -> Row {
        Row { stage_vuid: vuid, ..self }
    }

    const fn with_type_vuid(self, vuid: Vuid) -> Row {
        Row { type_vuid: vuid, ..self }
    }

    const fn per_vertex(self) -> Row {
        Row { arrayed: Arrayed::PerVertex, ..self }
    }

    const fn per_primitive(self, arrayed: Arrayed, [ty, length, decoration]: [Vuid; 3]) -> Row {
        Row { arrayed, per_primitive: Some(PerPrimitive { ty, length, decoration }), ..self }
    }

    const fn with_mode(self, mode: ExecutionMode, vuid: Vuid) -> Row {
        Row { mode: Some((mode, vuid)), ..self }
    }

    const fn needing(self, stages: &'static [M], any: &'static [Capability], vuid: Vuid) -> Row {
        Row { capabilities: Some((stages, any, vuid)), ..self }
    }

    const fn no_member(self) -> Row {
        Row { on_members: false, ..self }
    }

    const fn advisory(self) -> Row {
        Row { is_enforced: false, ..self }
    }
}

const VEC2: Pattern = F32.lanes(&[2]);
const VEC3: Pattern = F32.lanes(&[3]);
const VEC4: Pattern = F32.lanes(&[4]);
const IVEC2: Pattern = INT32.lanes(&[2]);
pub(super) const IVEC3: Pattern = INT32.lanes(&[3]);
const IVEC4: Pattern = INT32.lanes(&[4]);
const UVEC2: Pattern = U32.lanes(&[2]);
const F32_ARRAY: Pattern = array(&F32, &[]);
const INT32_ARRAY: Pattern = array(&INT32, &[]);

const ALL: &[M] = &[];
const FRAGMENT: &[M] = &[M::Fragment];
const VERTEX: &[M] = &[M::Vertex];
const MESH: &[M] = &[M::MeshEXT];
const MESH_NV: &[M] = &[M::MeshNV];
const TILES: &[M] = &[M::Fragment, M::GLCompute];
const CONTROL: &[M] = &[M::TessellationControl];
const EVALUATION: &[M] = &[M::TessellationEvaluation];

/// The stages that no stage hands vertices to.
const SOURCES: &[M] = &[M::Vertex, M::MeshEXT, M::MeshNV];
const VERTICES: &[M] = &[
    M::Vertex,
    M::TessellationControl,
    M::TessellationEvaluation,
    M::Geometry,
    M::MeshEXT,
    M::MeshNV,
];
const GRAPHICS: &[M] = &[
    M::Vertex,
    M::TessellationControl,
    M::TessellationEvaluation,
    M::Geometry,
    M::MeshEXT,
    M::MeshNV,
    M::Fragment,
];
/// The stages that can come last before rasterization.
const LAST: &[M] = &[M::Vertex, M::TessellationEvaluation, M::Geometry, M::MeshEXT, M::MeshNV];
const LAYERED: &[M] =
    &[M::Vertex, M::TessellationEvaluation, M::Geometry, M::MeshEXT, M::MeshNV, M::Fragment];
const EARLY: &[M] = &[M::Vertex, M::TessellationEvaluation];
const HITS: &[M] = &[M::AnyHitKHR, M::ClosestHitKHR];
const OBJECTS: &[M] = &[M::IntersectionKHR, M::AnyHitKHR, M::ClosestHitKHR];
const RAYS: &[M] = &[M::IntersectionKHR, M::AnyHitKHR, M::ClosestHitKHR, M::MissKHR];
const LAUNCHED: &[M] = &[
    M::RayGenerationKHR,
    M::IntersectionKHR,
    M::AnyHitKHR,
    M::ClosestHitKHR,
    M::MissKHR,
    M::CallableKHR,
];
#[rustfmt::skip]
const READ_PRIMITIVES: &[M] = &[
    M::TessellationControl, M::TessellationEvaluation, M::Fragment, M::IntersectionKHR,
    M::AnyHitKHR, M::ClosestHitKHR,
];
#[rustfmt::skip]
const PRIMITIVES: &[M] = &[
    M::TessellationControl, M::TessellationEvaluation, M::Geometry, M::Fragment, M::MeshEXT,
    M::MeshNV, M::IntersectionKHR, M::AnyHitKHR, M::ClosestHitKHR,
];
#[rustfmt::skip]
const VIEWS: &[M] = &[
    M::Vertex, M::TessellationControl, M::TessellationEvaluation, M::Geometry, M::Fragment,
    M::MeshEXT, M::MeshNV, M::TaskEXT, M::TaskNV, M::RayGenerationKHR, M::IntersectionKHR,
    M::AnyHitKHR, M::ClosestHitKHR, M::MissKHR, M::CallableKHR,
];

const ROWS: &[(B, Row)] = {
    use Arrayed::{Anywhere, InMesh};
    use spvasm_grammar::{Capability as C, ExecutionMode as X};
    &[
        // Vertices and primitives.
        (
            B::Position,
            both(VERTICES, &VEC4, [4318, 4320, 4321])
                .per_vertex()
                .directed(&[written_by(SOURCES, 4319)]),
        ),
        (
            B::PointSize,
            both(VERTICES, &F32, [4314, 4316, 4317])
                .per_vertex()
                .directed(&[written_by(VERTEX, 4315)]),
        ),
        (
            B::ClipDistance,
            both(GRAPHICS, &F32_ARRAY, [4187, 4190, 4191])
                .per_vertex()
                .directed(&[written_by(SOURCES, 4188), read_by(FRAGMENT, 4189)]),
        ),
        (
            B::CullDistance,
            both(GRAPHICS, &F32_ARRAY, [4196, 4199, 4200])
                .per_vertex()
                .directed(&[written_by(SOURCES, 4197), read_by(FRAGMENT, 4198)]),
        ),
        (
            B::PrimitiveId,
            both(PRIMITIVES, &INT32, [4330, NO_VUID, 4337])
                .per_primitive(Anywhere, [10595, 10596, 7040])
                .directed(&[read_by(READ_PRIMITIVES, 4334), written_by(MESH, 4336)])
                .needing(
                    FRAGMENT,
                    &[C::Geometry, C::Tessellation, C::MeshShadingEXT, C::MeshShadingNV],
                    4333,
                ),
        ),
        (
            B::Layer,
            both(LAYERED, &INT32, [4272, NO_VUID, 4276])
                .per_primitive(Anywhere, [10592, 10593, 7039])
                .directed(&[written_by(LAST, 4274), read_by(FRAGMENT, 4275)])
                .needing(EARLY, &[C::ShaderLayer, C::ShaderViewportIndexLayerEXT], 4273),
        ),
        (
            B::ViewportIndex,
            both(LAYERED, &INT32, [4404, NO_VUID, 4408])
                .per_primitive(Anywhere, [10601, 10602, 7060])
                .directed(&[written_by(LAST, 4406), read_by(FRAGMENT, 4407)])
                .needing(EARLY, &[C::ShaderViewportIndex, C::ShaderViewportIndexLayerEXT], 4405),
        ),
        (
            B::PrimitiveShadingRateKHR,
            output(&[M::Vertex, M::Geometry, M::MeshEXT, M::MeshNV], &INT32, 4484)
                .per_primitive(InMesh, [10598, 10599, 7059]),
        ),
        (B::VertexIndex, input(VERTEX, &INT32, 4398)),
        (B::InstanceIndex, input(VERTEX, &INT32, 4263)),
        (B::BaseInstance, input(VERTEX, &INT32, 4181)),
        (B::BaseVertex, input(VERTEX, &INT32, 4184)),
        (
            B::DrawIndex,
            input(&[M::Vertex, M::TaskEXT, M::MeshEXT, M::TaskNV, M::MeshNV], &INT32, 4207),
        ),
        (B::DeviceIndex, input(ALL, &INT32, 4205)),
        (B::ViewIndex, input(VIEWS, &INT32, 4401)),
        (B::InvocationId, input(&[M::TessellationControl, M::Geometry], &INT32, 4257)),
        (
            B::ViewportMaskNV,
            output(
                &[M::Vertex, M::TessellationEvaluation, M::Geometry, M::MeshNV],
                &INT32_ARRAY,
                4409,
            )
            .per_vertex()
            .advisory(),
        ),
        (B::ViewportMaskPerViewNV, output(VERTICES, &INT32_ARRAY, 4412).per_vertex().advisory()),
        (
            B::PositionPerViewNV,
            both(VERTICES, &array(&VEC4, &[]), [4322, 4324, 4325])
                .per_vertex()
                .directed(&[written_by(SOURCES, 4323)])
                .advisory(),
        ),
        // Tessellation.
        (
            B::TessLevelOuter,
            both(TESSELLATION, &array(&F32, &[4]), [4390, NO_VUID, 4393])
                .directed(&[written_by(CONTROL, 4391), read_by(EVALUATION, 4392)]),
        ),
        (
            B::TessLevelInner,
            both(TESSELLATION, &array(&F32, &[2]), [4394, NO_VUID, 4397])
                .directed(&[written_by(CONTROL, 4395), read_by(EVALUATION, 4396)]),
        ),
        (B::TessCoord, input(EVALUATION, &VEC3, 4387)),
        (B::PatchVertices, input(TESSELLATION, &INT32, 4308)),
        // Fragments.
        (B::FragCoord, input(FRAGMENT, &VEC4, 4210)),
        (B::FragDepth, output(FRAGMENT, &F32, 4213).with_mode(X::DepthReplacing, 4216)),
        (B::FragInvocationCountEXT, input(FRAGMENT, &INT32, 4217)),
        (B::FragSizeEXT, input(FRAGMENT, &IVEC2, 4220)),
        (B::FragStencilRefEXT, output(FRAGMENT, &INT, 4223)),
        (B::FrontFacing, input(FRAGMENT, &BOOL, 4229)),
        (B::FullyCoveredEXT, input(FRAGMENT, &BOOL, 4232)),
        (B::HelperInvocation, input(FRAGMENT, &BOOL, 4239)),
        (B::PointCoord, input(FRAGMENT, &VEC2, 4311)),
        (B::SampleId, input(FRAGMENT, &INT32, 4354)),
        (B::SampleMask, both(FRAGMENT, &INT32_ARRAY, [4357, 4358, 4359])),
        (B::SamplePosition, input(FRAGMENT, &VEC2, 4360)),
        (B::ShadingRateKHR, input(FRAGMENT, &INT32, 4490)),
        (B::BaryCoordKHR, input(FRAGMENT, &VEC3, 4154)),
        (B::BaryCoordNoPerspKHR, input(FRAGMENT, &VEC3, 4160)),
        (B::BaryCoordNoPerspAMD, input(FRAGMENT, &VEC2, 4157).advisory()),
        (B::BaryCoordNoPerspCentroidAMD, input(FRAGMENT, &F32.lanes(&[2, 3]), 4163).advisory()),
        (B::BaryCoordNoPerspSampleAMD, input(FRAGMENT, &VEC2, 4166).advisory()),
        (B::BaryCoordPullModelAMD, input(FRAGMENT, &VEC3, 4169).advisory()),
        (B::BaryCoordSmoothAMD, input(FRAGMENT, &VEC2, 4172).advisory()),
        (B::BaryCoordSmoothCentroidAMD, input(FRAGMENT, &VEC2, 4175).advisory()),
        (B::BaryCoordSmoothSampleAMD, input(FRAGMENT, &VEC2, 4178).advisory()),
        (B::TileOffsetQCOM, input(TILES, &UVEC2, 10626)),
        (B::TileDimensionQCOM, input(TILES, &U32.lanes(&[3]), 10629)),
        (B::TileApronSizeQCOM, input(TILES, &UVEC2, 10632)),
        // Workgroups and subgroups. `WorkgroupSize` is a constant, and has a rule of its own.
        (B::GlobalInvocationId, input(WORKGROUP_STAGES, &IVEC3, 4236)),
        (B::LocalInvocationId, input(WORKGROUP_STAGES, &IVEC3, 4281)),
        (B::LocalInvocationIndex, input(WORKGROUP_STAGES, &INT32, 4284)),
        (B::NumWorkgroups, input(WORKGROUP_STAGES, &IVEC3, 4296)),
        (B::WorkgroupId, input(WORKGROUP_STAGES, &IVEC3, 4422)),
        (B::NumSubgroups, input(WORKGROUP_STAGES, &INT32, 4293).no_member()),
        (B::SubgroupId, input(WORKGROUP_STAGES, &INT32, 4367).no_member()),
        (B::SubgroupEqMask, input(ALL, &IVEC4, 4370).no_member()),
        (B::SubgroupGeMask, input(ALL, &IVEC4, 4372).no_member()),
        (B::SubgroupGtMask, input(ALL, &IVEC4, 4374).no_member()),
        (B::SubgroupLeMask, input(ALL, &IVEC4, 4376).no_member()),
        (B::SubgroupLtMask, input(ALL, &IVEC4, 4378).no_member()),
        (B::SubgroupLocalInvocationId, input(ALL, &INT32, 4380).no_member()),
        (B::SubgroupSize, input(ALL, &INT32, 4382).no_member()),
        (B::SMCountNV, input(ALL, &INT32, 4363)),
        (B::SMIDNV, input(ALL, &INT32, 4365)),
        (B::WarpsPerSMNV, input(ALL, &INT32, 4418)),
        (B::WarpIDNV, input(ALL, &INT32, 4420)),
        (B::CoreCountARM, input(ALL, &INT32, 7595)),
        (B::CoreMaxIDARM, input(ALL, &INT32, 7597)),
        (B::CoreIDARM, input(ALL, &INT32, 7599)),
        (B::WarpMaxIDARM, input(ALL, &INT32, 7601)),
        (B::WarpIDARM, input(ALL, &INT32, 7603)),
        (B::ShaderIndexAMDX, input(ALL, &INT32, 9175).advisory()),
        (B::RemainingRecursionLevelsAMDX, input(ALL, &INT32, NO_VUID).advisory()),
        // Meshes.
        (
            B::CullPrimitiveEXT,
            output(MESH, &BOOL, 7034).per_primitive(Anywhere, [7036, 10589, 7038]),
        ),
        (
            B::PrimitivePointIndicesEXT,
            output(MESH, &INT32_ARRAY, 7042).with_stage_vuid(7041).with_mode(X::OutputPoints, 7042),
        ),
        (
            B::PrimitiveLineIndicesEXT,
            output(MESH, &array(&IVEC2, &[]), 7048)
                .with_stage_vuid(7047)
                .with_mode(X::OutputLinesEXT, 7048),
        ),
        (
            B::PrimitiveTriangleIndicesEXT,
            output(MESH, &array(&IVEC3, &[]), 7054)
                .with_stage_vuid(7053)
                .with_mode(X::OutputTrianglesEXT, 7054),
        ),
        (
            B::ClipDistancePerViewNV,
            output(MESH_NV, &array(&F32_ARRAY, &[]), 4192)
                .with_type_vuid(4195)
                .per_vertex()
                .advisory(),
        ),
        (
            B::CullDistancePerViewNV,
            output(MESH_NV, &array(&F32_ARRAY, &[]), 4201)
                .with_type_vuid(4204)
                .per_vertex()
                .advisory(),
        ),
        (
            B::LayerPerViewNV,
            output(MESH_NV, &INT32_ARRAY, 4277).with_type_vuid(4280).per_vertex().advisory(),
        ),
        (B::MeshViewCountNV, input(&[M::MeshNV, M::TaskNV], &INT32, 4287).advisory()),
        (B::MeshViewIndicesNV, input(&[M::MeshNV, M::TaskNV], &INT32_ARRAY, 4290).advisory()),
        (B::PrimitiveCountNV, output(MESH_NV, &INT32, 4327).advisory()),
        (B::PrimitiveIndicesNV, output(MESH_NV, &INT32_ARRAY, 4338).advisory()),
        (B::TaskCountNV, output(&[M::TaskNV], &INT32, 4384).advisory()),
        // Ray tracing.
        (B::LaunchIdKHR, input(LAUNCHED, &IVEC3, 4266)),
        (B::LaunchSizeKHR, input(LAUNCHED, &IVEC3, 4269)),
        (B::CullMaskKHR, input(RAYS, &INT32, 6735)),
        (B::IncomingRayFlagsKHR, input(RAYS, &INT32, 4248)),
        (B::RayTmaxKHR, input(RAYS, &F32, 4348)),
        (B::RayTminKHR, input(RAYS, &F32, 4351)),
        (B::WorldRayDirectionKHR, input(RAYS, &VEC3, 4428)),
        (B::WorldRayOriginKHR, input(RAYS, &VEC3, 4431)),
        (B::CurrentRayTimeNV, input(RAYS, &F32, 4942).advisory()),
        (B::InstanceCustomIndexKHR, input(OBJECTS, &INT32, 4251)),
        (B::InstanceId, input(OBJECTS, &INT32, 4254)),
        (B::ObjectRayDirectionKHR, input(OBJECTS, &VEC3, 4299)),
        (B::ObjectRayOriginKHR, input(OBJECTS, &VEC3, 4302)),
        (B::ObjectToWorldKHR, input(OBJECTS, &matrix(&VEC3, &[4]), 4305)),
        (B::WorldToObjectKHR, input(OBJECTS, &matrix(&VEC3, &[4]), 4434)),
        (B::RayGeometryIndexKHR, input(OBJECTS, &INT32, 4345)),
        (B::HitKindKHR, input(HITS, &INT32, 4242)),
        (B::HitTNV, input(HITS, &F32, 4245)),
        (B::HitTriangleVertexPositionsKHR, input(HITS, &array(&VEC3, &[3]), 8747)),
        (B::HitIsSphereNV, input(HITS, &BOOL, 10513).advisory()),
        (B::HitIsLSSNV, input(HITS, &BOOL, 10516).advisory()),
        (B::HitSpherePositionNV, input(HITS, &VEC3, 10519).advisory()),
        (B::HitSphereRadiusNV, input(HITS, &F32, 10522).advisory()),
        (B::HitLSSPositionsNV, input(HITS, &array(&VEC3, &[2]), 10525).advisory()),
        (B::HitLSSRadiiNV, input(HITS, &array(&F32, &[2]), 10528).advisory()),
        (B::ClusterIDNV, input(HITS, &INT32, 10531).advisory()),
        (
            B::HitMicroTriangleVertexPositionsNV,
            input(HITS, &array(&VEC3, &[3]), NO_VUID).advisory(),
        ),
        (
            B::HitMicroTriangleVertexBarycentricsNV,
            input(HITS, &array(&VEC2, &[3]), NO_VUID).advisory(),
        ),
        // Descriptor heaps.
        (B::SamplerHeapEXT, usual(&[S::UniformConstant], ALL, &ANY, 11239).no_member()),
        (B::ResourceHeapEXT, usual(&[S::UniformConstant], ALL, &ANY, 11241).no_member()),
    ]
};

pub(super) fn row(builtin: B) -> Option<&'static Row> {
    ROWS.iter().find(|(listed, _)| *listed == builtin).map(|(_, row)| row)
}

/// The VUID of the length of a mesh's array of indices.
pub(super) fn indices_length(builtin: B) -> Option<Vuid> {
    match builtin {
        B::PrimitivePointIndicesEXT => Some(7046),
        B::PrimitiveLineIndicesEXT => Some(7052),
        B::PrimitiveTriangleIndicesEXT => Some(7058),
        _ => None,
    }
}

/// A VUID's whole name, or nothing for [`NO_VUID`].
pub(super) fn vuid(builtin: B, number: Vuid) -> String {
    match number {
        NO_VUID => String::new(),
        4333 => "VUID-PrimitiveId-Fragment-04333".into(),
        _ => format!("VUID-{builtin}-{builtin}-{number:05}"),
    }
}
