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

/// Reports the first of some rules that is broken. Each has its VUID, and a phrase that follows "but".
fn first_broken(
    cx: &Cx<'_>,
    arg: Arg<'_>,
    bits: MemorySemantics,
    rules: &[(bool, &'static str, &str)],
) -> Checked {
    let Some(&(_, vuid, why)) = rules.iter().find(|rule| rule.0) else { return Ok(()) };
    let message = format!("{} is `{bits}`, but {why}", cx.show_arg(arg));
    cx.error(code::MEMORY_SEMANTICS, arg, message).vuid(vuid).defined(arg).emit_and_stop()
}

/// Checks a memory semantics operand that goes with the scope `memory`.
pub(super) fn semantics(cx: &Cx<'_>, arg: Arg<'_>, memory: Arg<'_>) -> Checked {
    let Some(bits) = word_of(cx, arg)?.map(MemorySemantics) else { return Ok(()) };
    for flag in [
        MemorySemantics::UniformMemory,
        MemorySemantics::OutputMemory,
        MemorySemantics::MakeAvailable,
        MemorySemantics::MakeVisible,
        MemorySemantics::Volatile,
    ] {
        let needed = if flag == MemorySemantics::UniformMemory {
            Capability::Shader
        } else {
            Capability::VulkanMemoryModel
        };
        if bits.has(flag) {
            cx.require(&[needed], arg, format_args!("the memory semantics `{flag}`")).keep_going();
        }
    }
    let op = arg.inst().op();
    let vulkan = follows_vulkan(cx);
    let is_ordered = bits.has(ORDERS);
    let is_atomic = arg.inst().name().starts_with("OpAtomic");
    let is_alone = cx.int_at(memory) == Some(Scope::Invocation.0.into());
    #[rustfmt::skip]
    let rules = [
        ((bits.0 & ORDERS.0).count_ones() > 1, standalone!("MemorySemantics-10865"),
            "there can be only one memory order"),
        (vulkan && bits.has(MemorySemantics::SequentiallyConsistent), standalone!("MemorySemantics-10866"),
            "the strongest order in Vulkan is `AcquireRelease`"),
        (matches!(op, Op::AtomicStore | Op::AtomicFlagClear) && bits.has(ACQUIRES),
            standalone!("MemorySemantics-10867"), "a store cannot acquire"),
        (op == Op::AtomicLoad && bits.has(RELEASES), standalone!("MemorySemantics-10868"), "a load cannot release"),
        (vulkan && op == Op::MemoryBarrier && !is_ordered, standalone!("MemorySemantics-10869"),
            "a memory barrier must acquire or release"),
        (vulkan && is_ordered && !bits.has(STORAGE), standalone!("MemorySemantics-10870"),
            "an order needs storage to apply to: `UniformMemory`, `WorkgroupMemory`, `ImageMemory` or `OutputMemory`"),
        (vulkan && !is_ordered && bits.has(STORAGE), standalone!("MemorySemantics-10871"),
            "storage needs an order: `Acquire`, `Release` or `AcquireRelease`"),
        (bits.has(MemorySemantics::MakeAvailable) && !bits.has(RELEASES), standalone!("MemorySemantics-10872"),
            "`MakeAvailable` needs `Release` or `AcquireRelease`"),
        (bits.has(MemorySemantics::MakeVisible) && !bits.has(ACQUIRES), standalone!("MemorySemantics-10873"),
            "`MakeVisible` needs `Acquire` or `AcquireRelease`"),
        (bits.has(MemorySemantics::Volatile) && !is_atomic, standalone!("MemorySemantics-13551"), "only an atomic can be `Volatile`"),
        (vulkan && op == Op::ControlBarrierArriveINTEL && bits.has(ACQUIRES), standalone!("MemorySemantics-13556"),
            "arriving at a barrier can only release"),
        (vulkan && op == Op::ControlBarrierWaitINTEL && bits.has(RELEASES), standalone!("MemorySemantics-13557"),
            "waiting at a barrier can only acquire"),
        (vulkan && is_alone && is_ordered, standalone!("None-04641"),
            "the scope `Invocation` has nothing to order, so it must be relaxed"),
    ];
    first_broken(cx, arg, bits, &rules)
}

/// A comparison that fails is only a load, and may promise no more than one that succeeds.
pub(super) fn unequal_semantics(cx: &Cx<'_>, unequal: Arg<'_>, equal: Arg<'_>) -> Checked {
    let value = |arg: Arg<'_>| Some(MemorySemantics(cx.int(arg.id()?)?.try_into().ok()?));
    let bits = value(unequal).or_unknown()?;
    let releases = (
        bits.has(RELEASES),
        standalone!("UnequalMemorySemantics-10875"),
        "a comparison that fails only loads, so it cannot release",
    );
    first_broken(cx, unequal, bits, &[releases])?;
    let other = value(equal).or_unknown()?;
    let extra = MemorySemantics(bits.0 & !other.0);
    let is_stronger = extra.has(MemorySemantics::SequentiallyConsistent)
        || bits.has(MemorySemantics::Acquire) && !other.has(ORDERS);
    let vulkan = follows_vulkan(cx);
    #[rustfmt::skip]
    let rules = [
        (is_stronger, standalone!("UnequalMemorySemantics-10876"),
            "its order cannot be stronger than that for equal values"),
        (vulkan && extra.has(STORAGE), standalone!("UnequalMemorySemantics-10877"),
            "it cannot name storage that the semantics for equal values lack"),
        (extra.has(MemorySemantics::MakeVisible), standalone!("UnequalMemorySemantics-10878"),
            "`MakeVisible` must then be in the semantics for equal values too"),
        (bits.has(MemorySemantics::Volatile) != other.has(MemorySemantics::Volatile), standalone!("UnequalMemorySemantics-10879"),
            "both semantics must be `Volatile`, or neither"),
    ];
    first_broken(cx, unequal, bits, &rules)
}
