//! Calls that pass one variable for two parameters, which the callee takes to be apart.

use spvasm_semantics::written;

use crate::rules::memory::pointers::origin;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::FunctionCall], arguments)];

/// How many access chains in a row are followed from a parameter.
const DEEPEST_CHAIN: usize = 4;
/// Only so many arguments are compared, each with each.
const MOST_ARGUMENTS: usize = 32;

fn arguments<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    for (later_at, later) in inst.args_from(1).take(MOST_ARGUMENTS).enumerate() {
        let mut earlier = inst.args_from(1).take(later_at);
        if let Some(earlier_at) = earlier.position(|other| other.id() == later.id())
            && cx.type_of_value(later)?.is_pointer()
        {
            passed_twice(cx, later, earlier_at, later_at).keep_going();
        }
    }
    Ok(())
}

/// What a function does through a pointer parameter.
#[derive(Default)]
struct Usage {
    reads: bool,
    writes: bool,
}

impl Usage {
    fn of<'a>(cx: &Cx<'a>, parameter: &'a Inst) -> Usage {
        let mut usage = Usage::default();
        let is_derived = |pointer: Arg<'_>| origin(cx, pointer) == Some(parameter);
        let mut pointers: Vec<Id> = parameter.result().into_iter().collect();
        for _ in 0..DEEPEST_CHAIN {
            for user in cx.mentioning(std::mem::take(&mut pointers)) {
                usage.writes |= written(cx.module, user).is_some_and(is_derived);
                usage.reads |= user.op() == Op::Load;
                if matches!(user.op(), Op::AccessChain | Op::InBoundsAccessChain) {
                    pointers.extend(user.result());
                }
            }
        }
        usage
    }

    fn clashes_with(&self, other: &Usage) -> bool {
        if self.writes { other.reads || other.writes } else { self.reads && other.writes }
    }
}

fn parameter_at<'a>(cx: &Cx<'a>, header: &Inst, position: usize) -> Checked<&'a Inst> {
    let is_before_body = |inst: &&Inst| !matches!(inst.op(), Op::Label | Op::FunctionEnd);
    let head = cx.below(header.key()).take_while(is_before_body);
    head.filter(|inst| inst.op() == Op::FunctionParameter).nth(position).or_missing()
}

/// OpenCL's memory model takes parameters to alias unless they say otherwise.
fn may_alias(cx: &Cx<'_>, parameter: &Inst) -> bool {
    let Some(id) = parameter.result() else { return true };
    match cx.features.memory {
        Some(MemoryModel::OpenCL) => !cx.has_decoration(id, Decoration::Restrict),
        _ => cx.has_decoration(id, Decoration::Aliased),
    }
}

fn passed_twice<'a>(cx: &Cx<'a>, argument: Arg<'a>, first_at: usize, second_at: usize) -> Checked {
    let header = cx.definition(argument.inst().required(0)?)?;
    let first = parameter_at(cx, header, first_at)?;
    let second = parameter_at(cx, header, second_at)?;
    if may_alias(cx, first) && may_alias(cx, second) {
        return Ok(());
    }
    if !Usage::of(cx, first).clashes_with(&Usage::of(cx, second)) {
        return Ok(());
    }
    let message = format!(
        "{} is passed as both {} and {}, one of which is written, but they are not declared to \
         alias",
        cx.show_arg(argument),
        cx.show(first.result_id()?),
        cx.show(second.result_id()?)
    );
    cx.warning(code::ALIASED_ARGUMENTS, argument, message)
        .section("SPIR-V, Aliasing")
        .declared(first)
        .declared(second)
        .emit_and_stop()
}
