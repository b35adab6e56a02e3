//! What an `expect` statement looks at, and the bytes that it expects there.

use super::select::Selection;
use super::state::Plan;
use crate::data::encode::Encoder;
use crate::data::files::Files;
use crate::data::layout::{Layout, ListKind};
use crate::data::signedness::Signedness;
use crate::limits::MAX_BYTES;
use crate::problem::{Problem, Result};
use crate::syntax::statement::{Directive, Place, Statement, Value, ValueKind};

/// An `expect` statement, resolved against a plan.
pub struct Expectation<'a> {
    /// The bytes that it looks at, with the type that it reads them as.
    pub selection: Selection,
    value: &'a Value,
    signedness: Signedness,
}

impl Plan {
    /// Resolves an expectation. `f32(...)` reads the same bytes as another type. The answer is
    /// `None` where [`Plan::select`] gives none.
    pub fn expectation<'a>(
        &self,
        place: &Place,
        value: &'a Value,
    ) -> Result<Option<Expectation<'a>>> {
        let Some(mut selection) = self.select(place)? else { return Ok(None) };
        let signedness = self.interface.signedness();
        let ValueKind::Packed(scalar, inner) = &value.kind else {
            return Ok(Some(Expectation { selection, value, signedness }));
        };
        let is_sized = selection.layout.tail().is_none();
        let len = if is_sized { Some(selection.layout.size / scalar.size()) } else { None };
        selection.layout = Layout::packed(ListKind::Array, (*scalar).into(), len);
        Ok(Some(Expectation { selection, value: inner, signedness }))
    }

    /// The problems that expectations have, whatever the run computes.
    pub fn check_expectations(&self, statements: &[Statement]) -> Vec<Problem> {
        let mut problems = Vec::new();
        for statement in statements {
            if let Directive::Expect(place, value, _) = &statement.directive
                && let Err(problem) = self.check_expectation(place, value)
            {
                problems.push(problem.of_flag(statement.flag.as_deref()));
            }
        }
        problems
    }

    fn check_expectation(&self, place: &Place, value: &Value) -> Result<()> {
        let Some(expectation) = self.expectation(place, value)? else { return Ok(()) };
        let layout = &expectation.selection.layout;
        if layout.tail().is_none() {
            expectation.encoder(None).over(Vec::new(), expectation.value, layout)?;
        }
        Ok(())
    }
}

impl Expectation<'_> {
    /// The expected bytes. What the value leaves out is as in `actual`.
    pub fn expected(&self, actual: &[u8], files: &Files) -> Result<Vec<u8>> {
        self.encoder(Some(files)).over(actual.to_vec(), self.value, &self.selection.layout)
    }

    fn encoder<'a>(&self, files: Option<&'a Files>) -> Encoder<'a> {
        Encoder::new(files, MAX_BYTES).with_signedness(self.signedness)
    }
}
