//! What is known to diverge in a function and must not, and what it leaves to its callers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::descriptors::indexed_variables;
use super::needs::{Group, Need};
use super::sinks::{Sink, summaries};
use super::tracer::{Input, Tracer};
use super::trail::{Reason, Step, trail};
use crate::db::Db;
use crate::db::inputs::{Function, ModuleId};
use crate::flow::functions::{self, called_by};
use crate::index::List;
use crate::inst::Inst;
use crate::module::Module;
use crate::names::Id;
use crate::variables::span::Span;

/// How many violations, and how many requirements of callers, one search of a function gives.
const MOST_RESULTS: usize = 100;

/// Something that must be uniform and is known not to be.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// What must be uniform. It may be in a function that is called.
    pub sink: Sink,
    /// The chain from there to the source of divergence, which is its last step.
    pub steps: Vec<Step>,
}

/// An input that must be uniform, for the sake of a sink.
#[derive(Debug, PartialEq, Eq)]
struct Requirement {
    input: Input,
    sink: Sink,
    /// From the sink to the input.
    steps: Vec<Step>,
}

#[derive(Debug, Default, PartialEq, Eq)]
struct Requirements {
    violated: Vec<Violation>,
    of_callers: Vec<Requirement>,
}

/// A sink of the function itself, or a callee's requirement at one call.
#[derive(Clone, Copy)]
enum Start<'a> {
    Own(&'a Sink),
    Call(&'a Inst, &'a Requirement),
}

impl<'a> Start<'a> {
    fn sink(self) -> &'a Sink {
        match self {
            Start::Own(sink) => sink,
            Start::Call(_, requirement) => &requirement.sink,
        }
    }

    /// Adds it to a search, unless it never runs.
    fn begin(self, tracer: &mut Tracer<'_>) -> Option<u32> {
        let inst = match self {
            Start::Own(sink) => &sink.inst,
            Start::Call(call, _) => call,
        };
        let block = tracer.cfg.block_at(inst.key())?;
        if !tracer.cfg.dominators.reaches(block) {
            return None;
        }
        let root = tracer.begin_root();
        match self {
            Start::Own(Sink { value: None, .. }) => tracer.depend_on_reaching(block, inst),
            Start::Own(Sink { value: Some(id), .. }) => {
                tracer.depend_on_operand(*id, Span::ALL, block)
            }
            Start::Call(call, requirement) => {
                tracer.depend_on_argument(call, requirement.input, block)
            }
        }
        Some(root)
    }

    /// The steps from the sink to here, and then some more.
    fn continued_by(self, more: Vec<Step>) -> Vec<Step> {
        let Start::Call(call, requirement) = self else { return more };
        let callee = call.arg(0);
        let step =
            callee.and_then(|it| Some(Step { place: it.into(), reason: Reason::Call(it.id()?) }));
        trail(requirement.steps.iter().copied().chain(step).chain(more))
    }
}

impl Requirements {
    /// Searches from the starts of one kind.
    fn add(&mut self, mut tracer: Tracer<'_>, starts: &[Start<'_>]) {
        let roots: Vec<(u32, Start<'_>)> =
            starts.iter().filter_map(|&start| Some((start.begin(&mut tracer)?, start))).collect();
        tracer.run();
        let violation = |&(root, start): &(u32, Start<'_>)| {
            let steps = start.continued_by(tracer.steps_to_source(root)?);
            Some(Violation { sink: start.sink().clone(), steps })
        };
        self.violated.extend(roots.iter().filter_map(violation).take(MOST_RESULTS));
        for (input, node) in tracer.inputs().take(MOST_RESULTS) {
            let (root, steps) = tracer.steps_from_root(node);
            let (_, start) = roots[roots.partition_point(|&(other, _)| other < root)];
            let steps = start.continued_by(steps);
            self.of_callers.push(Requirement { input, sink: start.sink().clone(), steps });
        }
    }
}

/// It asks only for those of a callee, so these queries nest to a bounded depth and in no cycle.
#[salsa::tracked]
fn requirements(db: &dyn Db, function: Function) -> Requirements {
    let module = Module::new(db, function.module(db));
    let mut own = Vec::new();
    let mut of_callees = Vec::new();
    for summary in summaries(db, function) {
        own.extend(summary.sinks.iter().map(Start::Own));
        for call in &summary.calls {
            let callee = call.arg(0).and_then(|callee| callee.id());
            if callee.is_some_and(|callee| has_needs(db, module.id(), callee))
                && let Some(callee) = called_by(module, call)
            {
                let required = &requirements(db, callee).of_callers;
                of_callees.extend(required.iter().map(|it| Start::Call(call, it)));
            }
        }
    }
    let mut kinds = Vec::new();
    let mut starts = FxHashMap::<(Need, Group), Vec<Start<'_>>>::default();
    for start in own.into_iter().chain(of_callees) {
        let kind = (start.sink().need, start.sink().group);
        let of_kind = starts.entry(kind).or_default();
        if of_kind.is_empty() {
            kinds.push(kind);
        }
        of_kind.push(start);
    }
    let mut found = Requirements::default();
    for kind @ (_, group) in kinds {
        if let Some(tracer) = Tracer::new(module, function, group) {
            found.add(tracer, &starts[&kind]);
        }
    }
    found
}

/// What a function makes diverge that must be uniform, in itself or in what it calls.
pub fn violations(db: &dyn Db, function: Function) -> &[Violation] {
    &requirements(db, function).violated
}

/// The functions that may hold a sink, and all their callers.
#[salsa::tracked]
fn ids_with_needs(db: &dyn Db, id: ModuleId) -> FxHashSet<Id> {
    let module = Module::new(db, id);
    let listed = module.data.index.list(module.db, List::NeedingUniformity);
    let mut ids = functions::holding(module, listed);
    let indexed = indexed_variables(db, id);
    ids.extend(functions::naming(module, &indexed.push_constants));
    // An image from an array may be used in any function that it is passed to.
    let indexing = functions::naming(module, &indexed.descriptor_arrays);
    if !indexing.is_empty() {
        ids.extend(module.call_graph().reached(indexing));
    }
    if ids.is_empty() {
        return ids;
    }
    let callers = functions::callers(module);
    let mut pending: Vec<Id> = ids.iter().copied().collect();
    while let Some(callee) = pending.pop() {
        for &caller in callers.get(&callee).into_iter().flatten() {
            if ids.insert(caller) {
                pending.push(caller);
            }
        }
    }
    ids
}

/// A query of its own, so that a first sink in one function makes only its callers run again.
#[salsa::tracked(returns(copy))]
fn has_needs(db: &dyn Db, module: ModuleId, function: Id) -> bool {
    ids_with_needs(db, module).contains(&function)
}

/// The functions that may have [violations], in order. In a module where nothing needs to be
/// uniform this reads no code, so the analysis costs it nothing.
pub fn functions_with_needs(module: Module<'_>) -> Vec<Function> {
    functions::with_ids(module, ids_with_needs(module.db, module.id()))
}
