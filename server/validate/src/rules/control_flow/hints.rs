//! Controls of functions, loops and branches that contradict themselves.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Function], function),
    check(&[Op::LoopMerge], loop_counts),
    check(&[Op::BranchConditional], weights),
];

fn function<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, control) = inst.enumerant::<FunctionControl>()?;
    if !(control.has(FunctionControl::Inline) && control.has(FunctionControl::DontInline)) {
        return Ok(());
    }
    cx.warning(code::FUNCTION_CONTROL, arg, "`Inline` and `DontInline` exclude each other")
        .section("SPIR-V, Function Control")
        .emit_and_stop()
}

fn loop_counts<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, control) = inst.enumerant::<LoopControl>()?;
    let warn = |message: String| {
        cx.warning(code::BRANCH_HINT, arg, message).section("SPIR-V, Loop Control").emit_and_stop()
    };
    let has_length = control.has(LoopControl::DependencyLength);
    if has_length && control.has(LoopControl::DependencyInfinite) {
        return warn("`DependencyInfinite` and `DependencyLength` exclude each other".into());
    }
    if !(control.has(LoopControl::MinIterations) && control.has(LoopControl::MaxIterations)) {
        return Ok(());
    }
    let min_arg = arg.following().nth(usize::from(has_length)).or_missing()?;
    let min = min_arg.required_word()?;
    let max = min_arg.required_next()?.required_word()?;
    if min > max {
        return warn(format!("no loop runs at least {min} and at most {max} times"));
    }
    Ok(())
}

fn weights<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let first = inst.required(3)?;
    let second = first.required_next()?;
    if first.required_word()?.checked_add(second.required_word()?).is_some() {
        return Ok(());
    }
    cx.warning(code::BRANCH_HINT, second, "the sum of the weights must fit in 32 bits")
        .section("SPIR-V, OpBranchConditional")
        .emit_and_stop()
}
