//! The ray-tracing pipeline's instructions.

use ExecutionModel as E;

use crate::rules::prelude::*;

pub(super) const SCENE: Pattern = opaque(Op::TypeAccelerationStructureKHR);
pub(super) const VEC3: Pattern = F32.lanes(&[3]).vector();
pub(super) const TRANSFORM: Pattern = matrix(&VEC3, &[4]);
pub(super) const TRIANGLE: Pattern = array(&VEC3, &[3]);
/// The stages that can trace a ray.
pub(in crate::rules) const TRACING: &[ExecutionModel] =
    &[E::RayGenerationKHR, E::ClosestHitKHR, E::MissKHR];
pub(super) const PAYLOADS: &[StorageClass] =
    &[StorageClass::RayPayloadKHR, StorageClass::IncomingRayPayloadKHR];

const ADDRESS: Pattern = any_of(&[UINT.bits(&[64]), U32.lanes(&[2]).vector()]);

pub(super) const RULES: &[Rule] = &[
    signature(
        &[Op::TraceRayKHR],
        SKIP,
        &[SCENE, INT32, INT32, INT32, INT32, INT32, VEC3, F32, VEC3, F32],
    ),
    signature(&[Op::ReportIntersectionKHR], BOOL, &[F32, U32]),
    signature(&[Op::ExecuteCallableKHR], SKIP, &[U32]),
    signature(&[Op::ConvertUToAccelerationStructureKHR], SCENE, &[ADDRESS]),
    advice(
        &[Op::TraceNV],
        SKIP,
        &[SCENE, INT32, INT32, INT32, INT32, INT32, VEC3, F32, VEC3, F32, INT32],
    ),
    advice(
        &[Op::TraceMotionNV, Op::TraceRayMotionNV],
        SKIP,
        &[SCENE, INT32, INT32, INT32, INT32, INT32, VEC3, F32, VEC3, F32, F32],
    ),
    advice(&[Op::ExecuteCallableNV], SKIP, &[INT32, INT32]),
    advice(&[Op::FetchMicroTriangleVertexPositionNV], VEC3, &[SCENE, INT32, INT32, INT32]),
    advice(
        &[Op::FetchMicroTriangleVertexBarycentricNV],
        F32.lanes(&[2]).vector(),
        &[SCENE, INT32, INT32, INT32],
    ),
    check(&[Op::TraceRayKHR], |cx, inst| {
        cx.staged(inst, TRACING);
        flags(cx, inst.arg(1)?);
        variable_in(cx, inst.arg(10)?, PAYLOADS)
    }),
    check(&[Op::ExecuteCallableKHR], |cx, inst| {
        cx.staged(inst, &[E::RayGenerationKHR, E::ClosestHitKHR, E::MissKHR, E::CallableKHR]);
        variable_in(
            cx,
            inst.arg(1)?,
            &[StorageClass::CallableDataKHR, StorageClass::IncomingCallableDataKHR],
        )
    }),
    check(&[Op::ReportIntersectionKHR], |cx, inst| cx.staged(inst, &[E::IntersectionKHR])),
    check(&[Op::IgnoreIntersectionKHR, Op::TerminateRayKHR], |cx, inst| {
        cx.staged(inst, &[E::AnyHitKHR])
    }),
    check(&[Op::IgnoreIntersectionNV, Op::TerminateRayNV], |cx, inst| {
        cx.leniently(|| cx.staged(inst, &[E::AnyHitKHR]))
    }),
    Rule::Exempt(
        &[
            Op::TypeAccelerationStructureKHR,
            Op::TypeRayQueryKHR,
            Op::TypeHitObjectNV,
            Op::TypeHitObjectEXT,
        ],
        "they have no operands",
    ),
];

/// An operand that must be a whole variable, in one of some storage classes.
pub(super) fn variable_in(cx: &Cx<'_>, arg: Arg<'_>, classes: &[StorageClass]) -> Option<()> {
    let (_, class) = cx.defined_by(arg, &[Op::Variable])?.find::<StorageClass>()?;
    if classes.contains(&class) {
        Some(())
    } else {
        cx.wrong_type(arg, format!("a variable in {}", either(classes))).stop()
    }
}

/// Ray flags are an id, so the grammar cannot say what their bits need.
pub(super) fn flags(cx: &Cx<'_>, arg: Arg<'_>) -> Option<()> {
    let flags = RayFlags(cx.int(arg.id()?)? as u32);
    if flags.has(RayFlags::ForceOpacityMicromap2StateEXT) {
        cx.require(
            &[Capability::RayTracingOpacityMicromapEXT],
            arg,
            format_args!("the ray flag `{}`", RayFlags::ForceOpacityMicromap2StateEXT),
        )?;
    }
    Some(())
}
