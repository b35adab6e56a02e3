//! Which functions call which, which global variables they use, and which entry points reach them.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::Op;

use super::Graph;
use crate::{Chunk, Db, EntryPoint, Function, Id, Inst, Module, ModuleId, Place};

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

#[derive(Debug, Default, PartialEq, Eq)]
struct Footprint {
    calls: Vec<Reference>,
    globals: Vec<Reference>,
}

/// An edit that adds or removes no such use leaves this, and so the call graph, as it was.
#[salsa::tracked]
fn footprint(db: &dyn Db, chunk: Chunk) -> Footprint {
    let mut found = Footprint::default();
    for &function in chunk.functions(db) {
        let Some(user) = function.header(db).result() else { continue };
        let globals = global_ids(db, chunk.module(db));
        let mut seen = FxHashSet::default();
        for inst in function.code_in(db, chunk) {
            let callee = inst.arg(0).filter(|_| inst.op() == Op::FunctionCall);
            for (arg, id) in inst.uses().filter(|&(arg, id)| {
                (Some(arg) == callee || globals.contains(&id)) && seen.insert(id)
            }) {
                let list = if Some(arg) == callee { &mut found.calls } else { &mut found.globals };
                list.push(Reference { user, id, place: arg.into() });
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

    /// Every call, at least once for each caller and callee.
    pub fn all_calls(&self) -> impl Iterator<Item = &Reference> {
        self.calls.iter().flatten()
    }

    fn search(&self, function: Id, mut enter: impl FnMut(usize), leave: impl FnMut(u32)) {
        if let Some(&root) = self.nodes.get(&function) {
            self.graph.search(
                root,
                &mut vec![false; self.graph.nodes()],
                |node, _| enter(node as usize),
                leave,
            );
        }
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
        let mut used = Vec::new();
        let mut seen = FxHashSet::default();
        self.search(
            function,
            |node| used.extend(self.globals[node].iter().filter(|global| seen.insert(global.id))),
            |_| (),
        );
        used
    }

    /// The calls, among all that a function reaches, that close a cycle.
    pub fn recursive_calls(&self, function: Id) -> Vec<Reference> {
        let mut entered = Vec::new();
        let mut left = vec![0; self.graph.nodes()];
        let mut count = 0;
        self.search(
            function,
            |node| entered.push(node),
            |node| (left[node as usize], count) = (count, count + 1),
        );
        let closes = |from: usize, call: &Reference| {
            self.nodes.get(&call.id).is_some_and(|&to| left[to as usize] >= left[from])
        };
        entered
            .iter()
            .flat_map(|&from| self.calls[from].iter().filter(move |call| closes(from, call)))
            .copied()
            .collect()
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
    for found in id.chunks(db).iter().map(|&chunk| footprint(db, chunk)) {
        for (references, lists) in [(&found.calls, &mut calls), (&found.globals, &mut globals)] {
            for reference in
                references.iter().filter(|reference| seen.insert((reference.user, reference.id)))
            {
                lists[nodes[&reference.user] as usize].push(*reference);
            }
        }
    }
    let edges = calls
        .iter()
        .flatten()
        .filter_map(|call: &Reference| Some((nodes[&call.user], *nodes.get(&call.id)?)));
    let graph = Graph::new(nodes.len(), edges);
    CallGraph { nodes, graph, calls, globals }
}

/// For each node of the call graph, see [`Function::entry_points`].
#[salsa::tracked]
fn stages(db: &dyn Db, id: ModuleId) -> Vec<Vec<Inst>> {
    let calls = call_graph(db, id);
    let mut reaching = vec![Vec::new(); calls.nodes.len()];
    let mut visited = FxHashMap::default();
    for entry in Module::new(db, id).entry_points() {
        let Some(&root) = calls.nodes.get(&entry.function) else { continue };
        let mut modes: Vec<_> = entry.modes().map(|(_, mode)| mode).collect();
        modes.sort_unstable();
        let visited =
            visited.entry((entry.model, modes)).or_insert_with(|| vec![false; reaching.len()]);
        calls.graph.search(
            root,
            visited,
            |node, _| reaching[node as usize].push(entry.inst.clone()),
            |_| (),
        );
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
    /// The entry points that reach it. Of those with the same stage and the same set of modes, only the first.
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
