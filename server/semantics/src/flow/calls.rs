//! Which functions call which, which global variables they use, and which entry points reach them.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::Op;

use super::graph::Graph;
use crate::db::Db;
use crate::db::inputs::{Chunk, Function, ModuleId};
use crate::entry::EntryPoint;
use crate::inst::{Inst, Place};
use crate::module::Module;
use crate::names::Id;

/// A function's first use of another function, or of a global variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reference {
    /// The function that uses it.
    pub user: Id,
    /// The function or variable.
    pub id: Id,
    /// The operand.
    pub place: Place,
}

/// The calls and the uses of global variables in a chunk.
#[derive(Debug, Default, PartialEq, Eq)]
struct Footprint {
    calls: Vec<Reference>,
    globals: Vec<Reference>,
}

/// An edit that adds or removes no such use leaves this, and so the call graph, as it was.
#[salsa::tracked]
fn footprint(db: &dyn Db, chunk: Chunk) -> Footprint {
    let mut found = Footprint::default();
    for part in chunk.parts(db) {
        let Some(user) = part.id else { continue };
        let globals = global_ids(db, chunk.module(db));
        let mut seen = FxHashSet::default();
        for inst in part.among(chunk.code(db)) {
            let callee = if inst.op() == Op::FunctionCall { inst.arg(0) } else { None };
            for (arg, id) in inst.uses() {
                let list = if Some(arg) == callee {
                    &mut found.calls
                } else if globals.contains(&id) {
                    &mut found.globals
                } else {
                    continue;
                };
                if seen.insert(id) {
                    list.push(Reference { user, id, place: arg.into() });
                }
            }
        }
    }
    found
}

#[salsa::tracked]
fn global_ids(db: &dyn Db, id: ModuleId) -> FxHashSet<Id> {
    Module::new(db, id)
        .global_variables()
        .filter(|def| def.is_global_variable())
        .filter_map(Inst::result)
        .collect()
}

/// The static calls of a module.
#[derive(Debug, PartialEq, Eq)]
pub struct CallGraph {
    nodes: FxHashMap<Id, u32>,
    graph: Graph,
    calls: Vec<Vec<Reference>>,
    globals: Vec<Vec<Reference>>,
}

impl CallGraph {
    /// The functions that a function calls, each with a call.
    pub fn calls(&self, function: Id) -> &[Reference] {
        self.nodes.get(&function).map_or(&[], |&node| &self.calls[node as usize])
    }

    /// The global variables that a function itself names, each with a use.
    pub(crate) fn own_globals(&self, function: Id) -> &[Reference] {
        self.nodes.get(&function).map_or(&[], |&node| &self.globals[node as usize])
    }

    /// Every call, at least once for each caller and callee.
    pub fn all_calls(&self) -> impl Iterator<Item = &Reference> {
        self.calls.iter().flatten()
    }

    /// Searches depth first from a function, as [`Graph::search`] does.
    fn search(&self, function: Id, mut enter: impl FnMut(u32), leave: impl FnMut(u32)) {
        let Some(&root) = self.nodes.get(&function) else { return };
        let mut visited = vec![false; self.graph.nodes()];
        self.graph.search(root, &mut visited, |node, _| enter(node), leave);
    }

    /// The functions that some functions reach, those among them.
    pub fn reached(&self, roots: impl IntoIterator<Item = Id>) -> FxHashSet<Id> {
        let mut visited = vec![false; self.graph.nodes()];
        for &root in roots.into_iter().filter_map(|root| self.nodes.get(&root)) {
            self.graph.search(root, &mut visited, |_, _| (), |_| ());
        }
        self.nodes.iter().filter(|&(_, &node)| visited[node as usize]).map(|(&id, _)| id).collect()
    }

    /// The global variables that a function or anything that it calls names, each with one use.
    pub fn used_globals(&self, function: Id) -> Vec<Reference> {
        let mut reached = Vec::new();
        self.search(function, |node| reached.push(node), |_| ());
        let mut used = Vec::new();
        let mut seen = FxHashSet::default();
        for node in reached {
            for global in &self.globals[node as usize] {
                if seen.insert(global.id) {
                    used.push(*global);
                }
            }
        }
        used
    }

    /// The calls, among all that a function reaches, that close a cycle.
    pub fn recursive_calls(&self, function: Id) -> Vec<Reference> {
        let mut pre_order = Vec::new();
        let mut post_order = Vec::new();
        self.search(function, |node| pre_order.push(node), |node| post_order.push(node));
        let mut post_rank = vec![0; self.graph.nodes()];
        for (rank, &node) in post_order.iter().enumerate() {
            post_rank[node as usize] = rank;
        }
        let mut closing = Vec::new();
        for caller in pre_order {
            for call in &self.calls[caller as usize] {
                // Only a function that the search was still in is left after its caller.
                if let Some(&callee) = self.nodes.get(&call.id)
                    && post_rank[callee as usize] >= post_rank[caller as usize]
                {
                    closing.push(*call);
                }
            }
        }
        closing
    }
}

#[salsa::tracked]
fn call_graph(db: &dyn Db, id: ModuleId) -> CallGraph {
    let mut nodes = FxHashMap::default();
    for function in Module::new(db, id).all(Op::Function).iter().filter_map(Inst::result) {
        let next = nodes.len() as u32;
        nodes.entry(function).or_insert(next);
    }
    let mut calls = vec![Vec::new(); nodes.len()];
    let mut globals = vec![Vec::new(); nodes.len()];
    let mut seen = FxHashSet::default();
    let mut add_new = |references: &[Reference], by_user: &mut [Vec<Reference>]| {
        for reference in references {
            if seen.insert((reference.user, reference.id)) {
                by_user[nodes[&reference.user] as usize].push(*reference);
            }
        }
    };
    for &chunk in id.chunks(db) {
        let found = footprint(db, chunk);
        add_new(&found.calls, &mut calls);
        add_new(&found.globals, &mut globals);
    }
    let mut edges = Vec::new();
    for call in calls.iter().flatten() {
        if let Some(&callee) = nodes.get(&call.id) {
            edges.push((nodes[&call.user], callee));
        }
    }
    let graph = Graph::new(nodes.len(), edges.iter().copied());
    CallGraph { nodes, graph, calls, globals }
}

/// For each node of the call graph, see [`Function::entry_points`].
#[salsa::tracked]
fn stages(db: &dyn Db, id: ModuleId) -> Vec<Vec<Inst>> {
    let calls = call_graph(db, id);
    let count = calls.nodes.len();
    let mut reaching = vec![Vec::new(); count];
    let mut visited_by_kind = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for entry in Module::new(db, id).entry_points() {
        let Some(&root) = calls.nodes.get(&entry.function) else { continue };
        let is_new = seen.insert((entry.function, entry.model));
        if !is_new {
            continue;
        }
        let mut modes: Vec<_> = entry.modes().map(|(_, mode)| mode).collect();
        modes.sort_unstable();
        let visited =
            visited_by_kind.entry((entry.model, modes)).or_insert_with(|| vec![false; count]);
        let enter = |node: u32, _| reaching[node as usize].push(entry.inst.clone());
        calls.graph.search(root, visited, enter, |_| ());
    }
    reaching
}

#[salsa::tracked(returns(deref))]
fn reaching(db: &dyn Db, function: Function) -> Vec<Inst> {
    let module = function.module(db);
    let node = function.header(db).result().and_then(|id| call_graph(db, module).nodes.get(&id));
    node.map_or(Vec::new(), |&node| stages(db, module)[node as usize].clone())
}

impl Function {
    /// The entry points that reach it. Of those with the same stage and the same set of modes, only
    /// the first.
    pub fn entry_points(self, db: &dyn Db) -> impl Iterator<Item = EntryPoint<'_>> + Clone {
        let module = Module::new(db, self.module(db));
        reaching(db, self).iter().filter_map(move |inst| EntryPoint::new(module, inst))
    }
}

impl<'a> Module<'a> {
    /// Its static calls.
    pub fn call_graph(self) -> &'a CallGraph {
        call_graph(self.db, self.id())
    }
}
