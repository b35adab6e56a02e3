//! The extended instruction set GLSL.std.450.

use super::common::name_of;
use crate::rules::memory::pointers::typed_pointer;
use crate::rules::prelude::*;
use crate::rules::values::shapes::{ALL_INTS, ALL_SAME, differ};

const SET: &str = "GLSL.std.450";
const OWN_FLOATS: Pattern = FLOATS.component_of(RESULT);
const SQUARE: Pattern = custom("a square matrix", |ty| {
    ty.op() == Op::TypeMatrix && !differ(ty.count(), ty.element().and_then(Ty::count))
});
const PAIR: Pattern = F32.vector().lanes(&[2]);
const QUAD: Pattern = F32.vector().lanes(&[4]);
const WORDS: Pattern = INT32.vector().lanes(&[2]);
const DOUBLE: Pattern = FLOAT.bits(&[64]);
const EXPONENT: Pattern = INT.bits(&[16, 32]);
const FIRST_MEMBER: &[Pattern] = &[same(RESULT.member(0))];
const INTERPOLATED: Pattern = F32.or_vector().bits(&[16, 32]);

pub(super) const RULES: &[Rule] = &[
    ext_signature(
        SET,
        "Round RoundEven Trunc FAbs FSign Floor Ceil Fract Sqrt InverseSqrt FMin FMax FClamp FMix \
         Step SmoothStep Fma Normalize FaceForward Reflect NMin NMax NClamp",
        FLOATS,
        ALL_SAME,
    ),
    ext_signature(
        SET,
        "Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Pow \
         Exp Log Exp2 Log2",
        FLOATS.bits(&[16, 32]),
        ALL_SAME,
    ),
    ext_signature(SET, "SAbs SSign UMin SMin UMax SMax UClamp SClamp FindILsb", INTS, ALL_INTS),
    ext_signature(SET, "FindSMsb FindUMsb", INT32.or_vector(), ALL_INTS),
    ext_signature(SET, "Determinant", FLOAT, &[matrix(&OWN_FLOATS, &[])]),
    ext_check(SET, "Determinant", square_operand),
    ext_signature(SET, "MatrixInverse", SQUARE, ALL_SAME),
    ext_signature(SET, "Modf", FLOATS, &[same(RESULT), pointer_to(&same(RESULT))]),
    ext_signature(SET, "ModfStruct", structure(&[FLOATS, same(RESULT.member(0))]), FIRST_MEMBER),
    ext_signature(SET, "Frexp", FLOATS, &[same(RESULT), pointer_to(&EXPONENT.lanes_of(RESULT))]),
    ext_signature(
        SET,
        "FrexpStruct",
        structure(&[FLOATS, EXPONENT.lanes_of(RESULT.member(0))]),
        FIRST_MEMBER,
    ),
    ext_check(
        SET,
        "Modf Frexp InterpolateAtCentroid InterpolateAtSample InterpolateAtOffset",
        typed_pointer,
    ),
    ext_check(SET, "Frexp FrexpStruct", short_exponent),
    ext_signature(SET, "Ldexp", FLOATS, &[same(RESULT), INT.lanes_of(RESULT)]),
    ext_signature(SET, "PackSnorm4x8 PackUnorm4x8", INT32, &[QUAD]),
    ext_signature(SET, "PackSnorm2x16 PackUnorm2x16 PackHalf2x16", INT32, &[PAIR]),
    ext_signature(SET, "PackDouble2x32", DOUBLE, &[WORDS]),
    ext_signature(SET, "UnpackSnorm4x8 UnpackUnorm4x8", QUAD, &[INT32]),
    ext_signature(SET, "UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16", PAIR, &[INT32]),
    ext_signature(SET, "UnpackDouble2x32", WORDS, &[DOUBLE]),
    ext_signature(SET, "Length Distance", FLOAT, &[OWN_FLOATS, OWN_FLOATS.lanes_of(arg(0))]),
    ext_signature(SET, "Cross", FLOAT.vector().lanes(&[3]), ALL_SAME),
    ext_signature(SET, "Refract", FLOATS, &[same(RESULT), same(RESULT), FLOAT]),
    ext_signature(SET, "InterpolateAtCentroid", INTERPOLATED, &[]),
    ext_signature(SET, "InterpolateAtSample", INTERPOLATED, &[SKIP, INT32]),
    ext_signature(
        SET,
        "InterpolateAtOffset",
        INTERPOLATED,
        &[SKIP, FLOAT.bits(&[16, 32]).vector().lanes(&[2])],
    ),
    ext_check(SET, "InterpolateAtCentroid InterpolateAtSample InterpolateAtOffset", interpolate),
    ext_check(SET, "IMix", reserved),
];

fn square_operand<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [matrix] = inst.required_args()?;
    cx.expect(matrix, &SQUARE)?;
    Ok(())
}

fn reserved<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let message = "`IMix` is reserved, and no version has it";
    cx.error(code::VERSION, name_of(inst), message).help("use `OpSelect`").emit_and_stop()
}

/// `Frexp` writes its exponent through a pointer, and `FrexpStruct` gives it as a member.
fn short_exponent<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, exponent) = match inst.arg(1) {
        Some(pointer) => (pointer, cx.value(pointer)?.pointee().or_poisoned()?),
        None => (inst.result_type_arg()?, cx.type_of_result(inst)?.member(1).or_poisoned()?),
    };
    let width = exponent.width().or_missing()?;
    if width != 16 || cx.has_extension("SPV_AMD_gpu_shader_int16") {
        return Ok(());
    }
    cx.wrong_type(arg, "one with a 32-bit exponent").emit_and_stop()
}

fn interpolate<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const INPUT: Pattern = pointer_in(&[StorageClass::Input], &same(RESULT));
    cx.only_in(&[ExecutionModel::Fragment], name_of(inst), format_args!("`{}`", inst.name()))
        .keep_going();
    if !cx.has_extension("SPV_AMD_gpu_shader_half_float") {
        cx.expect_result(inst, &F32.or_vector())?;
        if inst.name() == "InterpolateAtOffset" {
            cx.expect(inst.required(1)?, &PAIR)?;
        }
    }
    // Compilers of HLSL pass the loaded value, and legalization puts the pointer in its place.
    let [interpolant] = inst.required_args()?;
    let mut pointer = interpolant;
    if cx.options.before_hlsl_legalization
        && let Some(def) = cx.def_of(interpolant)
        && def.op() == Op::Load
    {
        pointer = def.required(0)?;
    }
    if !cx.matches(inst, &INPUT, cx.value(pointer)?) {
        cx.wrong_type(interpolant, cx.describe(inst, &INPUT)).emit();
    }
    Ok(())
}
