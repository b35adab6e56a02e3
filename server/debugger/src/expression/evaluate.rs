//! Gives an expression its value.

use std::cmp::Ordering;

use spvasm_grammar::{Decoration, closest};
use spvasm_script::data::{ListKind, Number, Scalar, Shape};
use spvasm_script::{Place, Root, Step};
use spvasm_semantics::Id;
use spvasm_simulator::stepping::Sample;

use super::operators::{self, Operand};
use super::syntax::{Binary, Expression, Unary};
use crate::debuggee::{Debuggee, Result};
use crate::values::{Context, Value};

/// The names of a vector's components.
const SWIZZLES: [&str; 3] = ["xyzw", "rgba", "stpq"];

struct Evaluator<'a, 'b> {
    debuggee: &'b Debuggee<'a>,
    context: &'b Context,
}

impl Debuggee<'_> {
    pub(crate) fn value(&self, context: &Context, expression: &Expression) -> Result<Value> {
        Evaluator { debuggee: self, context }.value(expression)
    }

    /// Whether an expression is true, or a number other than 0.
    pub(crate) fn holds(&self, context: &Context, condition: &Expression) -> Result<bool> {
        Ok(Evaluator { debuggee: self, context }.operand(condition)?.is_true())
    }
}

impl Evaluator<'_, '_> {
    fn value(&self, expression: &Expression) -> Result<Value> {
        match expression {
            Expression::Number(number) => Operand::literal(*number).into_value(),
            Expression::Boolean(boolean) => Ok(Value::boolean(*boolean)),
            Expression::Id(name) => self.id(name),
            Expression::Name(name) => self.name(name),
            Expression::Root(place) => self.root(place),
            Expression::Vector(components) => self.vector(components),
            Expression::Part(whole, step) => self.part(self.value(whole)?, step),
            Expression::Index(whole, index) => {
                let whole = self.value(whole)?;
                self.part(whole, &Step::Index(self.index(index)?))
            }
            Expression::Unary(operator, operand) => self.unary(*operator, operand),
            Expression::Binary(operator, left, right) => self.binary(*operator, left, right),
            Expression::IsUndefined(operand) => {
                let samples = self.value(operand)?.samples(&self.debuggee.replay)?;
                Ok(Value::boolean(samples.iter().any(|sample| sample.undefined.is_some())))
            }
        }
    }

    /// An id outranks an `OpName`, as in a `;!` comment.
    fn find_id(&self, name: &str) -> Option<Id> {
        let module = self.debuggee.module;
        let mut variables = self.debuggee.variables.keys().copied();
        module.id_named(name).or_else(|| variables.find(|&id| module.debug_name(id) == Some(name)))
    }

    fn id(&self, name: &str) -> Result<Value> {
        if let Some(id) = self.find_id(name) {
            return self.debuggee.value_of(self.context, id);
        }
        let module = self.debuggee.module;
        let names = module.ids_containing("").map(|id| module.name(id));
        let hint = closest(name, names).map(|near| format!("; did you mean `%{near}`?"));
        Err(format!("the module has no `%{name}`{}", hint.unwrap_or_default()))
    }

    fn name(&self, name: &str) -> Result<Value> {
        let debuggee = self.debuggee;
        if let Some(value) = debuggee.source_value(self.context, name) {
            return value;
        }
        let invocation = self.context.invocation;
        match name {
            "invocation" => {
                let samples = invocation.map(|at| Sample { bits: at.into(), undefined: None });
                Ok(Value::vector(Scalar::Uint(4), samples.into()))
            }
            "lane" => {
                let lanes = debuggee.replay.subgroup_of(invocation);
                let lane = lanes.iter().position(|&other| other == invocation);
                let lane = lane.ok_or("the invocation is not running")?;
                Ok(Value::scalar(Scalar::Uint(4), lane as u64))
            }
            "push" => self.root(&Place { root: Root::Push, span: 0..0, steps: Vec::new() }),
            "inf" | "nan" => Operand::literal(Number::parse(name)?).into_value(),
            _ => match self.find_id(name) {
                Some(id) => debuggee.value_of(self.context, id),
                None => Err(format!("nothing here is called `{name}`")),
            },
        }
    }

    fn root(&self, place: &Place) -> Result<Value> {
        let debuggee = self.debuggee;
        if let Root::Spec(number) = place.root {
            return self.specialization_constant(number);
        }
        // Push constants and a fragment shader's inputs are in no resource.
        debuggee.resource_at(self.context.invocation, place).or_else(|why| {
            let variable = debuggee.plan().interface.variable_at(place).ok_or(why)?;
            self.id(variable.name.trim_start_matches('%'))
        })
    }

    fn specialization_constant(&self, number: u32) -> Result<Value> {
        let module = self.debuggee.module;
        let decorated = module.decorating(Decoration::SpecId).iter();
        let mut ids = decorated.filter_map(|decoration| decoration.arg(0)?.id());
        let number_of = |id| module.decoration(id, Decoration::SpecId)?.word();
        match ids.find(|&id| number_of(id) == Some(number)) {
            Some(id) => self.debuggee.value_of(self.context, id),
            None => Err(format!("no constant has `SpecId` {number}")),
        }
    }

    fn vector(&self, components: &[Expression]) -> Result<Value> {
        let operands: Vec<Operand> =
            components.iter().map(|it| self.operand(it)).collect::<Result<_>>()?;
        let has_float = operands.iter().any(|operand| operand.scalar.is_float());
        let scalar = if has_float { Scalar::Float(8) } else { Scalar::Int(8) };
        let mut samples = Vec::new();
        for operand in operands {
            samples.push(Sample { bits: scalar.bits(operand.number)?, undefined: None });
        }
        Ok(Value::vector(scalar, samples))
    }

    fn index(&self, index: &Expression) -> Result<usize> {
        match self.operand(index)?.number {
            Number::Int(index) => index.try_into().map_err(|_| format!("{index} is no index")),
            Number::Float(_) => Err("an index must be an integer".into()),
        }
    }

    /// A path goes on through a pointer.
    fn part(&self, whole: Value, step: &Step) -> Result<Value> {
        let debuggee = self.debuggee;
        let invocation = self.context.invocation;
        let problem = match whole.descend(step) {
            // It is one of an array of descriptors.
            Ok(part) if part.layout.shape == Shape::Pointer(None) => {
                return Ok(debuggee.pointee(invocation, &part).unwrap_or(part));
            }
            Ok(part) => return Ok(part),
            Err(problem) => problem,
        };
        let inner = whole.unwrapped();
        if let Step::Member(name) = step
            && let Some(components) = self.swizzle(&inner, name)
        {
            return components;
        }
        let is_member = matches!(step, Step::Member(_));
        let elements = if is_member { None } else { debuggee.elements_at(invocation, &inner) };
        let pointee = elements.or_else(|| debuggee.pointee(invocation, &inner));
        let composite = pointee.filter(|pointee| pointee.layout.scalar().is_none());
        let Some(target) = composite.or_else(|| debuggee.resource_behind(invocation, &inner))
        else {
            return Err(problem);
        };
        target.descend(step).or_else(|problem| match step {
            Step::Member(name) => self.swizzle(&target, name).unwrap_or(Err(problem)),
            _ => Err(problem),
        })
    }

    fn swizzle(&self, vector: &Value, name: &str) -> Option<Result<Value>> {
        let Shape::List(list) = &vector.layout.shape else { return None };
        if list.kind != ListKind::Vector {
            return None;
        }
        let scalar = list.element.scalar()?;
        let indexes_in = |set: &&str| name.chars().map(|letter| set.find(letter)).collect();
        let indexes: Vec<usize> = SWIZZLES.iter().find_map(indexes_in)?;
        Some(self.components(vector, scalar, &indexes))
    }

    fn components(&self, vector: &Value, scalar: Scalar, indexes: &[usize]) -> Result<Value> {
        if let [only] = *indexes {
            return vector.descend(&Step::Index(only));
        }
        let mut samples = Vec::new();
        for &index in indexes {
            samples.extend(vector.descend(&Step::Index(index))?.samples(&self.debuggee.replay)?);
        }
        Ok(Value::vector(scalar, samples))
    }

    fn operand(&self, expression: &Expression) -> Result<Operand> {
        self.number_in(&self.value(expression)?.unwrapped())
    }

    fn number_in(&self, value: &Value) -> Result<Operand> {
        let Some(scalar) = value.layout.scalar() else {
            return Err(format!("expected a number, not {}", value.layout));
        };
        let sample = value.sample(&self.debuggee.replay).ok_or("its memory does not exist now")?;
        if let Some(undefined) = &sample.undefined {
            let why = self.debuggee.why_undefined(undefined);
            return Err(format!("an operand is undefined: {why}"));
        }
        Ok(Operand { number: scalar.number(sample.bits), scalar })
    }

    fn unary(&self, operator: Unary, operand: &Expression) -> Result<Value> {
        match operator {
            Unary::Negate => self.operand(operand)?.negated().into_value(),
            Unary::Not => Ok(Value::boolean(!self.operand(operand)?.is_true())),
            Unary::Dereference => {
                let pointee = self.debuggee.pointee(self.context.invocation, &self.value(operand)?);
                pointee.ok_or_else(|| "`*` needs a pointer that leads into some memory".into())
            }
        }
    }

    fn binary(&self, operator: Binary, left: &Expression, right: &Expression) -> Result<Value> {
        let boolean = match operator {
            Binary::Or => self.operand(left)?.is_true() || self.operand(right)?.is_true(),
            Binary::And => self.operand(left)?.is_true() && self.operand(right)?.is_true(),
            Binary::Equal => self.are_equal(left, right)?,
            Binary::NotEqual => !self.are_equal(left, right)?,
            _ => return operators::apply(operator, self.operand(left)?, self.operand(right)?),
        };
        Ok(Value::boolean(boolean))
    }

    /// Composites are equal if all their scalars are.
    fn are_equal(&self, left: &Expression, right: &Expression) -> Result<bool> {
        let left = self.value(left)?;
        let right = self.value(right)?;
        if left.layout.scalars != right.layout.scalars {
            return Err(format!("{} cannot be compared with {}", left.layout, right.layout));
        }
        for (left, right) in left.leaves()?.iter().zip(&right.leaves()?) {
            let order = operators::compare(self.number_in(left)?, self.number_in(right)?);
            if order != Some(Ordering::Equal) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
