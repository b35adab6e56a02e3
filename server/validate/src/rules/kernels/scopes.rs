//! The scopes and the memory orders that OpenCL has.

use super::environment::has_kernels;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::When(
    has_kernels,
    &[
        check(&[Op::ControlBarrier, Op::MemoryBarrier], barrier),
        class_check("Atomic", atomic),
        class_check("Group", group),
    ],
)];

const SECTION: &str = "OpenCL, Validation Rules";
const GROUPS: &[Scope] = &[Scope::Workgroup, Scope::Subgroup];

fn is_opencl_1_2(cx: &Cx<'_>) -> bool {
    cx.target.is_opencl() && cx.target.env.api_version == Version(1, 2)
}

/// `what` is a phrase, such as "a barrier's execution".
fn scope_among<'a>(cx: &Cx<'a>, arg: Arg<'a>, allowed: &[Scope], what: &str) -> Checked {
    let scope = Scope(cx.fixed_int(arg)? as u32);
    if allowed.contains(&scope) {
        return Ok(());
    }
    let message = format!(
        "{} is `{scope}`, but the scope of {what} is {}",
        cx.show_arg(arg),
        either(allowed)
    );
    cx.warning(code::OPENCL_SCOPE, arg, message).section(SECTION).defined(arg).emit_and_stop()
}

fn order_is<'a>(cx: &Cx<'a>, arg: Arg<'a>, needed: MemorySemantics, what: &str) -> Checked {
    let orders = MemorySemantics::Acquire
        | MemorySemantics::Release
        | MemorySemantics::AcquireRelease
        | MemorySemantics::SequentiallyConsistent;
    let order = MemorySemantics(cx.fixed_int(arg)? as u32 & orders.0);
    if order == needed {
        return Ok(());
    }
    let message =
        format!("{} has the order `{order}`, but that of {what} is `{needed}`", cx.show_arg(arg));
    cx.warning(code::OPENCL_SCOPE, arg, message).section(SECTION).defined(arg).emit_and_stop()
}

fn barrier<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let is_control = inst.op() == Op::ControlBarrier;
    if is_control {
        scope_among(cx, inst.required(0)?, GROUPS, "a barrier's execution").keep_going();
    }
    if !is_opencl_1_2(cx) {
        return Ok(());
    }
    // An extension adds subgroups.
    let memory = inst.required(usize::from(is_control))?;
    scope_among(cx, memory, GROUPS, "a barrier's memory in OpenCL 1.2").keep_going();
    order_is(
        cx,
        memory.required_next()?,
        MemorySemantics::SequentiallyConsistent,
        "a barrier in OpenCL 1.2",
    )
}

fn atomic<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_, memory, semantics] = inst.required_args()?;
    if is_opencl_1_2(cx) {
        scope_among(cx, memory, &[Scope::Device], "an atomic in OpenCL 1.2").keep_going();
        return order_is(cx, semantics, MemorySemantics::Relaxed, "an atomic in OpenCL 1.2");
    }

    scope_among(
        cx,
        memory,
        &[Scope::CrossDevice, Scope::Device, Scope::Workgroup, Scope::Subgroup],
        "an atomic",
    )
}

fn group<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let execution = inst.required(0)?;
    if execution.kind() != Kind::IdScope {
        return Ok(());
    }
    let is_copy = matches!(inst.op(), Op::GroupAsyncCopy | Op::GroupWaitEvents);
    if is_copy {
        return scope_among(cx, execution, &[Scope::Workgroup], "an asynchronous copy");
    }
    scope_among(cx, execution, GROUPS, "a group instruction")
}
