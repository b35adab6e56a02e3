//! The core's debug instructions.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::MemberName], member_name),
    check(&[Op::Line], |cx, inst| cx.defined_by(inst.required(0)?, &[Op::String]).map(drop)),
    check(&[Op::Source], |cx, inst| {
        cx.leniently(departures::SOURCE_FILE, || cx.defined_by(inst.required(2)?, &[Op::String]))
            .map(drop)
    }),
    check(&[Op::SourceContinued], continued),
    Rule::Exempt(&[Op::Name], "anything may have a name"),
    Rule::Exempt(
        &[Op::String, Op::SourceExtension, Op::ModuleProcessed, Op::NoLine],
        "it names no id",
    ),
];

fn member_name<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [ty, member] = inst.required_args()?;
    let count = cx.defined_by(ty, &[Op::TypeStruct])?.args_from(0).len();
    let index = member.required_word()?;
    if index as usize >= count {
        let message = format!(
            "index {index} is out of range: {} has {}, counted from 0",
            cx.show_arg(ty),
            counted(count, "member")
        );
        cx.error(code::COMPOSITE_INDEX, member, message).defined(ty).emit();
    }
    Ok(())
}

fn continued<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let follows =
        |last: &Inst| !last.is_whole() || matches!(last.op(), Op::Source | Op::SourceContinued);
    if !cx.before(inst).next().is_some_and(follows) {
        let message = "`OpSourceContinued` must come right after the `OpSource` that it continues";
        return cx.error(code::MISPLACED, inst, message).emit_and_stop();
    }
    Ok(())
}
