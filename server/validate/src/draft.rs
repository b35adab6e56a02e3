//! A finding that a rule is still writing.

use std::borrow::Cow;

use spvasm_semantics::{Arg, Inst, Place, Target};

use crate::context::Cx;
use crate::{Finding, Remedy, Severity};

/// A finding being written. Dropping it reports it.
pub(crate) struct Draft<'c, 'a> {
    cx: &'c Cx<'a>,
    finding: Option<Finding>,
}

impl<'c, 'a> Draft<'c, 'a> {
    pub fn new(cx: &'c Cx<'a>, finding: Finding) -> Self {
        Draft { cx, finding: Some(finding) }
    }

    fn with(mut self, change: impl FnOnce(&mut Finding)) -> Self {
        if let Some(finding) = &mut self.finding {
            change(finding);
        }
        self
    }

    /// Ends the rule: `return cx.error(..).stop()`.
    pub fn stop<T>(self) -> Option<T> {
        None
    }

    pub fn severity(self, severity: Severity) -> Self {
        self.with(|finding| finding.severity = severity)
    }

    /// Adds the other end of the fault.
    pub fn related(self, place: impl Into<Place>, message: impl Into<String>) -> Self {
        self.with(|finding| finding.related.push((place.into(), message.into())))
    }

    /// Adds the definition of an operand's id as a related place.
    pub fn defined(self, arg: Arg<'_>) -> Self {
        self.cx.def_of(arg).into_iter().fold(self, Draft::declared)
    }

    /// Adds an instruction's result as a related place.
    pub fn declared(self, def: &Inst) -> Self {
        let Some(id) = def.result() else { return self };
        let message = format!("{} is defined here", self.cx.show(id));
        self.related(def.name_place(), message)
    }

    /// Adds the function that is being checked as a related place.
    pub fn in_function(self) -> Self {
        let Some(function) = self.cx.function.get() else { return self };
        let place = function.header(self.cx.db()).name_place();
        self.related(place, "in this function")
    }

    /// Cites a Vulkan rule by its whole name, and the target, if the target is Vulkan. An empty name cites nothing.
    pub fn vuid(self, vuid: impl Into<Cow<'static, str>>) -> Self {
        let vuid = vuid.into();
        if vuid.is_empty() || !self.cx.is_vulkan() {
            self
        } else {
            self.with(|finding| finding.vuid = Some(vuid)).by_target()
        }
    }

    /// Says that the finding depends on the environment, which that is, and where it comes from.
    pub fn by_target(self) -> Self {
        let note = format!(" (target {}, from {})", self.cx.target.env, self.cx.target.origin);
        self.noting(note)
    }

    /// Says that the finding depends on the module's version, which that is, and where it comes from.
    pub fn by_version(self) -> Self {
        let Target { env, origin, version, version_is_stated, .. } = self.cx.target;
        let source = if *version_is_stated {
            "by its `; Version:` comment".into()
        } else {
            format!("target {env}, from {origin}")
        };
        self.noting(format!(" (the module is SPIR-V {version}: {source})"))
    }

    fn noting(self, note: String) -> Self {
        self.with(|finding| {
            finding.message.extend((!finding.message.ends_with(&note)).then_some(note))
        })
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.with(|finding| finding.help = Some(help.into()))
    }

    pub fn remedy(self, remedy: Remedy) -> Self {
        self.with(|finding| finding.remedy = Some(remedy))
    }
}

impl Drop for Draft<'_, '_> {
    fn drop(&mut self) {
        self.finding.take().into_iter().for_each(|finding| self.cx.report(finding));
    }
}
