//! Bindless handles to images and samplers.

use crate::rules::prelude::*;

const HANDLE: Pattern = any_of(&[INT.bits(&[32, 64]), INT32.lanes(&[2])]);

pub(super) const RULES: &[Rule] = &[
    advice(
        &[Op::ConvertUToImageNV, Op::ConvertHandleToImageINTEL],
        opaque(Op::TypeImage),
        &[HANDLE],
    ),
    advice(
        &[Op::ConvertUToSamplerNV, Op::ConvertHandleToSamplerINTEL],
        opaque(Op::TypeSampler),
        &[HANDLE],
    ),
    advice(
        &[Op::ConvertUToSampledImageNV, Op::ConvertHandleToSampledImageINTEL],
        opaque(Op::TypeSampledImage),
        &[HANDLE],
    ),
    advice(&[Op::ConvertImageToUNV], HANDLE, &[opaque(Op::TypeImage)]),
    advice(&[Op::ConvertSamplerToUNV], HANDLE, &[opaque(Op::TypeSampler)]),
    advice(&[Op::ConvertSampledImageToUNV], HANDLE, &[opaque(Op::TypeSampledImage)]),
];
