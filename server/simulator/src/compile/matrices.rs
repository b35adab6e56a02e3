//! KHR cooperative matrices. Their arithmetic and conversions work on each lane's share, as for a
//! vector.

use spvasm_grammar::{CooperativeMatrixLayout, CooperativeMatrixOperands, Op};
use spvasm_semantics::arithmetic::ScalarType;
use spvasm_semantics::{Arg, Id, Ty};

use super::chains::element_stride;
use super::compiler::Compiler;
use super::memory::packed_leaves;
use super::row::Row;
use crate::program::{Action, Matrix, MatrixProduct, MatrixTransfer, Reach};
use crate::refusal::{Refusal, Required, Result, require};

pub const ROWS: &[Row] = &[
    Row(&[Op::CooperativeMatrixLoadKHR], |it| transfer(it, it.result_id()?, 1, false)),
    Row(&[Op::CooperativeMatrixStoreKHR], |it| transfer(it, it.id(1)?, 2, true)),
    Row(&[Op::CooperativeMatrixMulAddKHR], multiply),
    Row(&[Op::CooperativeMatrixLengthKHR], length),
];

/// The most multiplications in one product.
const LARGEST_PRODUCT: u64 = 1 << 27;

fn matrix(compiler: &mut Compiler, id: Id) -> Result<Matrix> {
    let ty = compiler.module.type_of(id).required()?;
    let operand = |at: usize| ty.inst.arg(at).and_then(Arg::id).required();
    if compiler.scope(operand(1)?) != Reach::Subgroup {
        return Err(Refusal::new("has cooperative matrices only with the scope `Subgroup`"));
    }
    let share = compiler.typed_of(id)?;
    let rows = compiler.types.constant(operand(2)?).required()? as u32;
    let columns = compiler.types.constant(operand(3)?).required()? as u32;
    Ok(Matrix { share, rows, columns })
}

fn transfer(compiler: &mut Compiler, id: Id, layout_at: usize, writes: bool) -> Result<()> {
    let matrix = matrix(compiler, id)?;
    let layout = CooperativeMatrixLayout(compiler.constant(layout_at).required()? as u32);
    let is_column_major = layout == CooperativeMatrixLayout::ColumnMajorKHR;
    if !is_column_major && layout != CooperativeMatrixLayout::RowMajorKHR {
        return Err(Refusal::new(format!("has no cooperative matrices in the layout `{layout}`")));
    }
    let pointer = compiler.id(0)?;
    let element_size = matrix.share.scalar.bytes() as u32;
    let stride_unit = match compiler.module.type_of(pointer).and_then(Ty::pointee) {
        Some(pointee) => {
            let layout = compiler.types.layout(pointee)?;
            element_stride(compiler, pointer, &layout)?
        }
        None => element_size.into(),
    };
    let stride = compiler.register(layout_at + 1)?;
    let mut operands = compiler.memory_operands(0)?.unwrap_or_default();
    // `Aligned` is about the pointer, and not about each element.
    operands.alignment = None;
    if writes {
        operands = operands.writing();
    }
    let access = compiler.access(pointer, packed_leaves(1, element_size), operands)?;
    let transfer = MatrixTransfer { matrix, access, stride, stride_unit, is_column_major };
    compiler.emit(Action::TransferMatrix(Box::new(transfer)));
    Ok(())
}

fn multiply(compiler: &mut Compiler) -> Result<()> {
    use CooperativeMatrixOperands as Operands;
    let flags = compiler.inst.find::<Operands>().map_or(Operands(0), |(_, flags)| flags);
    let ids = [compiler.id(0)?, compiler.id(1)?, compiler.id(2)?, compiler.result_id()?];
    let mut signed_by = |id: Id, flag: Operands| -> Result<Matrix> {
        let mut matrix = matrix(compiler, id)?;
        if let ScalarType::Int { signed, .. } = &mut matrix.share.scalar {
            *signed = flags.has(flag);
        }
        Ok(matrix)
    };
    let a = signed_by(ids[0], Operands::MatrixASignedComponentsKHR)?;
    let b = signed_by(ids[1], Operands::MatrixBSignedComponentsKHR)?;
    let c = signed_by(ids[2], Operands::MatrixCSignedComponentsKHR)?;
    let result = signed_by(ids[3], Operands::MatrixResultSignedComponentsKHR)?;
    require(a.columns == b.rows)?;
    require((a.rows, b.columns) == (c.rows, c.columns))?;
    require((result.rows, result.columns) == (c.rows, c.columns))?;
    let multiplications = u64::from(a.rows) * u64::from(a.columns) * u64::from(b.columns);
    if multiplications > LARGEST_PRODUCT {
        let what = "multiplications in a product of matrices";
        return Err(Refusal::limit(LARGEST_PRODUCT, what, multiplications));
    }
    let saturates = flags.has(Operands::SaturatingAccumulationKHR);
    compiler.emit(Action::MultiplyMatrices(Box::new(MatrixProduct { result, a, b, c, saturates })));
    Ok(())
}

fn length(compiler: &mut Compiler) -> Result<()> {
    let share = compiler.types.scalars_of(compiler.module.ty(compiler.id(0)?).required()?)?;
    let result = compiler.result()?;
    compiler.fill(result, share.into())
}
