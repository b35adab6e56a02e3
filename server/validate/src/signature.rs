//! Matches types to patterns, and words every mismatch.

use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Inst, Module, Ty};

use crate::context::{Cx, Draft, either};
use crate::pattern::{Amount, Class, Numeric, Pattern, Ref, Shape, Step};
use crate::{Remedy, rule};

/// The patterns of a regular instruction: of its result type, and of its arguments in order.
pub(crate) struct Signature {
    pub result: Pattern,
    pub args: &'static [Pattern],
}

/// An instruction, for resolving references. What is poisoned matches everything.
#[derive(Clone, Copy)]
struct Site<'a, 'i> {
    module: Module<'a>,
    inst: &'i Inst,
    result: Option<Ty<'a>>,
}

/// A type's lanes, with 0 for a number that specialization decides: that agrees only with another such number.
fn lanes(ty: Ty<'_>) -> Option<u32> {
    ty.lanes().or_else(|| (ty.is_vector() && ty.is_specialized()).then_some(0))
}

fn numbers(counts: &[u32]) -> String {
    either(counts).replace('`', "")
}

impl<'a, 'i> Site<'a, 'i> {
    fn new(module: Module<'a>, inst: &'i Inst) -> Self {
        Site { module, inst, result: module.result_type(inst) }
    }

    fn resolve(&self, other: Ref) -> Option<Ty<'a>> {
        let ty = other.arg.map_or(self.result, |at| self.module.type_of(self.inst.arg(at)?.id()?))?;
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
                other.and_then(&measure).is_none_or(|wanted| measure(ty).is_none_or(|found| found == wanted))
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
        let Some(scalar) = (if ty.is_scalar() { Some(ty) } else { ty.element() }) else { return true };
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
        let component =
            numeric.component.and_then(|other| self.resolve(other)?.scalar()).is_none_or(|other| other == scalar);
        class
            && form
            && component
            && self.has(numeric.width, ty, Ty::width)
            && self.has(numeric.lanes, ty, if numeric.specialized { Ty::lanes } else { lanes })
    }

    fn matches(&self, pattern: &Pattern, ty: Ty<'a>) -> bool {
        let part = |pattern: &Pattern, part: Option<Ty<'a>>| part.is_none_or(|part| self.matches(pattern, part));
        let count = |ty: Ty<'a>| ty.count().map(|count| count.try_into().unwrap_or(u32::MAX));
        match &pattern.shape {
            Shape::Skip | Shape::Any => true,
            Shape::Numeric(numeric) => self.is_numeric(numeric, ty),
            Shape::Same(other) => self.resolve(*other).is_none_or(|other| other == ty),
            Shape::Alike(other) => self.resolve(*other).is_none_or(|other| {
                let kind = |ty: Ty<'a>| (ty.op(), ty.element().map(Ty::op));
                other == ty
                    || matches!(ty.op(), Op::TypeVectorIdEXT | Op::TypeCooperativeMatrixKHR) && kind(ty) == kind(other)
            }),
            Shape::Opaque(op) => ty.op() == *op,
            Shape::Pointer(classes, pointee) => {
                ty.storage().is_some_and(|class| classes.is_empty() || classes.contains(&class))
                    && part(pointee, ty.pointee())
            }
            Shape::Array(element, length) => {
                ty.op() == Op::TypeArray && part(element, ty.element()) && self.has(*length, ty, count)
            }
            Shape::Matrix(column, columns) => {
                ty.op() == Op::TypeMatrix && part(column, ty.element()) && self.has(*columns, ty, count)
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
        let noun = match (
            numeric.component.and_then(|other| self.resolve(other)?.scalar()),
            self.amounts(numeric.width, Ty::width),
        ) {
            (Some(component), _) => component.to_string(),
            (None, widths) if widths.is_empty() => class.to_owned(),
            (None, widths) => format!("{}-bit {class}", numbers(&widths)),
        };
        let article = if noun.starts_with(['i', 'u', 'I', '8']) { "an" } else { "a" };
        let like = if let Amount::Like(other) = numeric.lanes { self.resolve(other) } else { None };
        match self.amounts(numeric.lanes, Ty::lanes).as_slice() {
            _ if like.is_some_and(Ty::is_cooperative_matrix) => format!("a cooperative matrix of {noun} components"),
            _ if like.and_then(lanes) == Some(0) => format!("a vector of {noun} components, sized by specialization"),
            [1] => format!("{article} {noun}"),
            [1, counts @ ..] => format!("{article} {noun}, or a vector of {} of them", numbers(counts)),
            [] if !numeric.scalar || like.is_some_and(Ty::is_vector) => format!("a vector of {noun} components"),
            [] if numeric.vector => format!("{article} {noun} scalar or vector"),
            [] => format!("{article} {noun} scalar"),
            counts => format!("a vector of {} {noun} components", numbers(counts)),
        }
    }

    /// A phrase that follows "needs".
    fn describe(&self, pattern: &Pattern) -> String {
        let count = |amount| {
            Some(self.amounts(amount, Ty::lanes))
                .filter(|all| !all.is_empty())
                .map_or(String::new(), |all| numbers(&all) + " ")
        };
        let list = |patterns: &[Pattern], joint| {
            patterns.iter().map(|part| self.describe(part)).collect::<Vec<_>>().join(joint)
        };
        match &pattern.shape {
            Shape::Skip | Shape::Any => "a value".into(),
            Shape::Numeric(numeric) => self.describe_numeric(numeric),
            Shape::Same(other) | Shape::Alike(other) => {
                self.resolve(*other).map_or("a value".into(), |ty| format!("{ty} (`%{}`)", self.module.name(ty.id())))
            }
            Shape::Opaque(Op::TypeVoid) => "void".into(),
            Shape::Opaque(op) => format!("an `{op}`"),
            Shape::Pointer(classes, pointee) => {
                let to = if matches!(pointee.shape, Shape::Any) {
                    String::new()
                } else {
                    format!(" to {}", self.describe(pointee))
                };
                format!("a pointer{}{}{to}", if classes.is_empty() { "" } else { " in " }, either(*classes))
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

    /// Advice to convert an operand of type `from` to the result type, if that would suit its pattern.
    fn conversion(&self, pattern: &Pattern, arg: Arg<'_>, from: Ty<'a>) -> Option<String> {
        let to = self
            .result
            .filter(|&to| to.lanes().is_some() && to.lanes() == from.lanes() && self.matches(pattern, to))?;
        let sign = |ty: Ty<'a>| if ty.is_signed() { "S" } else { "U" };
        let op = match (from.scalar()?.op(), to.scalar()?.op()) {
            (Op::TypeFloat, Op::TypeInt) => format!("OpConvertFTo{}", sign(to)),
            (Op::TypeInt, Op::TypeFloat) => format!("OpConvert{}ToF", sign(from)),
            (Op::TypeFloat, Op::TypeFloat) => "OpFConvert".into(),
            (Op::TypeInt, Op::TypeInt) if from.width() == to.width() => "OpBitcast".into(),
            (Op::TypeInt, Op::TypeInt) => format!("Op{}Convert", if to.is_signed() { "S" } else { sign(from) }),
            _ => return None,
        };
        let (value, ty) = (self.module.name(arg.id()?), self.module.name(to.id()));
        let can_precede = self.inst.op() != Op::Phi && !self.inst.is_constant();
        can_precede.then(|| format!("convert it first: `%{value}_{ty} = {op} %{ty} %{value}`"))
    }

    /// Points at the type that the pattern follows, since the mistake may as well be there.
    fn explain<'c>(&self, pattern: &Pattern, error: Draft<'c, 'a>) -> Draft<'c, 'a> {
        let followed = match pattern.shape {
            Shape::Same(other) | Shape::Alike(other) | Shape::Numeric(Numeric { component: Some(other), .. }) => other,
            Shape::Numeric(Numeric { lanes: Amount::Like(other), .. } | Numeric { width: Amount::Like(other), .. }) => {
                other
            }
            _ => return error,
        };
        let operand = followed.arg.map_or(self.inst.type_arg(), |at| self.inst.arg(at));
        let Some((operand, ty)) = operand.zip(self.resolve(Ref { step: Step::Itself, ..followed })) else {
            return error;
        };
        error.related(operand, format!("{} is {ty}", if followed.arg.is_some() { "this" } else { "the result" }))
    }
}

impl<'a> Cx<'a> {
    /// Whether a type matches a pattern, whose references are to `inst`.
    pub fn matches(&self, inst: &Inst, pattern: &Pattern, ty: Ty<'a>) -> bool {
        Site::new(self.module, inst).matches(pattern, ty)
    }

    /// A pattern as a phrase that follows "needs".
    pub fn describe(&self, inst: &Inst, pattern: &Pattern) -> String {
        Site::new(self.module, inst).describe(pattern)
    }

    /// The type of a value that must match a pattern. It reports a mismatch.
    pub fn expect(&self, arg: Arg<'_>, pattern: &Pattern) -> Option<Ty<'a>> {
        self.expect_at(Site::new(self.module, arg.inst()), arg, pattern, "")
    }

    /// Like [`expect`](Self::expect), for a rule that Vulkan numbers.
    pub fn expect_vuid(&self, arg: Arg<'_>, pattern: &Pattern, vuid: &'static str) -> Option<Ty<'a>> {
        self.expect_at(Site::new(self.module, arg.inst()), arg, pattern, vuid)
    }

    /// The result type, which must match a pattern. It reports a mismatch.
    pub fn expect_result(&self, inst: &Inst, pattern: &Pattern) -> Option<Ty<'a>> {
        self.expect(inst.type_arg()?, pattern)
    }

    fn expect_at(&self, site: Site<'a, '_>, arg: Arg<'_>, pattern: &Pattern, vuid: &'static str) -> Option<Ty<'a>> {
        let is_result = arg.kind() == spvasm_grammar::Kind::IdResultType;
        let ty = if is_result { site.result } else { self.value(arg) }?;
        if !site.matches(pattern, ty) {
            let error = site.explain(pattern, self.wrong_type(arg, site.describe(pattern)).vuid(vuid));
            let error = site.conversion(pattern, arg, ty).into_iter().fold(error, Draft::help);
            let right =
                if let Shape::Same(other) = pattern.shape { site.resolve(other).filter(|_| is_result) } else { None };
            return right.into_iter().fold(error, |error, right| error.remedy(Remedy::ResultType(right.id()))).stop();
        }
        if pattern.constant && !self.def_of(arg)?.is_constant() {
            return self.wrong_kind(arg, "a constant").vuid(vuid).stop();
        }
        Some(ty)
    }
}

impl Signature {
    fn pattern(&self, position: usize) -> Option<&Pattern> {
        let pattern = self.args.get(position).or(self.args.last().filter(|last| last.repeated));
        pattern.filter(|pattern| !matches!(pattern.shape, Shape::Skip))
    }

    fn pairs<'i>(&self, inst: &'i Inst) -> impl Iterator<Item = (Arg<'i>, &Pattern)> {
        inst.args_from(0)
            .enumerate()
            .filter(|(_, arg)| arg.id().is_some())
            .filter_map(|(at, arg)| Some((arg, self.pattern(at)?)))
    }

    /// The type of an argument that, as the result type, would make the whole instruction right.
    fn likely_result<'a>(&self, site: Site<'a, '_>) -> Option<Ty<'a>> {
        let types =
            || self.pairs(site.inst).filter_map(|(arg, pattern)| Some((site.module.type_of(arg.id()?)?, pattern)));
        let wrong = types().filter(|&(ty, pattern)| !site.matches(pattern, ty)).count();
        let (candidate, _) =
            types().next().filter(|_| wrong > 1 || site.result.is_some_and(|ty| !site.matches(&self.result, ty)))?;
        let tried = Site { result: Some(candidate), ..site };
        (tried.matches(&self.result, candidate) && types().all(|(ty, pattern)| tried.matches(pattern, ty)))
            .then_some(candidate)
    }

    /// Reports the first mismatch, so that one wrong operand that others follow gives one error.
    pub fn check<'a>(&self, cx: &Cx<'a>, inst: &Inst) -> Option<()> {
        let site = Site::new(cx.module, inst);
        let fits = |(arg, pattern): &(Arg<'_>, &Pattern)| {
            let Some(def) = cx.def_of(*arg) else { return true };
            let is_value =
                def.type_arg().is_some() && def.op() != Op::Function && (!pattern.constant || def.is_constant());
            is_value && cx.result_type(def).is_none_or(|ty| site.matches(pattern, ty))
        };
        let result = inst.type_arg().filter(|_| site.result.is_some_and(|ty| !site.matches(&self.result, ty)));
        let wrong = result.map(|arg| (arg, &self.result)).or_else(|| self.pairs(inst).find(|pair| !fits(pair)));
        let Some((arg, pattern)) = wrong else { return Some(()) };
        if let Some((right, result)) = self.likely_result(site).zip(inst.type_arg()) {
            return cx
                .wrong_type(result, format!("{right}, like its operands"))
                .remedy(Remedy::ResultType(right.id()))
                .stop();
        }
        cx.expect_at(site, arg, pattern, "").and(None)
    }
}

/// Whether a value of type `ty` suits an argument of an instruction, which may be half typed, by its signature.
///
/// `position` is `None` for the result type. The answer is `None` where no signature says.
pub fn fits<'a>(module: Module<'a>, inst: &Inst, position: Option<usize>, ty: Ty<'a>) -> Option<bool> {
    let signature = rule::table().of(module, inst);
    let signature = signature.advice.or(signature.signature)?;
    let pattern = position.map_or(Some(&signature.result), |at| signature.pattern(at))?;
    Some(Site::new(module, inst).matches(pattern, ty))
}
