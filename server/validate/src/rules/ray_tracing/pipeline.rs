//! The ray-tracing pipeline's instructions.

use crate::rules::prelude::*;

pub(super) const SCENE: Pattern = opaque(Op::TypeAccelerationStructureKHR);
pub(super) const VEC3: Pattern = F32.lanes(&[3]).vector();
pub(super) const TRANSFORM: Pattern = matrix(&VEC3, &[4]);
pub(super) const TRIANGLE: Pattern = array(&VEC3, &[3]);
/// The stages that can trace a ray.
pub(crate) const TRACING: &[ExecutionModel] =
    &[ExecutionModel::RayGenerationKHR, ExecutionModel::ClosestHitKHR, ExecutionModel::MissKHR];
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
    check(&[Op::TraceRayKHR], trace_ray),
    check(&[Op::ExecuteCallableKHR], execute_callable),
    check(&[Op::ReportIntersectionKHR], |cx, inst| {
        cx.require_stage(inst, &[ExecutionModel::IntersectionKHR])
    }),
    check(&[Op::IgnoreIntersectionKHR, Op::TerminateRayKHR], only_in_any_hit),
    check(&[Op::IgnoreIntersectionNV, Op::TerminateRayNV], |cx, inst| {
        cx.leniently(departures::VENDOR_INSTRUCTIONS, || only_in_any_hit(cx, inst))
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

fn trace_ray<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ray_flags = inst.required(1)?;
    let payload = inst.required(10)?;
    cx.require_stage(inst, TRACING).keep_going();
    flags(cx, ray_flags).keep_going();
    variable_in(cx, payload, PAYLOADS)
}

fn execute_callable<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const CALLING: &[ExecutionModel] = &[
        ExecutionModel::RayGenerationKHR,
        ExecutionModel::ClosestHitKHR,
        ExecutionModel::MissKHR,
        ExecutionModel::CallableKHR,
    ];
    let [_index, data] = inst.required_args()?;
    cx.require_stage(inst, CALLING).keep_going();
    variable_in(cx, data, &[StorageClass::CallableDataKHR, StorageClass::IncomingCallableDataKHR])
}

fn only_in_any_hit<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    cx.require_stage(inst, &[ExecutionModel::AnyHitKHR])
}

/// An operand that must be a whole variable, in one of some storage classes.
pub(crate) fn variable_in(cx: &Cx<'_>, arg: Arg<'_>, classes: &[StorageClass]) -> Checked {
    let (_, class) = cx.defined_by(arg, &[Op::Variable])?.enumerant::<StorageClass>()?;
    if classes.contains(&class) {
        return Ok(());
    }
    cx.wrong_type(arg, format!("a variable in {}", either(classes))).emit_and_stop()
}

/// Ray flags are an id, so the grammar cannot say what their bits need.
pub(super) fn flags(cx: &Cx<'_>, arg: Arg<'_>) -> Checked {
    let flags = RayFlags(cx.fixed_int(arg)? as u32);
    let micromap = RayFlags::ForceOpacityMicromap2StateKHR;
    if flags.has(micromap) {
        let what = format_args!("the ray flag `{micromap}`");
        cx.require(&[Capability::RayTracingOpacityMicromapKHR], arg, what)?;
    }
    Ok(())
}
