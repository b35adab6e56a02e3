//! The extended instruction set NonSemantic.Graph.DebugInfo.

use crate::rules::prelude::*;

const SET: &str = "NonSemantic.Graph.DebugInfo.";

pub(super) const RULES: &[Rule] = &[
    ext_advice(SET, "DebugGraph DebugOperation", VOID, &[]),
    ext_advice(SET, "DebugTensor", VOID, &[ANY, SKIP, U32.constant()]),
    ext_check(SET, "", |cx, inst| {
        cx.leniently(departures::GRAPH_DEBUG_INFO, || operands(cx, inst))
    }),
];

fn operands<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [subject, name] = inst.required_args()?;
    cx.defined_by(name, &[Op::String])?;
    let def = cx.definition(subject)?;
    match inst.name() {
        "DebugGraph" if def.op() != Op::GraphARM => {
            cx.wrong_kind(subject, "an `OpGraphARM`").emit_and_stop()
        }
        "DebugOperation" if def.name() != "DebugGraph" => {
            cx.wrong_kind(subject, "a `DebugGraph`").emit_and_stop()
        }
        _ => Ok(()),
    }
}
