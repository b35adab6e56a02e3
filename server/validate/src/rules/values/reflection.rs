//! The extended instruction set NonSemantic.ClspvReflection.

use super::extended::{name_of, revision_of};
use crate::rules::prelude::*;

const SET: &str = "NonSemantic.ClspvReflection.";
const LATEST: u32 = 7;

pub(super) const RULES: &[Rule] = &[
    ext_signature(SET, "", VOID, &[]),
    ext_check(SET, "", instruction),
    ext_check(SET, "Kernel", kernel),
];

/// The first revision that has an instruction, by its number, and whether `spirv-val` checks that instruction.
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

fn require_revision(cx: &Cx<'_>, inst: &Inst, since: u32, place: Place, what: &str) -> Option<()> {
    let import = cx.def_of(inst.operands().nth(2)?)?.arg(0)?;
    let Some(revision) = revision_of(cx, inst).filter(|revision| (1..=LATEST).contains(revision))
    else {
        let message = format!("this name must end in a revision of the set, from 1 to {LATEST}");
        return cx
            .error(code::SET_REVISION, import, message)
            .related(inst, "the set is used here")
            .stop();
    };
    if revision >= since {
        return Some(());
    }
    let message = format!("`{what}` needs revision {since} of the set, but {revision} is imported");
    cx.error(code::SET_REVISION, place, message).related(import, "imported here").stop()
}

fn instruction<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let (since, is_checked) = history(inst.row()?.number);
    let checks = || {
        require_revision(cx, inst, since, name_of(inst), inst.name())?;
        inst.args_from(0).try_for_each(|arg| operand(cx, arg))
    };
    require_revision(cx, inst, 1, name_of(inst), inst.name())?;
    if is_checked { checks() } else { cx.leniently(checks) }
}

fn operand<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Option<()> {
    let inst = arg.inst();
    let def = cx.def_of(arg)?;
    let needed = match arg.role()? {
        "Kernel" if inst.name() == "Kernel" => "OpFunction",
        "Kernel" | "Decl" => "Kernel",
        "ArgInfo" => "ArgumentInfo",
        "Variable" => "OpVariable",
        "Name" | "Type Name" | "Attributes" | "Data" | "FormatString" => "OpString",
        _ => "OpConstant",
    };
    if def.name() != needed {
        return cx.wrong_kind(arg, format_args!("the result of `{needed}`")).stop();
    }
    let set = |inst: &Inst| inst.operands().nth(2).and_then(Arg::id);
    if def.is_extended() && set(def) != set(inst) {
        return cx.wrong_kind(arg, "an instruction of its own import of the set").stop();
    }
    if def.op() == Op::Constant { cx.expect(arg, &U32).and(Some(())) } else { Some(()) }
}

fn kernel<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [function, name] = inst.args()?;
    let id = cx.def_of(function).filter(|def| def.op() == Op::Function)?.result()?;
    let entries = || {
        cx.notes(id)
            .iter()
            .filter(|note| note.op() == Op::EntryPoint)
            .filter_map(|note| EntryPoint::new(cx.module, note))
    };
    let Some(first) = entries().next() else {
        return cx.wrong_kind(function, "an entry point").stop();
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
            .stop();
    }
    let text = cx.def_of(name).filter(|def| def.op() == Op::String)?.arg(0)?.string()?;
    if !entries().any(|entry| entry.name == text) {
        let message = format!(
            "{} is \"{text}\", but the entry point is named \"{}\"",
            cx.show_arg(name),
            first.name
        );
        return cx
            .error(code::DEBUG_OPERAND, name, message)
            .related(first.inst, "the entry point")
            .stop();
    }
    require_revision(cx, inst, 5, inst.arg(2)?.into(), "NumArguments")
}
