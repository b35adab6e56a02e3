//! Group, subgroup and non-uniform instructions, and derivatives, which also combine the values of invocations.

use ExecutionModel as M;
use GroupOperation as G;
use Op as O;

use super::execution_scope;
use crate::rules::prelude::*;

const VALUE: Pattern = same(RESULT);
const DATA: Pattern = SCALAR.or_vector();
const BALLOT: Pattern = UINT.lanes(&[4]);
const IMAGE: Pattern = opaque(O::TypeImage);
const PAIR: Pattern = INT32.lanes(&[2]);
const FIXED: Pattern = INT32.constant();
const COMBINE: &[Pattern] = &[SKIP, SKIP, VALUE];

#[rustfmt::skip]
const DERIVATIVES: &[Op] =
    &[O::DPdx, O::DPdy, O::Fwidth, O::DPdxFine, O::DPdyFine, O::FwidthFine, O::DPdxCoarse, O::DPdyCoarse,
        O::FwidthCoarse];
#[rustfmt::skip]
const SHUFFLES: &[Op] = &[
    O::GroupNonUniformBroadcast, O::GroupNonUniformShuffle, O::GroupNonUniformShuffleXor, O::GroupNonUniformShuffleUp,
    O::GroupNonUniformShuffleDown, O::GroupNonUniformQuadBroadcast, O::GroupNonUniformQuadSwap,
];
#[rustfmt::skip]
const ON_INTS: &[Op] = &[
    O::GroupNonUniformIAdd, O::GroupNonUniformIMul, O::GroupNonUniformSMin, O::GroupNonUniformSMax,
    O::GroupNonUniformBitwiseAnd, O::GroupNonUniformBitwiseOr, O::GroupNonUniformBitwiseXor,
];
const ON_UINTS: &[Op] = &[O::GroupNonUniformUMin, O::GroupNonUniformUMax];
const ON_FLOATS: &[Op] = &[
    O::GroupNonUniformFAdd,
    O::GroupNonUniformFMul,
    O::GroupNonUniformFMin,
    O::GroupNonUniformFMax,
];
const ON_BOOLS: &[Op] =
    &[O::GroupNonUniformLogicalAnd, O::GroupNonUniformLogicalOr, O::GroupNonUniformLogicalXor];

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    signature(DERIVATIVES, FLOATS, &[VALUE]),
    check(DERIVATIVES, derivative),

    signature(&[O::GroupNonUniformElect], BOOL, &[]),
    signature(&[O::GroupNonUniformAll, O::GroupNonUniformAny, O::GroupAll, O::GroupAny], BOOL, &[SKIP, BOOL]),
    signature(&[O::GroupNonUniformAllEqual], BOOL, &[SKIP, DATA]),
    signature(&[O::GroupNonUniformBroadcastFirst], DATA, &[SKIP, VALUE]),
    signature(SHUFFLES, DATA, &[SKIP, VALUE, UINT]),
    signature(&[O::GroupNonUniformRotateKHR], DATA, &[SKIP, VALUE, UINT, UINT.constant()]),
    signature(&[O::GroupNonUniformBallot], BALLOT, &[SKIP, BOOL]),
    signature(&[O::GroupNonUniformInverseBallot], BOOL, &[SKIP, BALLOT]),
    signature(&[O::GroupNonUniformBallotBitExtract], BOOL, &[SKIP, BALLOT, UINT]),
    signature(&[O::GroupNonUniformBallotBitCount], UINT, &[SKIP, SKIP, BALLOT]),
    signature(&[O::GroupNonUniformBallotFindLSB, O::GroupNonUniformBallotFindMSB], UINT, &[SKIP, BALLOT]),
    signature(ON_INTS, INTS, COMBINE),
    signature(ON_UINTS, UINT.or_vector(), COMBINE),
    signature(ON_FLOATS, FLOATS, COMBINE),
    signature(ON_BOOLS, BOOLS, COMBINE),
    check(&[O::GroupNonUniformElect, O::GroupNonUniformAll, O::GroupNonUniformAny, O::GroupNonUniformAllEqual,
        O::GroupNonUniformBroadcastFirst, O::GroupNonUniformBallot, O::GroupNonUniformInverseBallot,
        O::GroupNonUniformBallotBitExtract, O::GroupNonUniformBallotFindLSB, O::GroupNonUniformBallotFindMSB], scoped),
    check(SHUFFLES, shuffle),
    check(&[O::GroupNonUniformRotateKHR], rotate),
    check(&[O::GroupNonUniformBallotBitCount], bit_count),
    check(ON_INTS, reduction),
    check(ON_UINTS, reduction),
    check(ON_FLOATS, reduction),
    check(ON_BOOLS, reduction),
    advice(&[O::GroupNonUniformQuadAllKHR, O::GroupNonUniformQuadAnyKHR, O::SubgroupAllKHR, O::SubgroupAnyKHR], BOOL,
        &[BOOL]),
    advice(&[O::GroupNonUniformPartitionEXT], BALLOT, &[DATA]),

    signature(&[O::GroupBroadcast], DATA, &[SKIP, VALUE]),
    advice(&[O::GroupBroadcast], DATA, &[INT32, VALUE, INT.lanes(&[1, 2, 3])]),
    signature(&[O::GroupIAdd, O::GroupUMin, O::GroupSMin, O::GroupUMax, O::GroupSMax], INTS, COMBINE),
    signature(&[O::GroupFAdd, O::GroupFMin, O::GroupFMax], FLOATS, COMBINE),
    advice(&[O::GroupIMulKHR, O::GroupBitwiseAndKHR, O::GroupBitwiseOrKHR, O::GroupBitwiseXorKHR,
        O::GroupIAddNonUniformAMD,
        O::GroupUMinNonUniformAMD, O::GroupSMinNonUniformAMD, O::GroupUMaxNonUniformAMD, O::GroupSMaxNonUniformAMD],
        INTS, COMBINE),
    advice(&[O::GroupFMulKHR, O::GroupFAddNonUniformAMD, O::GroupFMinNonUniformAMD, O::GroupFMaxNonUniformAMD], FLOATS,
        COMBINE),
    advice(&[O::GroupLogicalAndKHR, O::GroupLogicalOrKHR, O::GroupLogicalXorKHR], BOOLS, COMBINE),
    check(&[O::GroupAll, O::GroupAny, O::GroupBroadcast, O::GroupIAdd, O::GroupUMin, O::GroupSMin, O::GroupUMax,
        O::GroupSMax,
        O::GroupFAdd, O::GroupFMin, O::GroupFMax, O::GroupAsyncCopy, O::GroupWaitEvents, O::UntypedGroupAsyncCopyKHR,
        O::GroupReserveReadPipePackets, O::GroupReserveWritePipePackets, O::GroupCommitReadPipe,
        O::GroupCommitWritePipe],
        |cx, inst| cx.leniently(|| scoped(cx, inst))),

    advice(&[O::SubgroupBallotKHR], INT32.lanes(&[4]), &[BOOL]),
    advice(&[O::SubgroupAllEqualKHR], BOOL, &[DATA]),
    advice(&[O::SubgroupFirstInvocationKHR], DATA, &[VALUE]),
    advice(&[O::SubgroupReadInvocationKHR, O::SubgroupShuffleINTEL, O::SubgroupShuffleXorINTEL], DATA, &[VALUE, INT32]),
    advice(&[O::SubgroupShuffleDownINTEL, O::SubgroupShuffleUpINTEL], DATA, &[VALUE, VALUE, INT32]),
    advice(&[O::SubgroupBlockReadINTEL], NUMBERS, &[POINTER]),
    advice(&[O::SubgroupBlockWriteINTEL], SKIP, &[POINTER, NUMBERS]),
    advice(&[O::SubgroupBlockPrefetchINTEL], SKIP, &[POINTER, INT]),
    advice(&[O::SubgroupImageBlockReadINTEL, O::SubgroupImageMediaBlockReadINTEL], NUMBERS,
        &[IMAGE, PAIR, INT32.repeated()]),
    advice(&[O::SubgroupImageBlockWriteINTEL], SKIP, &[IMAGE, PAIR, NUMBERS]),
    advice(&[O::SubgroupImageMediaBlockWriteINTEL], SKIP, &[IMAGE, PAIR, INT32, INT32, NUMBERS]),
    advice(&[O::Subgroup2DBlockLoadINTEL, O::Subgroup2DBlockLoadTransformINTEL, O::Subgroup2DBlockLoadTransposeINTEL,
        O::Subgroup2DBlockPrefetchINTEL], SKIP, &[FIXED, FIXED, FIXED, FIXED, POINTER, INT, INT, INT, PAIR, POINTER]),
    advice(&[O::Subgroup2DBlockStoreINTEL], SKIP, &[FIXED, FIXED, FIXED, FIXED, POINTER, POINTER, INT, INT, INT, PAIR]),
    advice(&[O::SubgroupMatrixMultiplyAccumulateINTEL], NUMBERS, &[FIXED, NUMBERS, NUMBERS, NUMBERS]),
];

/// Limits an instruction that takes differences between neighbouring invocations, to the stages that have neighbours.
pub(super) fn needs_derivatives<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let op = inst.op();
    cx.only_in(
        &[M::Fragment, M::GLCompute, M::MeshEXT, M::TaskEXT],
        inst,
        format_args!("`{op}`, which takes derivatives,"),
    )?;
    let is_group = |(_, mode)| {
        matches!(
            mode,
            ExecutionMode::DerivativeGroupQuadsKHR | ExecutionMode::DerivativeGroupLinearKHR
        )
    };
    let Some(entry) =
        cx.reaching().find(|entry| entry.model != M::Fragment && !entry.modes().any(is_group))
    else {
        return Some(());
    };
    let message = format!(
        "`{op}` takes derivatives, but the entry point \"{}\" does not say which invocations are neighbours",
        entry.name
    );
    let error =
        cx.error(code::DERIVATIVE_GROUP, inst, message).related(entry.inst, "the entry point");
    let error = error.in_function();
    let has_groups = cx.has(Capability::ComputeDerivativeGroupQuadsKHR)
        || cx.has(Capability::ComputeDerivativeGroupLinearKHR);
    let is_tolerated = !has_groups && DERIVATIVES.contains(&op);
    let error = if is_tolerated { error.severity(Severity::Warning) } else { error };
    error
        .help("give it the execution mode `DerivativeGroupQuadsKHR` or `DerivativeGroupLinearKHR`")
        .stop()
}

fn derivative<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    const SINGLES: Pattern = F32.or_vector();
    let is_half =
        cx.result_type(inst)?.width()? == 16 && cx.has_extension("SPV_AMD_gpu_shader_half_float");
    if !is_half {
        cx.expect_result(inst, &SINGLES)?;
    }
    needs_derivatives(cx, inst)
}

fn scoped<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    execution_scope(cx, inst.arg(0)?)
}

fn shuffle<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    scoped(cx, inst);
    let lane = inst.arg(2)?;
    match inst.op() {
        _ if cx.def_of(lane)?.is_constant() => Some(()),
        O::GroupNonUniformQuadSwap => cx.wrong_kind(lane, "a constant").stop(),
        O::GroupNonUniformBroadcast | O::GroupNonUniformQuadBroadcast if !cx.since(5) => cx
            .wrong_kind(lane, "a constant")
            .help("from SPIR-V 1.5 on it only has to be dynamically uniform")
            .by_version()
            .stop(),
        _ => Some(()),
    }
}

fn cluster_size(cx: &Cx<'_>, size: Arg<'_>) -> Option<()> {
    let value = cx.int(size.id()?)?;
    ensure!(
        cx,
        value.is_power_of_two(),
        code::GROUP_OPERATION,
        size,
        "{} is {value}, but a cluster's size must be a power of two",
        cx.show_arg(size)
    );
    Some(())
}

fn rotate<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    scoped(cx, inst);
    cluster_size(cx, inst.arg(3)?)
}

fn bit_count<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    scoped(cx, inst);
    let (arg, operation) = inst.find::<GroupOperation>().filter(|_| cx.is_vulkan())?;
    ensure!(
        cx,
        matches!(operation, G::Reduce | G::InclusiveScan | G::ExclusiveScan),
        code::GROUP_OPERATION,
        arg,
        vuid standalone!("OpGroupNonUniformBallotBitCount-04685"),
        "a ballot's bits are counted by `Reduce`, `InclusiveScan` or `ExclusiveScan`, not by `{operation}`"
    );
    Some(())
}

fn reduction<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    scoped(cx, inst);
    let (arg, operation) = inst.find::<GroupOperation>()?;
    let is_partitioned = matches!(
        operation,
        G::PartitionedReduceEXT | G::PartitionedInclusiveScanEXT | G::PartitionedExclusiveScanEXT
    );
    let Some(last) = inst.arg(3) else {
        let missing = if is_partitioned { "a ballot" } else { "the size of a cluster" };
        let is_whole = !is_partitioned && operation != G::ClusteredReduce;
        ensure!(
            cx,
            is_whole,
            code::GROUP_OPERATION,
            arg,
            "`{operation}` needs {missing} after the value"
        );
        return Some(());
    };
    if is_partitioned {
        return cx.expect(last, &INT.lanes(&[4])).map(drop);
    }
    cx.expect(last, &UINT.constant())?;
    cx.leniently(|| cluster_size(cx, last))
}
