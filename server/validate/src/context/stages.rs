//! Limiting something to some stages.

use std::fmt::Display;

use spvasm_grammar::ExecutionModel;
use spvasm_semantics::{EntryPoint, Inst, Place};

use super::Cx;
use crate::checked::{Checked, OrStop};
use crate::code;
use crate::draft::Draft;
use crate::phrases::either;

impl<'a> Cx<'a> {
    /// The entry point that an `OpEntryPoint` declares.
    pub fn entry_point(&self, inst: &'a Inst) -> Checked<EntryPoint<'a>> {
        EntryPoint::new(self.module, inst).or_poisoned()
    }

    /// The entry points that reach the current function: one for each stage and set of modes.
    pub fn reaching(&self) -> impl Iterator<Item = EntryPoint<'a>> + use<'a> {
        let db = self.db();
        self.function.get().into_iter().flat_map(move |function| function.entry_points(db))
    }

    /// The error, if there is one, for using `what` (a phrase) in a stage that `allowed` refuses.
    #[must_use]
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
        let error = self.error(code::WRONG_STAGE, place, message);
        Some(error.related(entry.inst, "the entry point").in_function())
    }

    /// Limits `what` (a phrase) to some stages.
    pub fn only_in(
        &self,
        stages: &[ExecutionModel],
        place: impl Into<Place>,
        what: impl Display,
    ) -> Checked {
        match self.stage_error(place, what, |stage| stages.contains(&stage)) {
            Some(error) => error.help(format!("it is only for {}", either(stages))).emit_and_stop(),
            None => Ok(()),
        }
    }

    /// Limits an instruction to some stages.
    pub fn require_stage(&self, inst: &Inst, stages: &[ExecutionModel]) -> Checked {
        self.only_in(stages, inst, format_args!("`{}`", inst.name()))
    }
}
