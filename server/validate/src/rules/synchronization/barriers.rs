//! Control and memory barriers.

use super::scopes::{execution_scope, memory_scope};
use super::semantics::semantics;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(
        &[Op::ControlBarrier, Op::ControlBarrierArriveEXT, Op::ControlBarrierWaitEXT],
        control_barrier,
    ),
    check(&[Op::MemoryBarrier, Op::MemoryNamedBarrier], memory_barrier),
    signature(&[Op::NamedBarrierInitialize], NAMED, &[INT32]),
    signature(&[Op::MemoryNamedBarrier], SKIP, &[NAMED]),
];

const NAMED: Pattern = opaque(Op::TypeNamedBarrier);

fn control_barrier<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [execution, memory, ordering] = inst.required_args()?;
    execution_scope(cx, execution).keep_going();
    memory_scope(cx, memory).keep_going();
    semantics(cx, ordering, memory).keep_going();
    if inst.op() == Op::ControlBarrier {
        control_barrier_stages(cx, inst)
    } else {
        split_barrier_stages(cx, inst)
    }
}

fn control_barrier_stages(cx: &Cx<'_>, inst: &Inst) -> Checked {
    let allowed = |stage| {
        cx.since(3)
            || matches!(
                stage,
                ExecutionModel::TessellationControl
                    | ExecutionModel::GLCompute
                    | ExecutionModel::Kernel
                    | ExecutionModel::TaskNV
                    | ExecutionModel::MeshNV
            )
    };
    match cx.stage_error(inst, "before SPIR-V 1.3, a control barrier", allowed) {
        Some(error) => error.by_version().emit_and_stop(),
        None => Ok(()),
    }
}

fn split_barrier_stages(cx: &Cx<'_>, inst: &Inst) -> Checked {
    let allowed = |stage| matches!(stage, ExecutionModel::GLCompute | ExecutionModel::Kernel);
    match cx.stage_error(inst, "a split barrier", allowed) {
        Some(error) => error.vuid(standalone!("SplitBarrierEXT-13552")).emit_and_stop(),
        None => Ok(()),
    }
}

fn memory_barrier<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let names_barrier_first = inst.op() == Op::MemoryNamedBarrier;
    let memory = if names_barrier_first { inst.required(1)? } else { inst.required(0)? };
    memory_scope(cx, memory).keep_going();
    semantics(cx, memory.required_next()?, memory)
}
