//! Instructions that only move scalars.

use smallvec::{SmallVec, smallvec};
use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Inst};

use super::compiler::{Compiler, checked_move};
use super::row::Row;
use crate::program::{Action, Move, Value};
use crate::refusal::{Required, Result, require};

pub const ROWS: &[Row] = &[
    Row(&[Op::CopyObject, Op::CopyLogical, Op::ExpectKHR, Op::ArithmeticFenceEXT], copy),
    Row(&[Op::CompositeConstruct, Op::ConstantComposite, Op::SpecConstantComposite], construct),
    Row(
        &[
            Op::CompositeConstructReplicateEXT,
            Op::ConstantCompositeReplicateEXT,
            Op::SpecConstantCompositeReplicateEXT,
        ],
        replicate,
    ),
    Row(&[Op::CompositeExtract], extract),
    Row(&[Op::CompositeInsert], insert),
    Row(&[Op::VectorShuffle], shuffle),
    Row(&[Op::VectorExtractDynamic], extract_dynamic),
    Row(&[Op::VectorInsertDynamic], insert_dynamic),
    Row(&[Op::Select], select),
    Row(&[Op::Transpose], transpose),
];

/// The component of `OpVectorShuffle` that has no source.
const NO_SOURCE: u32 = u32::MAX;

fn copy(compiler: &mut Compiler) -> Result<()> {
    if let Some(provenance) = compiler.provenances.get(&compiler.id(0)?) {
        compiler.set_provenance(provenance.clone())?;
    }
    let result = compiler.result()?;
    let operand = compiler.operand(0)?;
    compiler.copy(result, operand)
}

fn construct(compiler: &mut Compiler) -> Result<()> {
    if compiler.result_type()?.is_cooperative_matrix() {
        return replicate(compiler);
    }
    let result = compiler.result()?;
    let mut moves = SmallVec::new();
    let mut filled = 0;
    for at in 0..compiler.operand_count() {
        let from = compiler.operand(at)?;
        moves.push(Move { to: result.part(filled, from.len), from });
        filled += from.len;
    }
    require(filled == result.len)?;
    compiler.emit(Action::Copy(moves));
    Ok(())
}

fn replicate(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.result()?;
    let part = compiler.operand(0)?;
    compiler.replicate(result, part);
    Ok(())
}

/// The part of `whole` that the literal indexes select. It has the type of the operand before them.
fn indexed_part(compiler: &mut Compiler, whole: Value, composite: usize) -> Result<Value> {
    let indexes = compiler.inst.args_from(composite + 1).filter_map(Arg::word);
    let (start, len) = compiler.types.part(compiler.operand_type(composite)?, indexes)?;
    require(start + len <= whole.len)?;
    Ok(whole.part(start, len))
}

fn extract(compiler: &mut Compiler) -> Result<()> {
    let composite = compiler.operand(0)?;
    let part = indexed_part(compiler, composite, 0)?;
    let result = compiler.result()?;
    compiler.copy(result, part)
}

fn insert(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.result()?;
    let whole = checked_move(result, compiler.operand(1)?)?;
    let part = checked_move(indexed_part(compiler, result, 1)?, compiler.operand(0)?)?;
    compiler.emit(Action::Copy(smallvec![whole, part]));
    Ok(())
}

fn shuffle(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.result()?;
    let first = compiler.operand(0)?;
    let second = compiler.operand(1)?;
    let mut moves = SmallVec::new();
    for (to, at) in result.registers().zip(2..) {
        let component = compiler.word(at)?;
        if component == NO_SOURCE {
            compiler.emit(Action::Undefine(to.into()));
            continue;
        }
        let from = first.registers().chain(second.registers()).nth(component as usize);
        moves.push(Move { to: to.into(), from: from.required()?.into() });
    }
    compiler.emit(Action::Copy(moves));
    Ok(())
}

/// Whether an instruction widens three components to four, as clang does before it stores them.
pub fn is_padded_vector(inst: &Inst) -> bool {
    let last = inst.args_from(2).map(Arg::word).nth(3);
    inst.op() == Op::VectorShuffle && inst.args_from(2).len() == 4 && last == Some(Some(NO_SOURCE))
}

fn extract_dynamic(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.result_register()?;
    let vector = compiler.operand(0)?;
    let index = compiler.typed(1)?;
    compiler.emit(Action::ExtractDynamic { result, vector, index });
    Ok(())
}

fn insert_dynamic(compiler: &mut Compiler) -> Result<()> {
    let vector = compiler.result()?;
    let original = compiler.operand(0)?;
    let component = compiler.register(1)?;
    let index = compiler.typed(2)?;
    compiler.copy(vector, original)?;
    compiler.emit(Action::InsertDynamic { vector, component, index });
    Ok(())
}

fn select(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.result()?;
    let condition = compiler.operand(0)?;
    let if_true = checked_move(result, compiler.operand(1)?)?.from;
    let if_false = checked_move(result, compiler.operand(2)?)?.from;
    require(condition.len == 1 || condition.len == result.len)?;
    compiler.emit(Action::Select { result, condition, if_true, if_false });
    Ok(())
}

fn transpose(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.result()?;
    let matrix = checked_move(result, compiler.operand(0)?)?.from;
    let shape = compiler.types.shape(compiler.operand_type(0)?)?;
    let rows = shape.rows as u32;
    let columns = shape.columns as u32;
    let mut moves = SmallVec::new();
    for column in 0..columns {
        for row in 0..rows {
            let to = result.part(row * columns + column, 1);
            moves.push(Move { to, from: matrix.part(column * rows + row, 1) });
        }
    }
    compiler.emit(Action::Copy(moves));
    Ok(())
}
