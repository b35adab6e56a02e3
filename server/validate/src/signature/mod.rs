//! Checks an instruction's operands against patterns.

mod site;
mod wording;

use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Inst, Module, Ty};

use self::site::Site;
use crate::context::Cx;
use crate::draft::Draft;
use crate::pattern::{Pattern, Shape};
use crate::{Remedy, rule};

/// The patterns of a regular instruction: of its result type, and of its arguments in order.
pub(crate) struct Signature {
    pub result: Pattern,
    pub args: &'static [Pattern],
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
    pub fn expect_vuid(
        &self,
        arg: Arg<'_>,
        pattern: &Pattern,
        vuid: &'static str,
    ) -> Option<Ty<'a>> {
        self.expect_at(Site::new(self.module, arg.inst()), arg, pattern, vuid)
    }

    /// The result type, which must match a pattern. It reports a mismatch.
    pub fn expect_result(&self, inst: &Inst, pattern: &Pattern) -> Option<Ty<'a>> {
        self.expect(inst.type_arg()?, pattern)
    }

    fn expect_at(
        &self,
        site: Site<'a, '_>,
        arg: Arg<'_>,
        pattern: &Pattern,
        vuid: &'static str,
    ) -> Option<Ty<'a>> {
        let is_result = arg.kind() == spvasm_grammar::Kind::IdResultType;
        let ty = if is_result { site.result } else { self.value(arg) }?;
        if !site.matches(pattern, ty) {
            let error =
                site.explain(pattern, self.wrong_type(arg, site.describe(pattern)).vuid(vuid));
            let error = site.conversion(pattern, arg, ty).into_iter().fold(error, Draft::help);
            let right = if let Shape::Same(other) = pattern.shape {
                site.resolve(other).filter(|_| is_result)
            } else {
                None
            };
            return right
                .into_iter()
                .fold(error, |error, right| error.remedy(Remedy::ResultType(right.id())))
                .stop();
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
        let types = || {
            self.pairs(site.inst)
                .filter_map(|(arg, pattern)| Some((site.module.type_of(arg.id()?)?, pattern)))
        };
        let wrong = types().filter(|&(ty, pattern)| !site.matches(pattern, ty)).count();
        let (candidate, _) = types().next().filter(|_| {
            wrong > 1 || site.result.is_some_and(|ty| !site.matches(&self.result, ty))
        })?;
        let tried = Site { result: Some(candidate), ..site };
        (tried.matches(&self.result, candidate)
            && types().all(|(ty, pattern)| tried.matches(pattern, ty)))
        .then_some(candidate)
    }

    /// Reports the first mismatch, so that one wrong operand that others follow gives one error.
    pub fn check<'a>(&self, cx: &Cx<'a>, inst: &Inst) -> Option<()> {
        let site = Site::new(cx.module, inst);
        let fits = |(arg, pattern): &(Arg<'_>, &Pattern)| {
            let Some(def) = cx.def_of(*arg) else { return true };
            let is_value = def.type_arg().is_some()
                && def.op() != Op::Function
                && (!pattern.constant || def.is_constant());
            is_value && cx.result_type(def).is_none_or(|ty| site.matches(pattern, ty))
        };
        let result = inst
            .type_arg()
            .filter(|_| site.result.is_some_and(|ty| !site.matches(&self.result, ty)));
        let wrong = result
            .map(|arg| (arg, &self.result))
            .or_else(|| self.pairs(inst).find(|pair| !fits(pair)));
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
pub fn fits<'a>(
    module: Module<'a>,
    inst: &Inst,
    position: Option<usize>,
    ty: Ty<'a>,
) -> Option<bool> {
    let signature = rule::table().of(module, inst);
    let signature = signature.advice.or(signature.signature)?;
    let pattern = position.map_or(Some(&signature.result), |at| signature.pattern(at))?;
    Some(Site::new(module, inst).matches(pattern, ty))
}
