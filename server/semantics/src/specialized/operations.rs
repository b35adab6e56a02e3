//! `OpSpecConstantOp`. Its operations on pointers have no value here.

use spvasm_grammar::Op;

use super::evaluate::Specialized;
use super::values::{Composite, Value};
use crate::arithmetic::{Modes, Operation, Operator, ScalarType, Shape};
use crate::inst::{Arg, Inst};
use crate::types::Ty;

/// No device has longer vectors, so an invalid length cannot decide an allocation.
const LONGEST_VECTOR: usize = 1 << 12;

impl Specialized<'_> {
    pub(super) fn operation(&mut self, inst: &Inst) -> Option<Value> {
        if !inst.is_whole() {
            return None;
        }
        match inst.row()?.op() {
            Op::CompositeExtract => {
                let whole = self.evaluate_arg(inst.arg(0)?);
                Some(self.composites.extract(whole, inst.args_from(1).filter_map(Arg::word)))
            }
            Op::CompositeInsert => {
                let [object, whole] = inst.args()?.map(|arg| self.evaluate_arg(arg));
                let indexes: Vec<u32> = inst.args_from(2).filter_map(Arg::word).collect();
                Some(self.composites.insert(whole, &indexes, object))
            }
            Op::VectorShuffle => self.shuffle(inst),
            Op::Select => self.select(inst),
            op => self.arithmetic(op, inst),
        }
    }

    /// The shape of a scalar or a vector.
    fn shape(&mut self, ty: Ty<'_>) -> Option<Shape> {
        if !ty.is_vector() {
            return ScalarType::of(ty).map(Shape::scalar);
        }
        let scalar = ScalarType::of(ty.element()?)?;
        let count = self.count(ty)?;
        if count <= LONGEST_VECTOR { Some(Shape::vector(scalar, count)) } else { None }
    }

    fn shape_of(&mut self, arg: Arg<'_>) -> Option<Shape> {
        self.shape(self.module.type_of(arg.id()?)?)
    }

    fn shuffle(&mut self, inst: &Inst) -> Option<Value> {
        let first_count = self.shape_of(inst.arg(0)?)?.components();
        let [first, second] = inst.args()?.map(|arg| self.evaluate_arg(arg));
        let mut components = Vec::new();
        for index in inst.args_from(2).filter_map(Arg::word) {
            components.push(match index as usize {
                _ if index == u32::MAX => Value::Unknown,
                index if index < first_count => self.composites.part(first, index),
                index => self.composites.part(second, index - first_count),
            });
        }
        Some(self.composites.add(Composite::List(components)))
    }

    fn select(&mut self, inst: &Inst) -> Option<Value> {
        let count = self.shape_of(inst.arg(0)?)?.components();
        let [condition, if_true, if_false] = inst.args()?.map(|arg| self.evaluate_arg(arg));
        let choose = |condition: Value| match condition.bits() {
            Some(0) => if_false,
            Some(_) => if_true,
            None => Value::Unknown,
        };
        if !matches!(condition, Value::Composite(_)) {
            return Some(choose(condition));
        }
        let mut components = Vec::new();
        for index in 0..count {
            let chosen = choose(self.composites.part(condition, index));
            components.push(self.composites.part(chosen, index));
        }
        Some(self.composites.add(Composite::List(components)))
    }

    fn arithmetic(&mut self, op: Op, inst: &Inst) -> Option<Value> {
        let result_type = self.module.result_type(inst)?;
        let result = self.shape(result_type)?;
        let mut shapes = Vec::new();
        let mut operands = Vec::new();
        for arg in inst.args_from(0) {
            shapes.push(self.shape_of(arg)?);
            operands.push(self.evaluate_arg(arg));
        }
        let modes = Modes::of(self.module, inst, self.entry);
        let operation = Operation::new(Operator::Core(op), &[result], &shapes, modes)?;
        let components = if operation.is_componentwise() {
            let component = |index| self.apply_component(&operation, &operands, index);
            (0..result.components())
                .map(|index| component(index).unwrap_or(Value::Unknown))
                .collect()
        } else {
            self.apply_whole(&operation, &operands, &shapes)?
        };
        if result_type.is_scalar() {
            return components.first().copied();
        }
        Some(self.composites.add(Composite::List(components)))
    }

    fn apply_component(
        &self,
        operation: &Operation,
        operands: &[Value],
        index: usize,
    ) -> Option<Value> {
        let bits = operands.iter().map(|&value| self.composites.component(value, index).bits());
        let bits: Vec<u64> = bits.collect::<Option<_>>()?;
        let (result, undefined) = operation.apply_component(&bits);
        if undefined.is_none() { Some(Value::Scalar(result)) } else { None }
    }

    fn apply_whole(
        &self,
        operation: &Operation,
        operands: &[Value],
        shapes: &[Shape],
    ) -> Option<Vec<Value>> {
        let mut flattened: Vec<Vec<u64>> = Vec::new();
        for (&value, shape) in operands.iter().zip(shapes) {
            let component = |index| self.composites.component(value, index).bits();
            flattened.push((0..shape.components()).map(component).collect::<Option<_>>()?);
        }
        let slices: Vec<&[u64]> = flattened.iter().map(Vec::as_slice).collect();
        let mut result = vec![0; operation.result_components()];
        let undefined = operation.apply(&slices, &mut result);
        if undefined.is_none() {
            Some(result.into_iter().map(Value::Scalar).collect())
        } else {
            None
        }
    }
}
