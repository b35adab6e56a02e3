//! What variables carry: no value at all, or a constant that leaves an instruction undefined.

use std::cell::RefCell;

use spvasm_semantics::folding::Folder;
use spvasm_semantics::variables::{
    Effect, UnwrittenUse, functions_with_variables, stored_constants, unwritten_uses,
};
use spvasm_semantics::{Chunk, Db, Module};

use super::constants::check_constants;
use super::indexes::{check_chain, is_physical};
use crate::finding::Finding;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Module(variables)];

const CODES: [Code; 4] = [
    code::UNWRITTEN_VARIABLE,
    code::INDEX_OUT_OF_RANGE,
    code::UNDEFINED_OPERAND,
    code::INVALID_POINTER,
];

fn variables(cx: &Cx<'_>) -> Checked {
    if !CODES.into_iter().any(|code| cx.wants(code)) {
        return Ok(());
    }
    for &function in functions_with_variables(cx.db(), cx.id()) {
        cx.adopt(variable_findings(cx.db(), function));
    }
    Ok(())
}

#[salsa::tracked(returns(deref))]
fn variable_findings(db: &dyn Db, function: Function) -> Vec<Finding> {
    let cx = Cx::new(Module::new(db, function.module(db)), None);
    cx.function.set(Some(function));
    for found in unwritten_uses(db, function) {
        report_unwritten(&cx, &found);
    }
    check_stored_constants(&cx, function);
    cx.into_findings()
}

fn report_unwritten(cx: &Cx<'_>, found: &UnwrittenUse) {
    let effect = match found.effect {
        Effect::Memory => "is written to a buffer or an image",
        Effect::Output => "is written to an output",
        Effect::Branch => "decides a branch",
        Effect::Address => "is used as an index or an address",
        Effect::Query => "is used as a ray query",
        Effect::Result => "is returned",
    };
    let part = if found.is_partial { "a part of " } else { "" };
    let message = format!(
        "{part}{} is read before anything has written it, and its value {effect}",
        cx.show(found.variable)
    );
    let warning =
        cx.warning(code::UNWRITTEN_VARIABLE, found.read, message).section("SPIR-V, OpVariable");
    let warning = warning.related(found.place, format!("the value {effect} here"));
    match cx.def(found.variable) {
        Some(variable) => warning.declared(variable).emit(),
        None => warning.emit(),
    }
}

/// Every rule that asks for constants, the one for logical access chains among them.
fn check_with<'a>(cx: &Cx<'a>, folder: &Folder<'a, '_>, inst: &'a Inst) -> Checked {
    if !matches!(inst.op(), Op::AccessChain | Op::InBoundsAccessChain) {
        return check_constants(cx, folder, inst);
    }
    let is_fixed = |index: Arg<'_>| cx.def_of(index).is_none_or(|def| def.op() == Op::Constant);
    if inst.args_from(1).all(is_fixed) || is_physical(cx, cx.type_of_result(inst)?) {
        return Ok(());
    }
    check_chain(cx, folder, inst, inst)
}

/// An instruction whose rule asked what a load gives.
#[derive(PartialEq, Eq)]
struct Question {
    load: Id,
    asker: Inst,
}

/// The rules for instructions know nothing of variables, so that they do not run again with the
/// graph. This notes where they would like to, and most edits leave it equal.
#[salsa::tracked(returns(deref))]
fn questions(db: &dyn Db, chunk: Chunk) -> Vec<Question> {
    let cx = Cx::new(Module::new(db, chunk.module(db)), Some(chunk));
    let mut questions = Vec::new();
    let loads = RefCell::new(Vec::new());
    let note = |load: &Inst| {
        loads.borrow_mut().extend(load.result());
        None
    };
    let folder = Folder::with_loads(cx.module, &note);
    for inst in chunk.code(db).iter().filter(|inst| inst.is_whole()) {
        check_with(&cx, &folder, inst).keep_going();
        let asked = loads.take().into_iter();
        questions.extend(asked.map(|load| Question { load, asker: inst.clone() }));
    }
    questions
}

fn check_stored_constants(cx: &Cx<'_>, function: Function) {
    let db = cx.db();
    let constants = stored_constants(db, function);
    if constants.is_empty() {
        return;
    }
    let constant_of = |load: &Inst| constants.get(&load.result()?).copied();
    let folder = Folder::with_loads(cx.module, &constant_of);
    let all = function.chunks(db).iter().flat_map(|&chunk| questions(db, chunk));
    let answered = all.filter(|question| constants.contains_key(&question.load));
    let mut askers: Vec<&Inst> = answered.map(|question| &question.asker).collect();
    askers.dedup();
    askers.retain(|inst| function.keys(db).contains(&inst.key()));
    for inst in askers {
        check_with(cx, &folder, inst).keep_going();
    }
}
