//! Requiring a capability.

use std::fmt::Display;

use spvasm_grammar::{Capability, Kind};
use spvasm_semantics::Place;

use super::Cx;
use crate::checked::Checked;
use crate::code;
use crate::draft::Draft;
use crate::finding::Remedy;
use crate::phrases::either;

impl<'a> Cx<'a> {
    /// Requires one of some capabilities for `what`, a phrase such as "a 64-bit integer".
    pub fn require(
        &self,
        any: &[Capability],
        place: impl Into<Place>,
        what: impl Display,
    ) -> Checked {
        match self.capability_error(any, place, what) {
            Some(error) => error.emit_and_stop(),
            None => Ok(()),
        }
    }

    /// Like [`require`](Self::require), but gives the error, if there is one, to add to and emit.
    #[must_use]
    pub fn capability_error(
        &self,
        any: &[Capability],
        place: impl Into<Place>,
        what: impl Display,
    ) -> Option<Draft<'_, 'a>> {
        if self.features.is_incomplete || self.has_any(any) {
            return None;
        }
        let names =
            any.iter().map(|capability| self.grammar().spell(Kind::Capability, capability.0));
        let message = format!("{what} needs the capability {}", either(names));
        let error = self.error(code::MISSING_CAPABILITY, place, message);
        Some(error.remedy(Remedy::Capability(any.to_vec())))
    }
}
