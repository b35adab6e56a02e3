//! What is known to diverge in a function and must not, and what it leaves to its callers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::descriptors::indexed_variables;
use super::needs::{Group, Need};
use super::search::{Batch, MOST_RESULTS, Requirements, Start, Violation};
use super::sinks::summaries;
use super::tracer::{Input, MOST_DEPENDENCES};
use crate::db::Db;
use crate::db::inputs::{Function, ModuleId};
use crate::flow::functions::{self, called_by};
use crate::index::List;
use crate::module::Module;
use crate::names::Id;

/// In a function with more starts than this, each batch of so many is a query of its own. An edit
/// then repeats only the searches that have read the edited code.
const STARTS_PER_BATCH: usize = 32;
/// The batches of one kind share a budget, but each gets at least this.
const LEAST_BUDGET: usize = 2_000;

/// The function's sinks, and its callees' requirements, in batches of one kind each.
fn batches(db: &dyn Db, function: Function) -> Vec<Batch> {
    let module = Module::new(db, function.module(db));
    let mut starts = Vec::new();
    let mut of_callees = Vec::new();
    for summary in summaries(db, function) {
        starts.extend(summary.sinks.iter().cloned().map(Start::Own));
        for call in &summary.calls {
            let callee = call.arg(0).and_then(|callee| callee.id());
            if callee.is_some_and(|callee| has_needs(db, module.id(), callee))
                && let Some(callee) = called_by(module, call)
            {
                let required = &requirements(db, callee).of_callers;
                of_callees.extend(required.iter().map(|it| Start::Call(call.clone(), it.clone())));
            }
        }
    }
    starts.append(&mut of_callees);
    starts.sort_by_key(Start::kind);
    let mut batches = Vec::new();
    for of_kind in starts.chunk_by(|one, other| one.kind() == other.kind()) {
        let (_, group) = of_kind[0].kind();
        let parts = of_kind.chunks(STARTS_PER_BATCH);
        let budget = (MOST_DEPENDENCES / parts.len()).max(LEAST_BUDGET);
        batches.extend(parts.map(|part| Batch { group, starts: part.to_vec(), budget }));
    }
    batches
}

#[salsa::tracked(returns(deref))]
fn kept_batches(db: &dyn Db, function: Function) -> Vec<Batch> {
    batches(db, function)
}

#[salsa::tracked]
fn searched(db: &dyn Db, function: Function, batch: usize) -> Requirements {
    let module = Module::new(db, function.module(db));
    let batch = kept_batches(db, function).get(batch);
    batch.map(|batch| batch.search(module, function)).unwrap_or_default()
}

/// Joins the results of batches, with one requirement for each input and kind.
#[derive(Default)]
struct Joined {
    all: Requirements,
    violations: FxHashMap<Need, usize>,
    required: FxHashSet<(Input, Need, Group)>,
}

impl Joined {
    fn add(&mut self, found: &Requirements) {
        for violation in &found.violated {
            let count = self.violations.entry(violation.sink.need).or_default();
            *count += 1;
            if *count <= MOST_RESULTS {
                self.all.violated.push(violation.clone());
            }
        }
        for it in &found.of_callers {
            let has_room = self.all.of_callers.len() < MOST_RESULTS;
            if has_room && self.required.insert((it.input, it.sink.need, it.sink.group)) {
                self.all.of_callers.push(it.clone());
            }
        }
    }
}

/// It asks only for those of a callee, so these queries nest to a bounded depth and in no cycle.
#[salsa::tracked]
fn requirements(db: &dyn Db, function: Function) -> Requirements {
    let module = Module::new(db, function.module(db));
    let batches = batches(db, function);
    let is_large = batches.iter().map(|batch| batch.starts.len()).sum::<usize>() > STARTS_PER_BATCH;
    let mut joined = Joined::default();
    for (index, batch) in batches.iter().enumerate() {
        if is_large {
            joined.add(searched(db, function, index));
        } else {
            joined.add(&batch.search(module, function));
        }
    }
    joined.all
}

/// What a function makes diverge that must be uniform, in itself or in what it calls.
pub fn violations(db: &dyn Db, function: Function) -> &[Violation] {
    &requirements(db, function).violated
}

/// The functions that may hold a sink, and all their callers.
#[salsa::tracked]
fn ids_with_needs(db: &dyn Db, id: ModuleId) -> FxHashSet<Id> {
    let module = Module::new(db, id);
    let listed = module.list(List::NeedingUniformity);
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
