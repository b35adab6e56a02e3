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
    if inst.op() != Op::ControlBarrier {
        let Some(error) = cx.stage_error(inst, "a split barrier", |stage| {
            matches!(stage, ExecutionModel::GLCompute | ExecutionModel::Kernel)
        }) else {
            return Ok(());
        };
        return error.vuid(standalone!("SplitBarrierEXT-13552")).emit_and_stop();
    }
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
    let Some(error) = cx.stage_error(inst, "before SPIR-V 1.3, a control barrier", allowed) else {
        return Ok(());
    };
    error.by_version().emit_and_stop()
}

fn memory_barrier<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let memory = inst.required(usize::from(inst.op() == Op::MemoryNamedBarrier))?;
    memory_scope(cx, memory).keep_going();
    semantics(cx, memory.required_next()?, memory)
}
