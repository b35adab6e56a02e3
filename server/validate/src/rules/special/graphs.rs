//! The data graphs of `SPV_ARM_graph`. A graph is its inputs, then operations, then its outputs.

use crate::rules::prelude::*;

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
        let (arg, _) = inst.find::<Capability>().filter(|found| found.1 == Capability::GraphARM)?;
        ensure!(
            cx,
            !cx.all(Op::GraphEntryPointARM).is_empty(),
            code::GRAPH,
            arg,
            "a module with graphs needs an `OpGraphEntryPointARM`"
        );
        Some(())
    }),
];

fn declaration<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let inputs = inst.arg(0)?;
    let types = inst.args_from(1);
    let count = inputs.word()? as usize;
    ensure!(
        cx,
        count < types.len(),
        code::GRAPH,
        inputs,
        "a graph with {count} inputs needs a type for each, and at least one for an output"
    );
    for arg in types {
        let ty = cx.named_type(arg)?;
        if ty.unarrayed()?.op() != Op::TypeTensorARM {
            return cx.wrong_type(arg, "a tensor or an array of tensors").stop();
        }
    }
    Some(())
}

fn constant<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let number = inst.arg(0)?;
    let first = cx
        .all(Op::GraphConstantARM)
        .iter()
        .filter_map(|other| other.arg(0))
        .find(|other| other.word() == number.word())?;
    (first != number)
        .then(|| {
            cx.error(code::GRAPH, number, "another graph constant has this number")
                .related(first, "here")
        })
        .and(None)
}

fn entry_point<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [graph, name] = inst.args()?;
    let interface = inst.args_from(2);
    let first = cx
        .all(Op::GraphEntryPointARM)
        .iter()
        .filter_map(|other| other.arg(1))
        .find(|other| other.string() == name.string())?;
    if first != name {
        cx.error(code::GRAPH, name, "another graph entry point has this name")
            .related(first, "here");
    }
    let types = cx
        .result_type(cx.defined_by(graph, &[Op::GraphARM])?)
        .filter(|ty| ty.op() == Op::TypeGraphARM)?
        .inst
        .args_from(1);
    let wanted = types.len();
    let found = interface.len();
    ensure!(
        cx,
        wanted == found,
        code::GRAPH,
        graph,
        "{} has {wanted} inputs and outputs, but the interface lists {found}",
        cx.show_arg(graph)
    );
    for (variable, ty) in interface.zip(types) {
        super::rays::variable_in(cx, variable, &[StorageClass::UniformConstant])?;
        let wanted = cx.ty(ty.id()?)?;
        if cx.variable_type(cx.def_of(variable)?)? != wanted {
            return cx
                .wrong_type(variable, format!("a variable of {}", cx.show(wanted.id())))
                .related(ty, "the graph's type says so")
                .stop();
        }
    }
    Some(())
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

fn order<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let op = inst.op();
    let is_inside = enclosing(cx, inst).is_some();
    let opens = matches!(op, Op::GraphEntryPointARM | Op::GraphARM);
    ensure!(
        cx,
        opens != is_inside,
        code::GRAPH,
        inst,
        "`{op}` must stand {} a graph",
        if opens { "outside" } else { "inside" }
    );
    let previous = cx.before(inst).next().map(Inst::op);
    let next = cx.after(inst).next();
    let fault = match op {
        Op::GraphARM if cx.all(Op::GraphEndARM).last().is_none_or(|end| end.key() < inst.key()) => {
            "has no `OpGraphEndARM`"
        }
        Op::GraphInputARM if !matches!(previous?, Op::GraphARM | Op::GraphInputARM) => {
            "must come before a graph's operations"
        }
        Op::GraphSetOutputARM if !matches!(next?.op(), Op::GraphSetOutputARM | Op::GraphEndARM) => {
            "must come after a graph's operations"
        }
        Op::GraphEndARM if previous? != Op::GraphSetOutputARM => {
            "must come straight after a graph's outputs"
        }
        _ => return Some(()),
    };
    let error = cx.error(code::GRAPH, inst, format!("`{op}` {fault}"));
    error.related(next.filter(|_| op == Op::GraphSetOutputARM)?, "this follows it").stop()
}

/// An input or an output: its index, its type, and that it is named once.
fn port<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let is_input = inst.op() == Op::GraphInputARM;
    let (noun, first) = if is_input { ("input", 0) } else { ("output", 1) };
    let vuid = if is_input {
        "VUID-StandaloneSpirv-OpGraphInputARM-09931"
    } else {
        "VUID-StandaloneSpirv-OpGraphSetOutputARM-09932"
    };
    inst.args_from(first)
        .filter(|_| cx.is_vulkan())
        .try_for_each(|index| cx.expect_vuid(index, &INT32.constant(), vuid).map(drop))?;
    let value = |arg: Arg<'a>| cx.int(arg.id()?);
    let graph = enclosing(cx, inst)?;
    let index_arg = inst.arg(first)?;
    let element = inst.arg(first + 1);
    let graph_type = cx.result_type(graph).filter(|ty| ty.op() == Op::TypeGraphARM)?.inst;
    let index = value(index_arg)?;
    let inputs = graph_type.arg(0)?.word()? as usize;
    let mut ports = graph_type.args_from(if is_input { 1 } else { 1 + inputs }).take(if is_input {
        inputs
    } else {
        usize::MAX
    });
    let count = ports.len();
    let Some(port) = ports.nth(index.try_into().ok()?) else {
        return cx
            .error(
                code::GRAPH,
                index_arg,
                format!("the graph has {count} {noun}s, so none has the index {index}"),
            )
            .stop();
    };
    let mut wanted = cx.ty(port.id()?)?;
    if let Some(element) = element {
        ensure!(
            cx,
            wanted.is_array(),
            code::GRAPH,
            element,
            "the {noun} {index} is {wanted}, which has no elements"
        );
        let is_within = value(element).zip(wanted.count()).is_none_or(|(at, length)| at < length);
        ensure!(
            cx,
            is_within,
            code::GRAPH,
            element,
            "{} lies past the end of {wanted}",
            cx.show_arg(element)
        );
        wanted = wanted.element()?;
    }
    let (own, ty) = if is_input {
        (inst.type_arg()?, cx.result_type(inst)?)
    } else {
        (inst.arg(0)?, cx.value(inst.arg(0)?)?)
    };
    if ty != wanted {
        return cx
            .wrong_type(own, format!("{}, the type of {noun} {index}", cx.show(wanted.id())))
            .related(port, "stated here")
            .stop();
    }
    let overlaps = |other: &&'a Inst| {
        let elements = element.zip(other.arg(first + 1));
        other.arg(first).and_then(value) == Some(index)
            && elements
                .is_none_or(|(one, another)| value(one).is_some() && value(one) == value(another))
    };
    let earlier = cx.before(inst).take_while(|other| other.op() == inst.op()).find(overlaps)?;
    cx.error(code::GRAPH, index_arg, format!("the {noun} {index} is named twice"))
        .related(earlier, "first here")
        .stop()
}
