//! The queries that run the rules, and the gathering of their findings.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_semantics::{Chunk, Db, Function, Inst, Key, Module, ModuleId, Snapshot};

use crate::context::Cx;
use crate::rule::{Own, table};
use crate::rules::structure;
use crate::{Finding, Severity};

fn run_own<'a>(cx: &Cx<'a>, inst: &'a Inst, own: &Own) -> Option<()> {
    own.signature.map_or(Some(()), |signature| signature.check(cx, inst))?;
    own.checks.iter().for_each(|check| _ = check(cx, inst));
    own.advice.and_then(|advice| cx.leniently(|| advice.check(cx, inst)));
    Some(())
}

fn check_instruction<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    structure::basics(cx, inst)?;
    let table = table();
    table.every.iter().for_each(|check| _ = check(cx, inst));
    let is_indirect = inst.row().is_some_and(|row| row.class.is_empty() || row.op() != inst.op());
    if is_indirect {
        run_own(cx, inst, table.of_op(inst.op()))?;
    }
    let own = table.of(cx.module, inst);
    if is_indirect && inst.op() == Op::SpecConstantOp && inst.row()?.class == "Memory" {
        return structure::spec_operation(cx, inst, own.signature);
    }
    run_own(cx, inst, own)
}

/// The rules for instructions. They do not read the control-flow graph, so a changed branch reruns only its chunk.
#[salsa::tracked(returns(deref))]
fn chunk_findings(db: &dyn Db, chunk: Chunk) -> Vec<Finding> {
    let cx = Cx::new(Module::new(db, chunk.module(db)), Some(chunk));
    structure::syntax_errors(&cx, chunk);
    let mut functions =
        chunk.functions(db).iter().map(|&function| (function, function.keys(db))).peekable();
    for inst in chunk.code(db) {
        while functions.next_if(|(_, keys)| keys.end <= inst.key()).is_some() {}
        cx.function.set(
            functions
                .peek()
                .filter(|(_, keys)| keys.start <= inst.key())
                .map(|&(function, _)| function),
        );
        check_instruction(&cx, inst);
    }
    cx.into_findings()
}

/// The few rules for instructions that need the control-flow graph.
#[salsa::tracked(returns(deref))]
fn flow_findings(db: &dyn Db, chunk: Chunk) -> Vec<Finding> {
    let cx = Cx::new(Module::new(db, chunk.module(db)), Some(chunk));
    chunk.functions(db).iter().for_each(|&function| structure::flow(&cx, chunk, function));
    cx.into_findings()
}

#[salsa::tracked(returns(deref))]
fn function_findings(db: &dyn Db, function: Function) -> Vec<Finding> {
    let cx = Cx::new(Module::new(db, function.module(db)), None);
    cx.function.set(Some(function));
    table().function.iter().for_each(|check| _ = check(&cx, function));
    cx.into_findings()
}

/// Each rule for the whole module is a query of its own, so that one does not rerun for what another read.
#[salsa::tracked(returns(deref))]
fn module_findings(db: &dyn Db, module: ModuleId, rule: usize) -> Vec<Finding> {
    let cx = Cx::new(Module::new(db, module), None);
    table().module[rule](&cx);
    cx.into_findings()
}

#[derive(Clone, Copy)]
enum Job {
    Chunk(Chunk),
    Function(Function),
    Module(ModuleId, usize),
}

impl Job {
    fn run(self, db: &Snapshot) -> Vec<Finding> {
        match self {
            Job::Chunk(chunk) => [chunk_findings(db, chunk), flow_findings(db, chunk)].concat(),
            Job::Function(function) => function_findings(db, function).to_vec(),
            Job::Module(module, rule) => module_findings(db, module, rule).to_vec(),
        }
    }
}

/// How much to check.
#[derive(Debug, Clone, Copy)]
pub struct Scope {
    /// Checking stops soon after this many errors, and no more findings are given.
    pub limit: usize,
    /// Where checking starts. Past the limit, the findings nearest to it are kept.
    pub focus: Key,
}

impl Scope {
    /// Everything.
    pub fn all() -> Scope {
        Scope { limit: usize::MAX, focus: Key::default() }
    }
}

/// The findings of a file.
#[derive(Debug, PartialEq, Eq)]
pub struct Report {
    /// In the order of the file.
    pub findings: Vec<Finding>,
    /// Whether the limit left some out.
    pub is_cut: bool,
}

/// The chunks, from the one that holds `focus` outwards.
fn outwards(db: &Snapshot, focus: Key) -> Vec<Job> {
    let chunks: Vec<Chunk> = db.modules().flat_map(Module::chunks).copied().collect();
    let start = db.piece_of(focus).chunk;
    Chunk::outwards(&chunks, chunks.iter().position(|&chunk| chunk == start).unwrap_or(0))
        .map(Job::Chunk)
        .collect()
}

/// Checks a file. Only what an edit touched runs again, and a large file uses every core.
pub fn check(db: &Snapshot, scope: Scope) -> Report {
    let mut jobs = outwards(db, scope.focus);
    for module in db.modules() {
        jobs.extend((0..table().module.len()).map(|rule| Job::Module(module.id(), rule)));
        jobs.extend(module.functions().iter().map(|&function| Job::Function(function)));
    }
    let is_large = db.modules().map(|module| module.chunks().len()).sum::<usize>() > 32;
    let mut findings = Vec::<Finding>::new();
    let mut rest = jobs.as_slice();
    let mut batch = 16;
    let is_error = |finding: &&Finding| finding.severity == Severity::Error;
    // Batches grow, so that a mistake that breaks every line costs about as much as the findings that are kept.
    while !rest.is_empty() && findings.iter().filter(is_error).count() <= scope.limit {
        let now = rest.split_off(..batch.min(rest.len())).unwrap_or_default();
        if is_large {
            findings.par_extend(
                now.par_iter()
                    .with_min_len(now.len() / 64)
                    .map_with(db.clone(), |db, job| job.run(db))
                    .flatten_iter(),
            );
        } else {
            findings.extend(now.iter().flat_map(|job| job.run(db)));
        }
        batch *= if findings.len() < scope.limit / 8 { 32 } else { 2 };
    }
    let mut findings = one_for_each_mistake(db, findings);
    let is_cut = findings.len() > scope.limit || !rest.is_empty();
    if findings.len() > scope.limit {
        findings.sort_by_key(|finding| (finding.severity, finding.place.key.distance(scope.focus)));
        findings.truncate(scope.limit);
        findings.sort_by_key(|finding| finding.place);
    }
    Report { findings, is_cut }
}

/// Keeps one finding for each token, and one for each remedy that mends many. Another VUID is another mistake.
fn one_for_each_mistake(db: &Snapshot, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| (finding.place, finding.severity));
    let mut kept = Vec::<Finding>::new();
    let mut by_remedy = FxHashMap::default();
    for finding in findings {
        let mut here =
            kept.iter().rev().take_while(|earlier| earlier.place == finding.place).take(16);
        let is_same = |earlier: &Finding| match (&earlier.remedy, &finding.remedy) {
            (Some(one), Some(other)) if one.is_shared() && other.is_shared() => one == other,
            _ => finding.vuid.is_none() || finding.vuid == earlier.vuid,
        };
        if here.any(is_same) {
            continue;
        }
        let shared = finding.remedy.clone().filter(|remedy| remedy.is_shared());
        let cause = shared.map(|remedy| {
            (
                remedy,
                finding.severity == Severity::Error,
                finding.vuid.clone(),
                db.piece_of(finding.place.key).chunk.module(db),
            )
        });
        match cause
            .map(|cause| *by_remedy.entry(cause).or_insert(kept.len()))
            .and_then(|first| kept.get_mut(first))
        {
            Some(first) if first.related.len() < 3 => {
                first.related.push((finding.place, "and here".into()))
            }
            Some(_) => {}
            None => kept.push(finding),
        }
    }
    kept
}
