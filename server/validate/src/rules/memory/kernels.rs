//! What only kernels have: asynchronous copies, pipes and device-side enqueue.

use Op as O;
use StorageClass as S;

use super::pointers::TYPED;
use crate::rules::prelude::*;

fn is_pipe(ty: Ty<'_>, allowed: &[AccessQualifier]) -> bool {
    ty.op() == O::TypePipe && ty.inst.find().is_none_or(|(_, access)| allowed.contains(&access))
}

const READ_PIPE: Pattern =
    custom("a `ReadOnly` pipe", |ty| is_pipe(ty, &[AccessQualifier::ReadOnly]));
const WRITE_PIPE: Pattern =
    custom("a `WriteOnly` pipe", |ty| is_pipe(ty, &[AccessQualifier::WriteOnly]));
const PIPE: Pattern = any_of(&[READ_PIPE, WRITE_PIPE]);
const PACKET: Pattern = custom("a typed pointer in `Generic`", |ty| {
    ty.op() == O::TypePointer && ty.storage() == Some(S::Generic)
});
const EVENTS: Pattern = custom("a typed pointer to an `OpTypeEvent`", |ty| {
    ty.op() == O::TypePointer && ty.pointee().is_none_or(|event| event.op() == O::TypeEvent)
});
const RESERVATION: Pattern = opaque(O::TypeReserveId);
const EVENT: Pattern = opaque(O::TypeEvent);
const DEVICE_EVENT: Pattern = opaque(O::TypeDeviceEvent);
const DEVICE_EVENTS: Pattern = pointer_to(&DEVICE_EVENT);
const QUEUE: Pattern = opaque(O::TypeQueue);
const SIZE: Pattern = INT.bits(&[32, 64]);
const SIZES: Pattern = any_of(&[SIZE, array(&SIZE, &[2, 3])]);
const RANGE: Pattern = opaque(O::TypeStruct);
const COPIED: Pattern = pointer_in(&[S::Workgroup, S::CrossWorkgroup], &NUMBER.or_vector());

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    signature(&[O::GroupAsyncCopy], EVENT, &[SKIP, COPIED, pointer_to(&same(arg(1).pointee())), INT, INT, EVENT]),
    check(&[O::GroupAsyncCopy], async_copy),
    advice(&[O::UntypedGroupAsyncCopyKHR], EVENT, &[SKIP, POINTER, POINTER, INT, SIZE, SIZE, EVENT]),
    signature(&[O::GroupWaitEvents], SKIP, &[SKIP, INT32, EVENTS]),

    signature(&[O::ReadPipe], INT32, &[READ_PIPE, PACKET, INT32, INT32]),
    signature(&[O::WritePipe], INT32, &[WRITE_PIPE, PACKET, INT32, INT32]),
    signature(&[O::ReservedReadPipe], INT32, &[READ_PIPE, RESERVATION, INT32, PACKET, INT32, INT32]),
    signature(&[O::ReservedWritePipe], INT32, &[WRITE_PIPE, RESERVATION, INT32, PACKET, INT32, INT32]),
    signature(&[O::ReserveReadPipePackets], RESERVATION, &[READ_PIPE, INT32, INT32, INT32]),
    signature(&[O::ReserveWritePipePackets], RESERVATION, &[WRITE_PIPE, INT32, INT32, INT32]),
    signature(&[O::GroupReserveReadPipePackets], RESERVATION, &[SKIP, READ_PIPE, INT32, INT32, INT32]),
    signature(&[O::GroupReserveWritePipePackets], RESERVATION, &[SKIP, WRITE_PIPE, INT32, INT32, INT32]),
    signature(&[O::CommitReadPipe], SKIP, &[READ_PIPE, RESERVATION, INT32, INT32]),
    signature(&[O::CommitWritePipe], SKIP, &[WRITE_PIPE, RESERVATION, INT32, INT32]),
    signature(&[O::GroupCommitReadPipe], SKIP, &[SKIP, READ_PIPE, RESERVATION, INT32, INT32]),
    signature(&[O::GroupCommitWritePipe], SKIP, &[SKIP, WRITE_PIPE, RESERVATION, INT32, INT32]),
    signature(&[O::IsValidReserveId], BOOL, &[RESERVATION]),
    signature(&[O::GetNumPipePackets, O::GetMaxPipePackets], INT32, &[PIPE, INT32, INT32]),
    signature(&[O::ConstantPipeStorage], opaque(O::TypePipeStorage), &[]),
    signature(&[O::CreatePipeFromPipeStorage], opaque(O::TypePipe), &[]),
    advice(&[O::CreatePipeFromPipeStorage], PIPE, &[opaque(O::TypePipeStorage)]),

    advice(&[O::EnqueueMarker], INT32, &[QUEUE, INT32, DEVICE_EVENTS, DEVICE_EVENTS]),
    advice(&[O::EnqueueKernel], INT32,
        &[QUEUE, INT, RANGE, INT32, DEVICE_EVENTS, DEVICE_EVENTS, SKIP, POINTER, INT32, INT32, INT32.repeated()]),
    advice(&[O::GetKernelNDrangeSubGroupCount, O::GetKernelNDrangeMaxSubGroupSize], INT32,
        &[RANGE, SKIP, POINTER, INT32, INT32]),
    advice(&[O::GetKernelWorkGroupSize, O::GetKernelPreferredWorkGroupSizeMultiple, O::GetKernelMaxNumSubgroups], INT32,
        &[SKIP, POINTER, INT32, INT32]),
    advice(&[O::GetKernelLocalSizeForSubgroupCount], INT32, &[INT32, SKIP, POINTER, INT32, INT32]),
    check(&[O::EnqueueKernel, O::GetKernelNDrangeSubGroupCount, O::GetKernelNDrangeMaxSubGroupSize,
        O::GetKernelWorkGroupSize,
        O::GetKernelPreferredWorkGroupSizeMultiple, O::GetKernelMaxNumSubgroups, O::GetKernelLocalSizeForSubgroupCount],
        |cx, inst| cx.leniently(|| invoked(cx, inst))),
    advice(&[O::RetainEvent, O::ReleaseEvent], SKIP, &[DEVICE_EVENT]),
    advice(&[O::CreateUserEvent], DEVICE_EVENT, &[]),
    advice(&[O::IsValidEvent], BOOL, &[DEVICE_EVENT]),
    advice(&[O::SetUserEventStatus], SKIP, &[DEVICE_EVENT, INT32]),
    advice(&[O::CaptureEventProfilingInfo], SKIP, &[DEVICE_EVENT, INT, pointer_in(&[S::CrossWorkgroup], &ANY)]),
    advice(&[O::GetDefaultQueue], QUEUE, &[]),
    advice(&[O::BuildNDRange], RANGE, &[SIZES, same(arg(0)), same(arg(0))]),
];

fn async_copy<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [_, destination, source, count, stride] = inst.args()?;
    [destination, source].into_iter().try_for_each(|end| cx.expect(end, &TYPED).map(drop))?;
    let other = if cx.value(destination)?.storage()? == S::Workgroup {
        S::CrossWorkgroup
    } else {
        S::Workgroup
    };
    if cx.value(source)?.storage()? != other {
        return cx
            .wrong_type(source, format!("a pointer in `{other}`"))
            .help("it copies between `Workgroup` and `CrossWorkgroup`")
            .stop();
    }
    let size = if cx.features.addressing? == AddressingModel::Physical64 {
        INT.bits(&[64])
    } else {
        INT32
    };
    [count, stride].into_iter().try_for_each(|arg| cx.expect(arg, &size).map(drop))
}

fn invoked<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let invoke = inst.args_from(0).find(|arg| arg.role() == Some("Invoke"))?;
    if !cx.result_type(cx.defined_by(invoke, &[O::Function])?)?.is_void() {
        return cx.wrong_kind(invoke, "a function that returns nothing").stop();
    }
    Some(())
}
