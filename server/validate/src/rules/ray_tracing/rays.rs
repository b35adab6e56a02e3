//! The constants that describe a ray: its flags, its ends and its time.

use spvasm_grammar::RayFlags as F;

use crate::rules::prelude::*;
use crate::rules::values::sources::known_scalars;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::TraceRayKHR], |cx, inst| ray(cx, inst, &PIPELINE)),
    check(&[Op::TraceRayMotionNV], |cx, inst| ray(cx, inst, &MOTION)),
    check(&[Op::RayQueryInitializeKHR], |cx, inst| ray(cx, inst, &QUERY)),
    check(&[Op::HitObjectTraceRayNV, Op::HitObjectTraceRayMotionNV], |cx, inst| {
        ray(cx, inst, &HIT_OBJECT_NV)
    }),
    check(HIT_OBJECT_TRACES, |cx, inst| ray(cx, inst, &HIT_OBJECT)),
    check(&[Op::ReportIntersectionKHR], hit_kind),
    check(&[Op::RayQueryGenerateIntersectionKHR], hit_distance),
];

const HIT_OBJECT_TRACES: &[Op] = &[
    Op::HitObjectTraceRayEXT,
    Op::HitObjectTraceRayMotionEXT,
    Op::HitObjectTraceReorderExecuteEXT,
    Op::HitObjectTraceMotionReorderExecuteEXT,
];

/// Where some instructions have their operands, and the VUIDs of their rules, without
/// `VUID-RuntimeSpirv-`. An empty one cites nothing.
struct Tracer {
    flags_at: usize,
    /// After the origin come Tmin, the direction, Tmax, and in a motion instruction the time.
    origin_at: usize,
    not_finite: &'static str,
    negative: &'static str,
    reversed: &'static str,
    nan: &'static str,
    time: &'static str,
    /// One for each row of [`EXCLUSIVE_FLAGS`].
    flags: [&'static str; 3],
}

const EXCLUSIVE_FLAGS: [&[F]; 3] = [
    &[F::SkipTrianglesKHR, F::SkipAABBsKHR],
    &[F::SkipTrianglesKHR, F::CullBackFacingTrianglesKHR, F::CullFrontFacingTrianglesKHR],
    &[F::OpaqueKHR, F::NoOpaqueKHR, F::CullOpaqueKHR, F::CullNoOpaqueKHR],
];

const PIPELINE: Tracer = Tracer {
    flags_at: 1,
    origin_at: 6,
    not_finite: "OpTraceRayKHR-06355",
    negative: "OpTraceRayKHR-06356",
    reversed: "OpTraceRayKHR-06357",
    nan: "OpTraceRayKHR-06358",
    time: "",
    flags: ["OpTraceRayKHR-06552", "OpTraceRayKHR-06892", "OpTraceRayKHR-06893"],
};
const MOTION: Tracer = Tracer {
    flags_at: 1,
    origin_at: 6,
    not_finite: "OpTraceRayMotionNV-06361",
    negative: "OpTraceRayMotionNV-06362",
    reversed: "OpTraceRayMotionNV-06363",
    nan: "OpTraceRayMotionNV-06364",
    time: "OpTraceRayMotionNV-06366",
    flags: ["", "", ""],
};
const QUERY: Tracer = Tracer {
    flags_at: 2,
    origin_at: 4,
    not_finite: "OpRayQueryInitializeKHR-06348",
    negative: "OpRayQueryInitializeKHR-06349",
    reversed: "OpRayQueryInitializeKHR-06350",
    nan: "OpRayQueryInitializeKHR-06351",
    time: "",
    flags: [
        "OpRayQueryInitializeKHR-06889",
        "OpRayQueryInitializeKHR-06890",
        "OpRayQueryInitializeKHR-06891",
    ],
};
const HIT_OBJECT_NV: Tracer = Tracer {
    flags_at: 2,
    origin_at: 7,
    not_finite: "OpHitObjectTraceRayNV-07705",
    negative: "OpHitObjectTraceRayNV-07706",
    reversed: "OpHitObjectTraceRayNV-07707",
    nan: "OpHitObjectTraceRayNV-07708",
    time: "OpHitObjectTraceRayNV-07710",
    flags: [
        "OpHitObjectTraceRayNV-07712",
        "OpHitObjectTraceRayNV-07713",
        "OpHitObjectTraceRayNV-07714",
    ],
};
const HIT_OBJECT: Tracer = Tracer {
    flags_at: 2,
    origin_at: 7,
    not_finite: "OpHitObjectTraceRayEXT-11878",
    negative: "OpHitObjectTraceRayEXT-11879",
    reversed: "OpHitObjectTraceRayEXT-11880",
    nan: "OpHitObjectTraceRayEXT-11881",
    time: "OpHitObjectTraceRayEXT-11882",
    flags: [
        "OpHitObjectTraceRayEXT-11883",
        "OpHitObjectTraceRayEXT-11884",
        "OpHitObjectTraceRayEXT-11885",
    ],
};

/// A warning that an operand's value is wrong. `fault` follows its name in the sentence.
fn warn<'a>(cx: &Cx<'a>, code: Code, arg: Arg<'a>, fault: &str, vuid: &str) {
    let warning = cx.warning(code, arg, format!("{} {fault}", cx.show_arg(arg))).defined(arg);
    if vuid.is_empty() || !cx.is_vulkan() {
        warning.section("SPV_KHR_ray_tracing").emit();
    } else {
        warning.vuid(format!("VUID-RuntimeSpirv-{vuid}")).emit();
    }
}

fn known_floats<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> impl Iterator<Item = f64> {
    known_scalars(cx, arg)
        .into_iter()
        .filter_map(|scalar| Some(scalar.ty()?.format()?.to_f64(scalar.bits()?)))
}

fn ray<'a>(cx: &Cx<'a>, inst: &'a Inst, tracer: &Tracer) -> Checked {
    flags(cx, inst.required(tracer.flags_at)?, tracer).keep_going();
    if !cx.is_vulkan() {
        return Ok(());
    }
    let origin = inst.required(tracer.origin_at)?;
    let near = origin.required_next()?;
    let direction = near.required_next()?;
    let far = direction.required_next()?;
    let any = |arg, test: fn(f64) -> bool| known_floats(cx, arg).any(test);
    let wrong = |arg, fault: &str, vuid| warn(cx, code::RAY_OPERAND, arg, fault, vuid);
    for arg in [origin, near, direction, far] {
        if any(arg, f64::is_nan) {
            wrong(arg, "has a NaN, which no part of a ray can", tracer.nan);
        }
    }
    for arg in [origin, direction] {
        if any(arg, f64::is_infinite) {
            wrong(
                arg,
                "has an infinity, but a ray's origin and direction are finite",
                tracer.not_finite,
            );
        }
    }
    for arg in [near, far] {
        if any(arg, |distance| distance < 0.0) {
            wrong(arg, "is negative, but a distance along a ray cannot be", tracer.negative);
        }
    }
    if let Some(start) = known_floats(cx, near).next()
        && let Some(end) = known_floats(cx, far).next()
        && start > end
        && end >= 0.0
    {
        wrong(near, &format!("is {start}, which is past the ray's end at {end}"), tracer.reversed);
    }
    if inst.name().contains("Motion") {
        let time = far.required_next()?;
        if any(time, |time| !(0.0..=1.0).contains(&time)) {
            wrong(time, "is a ray's time, so it must be from 0 to 1", tracer.time);
        }
    }
    Ok(())
}

fn flags<'a>(cx: &Cx<'a>, arg: Arg<'a>, tracer: &Tracer) -> Checked {
    let bits = F(cx.fixed_int(arg)? as u32);
    for (set, vuid) in EXCLUSIVE_FLAGS.into_iter().zip(tracer.flags) {
        let mut given = set.iter().filter(|&&flag| bits.has(flag));
        if let Some(first) = given.next()
            && let Some(second) = given.next()
        {
            warn(
                cx,
                code::RAY_FLAGS,
                arg,
                &format!("has both `{first}` and `{second}`, which exclude each other"),
                vuid,
            );
            return Err(Stop::Reported);
        }
    }
    let skip = EXCLUSIVE_FLAGS[0].iter().find(|&&flag| bits.has(flag)).or_missing()?;
    let needed = [Capability::RayTraversalPrimitiveCullingKHR];
    let error =
        cx.capability_error(&needed, arg, format_args!("the ray flag `{skip}`")).or_missing()?;
    error.into_warning(code::RAY_FLAGS).section("SPIR-V, Ray Flags").defined(arg).emit_and_stop()
}

fn hit_kind<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = inst.required(1)?;
    let kind = cx.fixed_int(arg)?;
    if kind > 127 && cx.is_vulkan() {
        let fault =
            format!("is {kind}, but the kinds of hit that a shader can report are 0 to 127");
        warn(cx, code::RAY_OPERAND, arg, &fault, "OpReportIntersectionKHR-06998");
    }
    Ok(())
}

/// A hit lies between the ray's ends, neither of which is negative.
fn hit_distance<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = inst.required(1)?;
    let distance = known_floats(cx, arg).next().or_unknown()?;
    if cx.is_vulkan() && (distance < 0.0 || distance.is_nan()) {
        let fault = format!("is {distance}, which is on no ray");
        warn(cx, code::RAY_OPERAND, arg, &fault, "OpRayQueryGenerateIntersectionKHR-06353");
    }
    Ok(())
}
