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
        Facts {
            is_variable: self.is_variable || other.is_variable,
            in_matrix: self.in_matrix.or(other.in_matrix),
            block_array: self.block_array.or(other.block_array),
            roots: [first, roots.find(|&root| Some(root) != first)],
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

/// What one chunk does with pointers.
#[derive(Default, PartialEq, Eq)]
struct Moves {
    links: Vec<(Node, Node)>,
    /// The results that hold pointers, each with what its own instruction tells.
    results: Vec<(Id, Facts)>,
    /// The results of access chains, which point to a part of what their base points to.
    chains: Vec<Id>,
    accesses: Vec<Inst>,
    makes_variable_pointer: bool,
}

impl Moves {
    /// `parameter` is the instruction's position, if it is one.
    fn add<'a>(&mut self, cx: &Cx<'a>, inst: &'a Inst, parameter: usize) -> Checked {
        let pointers = inst.args_from(0).enumerate().filter_map(|(at, arg)| {
            Some((at, Node::Value(arg.id().filter(|&id| holds_pointer(cx, id))?)))
        });
        let cell = || Some(Node::Stored(origin(cx, inst.arg(0)?)?.result()?));
        let function = || cx.function_at(inst.key())?.header(cx.db()).result();
        self.accesses.extend(accessed_by(inst).map(|_| inst.clone()));
        match inst.op() {
            Op::ReturnValue => self.links.push((
                pointers.clone().next().or_missing()?.1,
                Node::Value(function().or_missing()?),
            )),
            Op::Store => self.links.push((
                pointers.clone().find(|&(at, _)| at == 1).or_missing()?.1,
                cell().or_missing()?,
            )),
            Op::FunctionCall => {
                let callee = inst.required(0)?.required_id()?;
                let arguments = pointers.clone().filter(|&(at, _)| at > 0);
                self.links
                    .extend(arguments.map(|(at, value)| (value, Node::Parameter(callee, at))));
            }
            _ => {}
        }
        let id = inst.result_id()?;
        if inst.op() == Op::Function || !holds_pointer(cx, id) {
            return Ok(());
        }
        let result = Node::Value(id);
        match inst.op() {
            Op::FunctionParameter => {
                self.links.push((Node::Parameter(function().or_missing()?, parameter), result))
            }
            Op::FunctionCall => {
                self.links.push((Node::Value(inst.required(0)?.required_id()?), result))
            }
            Op::Load => self.links.extend(cell().map(|cell| (cell, result))),
            _ if inst.is_variable() => {
                self.links.extend(pointers.map(|(_, value)| (value, Node::Stored(id))))
            }
            _ => self.links.extend(pointers.map(|(_, source)| (source, result))),
        }
        let chain = Chain::of(cx.module, inst);
        self.chains.extend(chain.is_some().then_some(id));
        let facts = Facts {
            is_variable: gives_variable_pointer(inst.op()),
            in_matrix: chain
                .is_some_and(|chain| chain.path().any(|ty| ty.op() == Op::TypeMatrix))
                .then_some(id),
            block_array: cx
                .variable_type(inst)
                .filter(|&ty| inst.is_variable() && is_block_array(ty))
                .map(Ty::id),
            roots: [inst.is_variable().then_some(id), None],
        };
        self.makes_variable_pointer |= facts.is_variable;
        self.results.push((id, facts));
        Ok(())
    }
}

#[salsa::tracked]
fn pointer_moves(db: &dyn Db, chunk: Chunk) -> Moves {
    let cx = Cx::new(Module::new(db, chunk.module(db)), Some(chunk));
    let code = chunk.code(db);
    let is_parameter = |inst: &&Inst| inst.op() == Op::FunctionParameter;
    let mut parameter = code
        .first()
        .filter(is_parameter)
        .map_or(0, |first| cx.before(first).take_while(is_parameter).count());
    let mut moves = Moves::default();
    for inst in code {
        parameter = if is_parameter(&inst) { parameter + 1 } else { 0 };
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
    for &(from, to) in all.iter().flat_map(|moves| &moves.links) {
        links.entry(from).or_default().push(to);
    }
    let chains: FxHashSet<Node> =
        all.iter().flat_map(|moves| &moves.chains).map(|&id| Node::Value(id)).collect();
    let results =
        all.iter().flat_map(|moves| &moves.results).map(|&(id, facts)| (Node::Value(id), facts));
    let (mut pending, mut known): (Vec<Node>, FxHashMap<Node, Facts>) =
        results.map(|(node, facts)| (node, (node, facts))).unzip();
    while let Some(node) = pending.pop() {
        let facts = known[&node];
        for &next in links.get(&node).into_iter().flatten() {
            let there = known.entry(next).or_default();
            let joined = there.join(if chains.contains(&next) {
                Facts { block_array: None, ..facts }
            } else {
                facts
            });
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
    let variable =
        |id: Id| Some((id, *known.get(&Node::Value(id)).filter(|facts| facts.is_variable)?));
    let is_wanted = |inst: &&Inst| accessed_by(inst).and_then(Arg::id).and_then(variable).is_some();
    Flow {
        results: all
            .iter()
            .flat_map(|moves| &moves.results)
            .filter_map(|&(id, _)| variable(id))
            .collect(),
        accesses: all.iter().flat_map(|moves| &moves.accesses).filter(is_wanted).cloned().collect(),
    }
}
