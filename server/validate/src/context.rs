//! What a rule works with: the module to ask, and a way to report.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::ops::Deref;

use rustc_hash::FxHashMap;
use spvasm_grammar::{Capability, ExecutionModel, Version};
use spvasm_semantics::{
    Arg, Chunk, EntryPoint, Features, Function, Id, Inst, Module, Options, Place, Target, Ty,
};

use crate::draft::Draft;
use crate::{Code, Finding, Remedy, Severity, code};

/// Reports an error and ends the rule unless a condition holds.
///
/// `ensure!(cx, condition, CODE, place, "format", arguments...)`, with `vuid "VUID-..."` and a comma before the format
/// for a rule that Vulkan numbers.
macro_rules! ensure {
    ($cx:expr, $holds:expr, $code:expr, $place:expr, vuid $vuid:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return $cx.error($code, $place, format!($($message)+)).vuid($vuid).stop();
        }
    };
    ($cx:expr, $holds:expr, $code:expr, $place:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return $cx.error($code, $place, format!($($message)+)).stop();
        }
    };
}
pub(crate) use ensure;

/// The context of the rules of one query. It reads as its [`Module`].
pub(crate) struct Cx<'a> {
    pub module: Module<'a>,
    pub target: &'a Target,
    pub options: &'a Options,
    pub features: &'a Features,
    /// The chunk being checked, in a rule for instructions.
    pub chunk: Option<Chunk>,
    /// The function that holds the instruction being checked.
    pub function: Cell<Option<Function>>,
    findings: RefCell<Vec<Finding>>,
    memos: RefCell<FxHashMap<TypeId, Box<dyn Any>>>,
}

impl<'a> Deref for Cx<'a> {
    type Target = Module<'a>;

    #[inline]
    fn deref(&self) -> &Module<'a> {
        &self.module
    }
}

/// "`a`, `b` or `c`", and a count for what is too long to list.
pub(crate) fn either<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| format!("`{item}`")).collect();
    if items.len() > 9 {
        let more = items.split_off(8).len();
        items.push(format!("{more} others"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}

impl<'a> Cx<'a> {
    pub fn new(module: Module<'a>, chunk: Option<Chunk>) -> Cx<'a> {
        let target = module.target();
        let features = module.features();
        let (function, findings, memos) = Default::default();
        Cx { module, target, options: &target.options, features, chunk, function, findings, memos }
    }

    pub fn report(&self, finding: Finding) {
        self.findings.borrow_mut().push(finding);
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.findings.into_inner()
    }

    /// Reports an error when the result is dropped.
    pub fn error(
        &self,
        code: Code,
        place: impl Into<Place>,
        message: impl Into<String>,
    ) -> Draft<'_, 'a> {
        let place = place.into();
        let message = message.into();
        let related = Vec::new();
        let finding = Finding {
            code,
            severity: Severity::Error,
            place,
            message,
            related,
            vuid: None,
            help: None,
            remedy: None,
        };
        Draft::new(self, finding)
    }

    /// Reports what a specification forbids and `spirv-val` lets through.
    pub fn warning(
        &self,
        code: Code,
        place: impl Into<Place>,
        message: impl Into<String>,
    ) -> Draft<'_, 'a> {
        self.error(code, place, message).severity(Severity::Warning)
    }

    /// Runs checks that `spirv-val` does not make, and turns their errors into warnings.
    pub fn leniently<T>(&self, checks: impl FnOnce() -> T) -> T {
        let first = self.findings.borrow().len();
        let result = checks();
        self.findings.borrow_mut()[first..]
            .iter_mut()
            .for_each(|finding| finding.severity = Severity::Warning);
        result
    }

    /// An id for a message: `` `%name` ``.
    pub fn show(&self, id: Id) -> String {
        format!("`%{}`", self.name(id))
    }

    /// A type for a message that must tell it from a twin: ``u32 (`%uint`)``.
    pub fn show_type(&self, ty: Ty<'_>) -> String {
        format!("{ty} ({})", self.show(ty.id()))
    }

    /// An operand for a message: its id, its enumerant or its literal, in backticks.
    pub fn show_arg(&self, arg: Arg<'_>) -> String {
        let word = || Some(self.grammar().spell(arg.kind(), arg.word()?));
        let literal =
            || format!("`{}`", word().as_deref().or(arg.number()).or(arg.string()).unwrap_or("?"));
        arg.id().map_or_else(literal, |id| self.show(id))
    }

    /// Whether a capability is declared, even implicitly.
    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.features.capabilities.contains(&capability)
    }

    /// Whether an extension is declared.
    pub fn has_extension(&self, name: &str) -> bool {
        self.features.extensions.contains(name)
    }

    /// Whether the module's version is at least 1.`minor`.
    #[inline]
    pub fn since(&self, minor: u8) -> bool {
        self.target.version >= Version(1, minor)
    }

    /// Whether Vulkan's rules apply.
    #[inline]
    pub fn is_vulkan(&self) -> bool {
        self.target.is_vulkan()
    }

    /// Requires one of some capabilities for `what`, a phrase such as "a 64-bit integer".
    pub fn require(
        &self,
        any: &[Capability],
        place: impl Into<Place>,
        what: impl Display,
    ) -> Option<()> {
        self.lacks(any, place, what).map_or(Some(()), Draft::stop)
    }

    /// Like [`require`](Self::require), but gives the error, to add a VUID to.
    pub fn lacks(
        &self,
        any: &[Capability],
        place: impl Into<Place>,
        what: impl Display,
    ) -> Option<Draft<'_, 'a>> {
        if self.features.is_incomplete || any.iter().any(|&capability| self.has(capability)) {
            return None;
        }
        let names = either(any.iter().map(|capability| {
            self.grammar().spell(spvasm_grammar::Kind::Capability, capability.0)
        }));
        let error = self.error(
            code::MISSING_CAPABILITY,
            place,
            format!("{what} needs the capability {names}"),
        );
        Some(error.remedy(Remedy::Capability(any.to_vec())))
    }

    /// The type of an operand that must be a value. It reports an id that is something else.
    #[inline]
    pub fn value(&self, arg: Arg<'_>) -> Option<Ty<'a>> {
        let def = self.def_of(arg)?;
        if def.type_arg().is_none() || def.op() == spvasm_grammar::Op::Function {
            return self.wrong_kind(arg, "a value").stop();
        }
        self.result_type(def)
    }

    /// The type that an operand must name. It reports an id that is something else.
    pub fn named_type(&self, arg: Arg<'_>) -> Option<Ty<'a>> {
        let def = self.def_of(arg)?;
        if def.is_type() {
            Ty::new(self.module, def)
        } else {
            self.wrong_kind(arg, "a type").stop()
        }
    }

    /// The definition of an operand that must come from one of some opcodes. It reports any other.
    pub fn defined_by(&self, arg: Arg<'_>, ops: &[spvasm_grammar::Op]) -> Option<&'a Inst> {
        let def = self.def_of(arg)?;
        if ops.contains(&def.op()) {
            Some(def)
        } else {
            self.wrong_kind(arg, format!("the result of {}", either(ops))).stop()
        }
    }

    /// Reports that an operand's id is not the kind of thing needed, such as "a label".
    #[cold]
    pub fn wrong_kind(&self, arg: Arg<'_>, needed: impl Display) -> Draft<'_, 'a> {
        let found = match self.def_of(arg) {
            Some(def) if def.is_type() => "a type".to_owned(),
            Some(def) if def.is_spec_constant() => "a specialization constant".to_owned(),
            Some(def) if def.is_constant() => "a constant".to_owned(),
            Some(def) if def.is_variable() => "a variable".to_owned(),
            Some(def) if def.op() == spvasm_grammar::Op::Label => "a label".to_owned(),
            Some(def) if def.op() == spvasm_grammar::Op::Function => "a function".to_owned(),
            def => format!("the result of `{}`", def.map_or("?", Inst::name)),
        };
        let message = format!(
            "{} is {found}, but `{}` needs {needed} here",
            self.show_arg(arg),
            arg.inst().name()
        );
        self.error(code::OPERAND_KIND, arg, message).defined(arg)
    }

    /// Reports that a value, or a type that an operand names, is not of the type needed, such as "a 32-bit integer".
    #[cold]
    pub fn wrong_type(&self, arg: Arg<'_>, needed: impl Display) -> Draft<'_, 'a> {
        let found = self.type_at(arg).map_or("?".into(), |ty| ty.to_string());
        let name = self.show_arg(arg);
        let op = arg.inst().name();
        if arg.inst().type_arg() == Some(arg) {
            return self.error(
                code::RESULT_TYPE,
                arg,
                format!("{name} is {found}, but the result of `{op}` must be {needed}"),
            );
        }
        self.error(
            code::OPERAND_TYPE,
            arg,
            format!("{name} is {found}, but `{op}` needs {needed} here"),
        )
        .defined(arg)
    }

    /// The instructions before the one being checked, nearest first. Take no more than you need.
    pub fn before(&self, inst: &Inst) -> impl Iterator<Item = &'a Inst> + use<'a> {
        self.module
            .preceding(self.chunk.expect("only a rule for instructions has neighbours"), inst.key())
    }

    /// The instructions after the one being checked, nearest first. Take no more than you need.
    pub fn after(&self, inst: &Inst) -> impl Iterator<Item = &'a Inst> + use<'a> {
        self.module
            .following(self.chunk.expect("only a rule for instructions has neighbours"), inst.key())
    }

    /// The entry points that reach the current function: one for each stage and set of modes.
    pub fn reaching(&self) -> impl Iterator<Item = EntryPoint<'a>> + use<'a> {
        let db = self.db();
        self.function.get().into_iter().flat_map(move |function| function.entry_points(db))
    }

    /// The error, if there is one, for using `what` (a phrase) in a stage that `allowed` refuses.
    pub fn stage_error(
        &self,
        place: impl Into<Place>,
        what: impl Display,
        allowed: impl Fn(ExecutionModel) -> bool,
    ) -> Option<Draft<'_, 'a>> {
        let entry = self.reaching().find(|entry| !allowed(entry.model))?;
        let message = format!(
            "{what} is not allowed in the `{}` stage, and the entry point \"{}\" reaches it",
            entry.model, entry.name
        );
        Some(
            self.error(code::WRONG_STAGE, place, message)
                .related(entry.inst, "the entry point")
                .in_function(),
        )
    }

    /// Limits `what` (a phrase) to some stages.
    pub fn only_in(
        &self,
        stages: &[ExecutionModel],
        place: impl Into<Place>,
        what: impl Display,
    ) -> Option<()> {
        let error = self.stage_error(place, what, |stage| stages.contains(&stage));
        error.map_or(Some(()), |error| {
            error.help(format!("it is only for {}", either(stages))).stop()
        })
    }

    /// Limits an instruction to some stages.
    pub fn staged(&self, inst: &Inst, stages: &[ExecutionModel]) -> Option<()> {
        self.only_in(stages, inst, format_args!("`{}`", inst.name()))
    }

    /// Lends a cache that lasts for this query, such as the `memo` of [`Ty::fold`]. Give each use a type of its own.
    pub fn memo<M: Default + 'static, T>(&self, work: impl FnOnce(&mut M) -> T) -> T {
        let taken = self.memos.borrow_mut().remove(&TypeId::of::<M>());
        let mut memo: Box<M> = taken.and_then(|memo| memo.downcast().ok()).unwrap_or_default();
        let result = work(&mut memo);
        self.memos.borrow_mut().insert(TypeId::of::<M>(), memo);
        result
    }
}
