//! Constants that are not made of others. The rest compile as the instructions of a function do.

use spvasm_grammar::Op;
use spvasm_job::Sampler;

use super::compiler::Compiler;
use super::row::Row;
use crate::program::{Action, HANDLE_BITS, Opaque};
use crate::refusal::{Refusal, Required, Result};

pub const ROWS: &[Row] = &[
    Row(&[Op::Constant, Op::ConstantTrue, Op::ConstantFalse], scalar),
    Row(&[Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse], scalar),
    Row(&[Op::ConstantNull], null),
    Row(&[Op::ConstantSampler], sampler),
    Row(&[Op::Undef], undef),
];

fn scalar(compiler: &mut Compiler) -> Result<()> {
    let id = compiler.result_id()?;
    let scalar = compiler.typed_result()?.scalar;
    let bits = compiler.types.constant(id).required()?;
    compiler.preset(id, bits & scalar.mask())
}

/// Registers start as zero.
fn null(compiler: &mut Compiler) -> Result<()> {
    compiler.result()?;
    Ok(())
}

fn sampler(compiler: &mut Compiler) -> Result<()> {
    let sampler = Sampler::literal(compiler.word(0)?, compiler.word(1)?, compiler.word(2)?);
    let handle = compiler.program.opaques.len() as u64;
    if handle >> HANDLE_BITS != 0 {
        return Err(Refusal::limit(1 << HANDLE_BITS, "samplers and images", handle + 1));
    }
    compiler.program.opaques.push(Opaque { texture: None, sampler: Some(sampler) });
    compiler.preset(compiler.result_id()?, handle)
}

fn undef(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.result()?;
    compiler.emit(Action::Undefine(result));
    Ok(())
}
