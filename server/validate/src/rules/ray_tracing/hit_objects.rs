//! Hit objects and the reordering of invocations, of both NVIDIA's extension and the multi-vendor
//! one.

use super::pipeline::{PAYLOADS, SCENE, TRACING, TRANSFORM, TRIANGLE, VEC3, variable_in};
use super::queries::QUERY;
use crate::rules::prelude::*;

pub(super) const NV: Pattern = pointer_to(&opaque(Op::TypeHitObjectNV));
const EXT: Pattern = pointer_to(&opaque(Op::TypeHitObjectEXT));
const HANDLE: Pattern = INT32.lanes(&[2]).vector();

/// Each row is `Opcode | Opcode: RESULT, [ARGUMENTS];`. The opcodes get that signature, and the
/// rule [`shared`].
macro_rules! rows {
    ($($($op:ident)|+: $result:expr, [$($arg:expr),*];)*) => {
        &[
            $(signature(&[$(Op::$op),+], $result, &[$($arg),*]),)*
            check(&[$($(Op::$op),+),*], shared),
        ]
    };
}

pub(super) const RULES: &[Rule] = rows! {
    HitObjectIsEmptyNV | HitObjectIsHitNV | HitObjectIsMissNV: BOOL, [NV];
    HitObjectIsEmptyEXT | HitObjectIsHitEXT | HitObjectIsMissEXT: BOOL, [EXT];
    HitObjectIsSphereHitNV | HitObjectIsLSSHitNV: BOOL, [NV];
    HitObjectGetHitKindNV | HitObjectGetPrimitiveIndexNV | HitObjectGetGeometryIndexNV
        | HitObjectGetInstanceIdNV | HitObjectGetInstanceCustomIndexNV
        | HitObjectGetShaderBindingTableRecordIndexNV: INT32, [NV];
    HitObjectGetClusterIdNV: INT32, [NV];
    HitObjectGetHitKindEXT | HitObjectGetPrimitiveIndexEXT | HitObjectGetGeometryIndexEXT
        | HitObjectGetInstanceIdEXT | HitObjectGetInstanceCustomIndexEXT
        | HitObjectGetShaderBindingTableRecordIndexEXT | HitObjectGetRayFlagsEXT: INT32, [EXT];
    HitObjectGetCurrentTimeNV | HitObjectGetRayTMinNV | HitObjectGetRayTMaxNV: F32, [NV];
    HitObjectGetSphereRadiusNV: F32, [NV];
    HitObjectGetCurrentTimeEXT | HitObjectGetRayTMinEXT | HitObjectGetRayTMaxEXT: F32, [EXT];
    HitObjectGetObjectRayOriginNV | HitObjectGetObjectRayDirectionNV | HitObjectGetWorldRayOriginNV
        | HitObjectGetWorldRayDirectionNV: VEC3, [NV];
    HitObjectGetSpherePositionNV: VEC3, [NV];
    HitObjectGetObjectRayOriginEXT | HitObjectGetObjectRayDirectionEXT
        | HitObjectGetWorldRayOriginEXT | HitObjectGetWorldRayDirectionEXT: VEC3, [EXT];
    HitObjectGetObjectToWorldNV | HitObjectGetWorldToObjectNV: TRANSFORM, [NV];
    HitObjectGetObjectToWorldEXT | HitObjectGetWorldToObjectEXT: TRANSFORM, [EXT];
    HitObjectGetShaderRecordBufferHandleNV: HANDLE, [NV];
    HitObjectGetShaderRecordBufferHandleEXT: HANDLE, [EXT];
    HitObjectGetLSSPositionsNV: array(&VEC3, &[2]), [NV];
    HitObjectGetLSSRadiiNV: array(&F32, &[2]), [NV];
    HitObjectGetIntersectionTriangleVertexPositionsEXT: TRIANGLE, [EXT];
    HitObjectRecordEmptyNV | HitObjectExecuteShaderNV | HitObjectGetAttributesNV: SKIP, [NV];
    HitObjectRecordEmptyEXT | HitObjectExecuteShaderEXT | HitObjectGetAttributesEXT: SKIP, [EXT];
    HitObjectSetShaderBindingTableRecordIndexEXT: SKIP, [EXT, INT32];
    HitObjectRecordFromQueryEXT: SKIP, [EXT, QUERY, INT32, SKIP, U32];
    HitObjectRecordMissNV: SKIP, [NV, U32, VEC3, F32, VEC3, F32];
    HitObjectRecordMissEXT | HitObjectRecordMissMotionEXT:
        SKIP, [EXT, INT32, U32, VEC3, F32, VEC3, F32, F32];
    HitObjectRecordHitNV:
        SKIP, [NV, SCENE, INT32, INT32, INT32, U32, U32, U32, VEC3, F32, VEC3, F32];
    HitObjectRecordHitWithIndexNV:
        SKIP, [NV, SCENE, INT32, INT32, INT32, U32, U32, VEC3, F32, VEC3, F32];
    HitObjectTraceRayNV: SKIP, [NV, SCENE, INT32, U32, U32, U32, U32, VEC3, F32, VEC3, F32];
    HitObjectTraceRayMotionNV:
        SKIP, [NV, SCENE, INT32, U32, U32, U32, U32, VEC3, F32, VEC3, F32, F32];
    HitObjectTraceRayEXT: SKIP, [EXT, SCENE, INT32, U32, U32, U32, U32, VEC3, F32, VEC3, F32];
    HitObjectTraceRayMotionEXT:
        SKIP, [EXT, SCENE, INT32, U32, U32, U32, U32, VEC3, F32, VEC3, F32, F32];
    HitObjectTraceReorderExecuteEXT:
        SKIP, [EXT, SCENE, INT32, U32, U32, U32, U32, VEC3, F32, VEC3, F32, SKIP, INT32, INT32];
    HitObjectTraceMotionReorderExecuteEXT:
        SKIP, [EXT, SCENE, INT32, U32, U32, U32, U32, VEC3, F32, VEC3, F32, F32, SKIP, INT32,
            INT32];
    HitObjectReorderExecuteShaderEXT: SKIP, [EXT, SKIP, INT32, INT32];
    ReorderThreadWithHitObjectNV: SKIP, [NV, INT32, INT32];
    ReorderThreadWithHitObjectEXT: SKIP, [EXT, INT32, INT32];
    ReorderThreadWithHintNV | ReorderThreadWithHintEXT: SKIP, [INT32, INT32];
};

fn shared<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let reorders = inst.name().contains("Reorder");
    let stages = if reorders { &[ExecutionModel::RayGenerationKHR] } else { TRACING };
    cx.require_stage(inst, stages).keep_going();
    let attributes = if inst.name().ends_with("NV") {
        StorageClass::HitObjectAttributeNV
    } else {
        StorageClass::HitObjectAttributeEXT
    };
    for arg in inst.args_from(0) {
        match arg.role().or_missing()? {
            "Payload" => variable_in(cx, arg, PAYLOADS)?,
            role if role.contains("Attribute") => variable_in(cx, arg, &[attributes])?,
            "Hint" if arg.following().len() != 1 => {
                let message = "a hint needs its number of bits after it";
                return cx.error(code::OPERAND_COUNT, arg, message).emit_and_stop();
            }
            _ => {}
        }
    }
    Ok(())
}
