//! Atomics and barriers.

use spvasm_grammar::{MemoryModel, MemorySemantics, Op};
use spvasm_semantics::Id;
use spvasm_semantics::arithmetic::{Operator, ScalarType};

use super::arithmetic::binary;
use super::compiler::Compiler;
use super::memory::{MemoryOperands, packed_leaves};
use super::row::Row;
use super::sharing::{self, Sharing};
use crate::program::{Action, Atomic, MemoryClass, Reach, Semantics, Typed, Update, Value};
use crate::refusal::{Required, Result, require};

pub const ROWS: &[Row] = &[
    Row(&[Op::AtomicLoad, Op::AtomicStore, Op::AtomicExchange], atomic),
    Row(&[Op::AtomicCompareExchange, Op::AtomicCompareExchangeWeak], atomic),
    Row(&[Op::AtomicIIncrement, Op::AtomicIDecrement, Op::AtomicIAdd, Op::AtomicISub], atomic),
    Row(&[Op::AtomicSMin, Op::AtomicUMin, Op::AtomicSMax, Op::AtomicUMax], atomic),
    Row(&[Op::AtomicAnd, Op::AtomicOr, Op::AtomicXor], atomic),
    Row(&[Op::AtomicFAddEXT, Op::AtomicFMinEXT, Op::AtomicFMaxEXT], atomic),
    Row(&[Op::AtomicFlagTestAndSet], test_and_set),
    Row(&[Op::AtomicFlagClear], clear_flag),
    Row(&[Op::MemoryBarrier], memory_barrier),
    Row(&[Op::ControlBarrier], control_barrier),
];

/// An atomic that combines the old value with another.
struct Combining {
    op: Op,
    operator: Operator,
    /// Atomics with the same number give the same final value in any order.
    commutes_as: Option<u8>,
}

const fn combining(op: Op, operator: Operator, commutes_as: Option<u8>) -> Combining {
    Combining { op, operator, commutes_as }
}

const COMBINING: &[Combining] = &[
    combining(Op::AtomicIIncrement, Operator::Core(Op::IAdd), Some(0)),
    combining(Op::AtomicIDecrement, Operator::Core(Op::ISub), Some(0)),
    combining(Op::AtomicIAdd, Operator::Core(Op::IAdd), Some(0)),
    combining(Op::AtomicISub, Operator::Core(Op::ISub), Some(0)),
    combining(Op::AtomicSMin, Operator::glsl("SMin"), Some(1)),
    combining(Op::AtomicUMin, Operator::glsl("UMin"), Some(2)),
    combining(Op::AtomicSMax, Operator::glsl("SMax"), Some(3)),
    combining(Op::AtomicUMax, Operator::glsl("UMax"), Some(4)),
    combining(Op::AtomicAnd, Operator::Core(Op::BitwiseAnd), Some(5)),
    combining(Op::AtomicOr, Operator::Core(Op::BitwiseOr), Some(6)),
    combining(Op::AtomicXor, Operator::Core(Op::BitwiseXor), Some(7)),
    combining(Op::AtomicFAddEXT, Operator::Core(Op::FAdd), None),
    combining(Op::AtomicFMinEXT, Operator::glsl("NMin"), None),
    combining(Op::AtomicFMaxEXT, Operator::glsl("NMax"), None),
];

/// The bits of `MemorySemantics` that name each [`MemoryClass`].
const CLASS_BITS: [MemorySemantics; 3] = [
    MemorySemantics(MemorySemantics::UniformMemory.0 | MemorySemantics::CrossWorkgroupMemory.0),
    MemorySemantics::WorkgroupMemory,
    MemorySemantics::ImageMemory,
];

/// The semantics that two operands give. Those that are not constants count as the strongest.
fn semantics(compiler: &mut Compiler, scope_at: usize, semantics_at: usize) -> Result<Semantics> {
    let scope = compiler.scope(compiler.id(scope_at)?);
    let Some(bits) = compiler.constant(semantics_at) else { return Ok(Semantics::full(scope)) };
    let bits = MemorySemantics(bits as u32);
    let both = MemorySemantics::AcquireRelease | MemorySemantics::SequentiallyConsistent;
    Ok(Semantics {
        scope,
        acquires: bits.has(both | MemorySemantics::Acquire),
        releases: bits.has(both | MemorySemantics::Release),
        classes: CLASS_BITS.map(|class| bits.has(class)),
    })
}

/// Before the Vulkan memory model, compilers wrote a barrier's classes without an order.
fn barrier_semantics(compiler: &mut Compiler, scope_at: usize) -> Result<Semantics> {
    let mut semantics = semantics(compiler, scope_at, scope_at + 1)?;
    let has_order = semantics.acquires || semantics.releases;
    if !has_order && compiler.memory_model != MemoryModel::Vulkan {
        semantics.acquires = true;
        semantics.releases = true;
    }
    Ok(semantics)
}

fn memory_barrier(compiler: &mut Compiler) -> Result<()> {
    let semantics = barrier_semantics(compiler, 0)?;
    compiler.emit(Action::MemoryBarrier(semantics));
    Ok(())
}

fn control_barrier(compiler: &mut Compiler) -> Result<()> {
    let execution = compiler.scope(compiler.id(0)?).min(Reach::Workgroup);
    let semantics = barrier_semantics(compiler, 1)?;
    compiler.emit(Action::ControlBarrier { execution, semantics });
    Ok(())
}

/// What an atomic instruction is given.
pub struct AtomicOperands {
    pub pointer: Id,
    pub semantics: Semantics,
    /// Those of a comparison that fails.
    pub unequal: Semantics,
    pub value: Option<Typed>,
    pub comparator: Option<Typed>,
}

/// In OpenCL, an atomic always orders the class of memory that it is in.
fn atomic_semantics(compiler: &mut Compiler, at: usize) -> Result<Semantics> {
    let mut semantics = semantics(compiler, 1, at)?;
    if compiler.program.is_kernel {
        let own: &[MemoryClass] = sharing::classes_of(compiler.storage_of(compiler.id(0)?)?);
        for &class in own {
            semantics.classes[class as usize] = true;
        }
    }
    Ok(semantics)
}

fn operands(compiler: &mut Compiler) -> Result<AtomicOperands> {
    let semantics = atomic_semantics(compiler, 2)?;
    let pointer = compiler.id(0)?;
    let mut operands =
        AtomicOperands { pointer, semantics, unequal: semantics, value: None, comparator: None };
    if matches!(compiler.op(), Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak) {
        operands.unequal = atomic_semantics(compiler, 3)?;
        operands.value = Some(compiler.typed(4)?);
        operands.comparator = Some(compiler.typed(5)?);
    } else if compiler.operand_count() > 3 {
        operands.value = Some(compiler.typed(3)?);
    }
    Ok(operands)
}

fn atomic(compiler: &mut Compiler) -> Result<()> {
    let operands = operands(compiler)?;
    let op = compiler.op();
    let result = if op == Op::AtomicStore { None } else { Some(compiler.typed_result()?) };
    emit_atomic(compiler, op, operands, result)
}

fn test_and_set(compiler: &mut Compiler) -> Result<()> {
    let set = compiler.typed_literal(ScalarType::U32, 1)?;
    let clear = compiler.typed_literal(ScalarType::U32, 0)?;
    let old = compiler.typed_temporary(ScalarType::U32, 1)?;
    let operands = AtomicOperands { value: Some(set), ..operands(compiler)? };
    emit_atomic(compiler, Op::AtomicExchange, operands, Some(old))?;
    let result = compiler.typed_result()?;
    compiler.compute(Op::INotEqual, result, &[old, clear])
}

fn clear_flag(compiler: &mut Compiler) -> Result<()> {
    let clear = compiler.typed_literal(ScalarType::U32, 0)?;
    let operands = AtomicOperands { value: Some(clear), ..operands(compiler)? };
    emit_atomic(compiler, Op::AtomicStore, operands, None)
}

/// Adds what the atomic instruction `op` does.
pub fn emit_atomic(
    compiler: &mut Compiler,
    op: Op,
    operands: AtomicOperands,
    result: Option<Typed>,
) -> Result<()> {
    let data = result.or(operands.value).required()?;
    let value: Value = match operands.value {
        Some(value) => value.value,
        None => compiler.literal(1)?.into(),
    };
    require(value.len == data.value.len || op == Op::AtomicLoad)?;
    let combining = COMBINING.iter().find(|row| row.op == op);

    let semantics = operands.semantics;
    let is_result_used = compiler.inst.result().is_some_and(|id| compiler.module.use_count(id) > 0);
    let is_observed = is_result_used || compiler.job.trace.is_some();
    let is_relaxed = !semantics.acquires && !semantics.releases;
    let can_commute =
        is_relaxed && !is_observed && semantics.scope == Reach::Device && data.scalar.width() == 32;
    let sharing = Sharing {
        writes: op != Op::AtomicLoad,
        atomic: Some(semantics.scope),
        is_non_private: true,
        coherence: semantics.scope,
        polls: is_result_used,
        commutes_as: if can_commute { combining.and_then(|row| row.commutes_as) } else { None },
    };
    let size = data.scalar.bytes() as u32;
    let memory_operands = MemoryOperands { alignment: Some(size.into()), sharing };
    let leaves = packed_leaves(data.value.len, size);
    let access = compiler.access(operands.pointer, leaves, memory_operands)?;

    let update = match (op, combining) {
        (_, Some(row)) => Update::Combine { operation: binary(row.operator, data.scalar)?, value },
        (Op::AtomicLoad, _) => Update::Load,
        (Op::AtomicStore, _) => Update::Store(value),
        (Op::AtomicExchange, _) => Update::Exchange(value),
        _ => {
            let comparator = operands.comparator.required()?.register();
            let classes = sharing::classes_of(compiler.storage_of(operands.pointer)?);
            let root = compiler.provenance(operands.pointer).root;
            let as_read = Sharing { writes: false, ..sharing };
            let read = compiler.share(root, classes, sharing::WIDEST_GRANULE, as_read);
            Update::CompareExchange { value, comparator, unequal: operands.unequal, read }
        }
    };
    let result = result.map(|result| result.value);
    compiler.emit(Action::Atomic(Box::new(Atomic { access, update, result, semantics })));
    Ok(())
}
