//! Checks an instruction's operands against patterns.

mod site;
mod wording;

use spvasm_grammar::{Kind, Op};
use spvasm_semantics::{Arg, Inst, Module, Ty};

use self::site::Site;
use crate::checked::{Checked, OrStop, Stop};
use crate::context::Cx;
use crate::finding::Remedy;
use crate::pattern::{Pattern, Shape};
use crate::required::RequiredOperands;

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
    pub fn expect(&self, arg: Arg<'_>, pattern: &Pattern) -> Checked<Ty<'a>> {
        self.expect_vuid(arg, pattern, "")
    }

    /// The result type, which must match a pattern. It reports a mismatch.
    pub fn expect_result(&self, inst: &Inst, pattern: &Pattern) -> Checked<Ty<'a>> {
        self.expect(inst.result_type_arg()?, pattern)
    }

    /// Like [`expect`](Self::expect), for a rule that Vulkan numbers.
    pub fn expect_vuid(
        &self,
        arg: Arg<'_>,
        pattern: &Pattern,
        vuid: &'static str,
    ) -> Checked<Ty<'a>> {
        let site = Site::new(self.module, arg.inst());
        let is_result = arg.kind() == Kind::IdResultType;
        let ty = if is_result { site.result.or_poisoned()? } else { self.value(arg)? };
        if !site.matches(pattern, ty) {
            let error = self.wrong_type(arg, site.describe(pattern)).vuid(vuid);
            let mut error = site.explain(pattern, error);
            if let Some(advice) = site.conversion(pattern, arg, ty) {
                error = error.help(advice);
            }
            if is_result
                && let Shape::Same(other) = pattern.shape
                && let Some(right) = site.resolve(other)
            {
                error = error.remedy(Remedy::ResultType(right.id()));
            }
            return error.emit_and_stop();
        }
        if pattern.constant && !self.definition(arg)?.is_constant() {
            return self.wrong_kind(arg, "a constant").vuid(vuid).emit_and_stop();
        }
        Ok(ty)
    }
}

impl Signature {
    /// The pattern of an argument, unless the signature leaves it to other rules.
    fn pattern(&self, position: usize) -> Option<&Pattern> {
        let repeated = self.args.last().filter(|last| last.repeated);
        let pattern = self.args.get(position).or(repeated)?;
        if matches!(pattern.shape, Shape::Skip) { None } else { Some(pattern) }
    }

    /// The arguments that are ids and have a pattern.
    fn pairs<'i>(&self, inst: &'i Inst) -> impl Iterator<Item = (Arg<'i>, &Pattern)> {
        let ids = inst.args_from(0).enumerate().filter(|(_, arg)| arg.id().is_some());
        ids.filter_map(|(position, arg)| Some((arg, self.pattern(position)?)))
    }

    fn has_wrong_result(&self, site: Site<'_, '_>) -> bool {
        site.result.is_some_and(|ty| !site.matches(&self.result, ty))
    }

    /// The type of an argument that, as the result type, would make the whole instruction right.
    fn likely_result<'a>(&self, site: Site<'a, '_>) -> Option<Ty<'a>> {
        let mut types = Vec::new();
        for (arg, pattern) in self.pairs(site.inst) {
            if let Some(ty) = site.module.type_of(arg.id()?) {
                types.push((ty, pattern));
            }
        }
        let mismatches = types.iter().filter(|&&(ty, pattern)| !site.matches(pattern, ty)).count();
        if mismatches <= 1 && !self.has_wrong_result(site) {
            return None;
        }
        let &(candidate, _) = types.first()?;
        let trial = Site { result: Some(candidate), ..site };
        let mends_all = !self.has_wrong_result(trial)
            && types.iter().all(|&(ty, pattern)| trial.matches(pattern, ty));
        if mends_all { Some(candidate) } else { None }
    }

    fn first_mismatch<'i>(&self, site: Site<'_, 'i>) -> Option<(Arg<'i>, &Pattern)> {
        if self.has_wrong_result(site) {
            return Some((site.inst.type_arg()?, &self.result));
        }
        self.pairs(site.inst).find(|&(arg, pattern)| !is_acceptable(site, arg, pattern))
    }

    /// Reports the first mismatch, so that one wrong operand that others follow gives one error.
    pub fn check(&self, cx: &Cx<'_>, inst: &Inst) -> Checked {
        let site = Site::new(cx.module, inst);
        let Some((arg, pattern)) = self.first_mismatch(site) else { return Ok(()) };
        if let Some(result) = inst.type_arg()
            && let Some(right) = self.likely_result(site)
        {
            let error = cx.wrong_type(result, format!("{right}, like its operands"));
            return error.remedy(Remedy::ResultType(right.id())).emit_and_stop();
        }
        cx.expect(arg, pattern)?;
        Err(Stop::Reported)
    }

    /// See [`fits`](crate::fits).
    pub fn fits<'a>(
        &self,
        module: Module<'a>,
        inst: &Inst,
        position: Option<usize>,
        ty: Ty<'a>,
    ) -> Option<bool> {
        let pattern = match position {
            Some(position) => self.pattern(position)?,
            None => &self.result,
        };
        Some(Site::new(module, inst).matches(pattern, ty))
    }
}

/// Whether an argument matches its pattern, or is poisoned.
#[inline]
fn is_acceptable(site: Site<'_, '_>, arg: Arg<'_>, pattern: &Pattern) -> bool {
    let Some(def) = site.module.def_of(arg) else { return true };
    let is_value = def.type_arg().is_some() && def.op() != Op::Function;
    if !is_value || (pattern.constant && !def.is_constant()) {
        return false;
    }
    site.module.result_type(def).is_none_or(|ty| site.matches(pattern, ty))
}
