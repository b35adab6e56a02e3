//! The instructions that belong to one stage: fragments, geometry, tasks and meshes.

use super::modes::{INTERLOCKS, may_be_misspelt, mode_value};
use crate::rules::prelude::*;

const DISCARDS: &[Op] =
    &[Op::Kill, Op::TerminateInvocation, Op::DemoteToHelperInvocation, Op::IsHelperInvocationEXT];
const INTERLOCK: &[Op] = &[Op::BeginInvocationInterlockEXT, Op::EndInvocationInterlockEXT];
const STREAMS: &[Op] = &[Op::EmitStreamVertex, Op::EndStreamPrimitive];
const PAYLOADS: Pattern = pointer_in(&[StorageClass::NodePayloadAMDX], &ANY);

pub(super) const RULES: &[Rule] = &[
    check(DISCARDS, |cx, inst| cx.require_stage(inst, &[ExecutionModel::Fragment])),
    signature(&[Op::IsHelperInvocationEXT], BOOL, &[]),
    check(INTERLOCK, interlock),
    check(&[Op::EmitVertex, Op::EndPrimitive], |cx, inst| {
        cx.require_stage(inst, &[ExecutionModel::Geometry])
    }),
    check(STREAMS, |cx, inst| cx.require_stage(inst, &[ExecutionModel::Geometry])),
    signature(STREAMS, SKIP, &[INT.constant()]),
    signature(&[Op::EmitMeshTasksEXT], SKIP, &[U32, U32, U32]),
    check(&[Op::EmitMeshTasksEXT], mesh_tasks),
    signature(&[Op::SetMeshOutputsEXT], SKIP, &[U32, U32]),
    check(&[Op::SetMeshOutputsEXT], mesh_outputs),
    advice(&[Op::WritePackedPrimitiveIndices4x8NV], SKIP, &[INT32, INT32]),
    check(&[Op::WritePackedPrimitiveIndices4x8NV], |cx, inst| {
        cx.leniently(departures::VENDOR_INSTRUCTIONS, || {
            cx.require_stage(inst, &[ExecutionModel::MeshNV])
        })
    }),
    advice(&[Op::AllocateNodePayloadsAMDX], PAYLOADS, &[SKIP, INT32, INT32]),
    advice(&[Op::EnqueueNodePayloadsAMDX], SKIP, &[PAYLOADS]),
    advice(&[Op::FinishWritingNodePayloadAMDX], BOOL, &[PAYLOADS]),
    advice(&[Op::NodePayloadArrayLengthAMDX], U32, &[PAYLOADS]),
    advice(&[Op::IsNodePayloadValidAMDX], BOOL, &[SKIP, INT32]),
];

fn interlock<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    cx.require_stage(inst, &[ExecutionModel::Fragment])?;
    let has_mode =
        |entry: &EntryPoint<'_>| entry.modes().any(|(_, mode)| INTERLOCKS.contains(&mode));
    let Some(entry) = cx.reaching().find(|entry| !has_mode(entry)) else { return Ok(()) };
    if may_be_misspelt(cx, entry) {
        return Ok(());
    }
    let message = format!(
        "\"{}\" uses an interlock, so it needs the execution mode {}",
        entry.name,
        either(INTERLOCKS)
    );
    let error = cx
        .error(code::MISSING_MODE, entry.inst.required(1)?, message)
        .related(inst, "the interlock");
    error.in_function().emit_and_stop()
}

fn mesh_tasks<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const TASK_PAYLOAD: Pattern = pointer_in(&[StorageClass::TaskPayloadWorkgroupEXT], &ANY);
    cx.require_stage(inst, &[ExecutionModel::TaskEXT])?;
    let payload = inst.required(3)?;
    cx.defined_by(payload, &[Op::Variable])?;
    cx.expect(payload, &TASK_PAYLOAD)?;
    Ok(())
}

fn mesh_outputs<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    cx.require_stage(inst, &[ExecutionModel::MeshEXT])?;
    let [vertices, primitives] = inst.required_args()?;
    within_mode(cx, vertices, ExecutionMode::OutputVertices, "VUID-RuntimeSpirv-MeshEXT-07332")
        .keep_going();
    within_mode(
        cx,
        primitives,
        ExecutionMode::OutputPrimitivesEXT,
        "VUID-RuntimeSpirv-MeshEXT-07333",
    )
}

/// Limits a count to what a mode of each entry point that reaches it allows.
fn within_mode(cx: &Cx<'_>, arg: Arg<'_>, mode: ExecutionMode, vuid: &'static str) -> Checked {
    let count = cx.fixed_int(arg)?;
    for entry in cx.reaching() {
        if let Some(limit) = mode_value(entry, mode)
            && count > limit.into()
        {
            let message =
                format!("{} is {count}, but `{mode}` allows at most {limit}", cx.show_arg(arg));
            return cx
                .error(code::EXECUTION_MODE, arg, message)
                .vuid(vuid)
                .maybe_related(entry.mode(mode), "the limit")
                .in_function()
                .emit_and_stop();
        }
    }
    Ok(())
}
