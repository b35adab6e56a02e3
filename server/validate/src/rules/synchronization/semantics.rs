//! Memory semantics: the order that an atomic or a barrier imposes, and on which storage.

use super::scopes::word_of;
use crate::rules::prelude::*;

const fn union(all: &[MemorySemantics]) -> MemorySemantics {
    match all {
        [first, rest @ ..] => MemorySemantics(first.0 | union(rest).0),
        [] => MemorySemantics::Relaxed,
    }
}

const ACQUIRES: MemorySemantics =
    union(&[MemorySemantics::Acquire, MemorySemantics::AcquireRelease]);
const RELEASES: MemorySemantics =
    union(&[MemorySemantics::Release, MemorySemantics::AcquireRelease]);
const ORDERS: MemorySemantics =
    union(&[ACQUIRES, RELEASES, MemorySemantics::SequentiallyConsistent]);
/// The kinds of storage that Vulkan orders.
const STORAGE: MemorySemantics = union(&[
    MemorySemantics::UniformMemory,
    MemorySemantics::WorkgroupMemory,
    MemorySemantics::ImageMemory,
    MemorySemantics::OutputMemory,
]);

/// Whether Vulkan's rules for semantics apply. Its memory model brings them to any environment.
fn follows_vulkan(cx: &Cx<'_>) -> bool {
    cx.is_vulkan() || cx.features.memory == Some(MemoryModel::Vulkan)
}

/// Checks a memory semantics operand that goes with the scope `memory`.
pub(super) fn semantics(cx: &Cx<'_>, arg: Arg<'_>, memory: Arg<'_>) -> Checked {
    let Some(bits) = word_of(cx, arg)?.map(MemorySemantics) else { return Ok(()) };
    for (flag, needed) in [
        (MemorySemantics::UniformMemory, Capability::Shader),
        (MemorySemantics::OutputMemory, Capability::VulkanMemoryModel),
        (MemorySemantics::MakeAvailable, Capability::VulkanMemoryModel),
        (MemorySemantics::MakeVisible, Capability::VulkanMemoryModel),
        (MemorySemantics::Volatile, Capability::VulkanMemoryModel),
    ] {
        if bits.has(flag) {
            cx.require(&[needed], arg, format_args!("the memory semantics `{flag}`")).keep_going();
        }
    }
    let op = arg.inst().op();
    let vulkan = follows_vulkan(cx);
    let is_ordered = bits.has(ORDERS);
    let is_atomic = arg.inst().name().starts_with("OpAtomic");
    let is_within_invocation = cx.int_at(memory) == Some(Scope::Invocation.0.into());
    if (bits.0 & ORDERS.0).count_ones() > 1 {
        let why = "there can be only one memory order";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-10865"), why);
    }
    if vulkan && bits.has(MemorySemantics::SequentiallyConsistent) {
        let why = "the strongest order in Vulkan is `AcquireRelease`";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-10866"), why);
    }
    if matches!(op, Op::AtomicStore | Op::AtomicFlagClear) && bits.has(ACQUIRES) {
        let why = "a store cannot acquire";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-10867"), why);
    }
    if op == Op::AtomicLoad && bits.has(RELEASES) {
        let why = "a load cannot release";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-10868"), why);
    }
    if vulkan && op == Op::MemoryBarrier && !is_ordered {
        let why = "a memory barrier must acquire or release";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-10869"), why);
    }
    if vulkan && is_ordered && !bits.has(STORAGE) {
        let why = "an order needs storage to apply to: `UniformMemory`, `WorkgroupMemory`, \
            `ImageMemory` or `OutputMemory`";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-10870"), why);
    }
    if vulkan && !is_ordered && bits.has(STORAGE) {
        let why = "storage needs an order: `Acquire`, `Release` or `AcquireRelease`";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-10871"), why);
    }
    if bits.has(MemorySemantics::MakeAvailable) && !bits.has(RELEASES) {
        let why = "`MakeAvailable` needs `Release` or `AcquireRelease`";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-10872"), why);
    }
    if bits.has(MemorySemantics::MakeVisible) && !bits.has(ACQUIRES) {
        let why = "`MakeVisible` needs `Acquire` or `AcquireRelease`";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-10873"), why);
    }
    if bits.has(MemorySemantics::Volatile) && !is_atomic {
        let why = "only an atomic can be `Volatile`";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-13551"), why);
    }
    if vulkan && op == Op::ControlBarrierArriveEXT && bits.has(ACQUIRES) {
        let why = "arriving at a barrier can only release";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-13556"), why);
    }
    if vulkan && op == Op::ControlBarrierWaitEXT && bits.has(RELEASES) {
        let why = "waiting at a barrier can only acquire";
        return refuse(cx, arg, bits, standalone!("MemorySemantics-13557"), why);
    }
    if vulkan && is_within_invocation && is_ordered {
        let why = "the scope `Invocation` has nothing to order, so it must be relaxed";
        return refuse(cx, arg, bits, standalone!("None-04641"), why);
    }
    Ok(())
}

fn fixed_semantics(cx: &Cx<'_>, arg: Arg<'_>) -> Checked<MemorySemantics> {
    let word = u32::try_from(cx.fixed_int(arg)?).ok().or_unknown()?;
    Ok(MemorySemantics(word))
}

/// A comparison that fails is only a load, and may promise no more than one that succeeds.
pub(super) fn unequal_semantics(cx: &Cx<'_>, unequal: Arg<'_>, equal: Arg<'_>) -> Checked {
    let bits = fixed_semantics(cx, unequal)?;
    if bits.has(RELEASES) {
        let why = "a comparison that fails only loads, so it cannot release";
        return refuse(cx, unequal, bits, standalone!("UnequalMemorySemantics-10875"), why);
    }
    let other = fixed_semantics(cx, equal)?;
    let extra = MemorySemantics(bits.0 & !other.0);
    let is_stronger = extra.has(MemorySemantics::SequentiallyConsistent)
        || (bits.has(MemorySemantics::Acquire) && !other.has(ORDERS));
    let vulkan = follows_vulkan(cx);
    if is_stronger {
        let why = "its order cannot be stronger than that for equal values";
        return refuse(cx, unequal, bits, standalone!("UnequalMemorySemantics-10876"), why);
    }
    if vulkan && extra.has(STORAGE) {
        let why = "it cannot name storage that the semantics for equal values lack";
        return refuse(cx, unequal, bits, standalone!("UnequalMemorySemantics-10877"), why);
    }
    if extra.has(MemorySemantics::MakeVisible) {
        let why = "`MakeVisible` must then be in the semantics for equal values too";
        return refuse(cx, unequal, bits, standalone!("UnequalMemorySemantics-10878"), why);
    }
    if bits.has(MemorySemantics::Volatile) != other.has(MemorySemantics::Volatile) {
        let why = "both semantics must be `Volatile`, or neither";
        return refuse(cx, unequal, bits, standalone!("UnequalMemorySemantics-10879"), why);
    }
    Ok(())
}

/// Reports wrong semantics. `why` follows "but".
#[cold]
fn refuse(
    cx: &Cx<'_>,
    arg: Arg<'_>,
    bits: MemorySemantics,
    vuid: &'static str,
    why: &str,
) -> Checked {
    let message = format!("{} is `{bits}`, but {why}", cx.show_arg(arg));
    cx.error(code::MEMORY_SEMANTICS, arg, message).vuid(vuid).defined(arg).emit_and_stop()
}
