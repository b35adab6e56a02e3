//! What a run leaves in the text until the next edit: faults, failed expectations, and traced
//! values.

use std::num::NonZeroUsize;
use std::sync::Arc;

use serde_json::Value;
use spvasm_ide::diagnostics::Diagnostic;
use spvasm_ide::run_comments::range;
use spvasm_run::{Fault, Report, Trace};
use spvasm_validate::{Code, Severity, code};

/// The marks of one version of a document.
#[derive(Default)]
pub struct Marks {
    /// The faults of the last run, and the expectations that failed in it.
    pub failures: Vec<Diagnostic>,
    pub trace: Option<Arc<Trace>>,
    /// The turn of a loop that the user has asked to see.
    pub turn: Option<NonZeroUsize>,
    /// The request that made the trace, to repeat it for a turn after its cut.
    pub trace_request: Option<Value>,
    /// What that repetition recorded.
    pub one_turn: Option<Arc<Trace>>,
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
        self.failures.extend(report.faults.iter().flatten().filter_map(diagnostic));
        if let Some(trace) = &report.trace {
            self.trace = Some(Arc::new(trace.clone()));
            self.one_turn = None;
        }
    }

    /// The trace that hints and hovers show.
    pub fn shown_trace(&self) -> Option<Arc<Trace>> {
        let whole = self.trace.as_ref()?;
        let one_turn = self.one_turn.as_ref().filter(|it| it.turn == self.turn.map(usize::from));
        Some(one_turn.unwrap_or(whole).clone())
    }
}

fn diagnostic(fault: &Fault) -> Option<Diagnostic> {
    let severity = if fault.is_warning { Severity::Warning } else { Severity::Error };
    let mut message = fault.message.clone();
    if fault.count > 1 {
        message += &format!(" ({} times in all)", fault.count);
    }
    let mut diagnostic =
        Diagnostic::new(Code::named(fault.code)?, severity, range(&fault.span), message);
    diagnostic.help = fault.help.clone();
    for related in &fault.related {
        diagnostic.related.push((range(&related.span), related.message.clone()));
    }
    Some(diagnostic)
}
