//! A bitcast that changes nothing.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::Bitcast], same_type)];

fn same_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let value = inst.required(0)?;
    if cx.definition(value)?.type_id() != inst.type_id() {
        return Ok(());
    }
    let message =
        format!("{} already has this type, but `OpBitcast` must change it", cx.show_arg(value));
    cx.warning(code::SAME_TYPE_BITCAST, inst.result_type_arg()?, message)
        .section("SPIR-V, OpBitcast")
        .help("use `OpCopyObject`")
        .emit_and_stop()
}
