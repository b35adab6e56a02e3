//! What only kernels have: asynchronous copies, and the instructions of `OpenCL.std` that touch
//! memory.

use spvasm_grammar::{FPRoundingMode, Op, StorageClass};
use spvasm_semantics::arithmetic::{Modes, Operator, Rounding, ScalarType};
use spvasm_semantics::{Id, Ty};

use super::chains::offset_address;
use super::compiler::Compiler;
use super::memory::{MemoryOperands, packed_leaves};
use super::row::{ExtendedRow, Lower, Row};
use crate::program::{
    Access, Action, AsyncCopy, Print, PrintArgument, PrintFormat, Reach, Register, Semantics, Typed,
};
use crate::refusal::{Required, Result};

pub const ROWS: &[Row] =
    &[Row(&[Op::GroupAsyncCopy], async_copy), Row(&[Op::GroupWaitEvents], wait_events)];

const fn opencl(names: &'static [&'static str], lower: Lower) -> ExtendedRow {
    ExtendedRow { set: Operator::OPENCL, names, lower }
}

pub const EXTENDED_ROWS: &[ExtendedRow] = &[
    opencl(&["vloadn"], |it| load_vector(it, 0, Stored::Plain)),
    opencl(&["vload_half", "vload_halfn"], |it| load_vector(it, 0, Stored::Half)),
    opencl(&["vloada_halfn"], |it| load_vector(it, 0, Stored::AlignedHalf)),
    opencl(&["vstoren"], |it| store_vector(it, 0, Stored::Plain, None)),
    opencl(&["vstore_half", "vstore_halfn", "vstore_half_r", "vstore_halfn_r"], |it| {
        store_vector(it, 0, Stored::Half, stated_rounding(it))
    }),
    opencl(&["vstorea_halfn", "vstorea_halfn_r"], |it| {
        store_vector(it, 0, Stored::AlignedHalf, stated_rounding(it))
    }),
    opencl(&["printf"], |it| printf(it, 0)),
    opencl(&["prefetch"], |_| Ok(())),
];

/// How the components of a vector lie in memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Stored {
    /// As they are, side by side.
    Plain,
    /// As `half`s, side by side.
    Half,
    /// As a vector of `half`s, with its alignment.
    AlignedHalf,
}

fn stated_rounding(compiler: &Compiler) -> Option<Rounding> {
    Rounding::of(compiler.inst.find::<FPRoundingMode>()?.1)
}

/// The access to the vector with an index, where the operand `at` is the index and the next is the
/// pointer.
fn vector_access(
    compiler: &mut Compiler,
    at: usize,
    vector: Typed,
    stored: Stored,
    operands: MemoryOperands,
) -> Result<Access> {
    let count = vector.value.len;
    let size = if stored == Stored::Plain { vector.scalar.bytes() as u32 } else { 2 };
    let is_aligned = stored == Stored::AlignedHalf;
    let stride = u64::from(size * if is_aligned { count.next_power_of_two() } else { count });
    let alignment = if is_aligned { stride } else { size.into() };
    let pointer = compiler.id(at + 1)?;
    let index = compiler.typed(at)?;
    let address = offset_address(compiler, pointer, index, stride)?;
    let operands = MemoryOperands { alignment: Some(alignment), ..operands };
    compiler.access_at(pointer, address, packed_leaves(count, size), operands)
}

/// A `vload`, whose operands start at `first`.
pub fn load_vector(compiler: &mut Compiler, first: usize, stored: Stored) -> Result<()> {
    let result = compiler.typed_result()?;
    let access = vector_access(compiler, first, result, stored, MemoryOperands::default())?;
    if stored == Stored::Plain {
        return compiler.emit_load(access, result.value);
    }
    let halves = compiler.typed_temporary(ScalarType::F16, result.value.len)?;
    compiler.emit_load(access, halves.value)?;
    compiler.resize(Op::FConvert, result, halves)
}

/// A `vstore`, whose operands start at `first`.
pub fn store_vector(
    compiler: &mut Compiler,
    first: usize,
    stored: Stored,
    rounding: Option<Rounding>,
) -> Result<()> {
    let mut data = compiler.typed(first)?;
    if stored != Stored::Plain && data.scalar != ScalarType::F16 {
        let halves = compiler.typed_temporary(ScalarType::F16, data.value.len)?;
        let modes = Modes { rounding, ..Modes::default() };
        compiler.compute_with(Operator::Core(Op::FConvert), halves, &[data], modes)?;
        data = halves;
    }
    let operands = MemoryOperands::default().writing();
    let access = vector_access(compiler, first + 1, data, stored, operands)?;
    compiler.emit_store(compiler.id(first + 2)?, access, data.value, data.value.len)
}

/// A `printf`, whose operands start at `first`.
pub fn printf(compiler: &mut Compiler, first: usize) -> Result<()> {
    let format = PrintFormat::InMemory(compiler.register(first)?);
    let mut arguments = Vec::new();
    for at in first + 1..compiler.operand_count() {
        let is_text = compiler.operand_type(at)?.storage() == Some(StorageClass::UniformConstant);
        arguments.push(if is_text {
            PrintArgument::Text(compiler.register(at)?)
        } else {
            PrintArgument::Numbers(compiler.typed(at)?)
        });
    }
    compiler.emit(Action::Print(Box::new(Print { format, arguments })));
    let result = compiler.result()?;
    compiler.fill(result, 0)
}

fn async_copy(compiler: &mut Compiler) -> Result<()> {
    let scope = compiler.scope(compiler.id(0)?).min(Reach::Workgroup);
    let stride = compiler.register(4)?;
    emit_async_copy(compiler, scope, 1, stride)
}

/// A copy whose target, source and number of elements are the operands from `first` on. It is made
/// at once, and its event is null.
pub fn emit_async_copy(
    compiler: &mut Compiler,
    scope: Reach,
    first: usize,
    stride: Register,
) -> Result<()> {
    let target: Id = compiler.id(first)?;
    let source: Id = compiler.id(first + 1)?;
    let element_type = compiler.module.type_of(target).and_then(Ty::pointee).required()?;
    let layout = compiler.types.layout(element_type)?;
    let leaves = compiler.types.leaves(&layout)?;
    let operands = MemoryOperands::default();
    let copy = AsyncCopy {
        scope,
        source: compiler.access(source, leaves.clone(), operands)?,
        target: compiler.access(target, leaves.clone(), operands.writing())?,
        count: compiler.register(first + 2)?,
        stride,
        element_size: layout.size,
        is_to_workgroup: compiler.storage_of(target)? == StorageClass::Workgroup,
        element: compiler.temporary(leaves.len() as u32)?,
    };
    compiler.emit(Action::AsyncCopy(Box::new(copy)));
    let event = compiler.result()?;
    compiler.fill(event, 0)
}

fn wait_events(compiler: &mut Compiler) -> Result<()> {
    let scope = compiler.scope(compiler.id(0)?).min(Reach::Workgroup);
    emit_wait(compiler, scope);
    Ok(())
}

/// Every invocation has copied a part, so waiting for a copy is a barrier.
pub fn emit_wait(compiler: &mut Compiler, scope: Reach) {
    compiler.emit(Action::ControlBarrier { execution: scope, semantics: Semantics::full(scope) });
}
