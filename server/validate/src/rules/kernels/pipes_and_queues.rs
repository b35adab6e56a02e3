//! What only kernels have: asynchronous copies, pipes and device-side enqueue.

use crate::rules::memory::pointers::TYPED;
use crate::rules::prelude::*;

fn is_pipe(ty: Ty<'_>, needed: AccessQualifier) -> bool {
    ty.op() == Op::TypePipe && ty.inst.find().is_none_or(|(_, access)| needed == access)
}

const READ_PIPE: Pattern = custom("a `ReadOnly` pipe", |ty| is_pipe(ty, AccessQualifier::ReadOnly));
const WRITE_PIPE: Pattern =
    custom("a `WriteOnly` pipe", |ty| is_pipe(ty, AccessQualifier::WriteOnly));
const PIPE: Pattern = any_of(&[READ_PIPE, WRITE_PIPE]);
const PACKET: Pattern = custom("a typed pointer in `Generic`", |ty| {
    ty.op() == Op::TypePointer && ty.storage() == Some(StorageClass::Generic)
});
const EVENTS: Pattern = custom("a typed pointer to an `OpTypeEvent`", |ty| {
    ty.op() == Op::TypePointer && ty.pointee().is_none_or(|event| event.op() == Op::TypeEvent)
});
const RESERVATION: Pattern = opaque(Op::TypeReserveId);
const EVENT: Pattern = opaque(Op::TypeEvent);
const DEVICE_EVENT: Pattern = opaque(Op::TypeDeviceEvent);
const DEVICE_EVENTS: Pattern = pointer_to(&DEVICE_EVENT);
const QUEUE: Pattern = opaque(Op::TypeQueue);
const SIZE: Pattern = INT.bits(&[32, 64]);
const SIZES: Pattern = any_of(&[SIZE, array(&SIZE, &[2, 3])]);
const RANGE: Pattern = opaque(Op::TypeStruct);
const COPIED: Pattern =
    pointer_in(&[StorageClass::Workgroup, StorageClass::CrossWorkgroup], &NUMBER.or_vector());

pub(super) const RULES: &[Rule] = &[
    signature(
        &[Op::GroupAsyncCopy],
        EVENT,
        &[SKIP, COPIED, pointer_to(&same(arg(1).pointee())), INT, INT, EVENT],
    ),
    check(&[Op::GroupAsyncCopy], async_copy),
    advice(
        &[Op::UntypedGroupAsyncCopyKHR],
        EVENT,
        &[SKIP, POINTER, POINTER, INT, SIZE, SIZE, EVENT],
    ),
    signature(&[Op::GroupWaitEvents], SKIP, &[SKIP, INT32, EVENTS]),
    signature(&[Op::ReadPipe], INT32, &[READ_PIPE, PACKET, INT32, INT32]),
    signature(&[Op::WritePipe], INT32, &[WRITE_PIPE, PACKET, INT32, INT32]),
    signature(
        &[Op::ReservedReadPipe],
        INT32,
        &[READ_PIPE, RESERVATION, INT32, PACKET, INT32, INT32],
    ),
    signature(
        &[Op::ReservedWritePipe],
        INT32,
        &[WRITE_PIPE, RESERVATION, INT32, PACKET, INT32, INT32],
    ),
    signature(&[Op::ReserveReadPipePackets], RESERVATION, &[READ_PIPE, INT32, INT32, INT32]),
    signature(&[Op::ReserveWritePipePackets], RESERVATION, &[WRITE_PIPE, INT32, INT32, INT32]),
    signature(
        &[Op::GroupReserveReadPipePackets],
        RESERVATION,
        &[SKIP, READ_PIPE, INT32, INT32, INT32],
    ),
    signature(
        &[Op::GroupReserveWritePipePackets],
        RESERVATION,
        &[SKIP, WRITE_PIPE, INT32, INT32, INT32],
    ),
    signature(&[Op::CommitReadPipe], SKIP, &[READ_PIPE, RESERVATION, INT32, INT32]),
    signature(&[Op::CommitWritePipe], SKIP, &[WRITE_PIPE, RESERVATION, INT32, INT32]),
    signature(&[Op::GroupCommitReadPipe], SKIP, &[SKIP, READ_PIPE, RESERVATION, INT32, INT32]),
    signature(&[Op::GroupCommitWritePipe], SKIP, &[SKIP, WRITE_PIPE, RESERVATION, INT32, INT32]),
    signature(&[Op::IsValidReserveId], BOOL, &[RESERVATION]),
    signature(&[Op::GetNumPipePackets, Op::GetMaxPipePackets], INT32, &[PIPE, INT32, INT32]),
    signature(&[Op::ConstantPipeStorage], opaque(Op::TypePipeStorage), &[]),
    signature(&[Op::CreatePipeFromPipeStorage], opaque(Op::TypePipe), &[]),
    advice(&[Op::CreatePipeFromPipeStorage], PIPE, &[opaque(Op::TypePipeStorage)]),
    advice(&[Op::EnqueueMarker], INT32, &[QUEUE, INT32, DEVICE_EVENTS, DEVICE_EVENTS]),
    advice(
        &[Op::EnqueueKernel],
        INT32,
        &[
            QUEUE,
            INT,
            RANGE,
            INT32,
            DEVICE_EVENTS,
            DEVICE_EVENTS,
            SKIP,
            POINTER,
            INT32,
            INT32,
            INT32.repeated(),
        ],
    ),
    advice(
        &[Op::GetKernelNDrangeSubGroupCount, Op::GetKernelNDrangeMaxSubGroupSize],
        INT32,
        &[RANGE, SKIP, POINTER, INT32, INT32],
    ),
    advice(
        &[
            Op::GetKernelWorkGroupSize,
            Op::GetKernelPreferredWorkGroupSizeMultiple,
            Op::GetKernelMaxNumSubgroups,
        ],
        INT32,
        &[SKIP, POINTER, INT32, INT32],
    ),
    advice(&[Op::GetKernelLocalSizeForSubgroupCount], INT32, &[INT32, SKIP, POINTER, INT32, INT32]),
    check(
        &[
            Op::EnqueueKernel,
            Op::GetKernelNDrangeSubGroupCount,
            Op::GetKernelNDrangeMaxSubGroupSize,
            Op::GetKernelWorkGroupSize,
            Op::GetKernelPreferredWorkGroupSizeMultiple,
            Op::GetKernelMaxNumSubgroups,
            Op::GetKernelLocalSizeForSubgroupCount,
        ],
        |cx, inst| cx.leniently(departures::ENQUEUED_KERNELS, || invoked(cx, inst)),
    ),
    advice(&[Op::RetainEvent, Op::ReleaseEvent], SKIP, &[DEVICE_EVENT]),
    advice(&[Op::CreateUserEvent], DEVICE_EVENT, &[]),
    advice(&[Op::IsValidEvent], BOOL, &[DEVICE_EVENT]),
    advice(&[Op::SetUserEventStatus], SKIP, &[DEVICE_EVENT, INT32]),
    advice(
        &[Op::CaptureEventProfilingInfo],
        SKIP,
        &[DEVICE_EVENT, INT, pointer_in(&[StorageClass::CrossWorkgroup], &ANY)],
    ),
    advice(&[Op::GetDefaultQueue], QUEUE, &[]),
    advice(&[Op::BuildNDRange], RANGE, &[SIZES, same(arg(0)), same(arg(0))]),
];

fn async_copy<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_, destination, source, count, stride] = inst.required_args()?;
    for end in [destination, source] {
        cx.expect(end, &TYPED)?;
    }
    let other = if cx.value(destination)?.storage().or_missing()? == StorageClass::Workgroup {
        StorageClass::CrossWorkgroup
    } else {
        StorageClass::Workgroup
    };
    if cx.value(source)?.storage().or_missing()? != other {
        return cx
            .wrong_type(source, format!("a pointer in `{other}`"))
            .help("it copies between `Workgroup` and `CrossWorkgroup`")
            .emit_and_stop();
    }
    let size = if cx.features.addressing.or_missing()? == AddressingModel::Physical64 {
        INT.bits(&[64])
    } else {
        INT32
    };
    for arg in [count, stride] {
        cx.expect(arg, &size)?;
    }
    Ok(())
}

fn invoked<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let Some(invoke) = inst.args_from(0).find(|arg| arg.role() == Some("Invoke")) else {
        return Ok(());
    };
    let function = cx.defined_by(invoke, &[Op::Function])?;
    if !cx.type_of_result(function)?.is_void() {
        return cx.wrong_kind(invoke, "a function that returns nothing").emit_and_stop();
    }
    Ok(())
}
