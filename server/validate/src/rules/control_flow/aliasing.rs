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
    let arguments = || inst.args_from(1).take(MOST_ARGUMENTS).enumerate();
    for (later_at, later) in arguments() {
        let earlier = arguments().take(later_at).find(|(_, earlier)| earlier.id() == later.id());
        if let Some((earlier_at, _)) = earlier
            && cx.type_of_value(later)?.is_pointer()
        {
            passed_twice(cx, later, [earlier_at, later_at]).keep_going();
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
        self.writes && (other.reads || other.writes) || self.reads && other.writes
    }
}

fn passed_twice<'a>(cx: &Cx<'a>, argument: Arg<'a>, positions: [usize; 2]) -> Checked {
    let header = cx.definition(argument.inst().required(0)?)?;
    let parameter = |position| {
        let before_body = cx
            .below(header.key())
            .take_while(|inst| !matches!(inst.op(), Op::Label | Op::FunctionEnd));
        before_body.filter(|inst| inst.op() == Op::FunctionParameter).nth(position).or_missing()
    };
    let first = parameter(positions[0])?;
    let second = parameter(positions[1])?;
    // OpenCL's memory model takes parameters to alias unless they say otherwise.
    let may_alias = |parameter: &Inst| {
        let Some(id) = parameter.result() else { return true };
        match cx.features.memory {
            Some(MemoryModel::OpenCL) => !cx.has_decoration(id, Decoration::Restrict),
            _ => cx.has_decoration(id, Decoration::Aliased),
        }
    };
    if may_alias(first) && may_alias(second)
        || !Usage::of(cx, first).clashes_with(&Usage::of(cx, second))
    {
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
