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
    signature(&[Op::GraphInputARM], ANY, &[INT32.repeated()]),
    signature(&[Op::GraphSetOutputARM], SKIP, &[ANY, INT32.repeated()]),
    check(&[Op::GraphInputARM, Op::GraphSetOutputARM], port),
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
    check(&[Op::Capability], |cx, inst| {
        let (arg, _) = inst
            .find::<Capability>()
            .filter(|found| found.1 == Capability::GraphARM)
            .or_missing()?;
        if cx.all(Op::GraphEntryPointARM).is_empty() {
            let message = "a module with graphs needs an `OpGraphEntryPointARM`";
            return cx.error(code::GRAPH, arg, message).emit_and_stop();
        }
        Ok(())
    }),
];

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
    let Some(first) = cx
        .all(Op::GraphConstantARM)
        .iter()
        .filter_map(|other| other.arg(0))
        .find(|other| other.word() == number.word())
    else {
        return Ok(());
    };
    if first == number {
        return Ok(());
    }
    let message = "another graph constant has this number";
    cx.error(code::GRAPH, number, message).related(first, "here").emit_and_stop()
}

fn entry_point<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [graph, name] = inst.required_args()?;
    let interface = inst.args_from(2);
    let Some(first) = cx
        .all(Op::GraphEntryPointARM)
        .iter()
        .filter_map(|other| other.arg(1))
        .find(|other| other.string() == name.string())
    else {
        return Ok(());
    };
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

fn enclosing<'a>(cx: &Cx<'a>, inst: &Inst) -> Option<&'a Inst> {
    last_before(cx, Op::GraphARM, inst).filter(|graph| {
        last_before(cx, Op::GraphEndARM, inst).is_none_or(|end| end.key() < graph.key())
    })
}

fn order<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let op = inst.op();
    let is_inside = enclosing(cx, inst).is_some();
    let opens = matches!(op, Op::GraphEntryPointARM | Op::GraphARM);
    if opens == is_inside {
        let message =
            format!("`{op}` must stand {} a graph", if opens { "outside" } else { "inside" });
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

/// An input or an output: its index, its type, and that it is named once.
fn port<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let is_input = inst.op() == Op::GraphInputARM;
    let (noun, first) = if is_input { ("input", 0) } else { ("output", 1) };
    let vuid = if is_input {
        standalone!("OpGraphInputARM-09931")
    } else {
        standalone!("OpGraphSetOutputARM-09932")
    };
    if cx.is_vulkan() {
        for index in inst.args_from(first) {
            cx.expect_vuid(index, &INT32.constant(), vuid)?;
        }
    }
    let value = |arg: Arg<'a>| cx.int(arg.id()?);
    let graph = enclosing(cx, inst).or_missing()?;
    let index_arg = inst.required(first)?;
    let element = inst.arg(first + 1);
    let ty = cx.type_of_result(graph)?;
    if ty.op() != Op::TypeGraphARM {
        return Ok(());
    }
    let graph_type = ty.inst;
    let index = value(index_arg).or_unknown()?;
    let inputs = graph_type.required(0)?.required_word()? as usize;
    let mut ports = graph_type.args_from(if is_input { 1 } else { 1 + inputs }).take(if is_input {
        inputs
    } else {
        usize::MAX
    });
    let count = ports.len();
    let Some(port) = ports.nth(index.try_into().ok().or_missing()?) else {
        return cx
            .error(
                code::GRAPH,
                index_arg,
                format!("the graph has {count} {noun}s, so none has the index {index}"),
            )
            .emit_and_stop();
    };
    let mut wanted = cx.declared_type(port)?;
    if let Some(element) = element {
        if !wanted.is_array() {
            let message = format!("the {noun} {index} is {wanted}, which has no elements");
            return cx.error(code::GRAPH, element, message).emit_and_stop();
        }
        let is_within = value(element).zip(wanted.count()).is_none_or(|(at, length)| at < length);
        if !is_within {
            let message = format!("{} lies past the end of {wanted}", cx.show_arg(element));
            return cx.error(code::GRAPH, element, message).emit_and_stop();
        }
        wanted = wanted.element().or_poisoned()?;
    }
    let (own, ty) = if is_input {
        (inst.result_type_arg()?, cx.type_of_result(inst)?)
    } else {
        (inst.required(0)?, cx.value(inst.required(0)?)?)
    };
    if ty != wanted {
        return cx
            .wrong_type(own, format!("{}, the type of {noun} {index}", cx.show(wanted.id())))
            .related(port, "stated here")
            .emit_and_stop();
    }
    let overlaps = |other: &&'a Inst| {
        let elements = element.zip(other.arg(first + 1));
        other.arg(first).and_then(value) == Some(index)
            && elements
                .is_none_or(|(one, another)| value(one).is_some() && value(one) == value(another))
    };
    let Some(earlier) = cx.before(inst).take_while(|other| other.op() == inst.op()).find(overlaps)
    else {
        return Ok(());
    };
    cx.error(code::GRAPH, index_arg, format!("the {noun} {index} is named twice"))
        .related(earlier, "first here")
        .emit_and_stop()
}
