//! Pure operations on numbers, which `semantics` computes.

use smallvec::SmallVec;
use spvasm_grammar::Op;
use spvasm_semantics::arithmetic::{Modes, Operation, Operator, ScalarType, Shape};
use spvasm_semantics::{Arg, Id};

use super::compiler::Compiler;
use super::memory;
use super::row::Row;
use crate::program::{Action, Arithmetic, Typed};
use crate::refusal::{Required, Result};

pub const ROWS: &[Row] = &[Row(&[Op::AssumeTrueKHR], assume), Row(&[Op::ReadClockKHR], read_clock)];

/// An instruction that is nothing but arithmetic.
pub fn lower(compiler: &mut Compiler) -> Result<()> {
    let operator = Operator::of(compiler.module, compiler.inst).required()?;
    let operands: Vec<Id> = compiler.inst.args_from(0).filter_map(Arg::id).collect();
    let modes = Modes::of(compiler.module, compiler.inst, compiler.entry);
    apply(compiler, operator, &operands, modes)
}

/// Makes the current instruction's result that of an operator on some ids.
pub fn apply(compiler: &mut Compiler, operator: Operator, ids: &[Id], modes: Modes) -> Result<()> {
    let (ids, output_pointer) = match ids.split_last() {
        Some((&last, rest)) if operator.has_output_pointer() => (rest, Some(last)),
        _ => (ids, None),
    };
    let mut operands = SmallVec::new();
    let mut operand_shapes = Vec::new();
    for &id in ids {
        operands.push(compiler.typed_of(id)?);
        operand_shapes.push(compiler.types.shape(compiler.module.type_of(id).required()?)?);
    }

    let result_type = compiler.result_type()?;
    let mut result_shapes = Vec::new();
    if result_type.is_struct() {
        for member in result_type.members() {
            result_shapes.push(compiler.types.shape(member.required()?)?);
        }
    } else {
        result_shapes.push(compiler.types.shape(result_type)?);
    }
    if let Some(pointer) = output_pointer {
        let stored = compiler.module.type_of(pointer).and_then(|ty| ty.pointee());
        result_shapes.push(compiler.types.shape(stored.unwrap_or(result_type))?);
    }

    let operation = Operation::new(operator, &result_shapes, &operand_shapes, modes).required()?;
    let absorbing = absorbing(operator, result_shapes[0].scalar);
    let result = compiler.result()?;
    let Some(pointer) = output_pointer else {
        let arithmetic = Arithmetic { operation, result, operands, absorbing };
        compiler.emit(Action::Arithmetic(Box::new(arithmetic)));
        return Ok(());
    };
    let both = compiler.temporary(operation.result_components() as u32)?;
    let arithmetic = Arithmetic { operation, result: both, operands, absorbing };
    compiler.emit(Action::Arithmetic(Box::new(arithmetic)));
    memory::store_to(compiler, pointer, both.part(result.len, both.len - result.len))?;
    compiler.copy(result, both.part(0, result.len))
}

fn absorbing(operator: Operator, scalar: ScalarType) -> Option<u64> {
    match operator {
        Operator::Core(Op::LogicalAnd | Op::BitwiseAnd | Op::IMul) => Some(0),
        Operator::Core(Op::LogicalOr | Op::BitwiseOr) => Some(scalar.mask()),
        _ => None,
    }
}

fn shape_of(typed: Typed) -> Shape {
    Shape { scalar: typed.scalar, rows: typed.value.len as usize, columns: 1 }
}

/// An operation that combines two scalars of a type into a third.
pub fn binary(operator: Operator, scalar: ScalarType) -> Result<Operation> {
    let shape = Shape { scalar, rows: 1, columns: 1 };
    Operation::new(operator, &[shape], &[shape, shape], Modes::default()).required()
}

impl Compiler<'_> {
    /// Adds arithmetic that is a part of some other instruction.
    pub fn compute_with(
        &mut self,
        operator: Operator,
        result: Typed,
        operands: &[Typed],
        modes: Modes,
    ) -> Result<()> {
        let shapes: Vec<Shape> = operands.iter().copied().map(shape_of).collect();
        let operation = Operation::new(operator, &[shape_of(result)], &shapes, modes).required()?;
        let operands = operands.into();
        let arithmetic = Arithmetic { operation, result: result.value, operands, absorbing: None };
        self.emit(Action::Arithmetic(Box::new(arithmetic)));
        Ok(())
    }

    pub fn compute(&mut self, op: Op, result: Typed, operands: &[Typed]) -> Result<()> {
        self.compute_with(Operator::Core(op), result, operands, Modes::default())
    }

    /// Like [`compute`](Self::compute), into new registers of the first operand's type.
    pub fn computed(&mut self, op: Op, operands: &[Typed]) -> Result<Typed> {
        let result = self.typed_temporary(operands[0].scalar, operands[0].value.len)?;
        self.compute(op, result, operands)?;
        Ok(result)
    }

    /// Converts with an opcode that changes the width, or copies if the width is the same.
    pub fn resize(&mut self, op: Op, result: Typed, operand: Typed) -> Result<()> {
        if result.scalar.width() == operand.scalar.width() {
            return self.copy(result.value, operand.value);
        }
        self.compute(op, result, &[operand])
    }
}

fn assume(compiler: &mut Compiler) -> Result<()> {
    let condition = compiler.register(0)?;
    compiler.emit(Action::Assume(condition));
    Ok(())
}

fn read_clock(compiler: &mut Compiler) -> Result<()> {
    let clock = compiler.typed_temporary(ScalarType::U64, 1)?;
    compiler.emit(Action::Clock(clock.register()));
    let result = compiler.typed_result()?;
    compiler.compute(Op::Bitcast, result, &[clock])
}
