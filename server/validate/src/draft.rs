//! A finding that a rule is still writing.

use std::borrow::Cow;
use std::cell::RefCell;

use spvasm_semantics::{Arg, Function, Inst, Module, Place, Target};

use crate::checked::{Checked, Stop};
use crate::code::Code;
use crate::departures::Departure;
use crate::finding::{Finding, Remedy, Severity};

/// A finding being written. Nobody sees it until [`emit`](Self::emit) or
/// [`emit_and_stop`](Self::emit_and_stop), so do not put a `?` between its start and that call.
#[must_use = "a finding is lost unless `.emit()` or `.emit_and_stop()` is called"]
pub(crate) struct Draft<'c, 'a> {
    pub(crate) module: Module<'a>,
    /// The function that is being checked.
    pub(crate) function: Option<Function>,
    pub(crate) emitted: &'c RefCell<Vec<Finding>>,
    pub(crate) finding: Finding,
}

impl Draft<'_, '_> {
    /// Reports the finding. The rule goes on.
    #[cold]
    pub fn emit(self) {
        self.emitted.borrow_mut().push(self.finding);
    }

    /// Reports the finding and ends the rule: `return cx.error(..).emit_and_stop()`.
    #[cold]
    pub fn emit_and_stop<T>(self) -> Checked<T> {
        self.emit();
        Err(Stop::Reported)
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.finding.severity = severity;
        self
    }

    /// Says that `spirv-val` does not judge this fault as the specification does.
    pub fn tolerated(self, departure: Departure) -> Self {
        self.severity(departure.severity())
    }

    /// Like [`tolerated`](Self::tolerated), where that holds only for some cases of the fault.
    pub fn tolerated_if(self, is_such_a_case: bool, departure: Departure) -> Self {
        if is_such_a_case { self.tolerated(departure) } else { self }
    }

    /// Makes it a warning with a code of its own, where a shared step has worded an error.
    pub fn into_warning(mut self, code: Code) -> Self {
        self.finding.code = code;
        self.severity(Severity::Warning)
    }

    /// Cites a section of a specification, for a rule that has no VUID.
    pub fn section(self, section: &str) -> Self {
        self.ending_with(&format!(" ({section})"))
    }

    /// Adds the other end of the fault.
    pub fn related(mut self, place: impl Into<Place>, message: impl Into<String>) -> Self {
        self.finding.related.push((place.into(), message.into()));
        self
    }

    /// Adds the other end of the fault, if there is one.
    pub fn maybe_related(self, place: Option<impl Into<Place>>, message: &str) -> Self {
        match place {
            Some(place) => self.related(place, message),
            None => self,
        }
    }

    /// Adds the definition of an operand's id as a related place.
    pub fn defined(self, arg: Arg<'_>) -> Self {
        match self.module.def_of(arg) {
            Some(def) => self.declared(def),
            None => self,
        }
    }

    /// Adds an instruction's result as a related place.
    pub fn declared(self, def: &Inst) -> Self {
        let Some(id) = def.result() else { return self };
        let message = format!("`%{}` is defined here", self.module.name(id));
        self.related(def.name_place(), message)
    }

    /// Adds the function that is being checked as a related place.
    pub fn in_function(self) -> Self {
        let Some(function) = self.function else { return self };
        let place = function.header(self.module.db()).name_place();
        self.related(place, "in this function")
    }

    /// Cites a Vulkan rule by its whole name, and the target, if the target is Vulkan.
    /// An empty name cites nothing.
    pub fn vuid(mut self, vuid: impl Into<Cow<'static, str>>) -> Self {
        let vuid = vuid.into();
        if vuid.is_empty() || !self.module.target().is_vulkan() {
            return self;
        }
        self.finding.vuid = Some(vuid);
        self.by_target()
    }

    /// Says that the finding depends on the environment, which that is, and where it comes from.
    pub fn by_target(self) -> Self {
        let Target { env, origin, .. } = self.module.target();
        self.ending_with(&format!(" (target {env}, from {origin})"))
    }

    /// Says that the finding depends on the module's version, and where that comes from.
    pub fn by_version(self) -> Self {
        let Target { env, origin, version, version_is_stated, .. } = self.module.target();
        let source = if *version_is_stated {
            "by its `; Version:` comment".to_owned()
        } else {
            format!("target {env}, from {origin}")
        };
        self.ending_with(&format!(" (the module is SPIR-V {version}: {source})"))
    }

    fn ending_with(mut self, note: &str) -> Self {
        if !self.finding.message.ends_with(note) {
            self.finding.message.push_str(note);
        }
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.finding.help = Some(help.into());
        self
    }

    pub fn remedy(mut self, remedy: Remedy) -> Self {
        self.finding.remedy = Some(remedy);
        self
    }
}
