//! The salsa queries that run the rules.

use spvasm_grammar::Op;
use spvasm_semantics::{Branches, Chunk, Db, Function, FunctionPart, Inst, Module, ModuleId};

use crate::checked::{Checked, KeepGoing, Stop};
use crate::context::Cx;
use crate::departures;
use crate::finding::Finding;
use crate::rules::control_flow::blocks;
use crate::rules::control_flow::demands::{Demands, demands};
use crate::rules::control_flow::dominance::check_dominance;
use crate::rules::module::{availability, encoding, ids, order, syntax};
use crate::table::{OpcodeRules, table};

/// What comes before an instruction's own rules. Those run only if this holds, so they can count
/// on every required operand being there, and on every id being defined.
fn check_basics<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    order::check_section(cx, inst).keep_going();
    if !inst.is_whole() {
        encoding::explain_broken(cx, inst).keep_going();
    }
    blocks::check_position(cx, inst).keep_going();
    ids::check_result(cx, inst);
    if !inst.is_whole() {
        return Err(Stop::Poisoned);
    }
    let uses = ids::check_uses(cx, inst);
    availability::check_availability(cx, inst);
    uses
}

fn run_opcode_rules<'a>(cx: &Cx<'a>, inst: &'a Inst, rules: &OpcodeRules) -> Checked {
    if let Some(signature) = rules.signature {
        signature.check(cx, inst)?;
    }
    for check in &rules.checks {
        check(cx, inst).keep_going();
    }
    for (bit, check) in &rules.conditional {
        if cx.conditions & bit != 0 {
            check(cx, inst).keep_going();
        }
    }
    if let Some(advice) = rules.advice {
        cx.leniently(departures::ADVISED_SIGNATURES, || advice.check(cx, inst)).keep_going();
    }
    Ok(())
}

fn check_instruction<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    check_basics(cx, inst)?;
    let table = table();
    for check in &table.every {
        check(cx, inst).keep_going();
    }
    let Some(row) = inst.row() else { return Ok(()) };
    // `OpExtInst` and `OpSpecConstantOp` have rules of their own, and those of what they name.
    let names_another = row.class.is_empty() || row.op() != inst.op();
    if names_another {
        run_opcode_rules(cx, inst, table.of_op(inst.op()))?;
    }
    let rules = table.of(cx.module, inst);
    if inst.op() == Op::SpecConstantOp && row.class == "Memory" {
        let Some(signature) = rules.signature else { return Ok(()) };
        return cx.leniently(departures::SPEC_CONSTANT_CHAINS, || signature.check(cx, inst));
    }
    run_opcode_rules(cx, inst, rules)
}

/// The set of the table's conditions that hold for a module.
#[salsa::tracked]
fn held_conditions(db: &dyn Db, module: ModuleId) -> u64 {
    let cx = Cx::new(Module::new(db, module), None);
    let mut held = 0;
    for (index, condition) in table().conditions.iter().enumerate() {
        held |= u64::from(condition(&cx)) << index;
    }
    held
}

/// The rules for instructions, and for the functions that lie within the chunk.
///
/// They do not read the graph of a long function, so a changed branch there reruns only its chunk.
#[salsa::tracked(returns(deref))]
pub(crate) fn chunk_findings(db: &dyn Db, chunk: Chunk) -> Vec<Finding> {
    let mut cx = Cx::new(Module::new(db, chunk.module(db)), Some(chunk));
    cx.conditions = *held_conditions(db, chunk.module(db));
    syntax::report_syntax_errors(&cx, chunk);
    check_instructions(&cx, chunk);
    for part in chunk.parts(db).iter().filter(|part| !part.is_long) {
        check_short_function(&cx, chunk, part);
    }
    cx.into_findings()
}

fn check_instructions(cx: &Cx<'_>, chunk: Chunk) {
    let mut parts = chunk.parts(cx.db()).iter();
    // The first function that has not ended yet.
    let mut nearest = parts.next();
    for inst in chunk.code(cx.db()) {
        while nearest.is_some_and(|part| part.keys.end <= inst.key()) {
            nearest = parts.next();
        }
        match nearest {
            Some(part) if part.keys.start <= inst.key() => cx.function.set(Some(part.function)),
            _ => cx.function.set(None),
        }
        check_instruction(cx, inst).keep_going();
    }
}

/// Does for a function within one chunk what the next two queries do for a long one.
fn check_short_function(cx: &Cx<'_>, chunk: Chunk, part: &FunctionPart) {
    let branches = chunk.branches_of_short(cx.db(), part);
    let code = part.among(chunk.code(cx.db()));
    if !Demands::of(cx.module, code, part, &branches.labels).are_met_by(&branches) {
        cx.function.set(None);
        check_dominance(cx, code, part, &branches);
    }
    check_function(cx, part.function, &branches);
}

/// The few rules for instructions that need the graph of a long function.
#[salsa::tracked(returns(deref))]
pub(crate) fn flow_findings(db: &dyn Db, chunk: Chunk) -> Vec<Finding> {
    let cx = Cx::new(Module::new(db, chunk.module(db)), Some(chunk));
    for (part, demands) in chunk.long_parts(db).zip(demands(db, chunk)) {
        let branches = part.function.branches(db);
        if !demands.are_met_by(branches) {
            check_dominance(&cx, part.among(chunk.code(db)), part, branches);
        }
    }
    cx.into_findings()
}

/// The rules for a whole function that is long.
#[salsa::tracked(returns(deref))]
pub(crate) fn function_findings(db: &dyn Db, function: Function) -> Vec<Finding> {
    let cx = Cx::new(Module::new(db, function.module(db)), None);
    check_function(&cx, function, function.branches(db));
    cx.into_findings()
}

fn check_function(cx: &Cx<'_>, function: Function, branches: &Branches) {
    cx.function.set(Some(function));
    for check in &table().function {
        check(cx, function, branches).keep_going();
    }
}

/// Each rule for the whole module is a query of its own, so that one does not rerun for what
/// another read.
#[salsa::tracked(returns(deref))]
pub(crate) fn module_findings(db: &dyn Db, module: ModuleId, rule: usize) -> Vec<Finding> {
    let cx = Cx::new(Module::new(db, module), None);
    let check = table().module[rule];
    check(&cx).keep_going();
    cx.into_findings()
}
