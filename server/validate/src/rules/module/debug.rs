//! The core's debug instructions.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::MemberName], member_name),
    check(&[Op::Line], line_file),
    check(&[Op::Source], source_file),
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

fn line_file<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [file] = inst.required_args()?;
    cx.defined_by(file, &[Op::String])?;
    Ok(())
}

fn source_file<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_language, _version, file] = inst.required_args()?;
    cx.leniently(departures::SOURCE_FILE, || cx.defined_by(file, &[Op::String]))?;
    Ok(())
}

fn continued<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let may_be_source =
        |other: &Inst| !other.is_whole() || matches!(other.op(), Op::Source | Op::SourceContinued);
    if !cx.before(inst).next().is_some_and(may_be_source) {
        let message = "`OpSourceContinued` must come right after the `OpSource` that it continues";
        return cx.error(code::MISPLACED, inst, message).emit_and_stop();
    }
    Ok(())
}
