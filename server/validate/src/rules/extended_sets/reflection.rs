//! The extended instruction set NonSemantic.ClspvReflection.

use super::common::{is_newer_than_grammar, name_of, revision_of};
use crate::rules::prelude::*;

const SET: &str = "NonSemantic.ClspvReflection.";
const LATEST: u32 = 7;

pub(super) const RULES: &[Rule] = &[
    ext_signature(SET, "", VOID, &[]),
    ext_check(SET, "", instruction),
    ext_check(SET, "Kernel", kernel),
];

/// The first revision that has an instruction, by its number, and whether `spirv-val` checks that
/// instruction.
fn history(number: u32) -> (u32, bool) {
    match number {
        0..=24 => (1, true),
        25 => (2, true),
        26..=33 => (3, true),
        34..=35 => (4, true),
        36..=40 => (5, true),
        41 => (6, false),
        _ => (7, false),
    }
}

fn require_revision(cx: &Cx<'_>, inst: &Inst, since: u32, place: Place, what: &str) -> Checked {
    let import = cx.definition(inst.operands().nth(2).or_missing()?)?.required(0)?;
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
    let (since, is_checked) = history(inst.row().or_poisoned()?.number);
    let checks = || {
        require_revision(cx, inst, since, name_of(inst), inst.name())?;
        for arg in inst.args_from(0) {
            operand(cx, arg)?;
        }
        Ok(())
    };
    require_revision(cx, inst, 1, name_of(inst), inst.name())?;
    if is_checked { checks() } else { cx.leniently(departures::LATE_REFLECTION, checks) }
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
    let set = |inst: &Inst| inst.operands().nth(2).and_then(Arg::id);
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
    let text = cx
        .def_of(name)
        .filter(|def| def.op() == Op::String)
        .or_missing()?
        .required(0)?
        .string()
        .or_missing()?;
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
