//! Matches a type to a pattern.

use spvasm_grammar::Op;
use spvasm_semantics::{Inst, Module, Ty};

use crate::pattern::{Amount, Class, Numeric, Pattern, Ref, Shape, Step};

/// An instruction, for resolving references. What is poisoned matches everything.
#[derive(Clone, Copy)]
pub(super) struct Site<'a, 'i> {
    pub module: Module<'a>,
    pub inst: &'i Inst,
    pub result: Option<Ty<'a>>,
}

/// A type's lanes, with 0 for a number that specialization decides: that agrees only with another
/// such number.
pub(super) fn lanes(ty: Ty<'_>) -> Option<u32> {
    ty.lanes().or_else(|| (ty.is_vector() && ty.is_specialized()).then_some(0))
}

impl<'a, 'i> Site<'a, 'i> {
    pub fn new(module: Module<'a>, inst: &'i Inst) -> Self {
        Site { module, inst, result: module.result_type(inst) }
    }

    pub fn resolve(&self, other: Ref) -> Option<Ty<'a>> {
        let ty =
            other.arg.map_or(self.result, |at| self.module.type_of(self.inst.arg(at)?.id()?))?;
        match other.step {
            Step::Itself => Some(ty),
            Step::Scalar => ty.scalar(),
            Step::Element => ty.element(),
            Step::Pointee => ty.pointee(),
            Step::Member(index) => ty.member(index),
        }
    }

    fn has(&self, amount: Amount, ty: Ty<'a>, measure: impl Fn(Ty<'a>) -> Option<u32>) -> bool {
        match amount {
            Amount::Any => true,
            Amount::In(allowed) => measure(ty).is_none_or(|found| allowed.contains(&found)),
            Amount::Like(other) => {
                let other = self.resolve(other).filter(|&other| other != ty);
                other
                    .and_then(&measure)
                    .is_none_or(|wanted| measure(ty).is_none_or(|found| found == wanted))
            }
        }
    }

    fn is_numeric(&self, numeric: &Numeric, ty: Ty<'a>) -> bool {
        let is_cooperative = ty.is_cooperative_matrix();
        if !(numeric.scalar && ty.is_scalar()
            || numeric.vector && ty.is_vector()
            || numeric.cooperative && is_cooperative)
        {
            return false;
        }
        let Some(scalar) = (if ty.is_scalar() { Some(ty) } else { ty.element() }) else {
            return true;
        };
        let class = match numeric.class {
            Class::Bool => scalar.is_bool(),
            Class::Int => scalar.is_int(),
            Class::Unsigned => scalar.is_int() && !scalar.is_signed(),
            Class::Float => scalar.is_float(),
            Class::Ieee => scalar.is_float() && scalar.encoding().is_none(),
            Class::Number => scalar.is_int() || scalar.is_float(),
            Class::Any => scalar.is_scalar(),
        };
        let same_form = |other: Ty<'a>| other.is_cooperative_matrix() == is_cooperative;
        let form = match numeric.lanes {
            Amount::Like(other) => self.resolve(other).is_none_or(same_form),
            _ => true,
        };
        let component = numeric
            .component
            .and_then(|other| self.resolve(other)?.scalar())
            .is_none_or(|other| other == scalar);
        class
            && form
            && component
            && self.has(numeric.width, ty, Ty::width)
            && self.has(numeric.lanes, ty, if numeric.specialized { Ty::lanes } else { lanes })
    }

    pub fn matches(&self, pattern: &Pattern, ty: Ty<'a>) -> bool {
        let part = |pattern: &Pattern, part: Option<Ty<'a>>| {
            part.is_none_or(|part| self.matches(pattern, part))
        };
        let count = |ty: Ty<'a>| ty.count().map(|count| count.try_into().unwrap_or(u32::MAX));
        match &pattern.shape {
            Shape::Skip | Shape::Any => true,
            Shape::Numeric(numeric) => self.is_numeric(numeric, ty),
            Shape::Same(other) => self.resolve(*other).is_none_or(|other| other == ty),
            Shape::Alike(other) => self.resolve(*other).is_none_or(|other| {
                let kind = |ty: Ty<'a>| (ty.op(), ty.element().map(Ty::op));
                other == ty
                    || matches!(ty.op(), Op::TypeVectorIdEXT | Op::TypeCooperativeMatrixKHR)
                        && kind(ty) == kind(other)
            }),
            Shape::Opaque(op) => ty.op() == *op,
            Shape::Pointer(classes, pointee) => {
                ty.storage().is_some_and(|class| classes.is_empty() || classes.contains(&class))
                    && part(pointee, ty.pointee())
            }
            Shape::Array(element, length) => {
                ty.op() == Op::TypeArray
                    && part(element, ty.element())
                    && self.has(*length, ty, count)
            }
            Shape::Matrix(column, columns) => {
                ty.op() == Op::TypeMatrix
                    && part(column, ty.element())
                    && self.has(*columns, ty, count)
            }
            Shape::Struct(members) => {
                ty.is_struct()
                    && ty.members().len() == members.len()
                    && members.iter().zip(ty.members()).all(|(a, b)| part(a, b))
            }
            Shape::AnyOf(choices) => choices.iter().any(|choice| self.matches(choice, ty)),
            Shape::Custom(_, test) => test(ty),
        }
    }
}
