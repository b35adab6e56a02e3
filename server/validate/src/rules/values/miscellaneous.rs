//! Hints to the optimizer, sizes and the clock.

use super::shapes::*;
use crate::rules::prelude::*;

const TICKS: Pattern = any_of(&[UINT.bits(&[64]), U32.vector().lanes(&[2])]);

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::AssumeTrueKHR], SKIP, &[BOOL]),
    signature(&[Op::ExpectKHR], any_of(&[INTS, BOOLS]), ALL_SAME),
    advice(&[Op::FreezeKHR], ANY, ALL_SAME),
    advice(&[Op::ArithmeticFenceEXT], FLOATS, ALL_SAME),
    advice(&[Op::SizeOf], INT32, &[]),
    signature(&[Op::ReadClockKHR], TICKS, &[]),
    check(&[Op::ReadClockKHR], clock),
    Rule::Exempt(&[Op::Nop], "it does nothing"),
];

fn clock<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [arg] = inst.args()?;
    let scope = Scope(cx.int(arg.id()?)?.try_into().ok()?);
    let allowed: &[Scope] = match cx.target.env.api {
        Api::Vulkan => &[Scope::Subgroup, Scope::Device],
        Api::OpenCl | Api::OpenClEmbedded => &[Scope::Subgroup, Scope::Workgroup, Scope::Device],
        Api::Universal | Api::OpenGl => return Some(()),
    };
    if !allowed.contains(&scope) {
        let message = format!("{} is `{scope}`, but a clock's scope is {}", cx.show_arg(arg), either(allowed));
        cx.error(code::OPERAND_KIND, arg, message).vuid("VUID-StandaloneSpirv-OpReadClockKHR-04652").by_target();
    }
    Some(())
}
