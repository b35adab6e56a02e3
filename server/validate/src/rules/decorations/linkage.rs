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
    let linkage = cx.decoration(id, Decoration::LinkageAttributes);
    let refuse = |found: Decorated<'_>, fault: &str| {
        let error = cx.error(code::LINKAGE, found.arg, format!("{} {fault}", cx.show(id)));
        error.related(inst.name_place(), "the function")
    };
    match (linkage, lacks_body(cx.after(inst))) {
        (Some(found), _) if cx.notes(id).iter().any(|note| note.op() == Op::EntryPoint) => {
            refuse(found, "is an entry point, so it cannot be imported or exported").emit_and_stop()
        }
        (Some(found), true) if !is_import(found) => {
            refuse(found, "has no body, so its linkage must be `Import`").emit_and_stop()
        }
        (Some(found), false) if is_import(found) => {
            refuse(found, "has a body, so it cannot be imported").emit_and_stop()
        }
        (None, true) => missing_decoration(
            cx,
            inst,
            None,
            "LinkageAttributes",
            "with `Import`, since it has no body",
        )?
        .emit_and_stop(),
        _ => Ok(()),
    }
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
    let initializer = target.required(if target.op() == Op::Variable { 1 } else { 2 })?;
    let message =
        format!("{} is imported, so it cannot have an initializer", cx.show(target.result_id()?));

    cx.error(code::LINKAGE, initializer, message)
        .tolerated_if(target.op() != Op::Variable, departures::IMPORTED_UNTYPED_VARIABLES)
        .related(found.arg, "it is imported here")
        .emit_and_stop()
}
