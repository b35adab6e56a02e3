//! Ray queries.

use super::pipeline::{SCENE, TRANSFORM, TRIANGLE, VEC3, flags};
use crate::rules::prelude::*;

pub(super) const QUERY: Pattern = pointer_to(&opaque(Op::TypeRayQueryKHR));
/// A query, and whether its candidate or its committed intersection is meant.
const INTERSECTION: &[Pattern] = &[QUERY, INT32.constant()];

pub(super) const RULES: &[Rule] = &[
    signature(
        &[Op::RayQueryInitializeKHR],
        SKIP,
        &[QUERY, SCENE, INT32, INT32, VEC3, F32, VEC3, F32],
    ),
    check(&[Op::RayQueryInitializeKHR], |cx, inst| flags(cx, inst.required(2)?)),
    signature(&[Op::RayQueryTerminateKHR, Op::RayQueryConfirmIntersectionKHR], SKIP, &[QUERY]),
    signature(&[Op::RayQueryGenerateIntersectionKHR], SKIP, &[QUERY, F32]),
    signature(
        &[Op::RayQueryProceedKHR, Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR],
        BOOL,
        &[QUERY],
    ),
    signature(&[Op::RayQueryGetRayTMinKHR], F32, &[QUERY]),
    signature(&[Op::RayQueryGetRayFlagsKHR], INT32, &[QUERY]),
    signature(
        &[Op::RayQueryGetWorldRayDirectionKHR, Op::RayQueryGetWorldRayOriginKHR],
        VEC3,
        &[QUERY],
    ),
    signature(
        &[
            Op::RayQueryGetIntersectionFrontFaceKHR,
            Op::RayQueryIsSphereHitNV,
            Op::RayQueryIsLSSHitNV,
        ],
        BOOL,
        INTERSECTION,
    ),
    signature(
        &[
            Op::RayQueryGetIntersectionTKHR,
            Op::RayQueryGetIntersectionSphereRadiusNV,
            Op::RayQueryGetIntersectionLSSHitValueNV,
        ],
        F32,
        INTERSECTION,
    ),
    signature(
        &[
            Op::RayQueryGetIntersectionTypeKHR,
            Op::RayQueryGetIntersectionInstanceCustomIndexKHR,
            Op::RayQueryGetIntersectionInstanceIdKHR,
            Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
            Op::RayQueryGetIntersectionGeometryIndexKHR,
            Op::RayQueryGetIntersectionPrimitiveIndexKHR,
            Op::RayQueryGetIntersectionClusterIdNV,
        ],
        INT32,
        INTERSECTION,
    ),
    signature(
        &[
            Op::RayQueryGetIntersectionObjectRayDirectionKHR,
            Op::RayQueryGetIntersectionObjectRayOriginKHR,
            Op::RayQueryGetIntersectionSpherePositionNV,
        ],
        VEC3,
        INTERSECTION,
    ),
    signature(
        &[Op::RayQueryGetIntersectionBarycentricsKHR],
        F32.lanes(&[2]).vector(),
        INTERSECTION,
    ),
    signature(
        &[Op::RayQueryGetIntersectionObjectToWorldKHR, Op::RayQueryGetIntersectionWorldToObjectKHR],
        TRANSFORM,
        INTERSECTION,
    ),
    signature(&[Op::RayQueryGetIntersectionTriangleVertexPositionsKHR], TRIANGLE, INTERSECTION),
    signature(&[Op::RayQueryGetIntersectionLSSPositionsNV], array(&VEC3, &[2]), INTERSECTION),
    signature(&[Op::RayQueryGetIntersectionLSSRadiiNV], array(&F32, &[2]), INTERSECTION),
];
