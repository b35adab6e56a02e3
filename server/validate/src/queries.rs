//! The salsa queries that run the rules.

use spvasm_grammar::Op;
use spvasm_semantics::{Chunk, Db, Function, Inst, Module, ModuleId};

use crate::checked::{Checked, KeepGoing, Stop};
use crate::context::Cx;
use crate::departures;
use crate::finding::Finding;
use crate::rules::control_flow::{blocks, demands, dominance};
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

/// The rules for instructions. They do not read the control-flow graph, so a changed branch reruns
/// only its chunk.
#[salsa::tracked(returns(deref))]
pub(crate) fn chunk_findings(db: &dyn Db, chunk: Chunk) -> Vec<Finding> {
    let mut cx = Cx::new(Module::new(db, chunk.module(db)), Some(chunk));
    cx.conditions = *held_conditions(db, chunk.module(db));
    syntax::report_syntax_errors(&cx, chunk);
    let mut functions = chunk.functions(db).iter().map(|&function| (function, function.keys(db)));
    // The first function that has not ended yet.
    let mut nearest = functions.next();
    for inst in chunk.code(db) {
        while nearest.is_some_and(|(_, keys)| keys.end <= inst.key()) {
            nearest = functions.next();
        }
        match nearest {
            Some((function, keys)) if keys.start <= inst.key() => cx.function.set(Some(function)),
            _ => cx.function.set(None),
        }
        check_instruction(&cx, inst).keep_going();
    }
    cx.into_findings()
}

/// The few rules for instructions that need the control-flow graph.
#[salsa::tracked(returns(deref))]
pub(crate) fn flow_findings(db: &dyn Db, chunk: Chunk) -> Vec<Finding> {
    let cx = Cx::new(Module::new(db, chunk.module(db)), Some(chunk));
    for function in demands::unmet(db, chunk) {
        dominance::check_dominance(&cx, chunk, function);
    }
    cx.into_findings()
}

/// The findings of the functions that begin in a chunk. Most edits change nothing that these read,
/// and salsa then passes them all in one step.
#[salsa::tracked(returns(deref))]
pub(crate) fn findings_of_functions(db: &dyn Db, chunk: Chunk) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &function in chunk.functions(db) {
        if !function.is_long(db) {
            findings.extend(check_function(db, function));
        } else if function.chunks(db)[0] == chunk {
            findings.extend_from_slice(long_function_findings(db, function));
        }
    }
    findings
}

/// An edit to a small function beside a huge one must not check the huge one again.
#[salsa::tracked(returns(deref))]
fn long_function_findings(db: &dyn Db, function: Function) -> Vec<Finding> {
    check_function(db, function)
}

fn check_function(db: &dyn Db, function: Function) -> Vec<Finding> {
    let cx = Cx::new(Module::new(db, function.module(db)), None);
    cx.function.set(Some(function));
    for check in &table().function {
        check(&cx, function).keep_going();
    }
    cx.into_findings()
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
