//! The instructions that read a graph's inputs and set its outputs. A *port* is either of those.

use super::graphs::enclosing;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::GraphInputARM], ANY, &[INT32.repeated()]),
    signature(&[Op::GraphSetOutputARM], SKIP, &[ANY, INT32.repeated()]),
    check(&[Op::GraphInputARM, Op::GraphSetOutputARM], port),
];

/// The operands of `OpGraphInputARM` or `OpGraphSetOutputARM`.
#[derive(Clone, Copy)]
struct Port<'a> {
    is_input: bool,
    /// The result type of an input, or the value of an output.
    value: Arg<'a>,
    index: Arg<'a>,
    /// Which tensor is meant, if the port is an array.
    element: Option<Arg<'a>>,
}

impl<'a> Port<'a> {
    fn of(inst: &'a Inst) -> Checked<Port<'a>> {
        let is_input = inst.op() == Op::GraphInputARM;
        let value = if is_input { inst.result_type_arg()? } else { inst.required(0)? };
        let index = if is_input { inst.required(0)? } else { inst.required(1)? };
        Ok(Port { is_input, value, index, element: index.following().next() })
    }

    fn noun(self) -> &'static str {
        if self.is_input { "input" } else { "output" }
    }
}

fn port<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let port = Port::of(inst)?;
    if cx.is_vulkan() {
        constant_indexes(cx, port)?;
    }
    let graph_type = cx.type_of_result(enclosing(cx, inst).or_missing()?)?;
    if graph_type.op() != Op::TypeGraphARM {
        return Ok(());
    }
    let index = cx.fixed_int(port.index)?;
    let stated = stated_type(cx, port, index, graph_type.inst)?;
    value_type(cx, port, index, stated)?;
    named_once(cx, port, index)
}

fn constant_indexes(cx: &Cx<'_>, port: Port<'_>) -> Checked {
    let vuid = if port.is_input {
        standalone!("OpGraphInputARM-09931")
    } else {
        standalone!("OpGraphSetOutputARM-09932")
    };
    cx.expect_vuid(port.index, &INT32.constant(), vuid)?;
    for element in port.index.following() {
        cx.expect_vuid(element, &INT32.constant(), vuid)?;
    }
    Ok(())
}

/// The operand of the graph's type that gives the type of a port.
fn stated_type<'a>(cx: &Cx<'a>, port: Port<'_>, index: u64, graph: &'a Inst) -> Checked<Arg<'a>> {
    // `OpTypeGraphARM` has the number of inputs, their types, and then those of the outputs.
    let inputs = graph.required(0)?.required_word()? as usize;
    let mut types = if port.is_input {
        graph.args_from(1).take(inputs)
    } else {
        graph.args_from(1 + inputs).take(usize::MAX)
    };
    let count = types.len();
    if let Some(stated) = types.nth(index as usize) {
        return Ok(stated);
    }
    let message = format!("the graph has {count} {}s, so none has the index {index}", port.noun());
    cx.error(code::GRAPH, port.index, message).emit_and_stop()
}

/// Requires the value to have the type that the graph states, or that of its element.
fn value_type<'a>(cx: &Cx<'a>, port: Port<'a>, index: u64, stated: Arg<'a>) -> Checked {
    let noun = port.noun();
    let mut wanted = cx.declared_type(stated)?;
    if let Some(element) = port.element {
        if !wanted.is_array() {
            let message = format!("the {noun} {index} is {wanted}, which has no elements");
            return cx.error(code::GRAPH, element, message).emit_and_stop();
        }
        if let Some(position) = cx.int_at(element)
            && let Some(length) = wanted.count()
            && position >= length
        {
            let message = format!("{} lies past the end of {wanted}", cx.show_arg(element));
            return cx.error(code::GRAPH, element, message).emit_and_stop();
        }
        wanted = wanted.element().or_poisoned()?;
    }
    let found = if port.is_input { cx.declared_type(port.value)? } else { cx.value(port.value)? };
    if found != wanted {
        let needed = format!("{}, the type of {noun} {index}", cx.show(wanted.id()));
        return cx.wrong_type(port.value, needed).related(stated, "stated here").emit_and_stop();
    }
    Ok(())
}

fn named_once<'a>(cx: &Cx<'a>, port: Port<'a>, index: u64) -> Checked {
    let inst = port.index.inst();
    for earlier in cx.before(inst).take_while(|other| other.op() == inst.op()) {
        let Ok(other) = Port::of(earlier) else { continue };
        if cx.int_at(other.index) == Some(index) && share_element(cx, port, other) {
            let message = format!("the {} {index} is named twice", port.noun());
            let error = cx.error(code::GRAPH, port.index, message);
            return error.related(earlier, "first here").emit_and_stop();
        }
    }
    Ok(())
}

/// Whether two instructions for one port are known to name the same tensor of it.
fn share_element(cx: &Cx<'_>, one: Port<'_>, other: Port<'_>) -> bool {
    let (Some(one), Some(other)) = (one.element, other.element) else { return true };
    cx.int_at(one).is_some_and(|position| cx.int_at(other) == Some(position))
}
