//! The extended instruction set OpenCL.std.

use super::common::name_of;
use crate::rules::memory::pointers::typed_pointer;
use crate::rules::prelude::*;
use crate::rules::values::shapes::{ALL_INTS, ALL_SAME};

const SET: &str = "OpenCL.std";
const WRITABLE: &[StorageClass] = &[
    StorageClass::Generic,
    StorageClass::CrossWorkgroup,
    StorageClass::Workgroup,
    StorageClass::Function,
];
const READABLE: &[StorageClass] = &[
    StorageClass::UniformConstant,
    StorageClass::Generic,
    StorageClass::CrossWorkgroup,
    StorageClass::Workgroup,
    StorageClass::Function,
];

const INT32_LIKE: Pattern = INT32.lanes_of(RESULT);
const POINT: Pattern = FLOAT.lanes(&[1, 2, 3, 4]);
const HALF: Pattern = FLOAT.bits(&[16]);
const WIDE: Pattern = FLOAT.bits(&[32, 64]);
const SHUFFLED: Pattern = NUMBER.vector().lanes(&[2, 4, 8, 16]);
const MASK: Pattern = INT.like(RESULT);
const FORMAT: Pattern = any_of(&[INT.bits(&[8]), array(&INT.bits(&[8]), &[])]);

const ON_FLOATS: &str = "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt \
    ceil copysign cos cosh cospi erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod \
    hypot lgamma log log2 log10 log1p logb mad maxmag minmag nextafter pow powr remainder rint \
    round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc half_cos half_divide half_exp \
    half_exp2 half_exp10 half_log half_log2 half_log10 half_powr half_recip half_rsqrt half_sin \
    half_sqrt half_tan native_cos native_divide native_exp native_exp2 native_exp10 native_log \
    native_log2 native_log10 native_powr native_recip native_rsqrt native_sin native_sqrt \
    native_tan fclamp degrees fmax_common fmin_common mix radians step smoothstep sign";
const ON_INTS: &str = "s_abs s_abs_diff s_add_sat u_add_sat s_hadd u_hadd s_rhadd u_rhadd s_clamp \
    u_clamp clz ctz s_mad_hi u_mad_sat s_mad_sat s_max u_max s_min u_min s_mul_hi rotate \
    s_sub_sat u_sub_sat popcount u_abs u_abs_diff u_mul_hi u_mad_hi";
const LOADS: &str = "vloadn vload_half vload_halfn vloada_halfn";
const STORES: &str =
    "vstoren vstore_half vstore_half_r vstore_halfn vstore_halfn_r vstorea_halfn vstorea_halfn_r";

pub(super) const RULES: &[Rule] = &[
    ext_signature(SET, ON_FLOATS, FLOATS, ALL_SAME),
    ext_signature(
        SET,
        "fract modf sincos",
        FLOATS,
        &[same(RESULT), pointer_in(WRITABLE, &same(RESULT))],
    ),
    ext_signature(
        SET,
        "frexp lgamma_r",
        FLOATS,
        &[same(RESULT), pointer_in(WRITABLE, &INT32_LIKE)],
    ),
    ext_signature(
        SET,
        "remquo",
        FLOATS,
        &[same(RESULT), same(RESULT), pointer_in(WRITABLE, &INT32_LIKE)],
    ),
    ext_signature(SET, "ilogb", INT32.or_vector(), &[FLOAT.lanes_of(RESULT)]),
    ext_signature(SET, "ldexp pown rootn", FLOATS, &[same(RESULT), INT32_LIKE]),
    ext_signature(SET, "nan", FLOATS, ALL_INTS),
    ext_signature(SET, ON_INTS, INTS, ALL_SAME),
    ext_signature(
        SET,
        "u_upsample s_upsample",
        INTS.bits(&[16, 32, 64]),
        &[NUMBER.lanes_of(RESULT), same(arg(0))],
    ),
    ext_check(SET, "u_upsample s_upsample", upsample),
    ext_signature(SET, "s_mad24 u_mad24 s_mul24 u_mul24", INT32.or_vector(), ALL_SAME),
    ext_signature(SET, "cross", FLOAT.vector().lanes(&[3, 4]), ALL_SAME),
    ext_signature(
        SET,
        "distance fast_distance length fast_length",
        FLOAT,
        &[POINT.component_of(RESULT), same(arg(0))],
    ),
    ext_signature(SET, "normalize fast_normalize", POINT, ALL_SAME),
    ext_signature(SET, "bitselect", NUMBERS, ALL_SAME),
    ext_signature(SET, "select", NUMBERS, &[same(RESULT), same(RESULT), MASK]),
    ext_signature(
        SET,
        "vloadn",
        NUMBER.vector(),
        &[INT, pointer_in(READABLE, &same(RESULT.scalar()))],
    ),
    ext_signature(SET, "vload_half", FLOAT, &[INT, pointer_in(READABLE, &HALF)]),
    ext_signature(
        SET,
        "vload_halfn vloada_halfn",
        FLOAT.vector(),
        &[INT, pointer_in(READABLE, &HALF)],
    ),
    ext_check(SET, "vloadn vload_halfn vloada_halfn", loaded_count),
    ext_signature(
        SET,
        "vstoren",
        VOID,
        &[NUMBER.vector(), INT, pointer_in(WRITABLE, &same(arg(0).scalar()))],
    ),
    ext_signature(
        SET,
        "vstore_half vstore_half_r",
        VOID,
        &[WIDE, INT, pointer_in(WRITABLE, &HALF)],
    ),
    ext_signature(
        SET,
        "vstore_halfn vstore_halfn_r vstorea_halfn vstorea_halfn_r",
        VOID,
        &[WIDE.vector(), INT, pointer_in(WRITABLE, &HALF)],
    ),
    ext_check(SET, LOADS, size_t::<0>),
    ext_check(SET, STORES, size_t::<1>),
    ext_signature(SET, "shuffle", SHUFFLED, &[SHUFFLED.component_of(RESULT), MASK]),
    ext_signature(SET, "shuffle2", SHUFFLED, &[SHUFFLED.component_of(RESULT), same(arg(0)), MASK]),
    ext_signature(SET, "printf", INT32, &[pointer_in(READABLE, &FORMAT)]),
    ext_check(SET, "printf", format_space),
    ext_signature(
        SET,
        "prefetch",
        VOID,
        &[pointer_in(&[StorageClass::CrossWorkgroup], &NUMBERS), INT],
    ),
    ext_check(SET, "prefetch", size_t::<1>),
    ext_check(SET, "vloadn vstoren prefetch", typed_pointer),
    ext_check(SET, "", vector_sizes),
];

fn vector_sizes<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg =
        if inst.name().starts_with("vstore") { inst.required(0)? } else { inst.result_type_arg()? };
    let lanes = cx.type_at(arg).or_poisoned()?.lanes().or_unknown()?;
    if matches!(lanes, 1..=4 | 8 | 16) {
        return Ok(());
    }
    cx.wrong_type(arg, "a vector of 2, 3, 4, 8 or 16 components").emit_and_stop()
}

fn upsample<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [high] = inst.required_args()?;
    let half = cx.type_of_result(inst)?.width().or_missing()? / 2;
    let ty = cx.value(high)?;
    let is_half_as_wide = ty.width().or_missing()? == half;
    if !is_half_as_wide || !ty.scalar().or_poisoned()?.is_int() {
        let needed = format_args!("{half}-bit integers, half as wide as the result,");
        cx.wrong_type(high, needed)
            .tolerated_if(is_half_as_wide, departures::UPSAMPLED_FLOATS)
            .emit();
    }
    Ok(())
}

fn loaded_count<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let count = inst.required(2)?;
    let ty = cx.type_of_result(inst)?;
    let given = count.required_word()?;
    let needed = ty.lanes().or_unknown()?;
    if given == needed {
        return Ok(());
    }
    let message = format!("this loads {given} components, but the result has {needed}");
    cx.error(code::SHAPE_MISMATCH, count, message)
        .related(inst.result_type_arg()?, ty.to_string())
        .remedy(Remedy::Replace(needed.to_string()))
        .emit_and_stop()
}

/// Requires an argument to be as wide as an address.
fn size_t<'a, const POSITION: usize>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let model = cx.features.addressing.or_missing()?;
    let bits = match model {
        AddressingModel::Physical32 => 32,
        AddressingModel::Physical64 => 64,
        _ => {
            let message = format!(
                "`{}` needs the addressing model `Physical32` or `Physical64`, not `{model}`",
                inst.name()
            );
            let declaration = cx.all(Op::MemoryModel).first().or_missing()?;
            let error = cx.error(code::OPERAND_TYPE, name_of(inst), message);
            return error.related(declaration, "declared here").emit_and_stop();
        }
    };
    let arg = inst.required(POSITION)?;
    let width = cx.value(arg)?.width().or_missing()?;
    if width == bits {
        return Ok(());
    }
    cx.wrong_type(arg, format_args!("a {bits}-bit integer, which is `size_t` under `{model}`,"))
        .emit_and_stop()
}

fn format_space<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const RELAXED: &str = "SPV_EXT_relaxed_printf_string_address_space";
    let [format] = inst.required_args()?;
    let class = cx.value(format)?.storage().or_missing()?;
    if class == StorageClass::UniformConstant || cx.has_extension(RELAXED) {
        return Ok(());
    }
    cx.wrong_type(format, "a pointer in `UniformConstant`")
        .help(format!("the extension `{RELAXED}` allows other storage classes"))
        .remedy(Remedy::Extension(RELAXED))
        .emit_and_stop()
}
