//! Which pointers are variable pointers, and what they can point into.
//!
//! Each chunk is summed up by its ids alone, so that an edit that moves no pointer ends there.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_semantics::{Chain, Chunk, Db, Module, ModuleId};

use super::pointers::{gives_variable_pointer, origin};
use crate::rules::prelude::*;
use crate::rules::types::contents::{HOLDS_LOGICAL_POINTER, contents, is_block_array};

/// Where a pointer can be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// An id's value. For a function, what it returns.
    Value(Id),
    /// Anywhere inside a variable.
    Stored(Id),
    /// A function's parameter by position, from 1.
    Parameter(Id, usize),
}

/// What is known of the pointers that get to a node.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Facts {
    is_variable: bool,
    /// An access chain that goes into a matrix.
    pub in_matrix: Option<Id>,
    /// An array of blocks that one of them points to as a whole.
    pub block_array: Option<Id>,
    /// Up to two of the variables that they point into.
    pub roots: [Option<Id>; 2],
}

impl Facts {
    fn join(self, other: Facts) -> Facts {
        let mut roots = self.roots.into_iter().chain(other.roots).flatten();
        let first = roots.next();
        let second = roots.find(|&root| Some(root) != first);
        Facts {
            is_variable: self.is_variable || other.is_variable,
            in_matrix: self.in_matrix.or(other.in_matrix),
            block_array: self.block_array.or(other.block_array),
            roots: [first, second],
        }
    }
}

/// The pointer of an instruction that a variable pointer can be wrong for.
pub(super) fn accessed_by(inst: &Inst) -> Option<Arg<'_>> {
    match inst.op() {
        Op::Load | Op::Store | Op::ArrayLength => inst.arg(0),
        Op::UntypedArrayLengthKHR => inst.arg(1),
        _ => None,
    }
}

fn holds_pointer(cx: &Cx<'_>, id: Id) -> bool {
    cx.type_of(id).is_some_and(|ty| contents(cx, ty).has(HOLDS_LOGICAL_POINTER))
}

/// An operand's value, if that holds a pointer.
fn pointer_value(cx: &Cx<'_>, arg: Arg<'_>) -> Option<Node> {
    let id = arg.id()?;
    if holds_pointer(cx, id) { Some(Node::Value(id)) } else { None }
}

/// The variable that a load or a store accesses.
fn accessed_variable(cx: &Cx<'_>, access: &Inst) -> Option<Node> {
    let variable = origin(cx, access.arg(0)?)?;
    Some(Node::Stored(variable.result()?))
}

fn enclosing_function(cx: &Cx<'_>, inst: &Inst) -> Checked<Id> {
    cx.function_at(inst.key()).or_missing()?.header(cx.db()).result_id()
}

/// That pointers get from one node to another.
#[derive(PartialEq, Eq)]
struct Link {
    from: Node,
    to: Node,
}

/// What one chunk does with pointers.
#[derive(Default, PartialEq, Eq)]
struct Moves {
    links: Vec<Link>,
    /// The results that hold pointers, each with what its own instruction tells.
    results: Vec<(Id, Facts)>,
    /// The results of access chains, which point to a part of what their base points to.
    chains: Vec<Id>,
    accesses: Vec<Inst>,
    makes_variable_pointer: bool,
}

impl Moves {
    /// `parameter` is the instruction's position among its function's parameters, if it is one.
    fn add<'a>(&mut self, cx: &Cx<'a>, inst: &'a Inst, parameter: usize) -> Checked {
        if accessed_by(inst).is_some() {
            self.accesses.push(inst.clone());
        }
        self.link_handed_on(cx, inst)?;
        let Some(id) = inst.result() else { return Ok(()) };
        if inst.op() == Op::Function || !holds_pointer(cx, id) {
            return Ok(());
        }
        self.link_result(cx, inst, id, parameter)?;
        self.add_result(cx, inst, id);
        Ok(())
    }

    /// Links the pointers that an instruction returns, stores or passes to where they go.
    fn link_handed_on<'a>(&mut self, cx: &Cx<'a>, inst: &'a Inst) -> Checked {
        match inst.op() {
            Op::ReturnValue => {
                if let Some(from) = pointer_value(cx, inst.required(0)?) {
                    let to = Node::Value(enclosing_function(cx, inst)?);
                    self.links.push(Link { from, to });
                }
            }
            Op::Store => {
                if let Some(from) = pointer_value(cx, inst.required(1)?)
                    && let Some(to) = accessed_variable(cx, inst)
                {
                    self.links.push(Link { from, to });
                }
            }
            Op::FunctionCall => {
                let callee = inst.required(0)?.required_id()?;
                for (argument, position) in inst.args_from(1).zip(1..) {
                    if let Some(from) = pointer_value(cx, argument) {
                        self.links.push(Link { from, to: Node::Parameter(callee, position) });
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Links an instruction's result, which holds a pointer, to where that comes from.
    fn link_result<'a>(
        &mut self,
        cx: &Cx<'a>,
        inst: &'a Inst,
        id: Id,
        parameter: usize,
    ) -> Checked {
        // The pointer in a variable's initializer goes inside the variable.
        let to = if inst.is_variable() { Node::Stored(id) } else { Node::Value(id) };
        match inst.op() {
            Op::FunctionParameter => {
                let from = Node::Parameter(enclosing_function(cx, inst)?, parameter);
                self.links.push(Link { from, to });
            }
            Op::FunctionCall => {
                let callee = inst.required(0)?.required_id()?;
                self.links.push(Link { from: Node::Value(callee), to });
            }
            Op::Load => {
                if let Some(from) = accessed_variable(cx, inst) {
                    self.links.push(Link { from, to });
                }
            }
            _ => {
                for from in inst.args_from(0).filter_map(|arg| pointer_value(cx, arg)) {
                    self.links.push(Link { from, to });
                }
            }
        }
        Ok(())
    }

    /// Notes what an instruction itself tells of the pointer in its result.
    fn add_result<'a>(&mut self, cx: &Cx<'a>, inst: &'a Inst, id: Id) {
        let mut facts = Facts::default();
        if gives_variable_pointer(inst.op()) {
            facts.is_variable = true;
            self.makes_variable_pointer = true;
        }
        if let Some(chain) = Chain::of(cx.module, inst) {
            self.chains.push(id);
            if chain.path().any(|ty| ty.op() == Op::TypeMatrix) {
                facts.in_matrix = Some(id);
            }
        }
        if inst.is_variable() {
            facts.roots = [Some(id), None];
            facts.block_array = cx.variable_type(inst).filter(|&ty| is_block_array(ty)).map(Ty::id);
        }
        self.results.push((id, facts));
    }
}

#[salsa::tracked]
fn pointer_moves(db: &dyn Db, chunk: Chunk) -> Moves {
    let cx = Cx::new(Module::new(db, chunk.module(db)), Some(chunk));
    let code = chunk.code(db);
    let is_parameter = |inst: &Inst| inst.op() == Op::FunctionParameter;
    // The chunk may begin amid the parameters of a function.
    let mut parameter = match code.first() {
        Some(first) if is_parameter(first) => {
            cx.before(first).take_while(|earlier| is_parameter(earlier)).count()
        }
        _ => 0,
    };
    let mut moves = Moves::default();
    for inst in code {
        parameter = if is_parameter(inst) { parameter + 1 } else { 0 };
        if inst.is_whole() {
            moves.add(&cx, inst, parameter).keep_going();
        }
    }
    moves
}

/// Carries facts along the links. They only grow, and each node's at most five times, so this is
/// linear.
fn spread(all: &[&Moves]) -> FxHashMap<Node, Facts> {
    let mut links = FxHashMap::<Node, Vec<Node>>::default();
    let mut chains = FxHashSet::default();
    let mut known = FxHashMap::default();
    let mut pending = Vec::new();
    for moves in all {
        for link in &moves.links {
            links.entry(link.from).or_default().push(link.to);
        }
        chains.extend(moves.chains.iter().map(|&id| Node::Value(id)));
        for &(id, facts) in &moves.results {
            known.insert(Node::Value(id), facts);
            pending.push(Node::Value(id));
        }
    }
    while let Some(node) = pending.pop() {
        let facts = known[&node];
        let Some(successors) = links.get(&node) else { continue };
        for &next in successors {
            let mut arriving = facts;
            if chains.contains(&next) {
                arriving.block_array = None;
            }
            let there = known.entry(next).or_default();
            let joined = there.join(arriving);
            if *there != joined {
                *there = joined;
                pending.push(next);
            }
        }
    }
    known
}

/// The variable pointers of a module.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Flow {
    /// The results that are or hold one.
    pub results: Vec<(Id, Facts)>,
    /// The instructions that [access](accessed_by) one.
    pub accesses: Vec<Inst>,
}

#[salsa::tracked]
pub(super) fn pointer_flow(db: &dyn Db, module: ModuleId) -> Flow {
    let all: Vec<&Moves> =
        Module::new(db, module).chunks().iter().map(|&chunk| pointer_moves(db, chunk)).collect();
    if !all.iter().any(|moves| moves.makes_variable_pointer) {
        return Flow::default();
    }
    let known = spread(&all);
    let of_variable_pointer =
        |id: Id| known.get(&Node::Value(id)).filter(|facts| facts.is_variable);
    let mut flow = Flow::default();
    for moves in all {
        for &(id, _) in &moves.results {
            if let Some(&facts) = of_variable_pointer(id) {
                flow.results.push((id, facts));
            }
        }
        for access in &moves.accesses {
            let pointer = accessed_by(access).and_then(Arg::id);
            if pointer.and_then(of_variable_pointer).is_some() {
                flow.accesses.push(access.clone());
            }
        }
    }
    flow
}
