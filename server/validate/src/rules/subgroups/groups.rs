//! Group, subgroup and non-uniform instructions.

use crate::rules::prelude::*;
use crate::rules::synchronization::scopes::execution_scope;

const VALUE: Pattern = same(RESULT);
const DATA: Pattern = SCALAR.or_vector();
const BALLOT: Pattern = UINT.lanes(&[4]);
const IMAGE: Pattern = opaque(Op::TypeImage);
const PAIR: Pattern = INT32.lanes(&[2]);
const CONSTANT: Pattern = INT32.constant();
const COMBINE: &[Pattern] = &[SKIP, SKIP, VALUE];

#[rustfmt::skip]
const SHUFFLES: &[Op] = &[
    Op::GroupNonUniformBroadcast, Op::GroupNonUniformShuffle, Op::GroupNonUniformShuffleXor,
    Op::GroupNonUniformShuffleUp, Op::GroupNonUniformShuffleDown, Op::GroupNonUniformQuadBroadcast,
    Op::GroupNonUniformQuadSwap,
];
#[rustfmt::skip]
const ON_INTS: &[Op] = &[
    Op::GroupNonUniformIAdd, Op::GroupNonUniformIMul, Op::GroupNonUniformSMin,
    Op::GroupNonUniformSMax, Op::GroupNonUniformBitwiseAnd, Op::GroupNonUniformBitwiseOr,
    Op::GroupNonUniformBitwiseXor,
];
const ON_UINTS: &[Op] = &[Op::GroupNonUniformUMin, Op::GroupNonUniformUMax];
const ON_FLOATS: &[Op] = &[
    Op::GroupNonUniformFAdd,
    Op::GroupNonUniformFMul,
    Op::GroupNonUniformFMin,
    Op::GroupNonUniformFMax,
];
const ON_BOOLS: &[Op] =
    &[Op::GroupNonUniformLogicalAnd, Op::GroupNonUniformLogicalOr, Op::GroupNonUniformLogicalXor];

/// The non-uniform instructions that have nothing to check beyond their types and their scope.
#[rustfmt::skip]
const VOTES_AND_BALLOTS: &[Op] = &[
    Op::GroupNonUniformElect, Op::GroupNonUniformAll, Op::GroupNonUniformAny,
    Op::GroupNonUniformAllEqual, Op::GroupNonUniformBroadcastFirst, Op::GroupNonUniformBallot,
    Op::GroupNonUniformInverseBallot, Op::GroupNonUniformBallotBitExtract,
    Op::GroupNonUniformBallotFindLSB, Op::GroupNonUniformBallotFindMSB,
];
/// The older group instructions, whose scope `spirv-val` does not check.
#[rustfmt::skip]
const UNIFORM: &[Op] = &[
    Op::GroupAll, Op::GroupAny, Op::GroupBroadcast, Op::GroupIAdd, Op::GroupUMin, Op::GroupSMin,
    Op::GroupUMax, Op::GroupSMax, Op::GroupFAdd, Op::GroupFMin, Op::GroupFMax, Op::GroupAsyncCopy,
    Op::GroupWaitEvents, Op::UntypedGroupAsyncCopyKHR, Op::GroupReserveReadPipePackets,
    Op::GroupReserveWritePipePackets, Op::GroupCommitReadPipe, Op::GroupCommitWritePipe,
];

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::GroupNonUniformElect], BOOL, &[]),
    signature(
        &[Op::GroupNonUniformAll, Op::GroupNonUniformAny, Op::GroupAll, Op::GroupAny],
        BOOL,
        &[SKIP, BOOL],
    ),
    signature(&[Op::GroupNonUniformAllEqual], BOOL, &[SKIP, DATA]),
    signature(&[Op::GroupNonUniformBroadcastFirst], DATA, &[SKIP, VALUE]),
    signature(SHUFFLES, DATA, &[SKIP, VALUE, UINT]),
    signature(&[Op::GroupNonUniformRotateKHR], DATA, &[SKIP, VALUE, UINT, UINT.constant()]),
    signature(&[Op::GroupNonUniformBallot], BALLOT, &[SKIP, BOOL]),
    signature(&[Op::GroupNonUniformInverseBallot], BOOL, &[SKIP, BALLOT]),
    signature(&[Op::GroupNonUniformBallotBitExtract], BOOL, &[SKIP, BALLOT, UINT]),
    signature(&[Op::GroupNonUniformBallotBitCount], UINT, &[SKIP, SKIP, BALLOT]),
    signature(
        &[Op::GroupNonUniformBallotFindLSB, Op::GroupNonUniformBallotFindMSB],
        UINT,
        &[SKIP, BALLOT],
    ),
    signature(ON_INTS, INTS, COMBINE),
    signature(ON_UINTS, UINT.or_vector(), COMBINE),
    signature(ON_FLOATS, FLOATS, COMBINE),
    signature(ON_BOOLS, BOOLS, COMBINE),
    check(VOTES_AND_BALLOTS, scoped),
    check(SHUFFLES, shuffle),
    check(&[Op::GroupNonUniformRotateKHR], rotate),
    check(&[Op::GroupNonUniformBallotBitCount], bit_count),
    check(ON_INTS, reduction),
    check(ON_UINTS, reduction),
    check(ON_FLOATS, reduction),
    check(ON_BOOLS, reduction),
    advice(
        &[
            Op::GroupNonUniformQuadAllKHR,
            Op::GroupNonUniformQuadAnyKHR,
            Op::SubgroupAllKHR,
            Op::SubgroupAnyKHR,
        ],
        BOOL,
        &[BOOL],
    ),
    advice(&[Op::GroupNonUniformPartitionEXT], BALLOT, &[DATA]),
    signature(&[Op::GroupBroadcast], DATA, &[SKIP, VALUE]),
    advice(&[Op::GroupBroadcast], DATA, &[INT32, VALUE, INT.lanes(&[1, 2, 3])]),
    signature(
        &[Op::GroupIAdd, Op::GroupUMin, Op::GroupSMin, Op::GroupUMax, Op::GroupSMax],
        INTS,
        COMBINE,
    ),
    signature(&[Op::GroupFAdd, Op::GroupFMin, Op::GroupFMax], FLOATS, COMBINE),
    advice(
        &[
            Op::GroupIMulKHR,
            Op::GroupBitwiseAndKHR,
            Op::GroupBitwiseOrKHR,
            Op::GroupBitwiseXorKHR,
            Op::GroupIAddNonUniformAMD,
            Op::GroupUMinNonUniformAMD,
            Op::GroupSMinNonUniformAMD,
            Op::GroupUMaxNonUniformAMD,
            Op::GroupSMaxNonUniformAMD,
        ],
        INTS,
        COMBINE,
    ),
    advice(
        &[
            Op::GroupFMulKHR,
            Op::GroupFAddNonUniformAMD,
            Op::GroupFMinNonUniformAMD,
            Op::GroupFMaxNonUniformAMD,
        ],
        FLOATS,
        COMBINE,
    ),
    advice(
        &[Op::GroupLogicalAndKHR, Op::GroupLogicalOrKHR, Op::GroupLogicalXorKHR],
        BOOLS,
        COMBINE,
    ),
    check(UNIFORM, |cx, inst| cx.leniently(departures::GROUP_SCOPES, || scoped(cx, inst))),
    advice(&[Op::SubgroupBallotKHR], INT32.lanes(&[4]), &[BOOL]),
    advice(&[Op::SubgroupAllEqualKHR], BOOL, &[DATA]),
    advice(&[Op::SubgroupFirstInvocationKHR], DATA, &[VALUE]),
    advice(
        &[Op::SubgroupReadInvocationKHR, Op::SubgroupShuffleINTEL, Op::SubgroupShuffleXorINTEL],
        DATA,
        &[VALUE, INT32],
    ),
    advice(
        &[Op::SubgroupShuffleDownINTEL, Op::SubgroupShuffleUpINTEL],
        DATA,
        &[VALUE, VALUE, INT32],
    ),
    advice(&[Op::SubgroupBlockReadINTEL], NUMBERS, &[POINTER]),
    advice(&[Op::SubgroupBlockWriteINTEL], SKIP, &[POINTER, NUMBERS]),
    advice(&[Op::SubgroupBlockPrefetchINTEL], SKIP, &[POINTER, INT]),
    advice(
        &[Op::SubgroupImageBlockReadINTEL, Op::SubgroupImageMediaBlockReadINTEL],
        NUMBERS,
        &[IMAGE, PAIR, INT32.repeated()],
    ),
    advice(&[Op::SubgroupImageBlockWriteINTEL], SKIP, &[IMAGE, PAIR, NUMBERS]),
    advice(&[Op::SubgroupImageMediaBlockWriteINTEL], SKIP, &[IMAGE, PAIR, INT32, INT32, NUMBERS]),
    advice(
        &[
            Op::Subgroup2DBlockLoadINTEL,
            Op::Subgroup2DBlockLoadTransformINTEL,
            Op::Subgroup2DBlockLoadTransposeINTEL,
            Op::Subgroup2DBlockPrefetchINTEL,
        ],
        SKIP,
        &[CONSTANT, CONSTANT, CONSTANT, CONSTANT, POINTER, INT, INT, INT, PAIR, POINTER],
    ),
    advice(
        &[Op::Subgroup2DBlockStoreINTEL],
        SKIP,
        &[CONSTANT, CONSTANT, CONSTANT, CONSTANT, POINTER, POINTER, INT, INT, INT, PAIR],
    ),
    advice(
        &[Op::SubgroupMatrixMultiplyAccumulateINTEL],
        NUMBERS,
        &[CONSTANT, NUMBERS, NUMBERS, NUMBERS],
    ),
];

fn scoped<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    execution_scope(cx, inst.required(0)?)
}

fn shuffle<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    scoped(cx, inst).keep_going();
    let lane = inst.required(2)?;
    if cx.definition(lane)?.is_constant() {
        return Ok(());
    }
    match inst.op() {
        Op::GroupNonUniformQuadSwap => cx.wrong_kind(lane, "a constant").emit_and_stop(),
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast if !cx.since(5) => cx
            .wrong_kind(lane, "a constant")
            .help("from SPIR-V 1.5 on it only has to be dynamically uniform")
            .by_version()
            .emit_and_stop(),
        _ => Ok(()),
    }
}

fn cluster_size(cx: &Cx<'_>, size: Arg<'_>) -> Checked {
    let value = cx.fixed_int(size)?;
    if !value.is_power_of_two() {
        let message = format!(
            "{} is {value}, but a cluster's size must be a power of two",
            cx.show_arg(size)
        );
        return cx.error(code::GROUP_OPERATION, size, message).emit_and_stop();
    }
    Ok(())
}

fn rotate<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    scoped(cx, inst).keep_going();
    cluster_size(cx, inst.required(3)?)
}

fn bit_count<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    scoped(cx, inst).keep_going();
    if !cx.is_vulkan() {
        return Ok(());
    }
    let (arg, operation) = inst.enumerant::<GroupOperation>()?;
    if !matches!(
        operation,
        GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan
    ) {
        let message = format!(
            "a ballot's bits are counted by `Reduce`, `InclusiveScan` or `ExclusiveScan`, not by \
             `{operation}`"
        );
        return cx
            .error(code::GROUP_OPERATION, arg, message)
            .vuid(standalone!("OpGroupNonUniformBallotBitCount-04685"))
            .emit_and_stop();
    }
    Ok(())
}

fn reduction<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    scoped(cx, inst).keep_going();
    let (arg, operation) = inst.enumerant::<GroupOperation>()?;
    let is_partitioned = matches!(
        operation,
        GroupOperation::PartitionedReduceEXT
            | GroupOperation::PartitionedInclusiveScanEXT
            | GroupOperation::PartitionedExclusiveScanEXT
    );
    let Some(last) = inst.arg(3) else {
        let missing = match operation {
            _ if is_partitioned => "a ballot",
            GroupOperation::ClusteredReduce => "the size of a cluster",
            _ => return Ok(()),
        };
        let message = format!("`{operation}` needs {missing} after the value");
        return cx.error(code::GROUP_OPERATION, arg, message).emit_and_stop();
    };
    if is_partitioned {
        cx.expect(last, &INT.lanes(&[4]))?;
        return Ok(());
    }
    cx.expect(last, &UINT.constant())?;
    cx.leniently(departures::REDUCTION_CLUSTER_SIZE, || cluster_size(cx, last))
}
