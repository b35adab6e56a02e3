//! The instructions that belong to one stage: fragments, geometry, tasks and meshes.

use spvasm_grammar::{ExecutionMode as X, ExecutionModel as M};

use super::modes::{INTERLOCKS, may_be_misspelt, mode_value};
use crate::rules::prelude::*;

const DISCARDS: &[Op] =
    &[Op::Kill, Op::TerminateInvocation, Op::DemoteToHelperInvocation, Op::IsHelperInvocationEXT];
const INTERLOCK: &[Op] = &[Op::BeginInvocationInterlockEXT, Op::EndInvocationInterlockEXT];
const STREAMS: &[Op] = &[Op::EmitStreamVertex, Op::EndStreamPrimitive];
const PAYLOADS: Pattern = pointer_in(&[StorageClass::NodePayloadAMDX], &ANY);

pub(super) const RULES: &[Rule] = &[
    check(DISCARDS, |cx, inst| cx.staged(inst, &[M::Fragment])),
    signature(&[Op::IsHelperInvocationEXT], BOOL, &[]),
    check(INTERLOCK, interlock),
    check(&[Op::EmitVertex, Op::EndPrimitive], |cx, inst| cx.staged(inst, &[M::Geometry])),
    check(STREAMS, |cx, inst| cx.staged(inst, &[M::Geometry])),
    signature(STREAMS, SKIP, &[INT.constant()]),
    signature(&[Op::EmitMeshTasksEXT], SKIP, &[U32, U32, U32]),
    check(&[Op::EmitMeshTasksEXT], mesh_tasks),
    signature(&[Op::SetMeshOutputsEXT], SKIP, &[U32, U32]),
    check(&[Op::SetMeshOutputsEXT], mesh_outputs),
    advice(&[Op::WritePackedPrimitiveIndices4x8NV], SKIP, &[INT32, INT32]),
    check(&[Op::WritePackedPrimitiveIndices4x8NV], |cx, inst| {
        cx.leniently(|| cx.staged(inst, &[M::MeshNV]))
    }),
    check(&[Op::AbortKHR], abort),
    advice(&[Op::AllocateNodePayloadsAMDX], PAYLOADS, &[SKIP, INT32, INT32]),
    advice(&[Op::EnqueueNodePayloadsAMDX], SKIP, &[PAYLOADS]),
    advice(&[Op::FinishWritingNodePayloadAMDX], BOOL, &[PAYLOADS]),
    advice(&[Op::NodePayloadArrayLengthAMDX], U32, &[PAYLOADS]),
    advice(&[Op::IsNodePayloadValidAMDX], BOOL, &[SKIP, INT32]),
];

fn interlock<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    cx.staged(inst, &[M::Fragment])?;
    let entry =
        cx.reaching().find(|entry| !entry.modes().any(|(_, mode)| INTERLOCKS.contains(&mode)));
    let entry = entry.filter(|&entry| !may_be_misspelt(cx, entry))?;
    let message = format!(
        "\"{}\" uses an interlock, so it needs the execution mode {}",
        entry.name,
        either(INTERLOCKS)
    );
    let error =
        cx.error(code::MISSING_MODE, entry.inst.arg(1)?, message).related(inst, "the interlock");
    error.in_function().stop()
}

fn mesh_tasks<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    cx.staged(inst, &[M::TaskEXT])?;
    let payload = inst.arg(3)?;
    cx.defined_by(payload, &[Op::Variable])?;
    cx.expect(payload, &const { pointer_in(&[StorageClass::TaskPayloadWorkgroupEXT], &ANY) })
        .map(drop)
}

fn mesh_outputs<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    cx.staged(inst, &[M::MeshEXT])?;
    for (arg, mode) in inst.args_from(0).zip([X::OutputVertices, X::OutputPrimitivesEXT]) {
        let Some(count) = cx.int(arg.id()?) else { continue };
        let mut limits =
            cx.reaching().filter_map(|entry| Some((entry.mode(mode)?, mode_value(entry, mode)?)));
        if let Some((set, limit)) = limits.find(|&(_, limit)| count > limit.into()) {
            let message =
                format!("{} is {count}, but `{mode}` allows at most {limit}", cx.show_arg(arg));
            cx.error(code::EXECUTION_MODE, arg, message).related(set, "the limit").in_function();
        }
    }
    Some(())
}

fn abort<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [type_arg, message] = inst.args()?;
    let ty = cx.named_type(type_arg)?;
    let own = cx.value(message)?;
    let is_abstract = |part: Ty<'a>| match part.storage() {
        Some(class) => {
            class != StorageClass::PhysicalStorageBuffer
                && cx.features.addressing == Some(AddressingModel::Logical)
        }
        None => !(part.is_int() || part.is_float() || part.is_struct() || part.has_element()),
    };
    if ty.find(is_abstract).is_some() {
        return cx.wrong_type(type_arg, "a type made of numbers and physical pointers").stop();
    }
    crate::rules::values::logical_difference(ty, own)?;
    cx.wrong_type(message, format_args!("a value with the shape of {ty}")).stop()
}
