//! What is imported has no definition, and what has none is imported.

use super::wording::missing_decoration;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::Function], declaration)];

fn is_import(found: Decorated<'_>) -> bool {
    found.arg.following().next_back().and_then(Arg::get) == Some(LinkageType::Import)
}

/// Whether a function ends before it has any instruction of a body.
fn lacks_body<'a>(mut after_header: impl Iterator<Item = &'a Inst>) -> bool {
    let is_body =
        |inst: &&Inst| !matches!(inst.op(), Op::FunctionParameter | Op::Line | Op::NoLine);
    after_header.find(is_body).is_some_and(|inst| inst.op() == Op::FunctionEnd)
}

fn declaration<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let id = inst.result_id()?;
    let has_body = !lacks_body(cx.after(inst));
    let Some(linkage) = cx.decoration(id, Decoration::LinkageAttributes) else {
        if has_body {
            return Ok(());
        }
        let why = "with `Import`, since it has no body";
        return missing_decoration(cx, inst, None, "LinkageAttributes", why)?.emit_and_stop();
    };
    let fault = if cx.notes(id).iter().any(|note| note.op() == Op::EntryPoint) {
        "is an entry point, so it cannot be imported or exported"
    } else if !has_body && !is_import(linkage) {
        "has no body, so its linkage must be `Import`"
    } else if has_body && is_import(linkage) {
        "has a body, so it cannot be imported"
    } else {
        return Ok(());
    };
    cx.error(code::LINKAGE, linkage.arg, format!("{} {fault}", cx.show(id)))
        .related(inst.name_place(), "the function")
        .emit_and_stop()
}

/// The rule of `LinkageAttributes` for a variable.
pub(super) fn imported_variable<'a>(
    cx: &Cx<'a>,
    target: &'a Inst,
    found: Decorated<'a>,
) -> Checked {
    let is_global = target.variable_class().or_missing()? != StorageClass::Function;
    if !is_global || !is_import(found) {
        return Ok(());
    }
    let is_typed = target.op() == Op::Variable;
    let initializer = if is_typed { target.arg(1) } else { target.arg(2) };
    let Some(initializer) = initializer else { return Ok(()) };
    let message =
        format!("{} is imported, so it cannot have an initializer", cx.show(target.result_id()?));
    cx.error(code::LINKAGE, initializer, message)
        .tolerated_if(!is_typed, departures::IMPORTED_UNTYPED_VARIABLES)
        .related(found.arg, "it is imported here")
        .emit_and_stop()
}
