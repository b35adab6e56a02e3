//! Comparisons and casts of pointers, which are integers here.

use spvasm_grammar::{MemorySemantics, Op, StorageClass};
use spvasm_semantics::Ty;
use spvasm_semantics::arithmetic::ScalarType;

use super::chains::element_stride;
use super::compiler::Compiler;
use super::row::Row;
use crate::program::{Action, Typed};
use crate::refusal::{Required, Result};

pub const ROWS: &[Row] = &[
    Row(&[Op::PtrEqual], |it| compare(it, Op::IEqual)),
    Row(&[Op::PtrNotEqual], |it| compare(it, Op::INotEqual)),
    Row(&[Op::PtrDiff], difference),
    Row(&[Op::Bitcast], bitcast),
    Row(&[Op::ConvertPtrToU, Op::ConvertUToPtr], convert),
    Row(&[Op::PtrCastToGeneric, Op::GenericCastToPtr], cast),
    Row(&[Op::GenericCastToPtrExplicit], checked_cast),
    Row(&[Op::GenericPtrMemSemantics], memory_semantics),
    Row(&[Op::SizeOf], size_of),
];

/// An operand's address as a number.
fn address(compiler: &mut Compiler, at: usize) -> Result<Typed> {
    let pointer = compiler.typed(at)?;
    if compiler.is_physical(compiler.storage_of(compiler.id(at)?)?) {
        return Ok(pointer);
    }
    let address = compiler.typed_temporary(pointer.scalar, 1)?;
    compiler.emit(Action::AddressOf { result: address.register(), pointer: pointer.register() });
    Ok(address)
}

fn compare(compiler: &mut Compiler, op: Op) -> Result<()> {
    let operands = [address(compiler, 0)?, address(compiler, 1)?];
    let result = compiler.typed_result()?;
    compiler.compute(op, result, &operands)
}

fn difference(compiler: &mut Compiler) -> Result<()> {
    let pointer = compiler.id(0)?;
    let stride = match compiler.operand_type(0)?.pointee() {
        Some(pointee) => {
            let layout = compiler.types.layout(pointee)?;
            element_stride(compiler, pointer, &layout)?
        }
        None => compiler.types.layouts.stated_stride(compiler.operand_type(0)?).unwrap_or(1),
    };
    let operands = [address(compiler, 0)?, address(compiler, 1)?];
    let bytes = compiler.computed(Op::ISub, &operands)?;
    let stride = compiler.typed_literal(bytes.scalar, stride.max(1))?;
    let elements = compiler.computed(Op::SDiv, &[bytes, stride])?;
    let result = compiler.typed_result()?;
    compiler.resize(Op::SConvert, result, elements)
}

fn bitcast(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.typed_result()?;
    let operand = compiler.typed(0)?;
    if compiler.result_type()?.is_pointer() && compiler.operand_type(0)?.is_pointer() {
        compiler.inherit_root(0)?;
    }
    compiler.resize(Op::Bitcast, result, operand)
}

fn convert(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.typed_result()?;
    let operand = compiler.typed(0)?;
    compiler.resize(Op::UConvert, result, operand)
}

fn cast(compiler: &mut Compiler) -> Result<()> {
    compiler.inherit_root(0)?;
    convert(compiler)
}

fn semantics_of(compiler: &mut Compiler, result: Typed) -> Result<()> {
    let pointer = compiler.register(0)?;
    compiler.emit(Action::SemanticsOf { result: result.register(), pointer });
    Ok(())
}

fn memory_semantics(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.typed_result()?;
    semantics_of(compiler, result)
}

/// Gives null unless the pointer leads into the result's storage class.
fn checked_cast(compiler: &mut Compiler) -> Result<()> {
    let wanted = match compiler.result_type()?.storage().required()? {
        StorageClass::Workgroup => MemorySemantics::WorkgroupMemory,
        StorageClass::CrossWorkgroup => MemorySemantics::CrossWorkgroupMemory,
        _ => MemorySemantics(0),
    };
    let wanted = compiler.typed_literal(ScalarType::U32, wanted.0.into())?;
    let found = compiler.typed_temporary(ScalarType::U32, 1)?;
    semantics_of(compiler, found)?;
    let matches = compiler.typed_temporary(ScalarType::Bool, 1)?;
    compiler.compute(Op::IEqual, matches, &[found, wanted])?;

    let result = compiler.result_register()?.into();
    let if_true = compiler.register(0)?.into();
    let if_false = compiler.literal(0)?.into();
    compiler.emit(Action::Select { result, condition: matches.value, if_true, if_false });
    compiler.inherit_root(0)
}

fn size_of(compiler: &mut Compiler) -> Result<()> {
    let pointee = compiler.module.type_at(compiler.inst.arg(0).required()?).and_then(Ty::pointee);
    let size = compiler.types.layout(pointee.required()?)?.size;
    let result = compiler.typed_result()?;
    compiler.fill(result.value, size & result.scalar.mask())
}
