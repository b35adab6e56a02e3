//! What a variable pointer may point to. That depends on every way by which a pointer can get to it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::chains::path;
use super::contents::{self, contents, is_block_array};
use super::pointers::{are_logical, gives_variable_pointer, is_logical, origin};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Module(variable_pointers)];

/// Where a pointer can be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// An id's value. For a function, what it returns.
    Value(Id),
    /// Anywhere inside a variable.
    Stored(Id),
    /// A function's parameter by position.
    Parameter(Id, usize),
}

/// What is known of the pointers that get to a node.
#[derive(Clone, Copy, Default, PartialEq)]
struct Facts<'a> {
    is_variable: bool,
    /// An access chain that goes into a matrix.
    in_matrix: Option<&'a Inst>,
    /// An array of blocks that one of them points to as a whole.
    block_array: Option<Ty<'a>>,
    /// Up to two of the variables that they point into.
    roots: [Option<&'a Inst>; 2],
}

impl<'a> Facts<'a> {
    fn join(self, other: Facts<'a>) -> Facts<'a> {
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

#[derive(Default)]
struct Flow<'a> {
    edges: FxHashMap<Node, Vec<Node>>,
    facts: FxHashMap<Node, Facts<'a>>,
    /// The results of access chains, which point to a part of what their base points to.
    chains: FxHashSet<Node>,
}

fn holds_pointer(cx: &Cx<'_>, id: Id) -> bool {
    cx.type_of(id).is_some_and(|ty| contents(cx, ty).has(contents::LOGICAL_POINTER))
}

impl<'a> Flow<'a> {
    fn link(&mut self, from: Node, to: Node) {
        self.edges.entry(from).or_default().push(to);
    }

    /// Adds what one instruction does with pointers. `function` is the one that holds it, with its parameters so far.
    fn add(&mut self, cx: &Cx<'a>, inst: &'a Inst, function: &mut (Option<Id>, usize)) -> Option<()> {
        let pointers = inst
            .args_from(0)
            .enumerate()
            .filter_map(|(at, arg)| Some((at, arg.id().filter(|&id| holds_pointer(cx, id))?)));
        let cell = || Some(Node::Stored(origin(cx, inst.arg(0)?)?.result()?));
        match inst.op() {
            Op::Function => *function = (inst.result(), 0),
            Op::FunctionParameter => function.1 += 1,
            Op::ReturnValue => self.link(Node::Value(pointers.clone().next()?.1), Node::Value(function.0?)),
            Op::Store => self.link(Node::Value(pointers.clone().find(|found| found.0 == 1)?.1), cell()?),
            Op::FunctionCall => {
                let callee = inst.arg(0)?.id()?;
                pointers
                    .clone()
                    .filter(|found| found.0 > 0)
                    .for_each(|(at, id)| self.link(Node::Value(id), Node::Parameter(callee, at)));
            }
            _ => {}
        }
        let id = inst.result().filter(|&id| inst.op() != Op::Function && holds_pointer(cx, id))?;
        let result = Node::Value(id);
        match inst.op() {
            Op::FunctionParameter => self.link(Node::Parameter(function.0?, function.1), result),
            Op::FunctionCall => self.link(Node::Value(inst.arg(0)?.id()?), result),
            Op::Load => cell().into_iter().for_each(|cell| self.link(cell, result)),
            _ if inst.is_variable() => pointers.for_each(|(_, value)| self.link(Node::Value(value), Node::Stored(id))),
            _ => pointers.for_each(|(_, source)| self.link(Node::Value(source), result)),
        }
        let path = path(cx, inst);
        self.chains.extend(path.is_some().then_some(result));
        let enters_matrix = path.is_some_and(|path| path.iter().any(|ty| ty.op() == Op::TypeMatrix));
        let facts = Facts {
            is_variable: gives_variable_pointer(inst.op()),
            in_matrix: enters_matrix.then_some(inst),
            block_array: cx.variable_type(inst).filter(|&ty| inst.is_variable() && is_block_array(ty)),
            roots: [inst.is_variable().then_some(inst), None],
        };
        self.facts.insert(result, facts);
        Some(())
    }

    /// Facts only grow, and each node's at most five times, so this is linear.
    fn spread(&mut self, mut pending: Vec<Node>) {
        while let Some(node) = pending.pop() {
            let facts = self.facts.get(&node).copied().unwrap_or_default();
            for &next in self.edges.get(&node).into_iter().flatten() {
                let known = self.facts.entry(next).or_default();
                let joined =
                    known.join(if self.chains.contains(&next) { Facts { block_array: None, ..facts } } else { facts });
                if std::mem::replace(known, joined) != joined {
                    pending.push(next);
                }
            }
        }
    }

    fn of_variable_pointer(&self, cx: &Cx<'a>, id: Id) -> Option<Facts<'a>> {
        let facts = self.facts.get(&Node::Value(id)).filter(|facts| facts.is_variable)?;
        cx.type_of(id).is_some_and(is_logical).then_some(*facts)
    }
}

fn variable_pointers(cx: &Cx<'_>) -> Option<()> {
    if !are_logical(cx) || !cx.has(Capability::VariablePointersStorageBuffer) {
        return Some(());
    }
    let (mut flow, mut function) = (Flow::default(), (None, 0));
    let code = || cx.code().filter(|inst| inst.is_whole());
    code().for_each(|inst| _ = flow.add(cx, inst, &mut function));
    flow.spread(
        code().filter_map(Inst::result).map(Node::Value).filter(|node| flow.facts.contains_key(node)).collect(),
    );
    for inst in code() {
        definition(cx, &flow, inst);
        usage(cx, &flow, inst);
    }
    Some(())
}

/// Reports a type that no variable pointer may point to.
fn pointee<'a>(cx: &Cx<'a>, pointer: Arg<'a>, ty: Ty<'a>) -> Option<()> {
    let what = match ty {
        _ if is_block_array(ty) => "an array of blocks",
        _ if contents(cx, ty).has(contents::MATRIX) => "anything with a matrix in it",
        _ => return Some(()),
    };
    let message = format!("{} is a variable pointer to {ty}, but those cannot point to {what}", cx.show_arg(pointer));
    cx.error(code::VARIABLE_POINTER, pointer, message).stop()
}

fn definition<'a>(cx: &Cx<'a>, flow: &Flow<'a>, inst: &'a Inst) -> Option<()> {
    let (result, facts) = (inst.result_arg()?, flow.of_variable_pointer(cx, inst.result()?)?);
    if let Some(ty) = cx.result_type(inst)?.pointee() {
        pointee(cx, result, ty)?;
    } else if let Some(ty) = path(cx, inst).and_then(|mut path| path.pop()) {
        cx.leniently(|| pointee(cx, result, ty));
    } else if let Some(ty) = facts.block_array {
        pointee(cx, result, ty)?;
    }
    if let Some(chain) = facts.in_matrix.filter(|&chain| chain == inst || gives_variable_pointer(inst.op())) {
        let message = format!("{} is a variable pointer, but it can point inside a matrix", cx.show_arg(result));
        return cx.error(code::VARIABLE_POINTER, result, message).related(chain, "this goes into the matrix").stop();
    }
    if let [Some(one), Some(other)] = facts.roots
        && matches!(inst.op(), Op::Select | Op::Phi)
    {
        let what =
            format_args!("choosing between pointers into {} and {}", cx.show(one.result()?), cx.show(other.result()?));
        return cx.require(&[Capability::VariablePointers], inst, what);
    }
    Some(())
}

fn usage<'a>(cx: &Cx<'a>, flow: &Flow<'a>, inst: &'a Inst) -> Option<()> {
    let (pointer, moved) = match inst.op() {
        Op::Load => (inst.arg(0)?, Some(cx.result_type(inst)?)),
        Op::Store => (inst.arg(0)?, Some(cx.type_of(inst.arg(1)?.id()?)?)),
        Op::ArrayLength => (inst.arg(0)?, None),
        Op::UntypedArrayLengthKHR => (inst.arg(1)?, None),
        _ => return Some(()),
    };
    flow.of_variable_pointer(cx, pointer.id()?)?;
    let Some(moved) = moved else {
        let message = format!("{} is a variable pointer, which `{}` cannot take", cx.show_arg(pointer), inst.op());
        return cx.error(code::VARIABLE_POINTER, pointer, message).defined(pointer).stop();
    };
    // A typed pointer is judged where it is made.
    if cx.type_of(pointer.id()?)?.op() == Op::TypePointer || is_block_array(moved) {
        Some(())
    } else {
        pointee(cx, pointer, moved)
    }
}
