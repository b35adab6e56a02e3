//! Words a mismatch between a type and a pattern.

use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Ty};

use crate::draft::Draft;
use crate::pattern::{Amount, Class, Numeric, Pattern, Ref, Shape, Step};
use crate::phrases::either;

use super::site::{SPECIALIZED, Site, lanes};

fn numbers(counts: &[u32]) -> String {
    either(counts).replace('`', "")
}

impl<'a> Site<'a, '_> {
    fn amounts(&self, amount: Amount, measure: fn(Ty<'a>) -> Option<u32>) -> Vec<u32> {
        match amount {
            Amount::Any => Vec::new(),
            Amount::In(allowed) => allowed.to_vec(),
            Amount::Like(other) => self.resolve(other).and_then(measure).into_iter().collect(),
        }
    }

    fn describe_numeric(&self, numeric: &Numeric) -> String {
        let class = match numeric.class {
            Class::Bool => "Boolean",
            Class::Int => "integer",
            Class::Unsigned => "unsigned integer",
            Class::Float => "float",
            Class::Ieee => "IEEE 754 float",
            Class::Number => "integer or float",
            Class::Any => "number or Boolean",
        };
        let component = numeric.component.and_then(|other| self.resolve(other)?.scalar());
        let widths = self.amounts(numeric.width, Ty::width);
        let noun = match component {
            Some(component) => component.to_string(),
            None if widths.is_empty() => class.to_owned(),
            None => format!("{}-bit {class}", numbers(&widths)),
        };
        let article = if noun.starts_with(['i', 'u', 'I', '8']) { "an" } else { "a" };
        let like = if let Amount::Like(other) = numeric.lanes { self.resolve(other) } else { None };
        match self.amounts(numeric.lanes, Ty::lanes).as_slice() {
            _ if like.is_some_and(Ty::is_cooperative_matrix) => {
                format!("a cooperative matrix of {noun} components")
            }
            _ if like.and_then(lanes) == Some(SPECIALIZED) => {
                format!("a vector of {noun} components, sized by specialization")
            }
            [1] => format!("{article} {noun}"),
            [1, counts @ ..] => {
                format!("{article} {noun}, or a vector of {} of them", numbers(counts))
            }
            [] if !numeric.scalar || like.is_some_and(Ty::is_vector) => {
                format!("a vector of {noun} components")
            }
            [] if numeric.vector => format!("{article} {noun} scalar or vector"),
            [] => format!("{article} {noun} scalar"),
            counts => format!("a vector of {} {noun} components", numbers(counts)),
        }
    }

    /// A phrase that follows "needs".
    pub fn describe(&self, pattern: &Pattern) -> String {
        let count = |amount| {
            let counts = self.amounts(amount, Ty::lanes);
            if counts.is_empty() { String::new() } else { numbers(&counts) + " " }
        };
        let list = |patterns: &[Pattern], joint| {
            patterns.iter().map(|part| self.describe(part)).collect::<Vec<_>>().join(joint)
        };
        match &pattern.shape {
            Shape::Skip | Shape::Any => "a value".into(),
            Shape::Numeric(numeric) => self.describe_numeric(numeric),
            Shape::Same(other) | Shape::Alike(other) => match self.resolve(*other) {
                Some(ty) => format!("{ty} (`%{}`)", self.module.name(ty.id())),
                None => "a value".into(),
            },
            Shape::Opaque(Op::TypeVoid) => "void".into(),
            Shape::Opaque(op) => format!("an `{op}`"),
            Shape::Pointer(classes, pointee) => {
                let mut phrase = "a pointer".to_owned();
                if !classes.is_empty() {
                    phrase += &format!(" in {}", either(*classes));
                }
                if !matches!(pointee.shape, Shape::Any) {
                    phrase += &format!(" to {}", self.describe(pointee));
                }
                phrase
            }
            Shape::Array(element, length) => {
                format!("an array of {}elements, each {}", count(*length), self.describe(element))
            }
            Shape::Matrix(column, columns) => {
                format!("a matrix of {}columns, each {}", count(*columns), self.describe(column))
            }
            Shape::Struct(members) => format!("a struct of {}", list(members, ", then ")),
            Shape::AnyOf(choices) => list(choices, ", or "),
            Shape::Custom(phrase, _) => (*phrase).into(),
        }
    }

    /// Advice to convert an operand of type `from` to the result type, if that would suit its
    /// pattern.
    pub fn conversion(&self, pattern: &Pattern, arg: Arg<'_>, from: Ty<'a>) -> Option<String> {
        // No instruction can stand right before these.
        if self.inst.op() == Op::Phi || self.inst.is_constant() {
            return None;
        }
        let to = self.result.filter(|&to| self.matches(pattern, to))?;
        let op = from.conversion_to(to)?;
        let value = self.module.name(arg.id()?);
        let ty = self.module.name(to.id());
        Some(format!("convert it first: `%{value}_{ty} = {op} %{ty} %{value}`"))
    }

    /// Points at the type that the pattern follows, since the mistake may as well be there.
    pub fn explain<'c>(&self, pattern: &Pattern, error: Draft<'c, 'a>) -> Draft<'c, 'a> {
        let followed = match pattern.shape {
            Shape::Same(other)
            | Shape::Alike(other)
            | Shape::Numeric(Numeric { component: Some(other), .. }) => other,
            Shape::Numeric(
                Numeric { lanes: Amount::Like(other), .. }
                | Numeric { width: Amount::Like(other), .. },
            ) => other,
            _ => return error,
        };
        let (operand, subject) = match followed.arg {
            Some(position) => (self.inst.arg(position), "this"),
            None => (self.inst.type_arg(), "the result"),
        };
        let Some(ty) = self.resolve(Ref { step: Step::Itself, ..followed }) else { return error };
        error.maybe_related(operand, &format!("{subject} is {ty}"))
    }
}
