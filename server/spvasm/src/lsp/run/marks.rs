//! What a run leaves in the text until the next edit: failed expectations, and traced values.

use std::num::NonZeroUsize;
use std::sync::Arc;

use spvasm_ide::diagnostics::Diagnostic;
use spvasm_ide::run_comments::range;
use spvasm_run::{Report, Trace};
use spvasm_validate::{Severity, code};

/// The marks of one version of a document.
#[derive(Default)]
pub struct Marks {
    /// The expectations that failed in the last run.
    pub failures: Vec<Diagnostic>,
    pub trace: Option<Arc<Trace>>,
    /// The turn of a loop that the user has asked to see.
    pub turn: Option<NonZeroUsize>,
}

impl Marks {
    /// Takes the marks of a run, which has no report if it did not happen. A plain run leaves a
    /// trace in place, since the text is the same.
    pub fn update(&mut self, report: Option<&Report>) {
        self.failures.clear();
        let Some(report) = report else { return };
        for verdict in &report.verdicts {
            if let Some(why) = &verdict.failure {
                let place = range(&verdict.span);
                let failure =
                    Diagnostic::new(code::FAILED_EXPECTATION, Severity::Error, place, why);
                self.failures.push(failure);
            }
        }
        if let Some(trace) = &report.trace {
            self.trace = Some(Arc::new(trace.clone()));
        }
    }
}
