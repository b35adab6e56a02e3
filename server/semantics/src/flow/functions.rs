//! Finding functions for the analyses that follow calls, with few edges for salsa to walk.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::Op;

use crate::db::Db;
use crate::db::inputs::{Function, ModuleId};
use crate::inst::{Inst, Key};
use crate::module::Module;
use crate::names::Id;

/// The most calls below a function that the analyses enter. It bounds how deep their queries nest.
const DEEPEST_CALLS: u32 = 64;

/// A function with what finds it.
#[derive(PartialEq, Eq)]
pub(crate) struct Listed {
    pub function: Function,
    pub id: Id,
    keys: Range<Key>,
}

/// The functions that have an id, in order. It reads only steady inputs, so most edits pass it.
#[salsa::tracked(returns(deref))]
pub(crate) fn listed(db: &dyn Db, module: ModuleId) -> Vec<Listed> {
    let mut all = Vec::new();
    for &function in module.functions(db) {
        if let Some(id) = function.header(db).result() {
            all.push(Listed { function, id, keys: function.keys(db).clone() });
        }
    }
    all
}

/// The ids of the functions that hold one of some instructions, which are in order.
pub(crate) fn holding(module: Module<'_>, code: &[Inst]) -> FxHashSet<Id> {
    let mut ids = FxHashSet::default();
    if code.is_empty() {
        return ids;
    }
    for function in listed(module.db, module.id()) {
        let first = code.partition_point(|inst| inst.key() < function.keys.start);
        if code.get(first).is_some_and(|inst| function.keys.contains(&inst.key())) {
            ids.insert(function.id);
        }
    }
    ids
}

/// The ids of the functions that name one of some global variables.
pub(crate) fn naming(module: Module<'_>, globals: &FxHashSet<Id>) -> FxHashSet<Id> {
    let mut ids = FxHashSet::default();
    if globals.is_empty() {
        return ids;
    }
    let calls = module.call_graph();
    for function in listed(module.db, module.id()) {
        if calls.own_globals(function.id).iter().any(|used| globals.contains(&used.id)) {
            ids.insert(function.id);
        }
    }
    ids
}

/// The functions with some ids, in order.
pub(crate) fn with_ids(module: Module<'_>, ids: &FxHashSet<Id>) -> Vec<Function> {
    if ids.is_empty() {
        return Vec::new();
    }
    let chosen = listed(module.db, module.id()).iter().filter(|it| ids.contains(&it.id));
    chosen.map(|it| it.function).collect()
}

/// The ids of the functions that call each function.
pub(crate) fn callers(module: Module<'_>) -> FxHashMap<Id, Vec<Id>> {
    let mut callers = FxHashMap::<Id, Vec<Id>>::default();
    for call in module.call_graph().all_calls() {
        callers.entry(call.id).or_default().push(call.user);
    }
    callers
}

/// A function that the analyses may enter from a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Callee {
    pub function: Function,
    /// The length of the longest chain of calls that starts in it.
    pub height: u32,
}

/// Works upwards from the functions that call nothing, and so never gets to one that recurses.
#[salsa::tracked]
fn callees(db: &dyn Db, id: ModuleId) -> FxHashMap<Id, Callee> {
    let module = Module::new(db, id);
    let calls = module.call_graph();
    let callers = callers(module);
    let mut functions = FxHashMap::default();
    let mut calls_left = FxHashMap::default();
    let mut level = Vec::new();
    for it in listed(db, id) {
        if functions.contains_key(&it.id) {
            continue;
        }
        functions.insert(it.id, it.function);
        calls_left.insert(it.id, calls.calls(it.id).len());
        if calls.calls(it.id).is_empty() {
            level.push(it.id);
        }
    }
    let mut found = FxHashMap::default();
    for height in 0..=DEEPEST_CALLS {
        for id in std::mem::take(&mut level) {
            found.insert(id, Callee { function: functions[&id], height });
            for caller in callers.get(&id).into_iter().flatten() {
                let Some(left) = calls_left.get_mut(caller) else { continue };
                *left -= 1;
                if *left == 0 {
                    level.push(*caller);
                }
            }
        }
    }
    found
}

/// The function with an id, unless it recurses or its calls nest too deep.
#[salsa::tracked(returns(copy))]
pub(crate) fn callee(db: &dyn Db, module: ModuleId, id: Id) -> Option<Callee> {
    // The call graph may lack a call of an id that is defined twice.
    Module::new(db, module).def(id)?;
    callees(db, module).get(&id).copied()
}

/// The function that an `OpFunctionCall` calls, if the analyses may enter it.
pub(crate) fn called_by(module: Module<'_>, call: &Inst) -> Option<Function> {
    Some(callee(module.db, module.id(), call.arg(0)?.id()?)?.function)
}

/// The ids of a function's parameters.
#[salsa::tracked(returns(deref))]
pub(crate) fn parameters(db: &dyn Db, function: Function) -> Vec<Option<Id>> {
    let head = function.code(db).take_while(|inst| inst.op() != Op::Label);
    head.filter(|inst| inst.op() == Op::FunctionParameter).map(Inst::result).collect()
}
