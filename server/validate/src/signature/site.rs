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

/// Stands for a number of lanes that specialization decides, and so agrees only with another such.
pub(super) const SPECIALIZED: u32 = 0;

/// A type's lanes, which may be [`SPECIALIZED`].
pub(super) fn lanes(ty: Ty<'_>) -> Option<u32> {
    match ty.lanes() {
        None if ty.is_vector() && ty.is_specialized() => Some(SPECIALIZED),
        known => known,
    }
}

/// Whether two long vectors, or two cooperative matrices, are made of one kind of scalar.
fn are_alike(one: Ty<'_>, other: Ty<'_>) -> bool {
    matches!(one.op(), Op::TypeVectorIdEXT | Op::TypeCooperativeMatrixKHR)
        && one.op() == other.op()
        && one.element().map(Ty::op) == other.element().map(Ty::op)
}

impl<'a, 'i> Site<'a, 'i> {
    pub fn new(module: Module<'a>, inst: &'i Inst) -> Self {
        Site { module, inst, result: module.result_type(inst) }
    }

    pub fn resolve(&self, other: Ref) -> Option<Ty<'a>> {
        let ty = match other.arg {
            Some(position) => self.module.type_of(self.inst.arg(position)?.id()?)?,
            None => self.result?,
        };
        match other.step {
            Step::Itself => Some(ty),
            Step::Scalar => ty.scalar(),
            Step::Element => ty.element(),
            Step::Pointee => ty.pointee(),
            Step::Member(index) => ty.member(index),
        }
    }

    /// Whether what `measure` gives for a type is the amount, or cannot be told.
    fn has(&self, amount: Amount, ty: Ty<'a>, measure: impl Fn(Ty<'a>) -> Option<u32>) -> bool {
        match amount {
            Amount::Any => true,
            Amount::In(allowed) => measure(ty).is_none_or(|found| allowed.contains(&found)),
            Amount::Like(other) => {
                let Some(other) = self.resolve(other) else { return true };
                if other == ty {
                    return true;
                }
                let Some(wanted) = measure(other) else { return true };
                measure(ty).is_none_or(|found| found == wanted)
            }
        }
    }

    fn is_numeric(&self, numeric: &Numeric, ty: Ty<'a>) -> bool {
        let is_cooperative = ty.is_cooperative_matrix();
        let has_form = (numeric.scalar && ty.is_scalar())
            || (numeric.vector && ty.is_vector())
            || (numeric.cooperative && is_cooperative);
        if !has_form {
            return false;
        }
        let scalar = if ty.is_scalar() { Some(ty) } else { ty.element() };
        let Some(scalar) = scalar else { return true };
        let has_class = match numeric.class {
            Class::Bool => scalar.is_bool(),
            Class::Int => scalar.is_int(),
            Class::Unsigned => scalar.is_int() && !scalar.is_signed(),
            Class::Float => scalar.is_float(),
            Class::Ieee => scalar.is_float() && scalar.encoding().is_none(),
            Class::Number => scalar.is_int() || scalar.is_float(),
            Class::Any => scalar.is_scalar(),
        };
        let same_form = |other: Ty<'a>| other.is_cooperative_matrix() == is_cooperative;
        let follows_form = match numeric.lanes {
            Amount::Like(other) => self.resolve(other).is_none_or(same_form),
            _ => true,
        };
        let wanted_scalar = numeric.component.and_then(|other| self.resolve(other)?.scalar());
        has_class
            && follows_form
            && wanted_scalar.is_none_or(|wanted| wanted == scalar)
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
            Shape::Alike(other) => {
                self.resolve(*other).is_none_or(|other| other == ty || are_alike(ty, other))
            }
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
                    && members
                        .iter()
                        .zip(ty.members())
                        .all(|(pattern, member)| part(pattern, member))
            }
            Shape::AnyOf(choices) => choices.iter().any(|choice| self.matches(choice, ty)),
            Shape::Custom(_, test) => test(ty),
        }
    }
}
