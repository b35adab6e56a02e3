//! The extended instruction set NonSemantic.ClspvReflection.

use super::common::{import_of, is_newer_than_grammar, name_of, revision_of, set_of};
use crate::rules::prelude::*;

const SET: &str = "NonSemantic.ClspvReflection.";
const LATEST: u32 = 7;
/// The last revision whose instructions `spirv-val` checks.
const LAST_CHECKED: u32 = 5;

pub(super) const RULES: &[Rule] = &[
    ext_signature(SET, "", VOID, &[]),
    ext_check(SET, "", instruction),
    ext_check(SET, "Kernel", kernel),
];

/// The first revision that has the instruction with a number.
fn first_revision(number: u32) -> u32 {
    match number {
        0..=24 => 1,
        25 => 2,
        26..=33 => 3,
        34..=35 => 4,
        36..=40 => 5,
        41 => 6,
        _ => 7,
    }
}

fn require_revision(cx: &Cx<'_>, inst: &Inst, since: u32, place: Place, what: &str) -> Checked {
    let import = import_of(cx, inst)?;
    let Some(revision) = revision_of(cx, inst).filter(|revision| (1..=LATEST).contains(revision))
    else {
        let message = format!("this name must end in a revision of the set, from 1 to {LATEST}");
        return cx
            .error(code::SET_REVISION, import, message)
            .related(inst, "the set is used here")
            .emit_and_stop();
    };
    if revision >= since {
        return Ok(());
    }
    let message = format!("`{what}` needs revision {since} of the set, but {revision} is imported");
    cx.error(code::SET_REVISION, place, message).related(import, "imported here").emit_and_stop()
}

fn instruction<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let since = first_revision(inst.row().or_poisoned()?.number);
    let checks = || {
        require_revision(cx, inst, since, name_of(inst), inst.name())?;
        for arg in inst.args_from(0) {
            operand(cx, arg)?;
        }
        Ok(())
    };
    // An import without a valid revision is an error, whichever instruction uses it.
    require_revision(cx, inst, 1, name_of(inst), inst.name())?;
    if since <= LAST_CHECKED { checks() } else { cx.leniently(departures::LATE_REFLECTION, checks) }
}

fn operand<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Checked {
    let inst = arg.inst();
    let def = cx.definition(arg)?;
    if is_newer_than_grammar(cx, def) {
        return Ok(());
    }
    let needed = match arg.role().or_missing()? {
        "Kernel" if inst.name() == "Kernel" => "OpFunction",
        "Kernel" | "Decl" => "Kernel",
        "ArgInfo" => "ArgumentInfo",
        "Variable" => "OpVariable",
        "Name" | "Type Name" | "Attributes" | "Data" | "FormatString" => "OpString",
        _ => "OpConstant",
    };
    if def.name() != needed {
        return cx.wrong_kind(arg, format_args!("the result of `{needed}`")).emit_and_stop();
    }
    let set = |inst: &Inst| set_of(inst).and_then(Arg::id);
    if def.is_extended() && set(def) != set(inst) {
        return cx.wrong_kind(arg, "an instruction of its own import of the set").emit_and_stop();
    }
    if def.op() == Op::Constant {
        cx.expect(arg, &U32)?;
    }
    Ok(())
}

fn kernel<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [function, name] = inst.required_args()?;
    let def = cx.definition(function)?;
    if def.op() != Op::Function {
        return Ok(());
    }
    let id = def.result_id()?;
    let entries = || {
        cx.notes(id)
            .iter()
            .filter(|note| note.op() == Op::EntryPoint)
            .filter_map(|note| EntryPoint::new(cx.module, note))
    };
    let Some(first) = entries().next() else {
        return cx.wrong_kind(function, "an entry point").emit_and_stop();
    };
    if let Some(other) = entries().find(|entry| entry.model != ExecutionModel::GLCompute) {
        let message = format!(
            "{} is a `{}` entry point, but a kernel must be `GLCompute`",
            cx.show(id),
            other.model
        );
        return cx
            .error(code::WRONG_STAGE, function, message)
            .related(other.inst, "the entry point")
            .emit_and_stop();
    }
    let string = cx.definition(name)?;
    if string.op() != Op::String {
        return Ok(());
    }
    let text = string.required(0)?.string().or_missing()?;
    if !entries().any(|entry| entry.name == text) {
        let message = format!(
            "{} is \"{text}\", but the entry point is named \"{}\"",
            cx.show_arg(name),
            first.name
        );
        return cx
            .error(code::DEBUG_OPERAND, name, message)
            .related(first.inst, "the entry point")
            .emit_and_stop();
    }
    require_revision(cx, inst, 5, inst.required(2)?.into(), "NumArguments")
}
