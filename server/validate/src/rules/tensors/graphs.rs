//! The data graphs of `SPV_ARM_graph`. A graph is its inputs, then operations, then its outputs.

use crate::rules::prelude::*;
use crate::rules::ray_tracing::pipeline::variable_in;

const TENSOR: Pattern = opaque(Op::TypeTensorARM);

pub(super) const RULES: &[Rule] = &[
    check(&[Op::TypeGraphARM], declaration),
    signature(&[Op::GraphConstantARM], TENSOR, &[]),
    check(&[Op::GraphConstantARM], constant),
    signature(&[Op::GraphARM], opaque(Op::TypeGraphARM), &[]),
    check(&[Op::GraphEntryPointARM], entry_point),
    check(
        &[
            Op::GraphEntryPointARM,
            Op::GraphARM,
            Op::GraphInputARM,
            Op::GraphSetOutputARM,
            Op::GraphEndARM,
        ],
        order,
    ),
    check(&[Op::Capability], has_entry_point),
];

fn has_entry_point<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, capability) = inst.enumerant::<Capability>()?;
    if capability == Capability::GraphARM && cx.all(Op::GraphEntryPointARM).is_empty() {
        let message = "a module with graphs needs an `OpGraphEntryPointARM`";
        return cx.error(code::GRAPH, arg, message).emit_and_stop();
    }
    Ok(())
}

fn declaration<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let inputs = inst.required(0)?;
    let types = inst.args_from(1);
    let count = inputs.required_word()? as usize;
    if count >= types.len() {
        let message = format!(
            "a graph with {count} inputs needs a type for each, and at least one for an output"
        );
        return cx.error(code::GRAPH, inputs, message).emit_and_stop();
    }
    for arg in types {
        let ty = cx.named_type(arg)?;
        if ty.unarrayed().or_poisoned()?.op() != Op::TypeTensorARM {
            return cx.wrong_type(arg, "a tensor or an array of tensors").emit_and_stop();
        }
    }
    Ok(())
}

fn constant<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let number = inst.required(0)?;
    let mut numbers = cx.all(Op::GraphConstantARM).iter().filter_map(|other| other.arg(0));
    let first = numbers.find(|other| other.word() == number.word()).or_missing()?;
    if first == number {
        return Ok(());
    }
    let message = "another graph constant has this number";
    cx.error(code::GRAPH, number, message).related(first, "here").emit_and_stop()
}

fn entry_point<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [graph, name] = inst.required_args()?;
    let interface = inst.args_from(2);
    let mut names = cx.all(Op::GraphEntryPointARM).iter().filter_map(|other| other.arg(1));
    let first = names.find(|other| other.string() == name.string()).or_missing()?;
    if first != name {
        cx.error(code::GRAPH, name, "another graph entry point has this name")
            .related(first, "here")
            .emit();
    }
    let ty = cx.type_of_result(cx.defined_by(graph, &[Op::GraphARM])?)?;
    if ty.op() != Op::TypeGraphARM {
        return Ok(());
    }
    let types = ty.inst.args_from(1);
    let wanted = types.len();
    let found = interface.len();
    if wanted != found {
        let message = format!(
            "{} has {wanted} inputs and outputs, but the interface lists {found}",
            cx.show_arg(graph)
        );
        return cx.error(code::GRAPH, graph, message).emit_and_stop();
    }
    for (variable, ty) in interface.zip(types) {
        variable_in(cx, variable, &[StorageClass::UniformConstant])?;
        let wanted = cx.declared_type(ty)?;
        if cx.variable_type(cx.definition(variable)?).or_poisoned()? != wanted {
            return cx
                .wrong_type(variable, format!("a variable of {}", cx.show(wanted.id())))
                .related(ty, "the graph's type says so")
                .emit_and_stop();
        }
    }
    Ok(())
}

/// The last instruction with an opcode before another.
fn last_before<'a>(cx: &Cx<'a>, op: Op, inst: &Inst) -> Option<&'a Inst> {
    let all = cx.all(op);
    all[..all.partition_point(|other| other.key() < inst.key())].last()
}

/// The `OpGraphARM` of the graph that an instruction stands in.
pub(super) fn enclosing<'a>(cx: &Cx<'a>, inst: &Inst) -> Option<&'a Inst> {
    let graph = last_before(cx, Op::GraphARM, inst)?;
    match last_before(cx, Op::GraphEndARM, inst) {
        Some(end) if end.key() > graph.key() => None,
        _ => Some(graph),
    }
}

fn order<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let op = inst.op();
    let is_inside = enclosing(cx, inst).is_some();
    let belongs_inside = !matches!(op, Op::GraphEntryPointARM | Op::GraphARM);
    if is_inside != belongs_inside {
        let side = if belongs_inside { "inside" } else { "outside" };
        let message = format!("`{op}` must stand {side} a graph");
        return cx.error(code::GRAPH, inst, message).emit_and_stop();
    }
    let previous = cx.before(inst).next().map(Inst::op);
    let next = cx.after(inst).next();
    let fault = match op {
        Op::GraphARM if cx.all(Op::GraphEndARM).last().is_none_or(|end| end.key() < inst.key()) => {
            "has no `OpGraphEndARM`"
        }
        Op::GraphInputARM
            if !matches!(previous.or_missing()?, Op::GraphARM | Op::GraphInputARM) =>
        {
            "must come before a graph's operations"
        }
        Op::GraphSetOutputARM
            if !matches!(next.or_missing()?.op(), Op::GraphSetOutputARM | Op::GraphEndARM) =>
        {
            "must come after a graph's operations"
        }
        Op::GraphEndARM if previous.or_missing()? != Op::GraphSetOutputARM => {
            "must come straight after a graph's outputs"
        }
        _ => return Ok(()),
    };
    let error = cx.error(code::GRAPH, inst, format!("`{op}` {fault}"));
    if op == Op::GraphSetOutputARM {
        return error.maybe_related(next, "this follows it").emit_and_stop();
    }
    error.emit_and_stop()
}
