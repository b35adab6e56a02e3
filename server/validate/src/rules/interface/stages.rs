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
    let entry =
        cx.reaching().find(|entry| !entry.modes().any(|(_, mode)| INTERLOCKS.contains(&mode)));
    let entry = entry.or_missing()?;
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
    cx.require_stage(inst, &[ExecutionModel::TaskEXT])?;
    let payload = inst.required(3)?;
    cx.defined_by(payload, &[Op::Variable])?;
    cx.expect(payload, &const { pointer_in(&[StorageClass::TaskPayloadWorkgroupEXT], &ANY) })?;
    Ok(())
}

fn mesh_outputs<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    cx.require_stage(inst, &[ExecutionModel::MeshEXT])?;
    for (arg, mode) in
        inst.args_from(0).zip([ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT])
    {
        let Some(count) = cx.int_at(arg) else { continue };
        let mut limits =
            cx.reaching().filter_map(|entry| Some((entry.mode(mode)?, mode_value(entry, mode)?)));
        if let Some((set, limit)) = limits.find(|&(_, limit)| count > limit.into()) {
            let message =
                format!("{} is {count}, but `{mode}` allows at most {limit}", cx.show_arg(arg));
            cx.error(code::EXECUTION_MODE, arg, message)
                .related(set, "the limit")
                .in_function()
                .emit();
        }
    }
    Ok(())
}
