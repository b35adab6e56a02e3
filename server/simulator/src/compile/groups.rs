//! Operations over a subgroup or a workgroup.

use spvasm_grammar::{BuiltIn, GroupOperation, Op};
use spvasm_semantics::arithmetic::{Operator, Rounding, ScalarType};

use super::arithmetic::binary;
use super::compiler::Compiler;
use super::row::Row;
use crate::program::{
    Action, Among, BallotQuery, Collective, CollectiveKind, Combine, Reach, Register, Scan, Source,
    Typed, Value,
};
use crate::refusal::{Refusal, Required, Result, require};

pub const ROWS: &[Row] = &[
    Row(&[Op::GroupNonUniformElect], elect),
    Row(&[Op::GroupNonUniformAll, Op::GroupAll], |it| vote(it, Op::LogicalAnd, 1, Among::All)),
    Row(&[Op::GroupNonUniformAny, Op::GroupAny], |it| vote(it, Op::LogicalOr, 1, Among::All)),
    Row(&[Op::SubgroupAllKHR], |it| vote(it, Op::LogicalAnd, 0, Among::All)),
    Row(&[Op::SubgroupAnyKHR], |it| vote(it, Op::LogicalOr, 0, Among::All)),
    Row(&[Op::GroupNonUniformQuadAllKHR], |it| vote(it, Op::LogicalAnd, 0, Among::Clusters(4))),
    Row(&[Op::GroupNonUniformQuadAnyKHR], |it| vote(it, Op::LogicalOr, 0, Among::Clusters(4))),
    Row(&[Op::GroupNonUniformAllEqual], |it| all_equal(it, 1)),
    Row(&[Op::SubgroupAllEqualKHR], |it| all_equal(it, 0)),
    Row(&[Op::GroupNonUniformBroadcastFirst], |it| pick(it, 1, Source::First)),
    Row(&[Op::SubgroupFirstInvocationKHR], |it| pick(it, 0, Source::First)),
    Row(&[Op::GroupNonUniformBroadcast], |it| pick_by(it, 1, Source::Uniform)),
    Row(&[Op::SubgroupReadInvocationKHR], |it| pick_by(it, 0, Source::Index)),
    Row(&[Op::GroupNonUniformShuffle], |it| pick_by(it, 1, Source::Index)),
    Row(&[Op::SubgroupShuffleINTEL], |it| pick_by(it, 0, Source::Index)),
    Row(&[Op::GroupNonUniformShuffleXor], |it| pick_by(it, 1, Source::Xor)),
    Row(&[Op::SubgroupShuffleXorINTEL], |it| pick_by(it, 0, Source::Xor)),
    Row(&[Op::GroupNonUniformShuffleUp], |it| pick_by(it, 1, Source::Up)),
    Row(&[Op::GroupNonUniformShuffleDown], |it| pick_by(it, 1, Source::Down)),
    Row(&[Op::GroupNonUniformQuadBroadcast], |it| pick_by(it, 1, Source::Quad)),
    Row(&[Op::GroupNonUniformQuadSwap], quad_swap),
    Row(&[Op::GroupNonUniformRotateKHR], rotate),
    Row(&[Op::GroupBroadcast], broadcast),
    Row(&[Op::GroupNonUniformBallot], |it| ballot(it, 1)),
    Row(&[Op::SubgroupBallotKHR], |it| ballot(it, 0)),
    Row(&[Op::GroupNonUniformPartitionEXT], partition),
    Row(&[Op::GroupNonUniformInverseBallot], |it| query(it, 1, BallotQuery::OwnBit)),
    Row(&[Op::GroupNonUniformBallotFindLSB], |it| query(it, 1, BallotQuery::Lowest)),
    Row(&[Op::GroupNonUniformBallotFindMSB], |it| query(it, 1, BallotQuery::Highest)),
    Row(&[Op::GroupNonUniformBallotBitExtract], extract_bit),
    Row(&[Op::GroupNonUniformBallotBitCount], count_bits),
    Row(&[Op::GroupNonUniformIAdd, Op::GroupIAdd, Op::GroupIAddNonUniformAMD], |it| {
        combine(it, Operator::Core(Op::IAdd), Identity::Zero)
    }),
    Row(&[Op::GroupNonUniformFAdd, Op::GroupFAdd, Op::GroupFAddNonUniformAMD], |it| {
        combine(it, Operator::Core(Op::FAdd), Identity::Zero)
    }),
    Row(&[Op::GroupNonUniformIMul, Op::GroupIMulKHR], |it| {
        combine(it, Operator::Core(Op::IMul), Identity::One)
    }),
    Row(&[Op::GroupNonUniformFMul, Op::GroupFMulKHR], |it| {
        combine(it, Operator::Core(Op::FMul), Identity::One)
    }),
    Row(&[Op::GroupNonUniformSMin, Op::GroupSMin, Op::GroupSMinNonUniformAMD], |it| {
        combine(it, Operator::glsl("SMin"), Identity::Greatest)
    }),
    Row(&[Op::GroupNonUniformUMin, Op::GroupUMin, Op::GroupUMinNonUniformAMD], |it| {
        combine(it, Operator::glsl("UMin"), Identity::AllBits)
    }),
    Row(&[Op::GroupNonUniformFMin, Op::GroupFMin, Op::GroupFMinNonUniformAMD], |it| {
        combine(it, Operator::glsl("NMin"), Identity::Greatest)
    }),
    Row(&[Op::GroupNonUniformSMax, Op::GroupSMax, Op::GroupSMaxNonUniformAMD], |it| {
        combine(it, Operator::glsl("SMax"), Identity::Least)
    }),
    Row(&[Op::GroupNonUniformUMax, Op::GroupUMax, Op::GroupUMaxNonUniformAMD], |it| {
        combine(it, Operator::glsl("UMax"), Identity::Zero)
    }),
    Row(&[Op::GroupNonUniformFMax, Op::GroupFMax, Op::GroupFMaxNonUniformAMD], |it| {
        combine(it, Operator::glsl("NMax"), Identity::Least)
    }),
    Row(&[Op::GroupNonUniformBitwiseAnd, Op::GroupBitwiseAndKHR], |it| {
        combine(it, Operator::Core(Op::BitwiseAnd), Identity::AllBits)
    }),
    Row(&[Op::GroupNonUniformBitwiseOr, Op::GroupBitwiseOrKHR], |it| {
        combine(it, Operator::Core(Op::BitwiseOr), Identity::Zero)
    }),
    Row(&[Op::GroupNonUniformBitwiseXor, Op::GroupBitwiseXorKHR], |it| {
        combine(it, Operator::Core(Op::BitwiseXor), Identity::Zero)
    }),
    Row(&[Op::GroupNonUniformLogicalAnd, Op::GroupLogicalAndKHR], |it| {
        combine(it, Operator::Core(Op::LogicalAnd), Identity::AllBits)
    }),
    Row(&[Op::GroupNonUniformLogicalOr, Op::GroupLogicalOrKHR], |it| {
        combine(it, Operator::Core(Op::LogicalOr), Identity::Zero)
    }),
    Row(&[Op::GroupNonUniformLogicalXor, Op::GroupLogicalXorKHR], |it| {
        combine(it, Operator::Core(Op::LogicalNotEqual), Identity::Zero)
    }),
];

/// The value that leaves any other as it is.
#[derive(Clone, Copy)]
enum Identity {
    Zero,
    One,
    AllBits,
    /// The greatest signed integer, or infinity.
    Greatest,
    Least,
}

impl Identity {
    fn bits(self, scalar: ScalarType) -> u64 {
        let greatest_signed = scalar.mask() >> 1;
        match (self, scalar.format()) {
            (Identity::Zero, _) => 0,
            (Identity::AllBits, _) => scalar.mask(),
            (Identity::One, Some(format)) => format.from_f64(1.0, Rounding::NearestEven),
            (Identity::One, None) => 1,
            (Identity::Greatest, Some(format)) => format.infinity_bits(),
            (Identity::Greatest, None) => greatest_signed,
            (Identity::Least, Some(format)) => format.infinity_bits() | format.sign_bit(),
            (Identity::Least, None) => greatest_signed + 1,
        }
    }
}

/// The scope of an instruction whose value is the operand `at`. Where that is the first operand,
/// the instruction has no scope operand, and works on the subgroup.
fn scope(compiler: &mut Compiler, at: usize) -> Result<Reach> {
    if at == 0 {
        return Ok(Reach::Subgroup);
    }
    match compiler.scope(compiler.id(0)?) {
        scope @ (Reach::Subgroup | Reach::Workgroup) => Ok(scope),
        _ => Err(Refusal::new("has group operations only for a subgroup or a workgroup")),
    }
}

fn emit(compiler: &mut Compiler, scope: Reach, result: Value, value: Value, kind: CollectiveKind) {
    compiler.emit(Action::Collective(Box::new(Collective { scope, result, value, kind })));
}

/// An operation whose result is like its value, which is the operand `at`.
fn elementwise(compiler: &mut Compiler, at: usize, kind: CollectiveKind) -> Result<()> {
    let scope = scope(compiler, at)?;
    let result = compiler.result()?;
    let value = compiler.operand(at)?;
    require(result.len == value.len)?;
    emit(compiler, scope, result, value, kind);
    Ok(())
}

fn elect(compiler: &mut Compiler) -> Result<()> {
    let scope = scope(compiler, 1)?;
    let result = compiler.result_register()?.into();
    emit(compiler, scope, result, Value::default(), CollectiveKind::Elect);
    Ok(())
}

fn logical_reduction(op: Op, among: Among) -> Result<CollectiveKind> {
    let operation = binary(Operator::Core(op), ScalarType::Bool)?;
    Ok(CollectiveKind::Combine(Combine { operation, identity: 0, scan: Scan::Reduce, among }))
}

fn vote(compiler: &mut Compiler, op: Op, at: usize, among: Among) -> Result<()> {
    elementwise(compiler, at, logical_reduction(op, among)?)
}

/// Compares each invocation's value with the first one's.
fn all_equal(compiler: &mut Compiler, at: usize) -> Result<()> {
    let scope = scope(compiler, at)?;
    let value = compiler.typed(at)?;
    let first = compiler.typed_temporary(value.scalar, value.value.len)?;
    emit(compiler, scope, first.value, value.value, CollectiveKind::Pick(Source::First));
    let equal = match value.scalar {
        ScalarType::Bool => Op::LogicalEqual,
        ScalarType::Int { .. } => Op::IEqual,
        ScalarType::Float(_) => Op::FOrdEqual,
    };
    let mut matches = compiler.typed_temporary(ScalarType::Bool, value.value.len)?;
    compiler.compute(equal, matches, &[value, first])?;
    if matches.value.len > 1 {
        let all = compiler.typed_temporary(ScalarType::Bool, 1)?;
        compiler.compute(Op::All, all, &[matches])?;
        matches = all;
    }
    let result = compiler.result_register()?.into();
    emit(compiler, scope, result, matches.value, logical_reduction(Op::LogicalAnd, Among::All)?);
    Ok(())
}

fn pick(compiler: &mut Compiler, at: usize, source: Source) -> Result<()> {
    elementwise(compiler, at, CollectiveKind::Pick(source))
}

/// The operand after the value says whose is taken.
fn pick_by(compiler: &mut Compiler, at: usize, source: fn(Register) -> Source) -> Result<()> {
    let selector = compiler.register(at + 1)?;
    pick(compiler, at, source(selector))
}

/// The directions 0, 1 and 2 swap across, down and diagonally.
fn quad_swap(compiler: &mut Compiler) -> Result<()> {
    let direction = compiler.constant(2).filter(|&direction| direction < 3).required()?;
    let mask = compiler.literal(direction + 1)?;
    pick(compiler, 1, Source::Xor(mask))
}

fn rotate(compiler: &mut Compiler) -> Result<()> {
    let delta = compiler.register(2)?;
    let cluster = compiler.constant(3);
    pick(compiler, 1, Source::Rotate { delta, cluster })
}

/// `OpGroupBroadcast`, whose local id may have up to three components.
fn broadcast(compiler: &mut Compiler) -> Result<()> {
    let local_id = compiler.typed(2)?;
    let mut index: Typed = local_id.at(local_id.value.len - 1);
    let size = compiler.typed_temporary(local_id.scalar, 3)?;
    if local_id.value.len > 1 {
        let built_in = BuiltIn::WorkgroupSize;
        compiler.emit(Action::BuiltIn { result: size, built_in });
    }
    for axis in (0..local_id.value.len.min(3) - 1).rev() {
        let scaled = compiler.computed(Op::IMul, &[index, size.at(axis)])?;
        index = compiler.computed(Op::IAdd, &[scaled, local_id.at(axis)])?;
    }
    pick(compiler, 1, Source::Uniform(index.register()))
}

fn ballot(compiler: &mut Compiler, at: usize) -> Result<()> {
    let scope = scope(compiler, at)?;
    let result = compiler.typed_result()?;
    let value = compiler.register(at)?.into();
    let kind = CollectiveKind::Ballot { word_bits: result.scalar.width() };
    emit(compiler, scope, result.value, value, kind);
    Ok(())
}

fn partition(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.result()?;
    let value = compiler.operand(0)?;
    emit(compiler, Reach::Subgroup, result, value, CollectiveKind::Partition);
    Ok(())
}

fn query(compiler: &mut Compiler, at: usize, query: BallotQuery) -> Result<()> {
    let result = compiler.result_register()?;
    let ballot = compiler.typed(at)?;
    compiler.emit(Action::QueryBallot { result, ballot, query });
    Ok(())
}

fn extract_bit(compiler: &mut Compiler) -> Result<()> {
    let index = compiler.register(2)?;
    query(compiler, 1, BallotQuery::Bit(index))
}

fn scan_of(operation: GroupOperation) -> Scan {
    match operation {
        GroupOperation::InclusiveScan | GroupOperation::PartitionedInclusiveScanEXT => {
            Scan::Inclusive
        }
        GroupOperation::ExclusiveScan | GroupOperation::PartitionedExclusiveScanEXT => {
            Scan::Exclusive
        }
        _ => Scan::Reduce,
    }
}

fn count_bits(compiler: &mut Compiler) -> Result<()> {
    query(compiler, 2, BallotQuery::Count(scan_of(compiler.enumerant(1)?)))
}

fn combine(compiler: &mut Compiler, operator: Operator, identity: Identity) -> Result<()> {
    let scalar = compiler.typed_result()?.scalar;
    let group_operation: GroupOperation = compiler.enumerant(1)?;
    let among = match group_operation {
        GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan => {
            Among::All
        }
        GroupOperation::ClusteredReduce => Among::Clusters(compiler.constant(3).required()?),
        _ => Among::Partitions(compiler.operand(3)?),
    };
    let combine = Combine {
        operation: binary(operator, scalar)?,
        identity: identity.bits(scalar),
        scan: scan_of(group_operation),
        among,
    };
    elementwise(compiler, 2, CollectiveKind::Combine(combine))
}
