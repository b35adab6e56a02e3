//! Loads, stores and copies.

use std::sync::Arc;

use spvasm_grammar::{AddressingModel, Decoration, Kind, MemoryAccess, Op, StorageClass};
use spvasm_semantics::layout::Layout;
use spvasm_semantics::{Arg, Id, Ty};

use super::compiler::Compiler;
use super::composites::is_padded_vector;
use super::row::Row;
use super::sharing::{self, Sharing, WIDEST_GRANULE};
use crate::program::{Access, Action, Leaf, Reach, Register, Store, Value};
use crate::refusal::{Required, Result, require};

pub const ROWS: &[Row] = &[
    Row(&[Op::Load], load),
    Row(&[Op::Store], store),
    Row(&[Op::CopyMemory], copy_memory),
    Row(&[Op::CopyMemorySized], copy_memory_sized),
];

/// The memory operands of one access.
#[derive(Clone, Copy, Default)]
pub struct MemoryOperands {
    pub alignment: Option<u64>,
    pub sharing: Sharing,
}

impl MemoryOperands {
    pub fn writing(mut self) -> MemoryOperands {
        self.sharing.writes = true;
        self.sharing.polls = false;
        self
    }
}

impl<'a> Compiler<'a> {
    /// The current instruction's `nth` mask of memory operands, with their parameters.
    pub fn memory_operands(&mut self, nth: usize) -> Result<Option<MemoryOperands>> {
        let mut masks = self.inst.args_from(0).filter(|arg| arg.kind() == Kind::MemoryAccess);
        let Some(arg) = masks.nth(nth) else { return Ok(None) };
        let mask: MemoryAccess = arg.get().required()?;
        let mut parameters = arg.following();
        let mut operands = MemoryOperands::default();
        if mask.has(MemoryAccess::Aligned) {
            operands.alignment = parameters.next().and_then(Arg::word).map(u64::from);
        }
        for bit in [MemoryAccess::MakePointerAvailable, MemoryAccess::MakePointerVisible] {
            if mask.has(bit) {
                let scope = self.scope(parameters.next().and_then(Arg::id).required()?);
                operands.sharing.coherence = operands.sharing.coherence.max(scope);
            }
        }
        operands.sharing.is_non_private = mask.has(MemoryAccess::NonPrivatePointer);
        // A coherent load may be repeated until another workgroup's store shows.
        operands.sharing.polls =
            mask.has(MemoryAccess::Volatile) || operands.sharing.coherence == Reach::Device;
        Ok(Some(operands))
    }

    pub fn storage_of(&self, pointer: Id) -> Result<StorageClass> {
        self.module.type_of(pointer).and_then(Ty::storage).required()
    }

    /// Whether pointers into a storage class are numbers to the module.
    pub fn is_physical(&self, class: StorageClass) -> bool {
        class == StorageClass::PhysicalStorageBuffer
            || matches!(self.addressing, AddressingModel::Physical32 | AddressingModel::Physical64)
    }

    /// The layout of what a pointer points to. An untyped pointer reads memory as the type
    /// `untyped`.
    pub fn pointee_layout(&mut self, pointer: Id, untyped: Option<Ty<'a>>) -> Result<Arc<Layout>> {
        let Some(pointee) = self.module.type_of(pointer).and_then(Ty::pointee) else {
            return self.types.layout(untyped.required()?);
        };
        match self.provenance(pointer).pointee {
            Some(layout) => Ok(layout),
            None => self.types.layout(pointee),
        }
    }

    /// An access of the next step, through a pointer.
    pub fn access(
        &mut self,
        pointer: Id,
        leaves: Arc<[Leaf]>,
        operands: MemoryOperands,
    ) -> Result<Access> {
        let register = self.value_of(pointer)?.first;
        self.access_at(pointer, register, leaves, operands)
    }

    /// Like [`access`](Self::access), at an address that was computed from the pointer.
    pub fn access_at(
        &mut self,
        pointer: Id,
        address: Register,
        leaves: Arc<[Leaf]>,
        operands: MemoryOperands,
    ) -> Result<Access> {
        let class = self.storage_of(pointer)?;
        let provenance = self.provenance(pointer);
        if provenance.must_be_uniform {
            self.emit(Action::RequireUniform { register: address, is_pointer: true });
        }
        let mut multiples = WIDEST_GRANULE as u64;
        for leaf in leaves.iter() {
            multiples |= u64::from(leaf.offset | leaf.size);
        }
        let mut alignment = 1;
        if self.is_physical(class) {
            let unstated = if self.has_packed_structs() { 1 } else { lowest_bit(multiples) };
            alignment = operands.alignment.filter(|it| it.is_power_of_two()).unwrap_or(unstated);
            multiples |= alignment;
        }
        let granule = lowest_bit(multiples) as usize;
        let id = self.share(provenance.root, sharing::classes_of(class), granule, operands.sharing);
        Ok(Access { alignment, id, ..Access::unshared(address, leaves, operands.sharing.writes) })
    }

    fn has_packed_structs(&self) -> bool {
        !self.module.decorating(Decoration::CPacked).is_empty()
    }

    pub fn emit_load(&mut self, access: Access, result: Value) -> Result<()> {
        require(access.leaves.len() == result.len as usize)?;
        self.emit(Action::Load { access: Box::new(access), result });
        Ok(())
    }

    /// Stores a value of which the first `meaningful` scalars are not padding.
    pub fn emit_store(
        &mut self,
        pointer: Id,
        access: Access,
        value: Value,
        meaningful: u32,
    ) -> Result<()> {
        require(access.leaves.len() == value.len as usize)?;
        let is_output = self.storage_of(pointer)? == StorageClass::Output;
        self.emit(Action::Store(Box::new(Store { access, value, meaningful, is_output })));
        Ok(())
    }

    /// An access to the whole of what a pointer points to.
    fn whole_access(
        &mut self,
        pointer: Id,
        untyped: Option<Ty<'a>>,
        operands: MemoryOperands,
    ) -> Result<Access> {
        let layout = self.pointee_layout(pointer, untyped)?;
        let leaves = self.types.leaves(&layout)?;
        self.access(pointer, leaves, operands)
    }
}

fn lowest_bit(bits: u64) -> u64 {
    1 << bits.trailing_zeros()
}

/// `count` scalars of `size` bytes, side by side.
pub fn packed_leaves(count: u32, size: u32) -> Arc<[Leaf]> {
    (0..count).map(|index| Leaf { offset: index * size, size }).collect()
}

pub fn load(compiler: &mut Compiler) -> Result<()> {
    let pointer = compiler.id(0)?;
    let ty = compiler.result_type()?;
    let result = compiler.result()?;
    if !compiler.program.is_kernel && compiler.storage_of(pointer)? == StorageClass::UniformConstant
    {
        let is_combined = ty.without_arrays().is_some_and(|ty| ty.op() == Op::TypeSampledImage);
        let pointer = compiler.register(0)?;
        compiler.emit(Action::LoadHandles { result, pointer, is_combined });
        return compiler.inherit_root(0);
    }
    let operands = compiler.memory_operands(0)?.unwrap_or_default();
    let access = compiler.whole_access(pointer, Some(ty), operands)?;
    compiler.emit_load(access, result)
}

fn store(compiler: &mut Compiler) -> Result<()> {
    let pointer = compiler.id(0)?;
    let value = compiler.operand(1)?;
    let operands = compiler.memory_operands(0)?.unwrap_or_default().writing();
    let access = compiler.whole_access(pointer, Some(compiler.operand_type(1)?), operands)?;
    let is_padded = compiler.module.def(compiler.id(1)?).is_some_and(is_padded_vector);
    let meaningful = if is_padded && compiler.program.is_kernel { 3 } else { value.len };
    compiler.emit_store(pointer, access, value, meaningful)
}

/// Stores a value as a part of some other instruction.
pub fn store_to(compiler: &mut Compiler, pointer: Id, value: Value) -> Result<()> {
    let untyped = compiler.module.def(pointer).and_then(|def| compiler.module.variable_type(def));
    let untyped = untyped.or(compiler.module.result_type(compiler.inst));
    let access = compiler.whole_access(pointer, untyped, MemoryOperands::default().writing())?;
    compiler.emit_store(pointer, access, value, value.len)
}

/// Stores a variable's initializer, which may leave padding undefined.
pub fn initialize(compiler: &mut Compiler, variable: Id, initializer: Id) -> Result<()> {
    let value = compiler.value_of(initializer)?;
    let layout = compiler.pointee_layout(variable, compiler.module.type_of(initializer))?;
    let leaves = compiler.types.leaves(&layout)?;
    let access = Access::unshared(compiler.value_of(variable)?.first, leaves, true);
    compiler.emit_store(variable, access, value, 0)
}

/// The memory operands of a copy's target and of its source. A single mask applies to both.
fn copy_operands(compiler: &mut Compiler) -> Result<(MemoryOperands, MemoryOperands)> {
    let target = compiler.memory_operands(0)?.unwrap_or_default();
    let source = compiler.memory_operands(1)?.unwrap_or(target);
    Ok((target.writing(), source))
}

fn copy_memory(compiler: &mut Compiler) -> Result<()> {
    let target = compiler.id(0)?;
    let source = compiler.id(1)?;
    let (target_operands, source_operands) = copy_operands(compiler)?;
    let ty = compiler.operand_type(0)?.pointee().or(compiler.operand_type(1)?.pointee());
    let scalars = compiler.types.scalars_of(ty.required()?)?;
    let value = compiler.temporary(scalars)?;
    let from = compiler.whole_access(source, ty, source_operands)?;
    compiler.emit_load(from, value)?;
    let to = compiler.whole_access(target, ty, target_operands)?;
    compiler.emit_store(target, to, value, value.len)
}

fn copy_memory_sized(compiler: &mut Compiler) -> Result<()> {
    let (target_operands, source_operands) = copy_operands(compiler)?;
    let source = compiler.access(compiler.id(1)?, packed_leaves(1, 1), source_operands)?;
    let target = compiler.access(compiler.id(0)?, packed_leaves(1, 1), target_operands)?;
    let size = compiler.register(2)?;
    compiler.emit(Action::CopyBytes { source: Box::new(source), target: Box::new(target), size });
    Ok(())
}
