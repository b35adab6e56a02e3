//! The hit objects of motion blur, whose operands `spirv-val` leaves unchecked.

use super::hit_objects::NV;
use super::pipeline::{SCENE, TRACING, VEC3};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    advice(&[Op::HitObjectRecordMissMotionNV], SKIP, &[NV, U32, VEC3, F32, VEC3, F32, F32]),
    advice(
        &[Op::HitObjectRecordHitMotionNV],
        SKIP,
        &[NV, SCENE, INT32, INT32, INT32, U32, U32, U32, VEC3, F32, VEC3, F32, F32],
    ),
    advice(
        &[Op::HitObjectRecordHitWithIndexMotionNV],
        SKIP,
        &[NV, SCENE, INT32, INT32, INT32, U32, U32, VEC3, F32, VEC3, F32, F32],
    ),
    check(
        &[
            Op::HitObjectRecordHitMotionNV,
            Op::HitObjectRecordHitWithIndexMotionNV,
            Op::TraceRayMotionNV,
        ],
        |cx, inst| {
            cx.leniently(departures::VENDOR_INSTRUCTIONS, || cx.require_stage(inst, TRACING))
        },
    ),
];
