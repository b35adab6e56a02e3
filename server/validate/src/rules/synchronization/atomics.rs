//! Atomic instructions.

use super::scopes::memory_scope;
use super::semantics::{semantics, unequal_semantics};
use crate::rules::prelude::*;

const VALUE: Pattern = same(RESULT);
const TARGET: Pattern = pointer_to(&VALUE);
const FLAG: Pattern = custom("a pointer to a 32-bit integer", |ty| {
    ty.op() == Op::TypePointer
        && ty.pointee().is_none_or(|flag| flag.is_int() && flag.width() == Some(32))
});
const HALVES: Pattern = FLOAT.bits(&[16]).lanes(&[2, 4]);

const COUNTING: &[Op] = &[Op::AtomicIIncrement, Op::AtomicIDecrement];
const COMPARING: &[Op] = &[Op::AtomicCompareExchange, Op::AtomicCompareExchangeWeak];
const FLOATING: &[Op] = &[Op::AtomicFAddEXT, Op::AtomicFMinEXT, Op::AtomicFMaxEXT];
#[rustfmt::skip]
const INTEGER: &[Op] = &[
    Op::AtomicIAdd, Op::AtomicISub, Op::AtomicSMin, Op::AtomicUMin, Op::AtomicSMax, Op::AtomicUMax,
    Op::AtomicAnd, Op::AtomicOr, Op::AtomicXor,
];

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::AtomicLoad], NUMBER, &[TARGET]),
    signature(&[Op::AtomicStore], SKIP, &[pointer_to(&NUMBER), SKIP, SKIP, same(arg(0).pointee())]),
    signature(&[Op::AtomicExchange], any_of(&[NUMBER, HALVES]), &[TARGET, SKIP, SKIP, VALUE]),
    signature(COMPARING, INT, &[TARGET, SKIP, SKIP, SKIP, VALUE, VALUE]),
    signature(COUNTING, INT, &[TARGET]),
    signature(INTEGER, INT, &[TARGET, SKIP, SKIP, VALUE]),
    signature(FLOATING, any_of(&[FLOAT, HALVES]), &[TARGET, SKIP, SKIP, VALUE]),
    signature(&[Op::AtomicFlagTestAndSet], BOOL, &[FLAG]),
    signature(&[Op::AtomicFlagClear], SKIP, &[FLAG]),
    check(
        &[
            Op::AtomicLoad,
            Op::AtomicStore,
            Op::AtomicExchange,
            Op::AtomicFlagTestAndSet,
            Op::AtomicFlagClear,
        ],
        atomic,
    ),
    check(COMPARING, atomic),
    check(COUNTING, atomic),
    check(INTEGER, atomic),
    check(FLOATING, atomic),
];

fn atomic<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [pointer, memory, ordering] = inst.required_args()?;
    storage_class(cx, pointer).keep_going();
    data_type(cx, inst).keep_going();
    memory_scope(cx, memory).keep_going();
    semantics(cx, ordering, memory)?;
    if !COMPARING.contains(&inst.op()) {
        return Ok(());
    }
    let unequal = inst.required(3)?;
    semantics(cx, unequal, memory)?;
    unequal_semantics(cx, unequal, ordering)
}

/// The capability for an atomic on a type, if it needs one.
fn capability_for(op: Op, ty: Ty<'_>) -> Option<Capability> {
    if ty.encoding().is_some() {
        return None;
    }
    if ty.is_vector() {
        return Some(Capability::AtomicFloat16VectorNV);
    }
    match (op, ty.width()?) {
        (_, 64) if ty.is_int() => Some(Capability::Int64Atomics),
        (Op::AtomicFAddEXT, 16) => Some(Capability::AtomicFloat16AddEXT),
        (Op::AtomicFAddEXT, 32) => Some(Capability::AtomicFloat32AddEXT),
        (Op::AtomicFAddEXT, 64) => Some(Capability::AtomicFloat64AddEXT),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 16) => Some(Capability::AtomicFloat16MinMaxEXT),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 32) => Some(Capability::AtomicFloat32MinMaxEXT),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 64) => Some(Capability::AtomicFloat64MinMaxEXT),
        _ => None,
    }
}

fn data_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let op = inst.op();
    let (place, ty) = match inst.type_arg() {
        Some(result) => (result, cx.type_of_result(inst)?),
        None => {
            let stored = inst.required(3)?;
            (stored, cx.expect(stored, &NUMBER)?)
        }
    };
    let Some(needed) = capability_for(op, ty) else { return Ok(()) };
    let require = || cx.require(&[needed], place, format_args!("`{op}` on {ty}"));
    if ty.is_float() && !cx.has(Capability::Shader) {
        cx.leniently(departures::KERNEL_FLOAT_ATOMICS, require)
    } else {
        require()
    }
}

fn storage_class<'a>(cx: &Cx<'a>, pointer: Arg<'a>) -> Checked {
    const VULKAN: &[StorageClass] = &[
        StorageClass::StorageBuffer,
        StorageClass::Workgroup,
        StorageClass::Uniform,
        StorageClass::Image,
        StorageClass::PhysicalStorageBuffer,
        StorageClass::TaskPayloadWorkgroupEXT,
    ];
    const OPENCL: &[StorageClass] = &[
        StorageClass::CrossWorkgroup,
        StorageClass::Workgroup,
        StorageClass::Function,
        StorageClass::Generic,
    ];
    let class = cx.value(pointer)?.storage().or_missing()?;
    let is_shader = cx.has(Capability::Shader);
    let is_vulkan_shader = cx.is_vulkan() && is_shader;
    let is_allowed = match class {
        _ if is_vulkan_shader => VULKAN.contains(&class),
        StorageClass::Generic if cx.target.is_opencl() => cx.target.env.api_version > Version(1, 2),
        _ if cx.target.is_opencl() => OPENCL.contains(&class),
        StorageClass::Function => !is_shader,
        StorageClass::AtomicCounter => true,
        _ => VULKAN.contains(&class) || OPENCL.contains(&class),
    };
    if is_allowed {
        return Ok(());
    }
    let message =
        format!("{} points into `{class}`, where there are no atomics", cx.show_arg(pointer));
    let mut error = cx.error(code::STORAGE_CLASS, pointer, message).defined(pointer);
    if is_vulkan_shader {
        error = error.vuid(standalone!("None-04686"));
    }
    if cx.target.is_opencl() {
        error = error.by_target();
    }
    error.emit_and_stop()
}
