//! Hints to the optimizer, lifetimes, sizes and the clock.

use super::shapes::ALL_SAME;
use crate::rules::memory::pointers::typed_pointer;
use crate::rules::prelude::*;
use crate::rules::synchronization::scopes::scope;

const LOCAL: Pattern = pointer_in(&[StorageClass::Function], &ANY);
const TICKS: Pattern = any_of(&[UINT.bits(&[64]), U32.vector().lanes(&[2])]);

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::AssumeTrueKHR], SKIP, &[BOOL]),
    signature(&[Op::ExpectKHR], any_of(&[INTS, BOOLS]), ALL_SAME),
    advice(&[Op::FreezeKHR], ANY, ALL_SAME),
    advice(&[Op::ArithmeticFenceEXT], FLOATS, ALL_SAME),
    advice(&[Op::SizeOf], INT32, &[]),
    signature(&[Op::ReadClockKHR], TICKS, &[]),
    check(&[Op::ReadClockKHR], clock),
    signature(&[Op::LifetimeStart, Op::LifetimeStop], SKIP, &[LOCAL]),
    check(&[Op::LifetimeStart, Op::LifetimeStop], typed_pointer),
    check(&[Op::LifetimeStart, Op::LifetimeStop], lifetime_size),
    Rule::Exempt(&[Op::Nop], "it does nothing"),
];

fn lifetime_size<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_pointer, size] = inst.required_args()?;
    if size.word() == Some(0) {
        return Ok(());
    }
    cx.require(&[Capability::Addresses], size, "a size other than 0")
}

fn clock<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [arg] = inst.required_args()?;
    let scope = scope(cx, arg)?.or_missing()?;
    let allowed: &[Scope] = match cx.target.env.api {
        Api::Vulkan => &[Scope::Subgroup, Scope::Device],
        Api::OpenCl | Api::OpenClEmbedded => &[Scope::Subgroup, Scope::Workgroup, Scope::Device],
        Api::Universal | Api::OpenGl => return Ok(()),
    };
    if !allowed.contains(&scope) {
        let message = format!(
            "{} is `{scope}`, but a clock's scope is {}",
            cx.show_arg(arg),
            either(allowed)
        );
        cx.error(code::OPERAND_KIND, arg, message)
            .vuid(standalone!("OpReadClockKHR-04652"))
            .by_target()
            .emit();
    }
    Ok(())
}
