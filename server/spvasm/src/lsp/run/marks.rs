//! What a run leaves in the text until the next edit: failed expectations, and traced values.

use std::sync::Arc;

use lsp_types::{InlayHint, InlayHintLabel};
use spvasm_ide::diagnostics::Diagnostic;
use spvasm_ide::run_comments::range;
use spvasm_run::{Report, Trace, counted};
use spvasm_semantics::{TextRange, TextSize};
use spvasm_validate::{Severity, code};

use crate::lsp::File;
use crate::lsp::server::lock;

/// How many of a loop's first iterations a hover lists, and how many of its last.
const FIRST_LISTED: usize = 48;
const LAST_LISTED: usize = 4;

/// The marks of one version of a document.
#[derive(Default)]
pub struct Marks {
    failures: Vec<Diagnostic>,
    pub(super) trace: Option<Arc<Trace>>,
}

impl Marks {
    /// Takes the marks of a run. A plain run leaves a trace in place, since the text is the same.
    pub(super) fn update(&mut self, report: Option<&Report>) {
        let failures = report.iter().flat_map(|it| &it.verdicts).filter_map(|it| {
            Some(Diagnostic::new(
                code::FAILED_EXPECTATION,
                Severity::Error,
                range(&it.span),
                it.failure.as_ref()?,
            ))
        });
        self.failures = failures.collect();
        self.trace = report.and_then(|it| it.trace.clone()).map(Arc::new).or(self.trace.take());
    }
}

/// The expectations that failed in the last run.
pub fn failures(file: &File) -> Vec<Diagnostic> {
    lock(&file.revision.marks).failures.clone()
}

/// The traced values within a range, each after its instruction.
pub fn hints(file: &File, within: TextRange) -> Vec<InlayHint> {
    let is_on = file.session.preferences.inlay_hints.trace != Some(false);
    let Some(trace) = lock(&file.revision.marks).trace.clone().filter(|_| is_on) else {
        return Vec::new();
    };
    let mut convert = file.lsp_ranges();
    let values = trace.values.iter().filter(|it| within.contains_inclusive(range(&it.span).end()));
    let hint = |value: &spvasm_run::TracedValue| InlayHint {
        position: convert(TextRange::empty(range(&value.span).end())).end,
        label: InlayHintLabel::String(format!("= {}", trace.summary(value))),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        tooltip: None,
        data: None,
    };
    values.map(hint).collect()
}

/// Markdown on what the last trace recorded of the id at an offset.
pub fn hover(file: &File, offset: TextSize) -> Option<String> {
    let trace = lock(&file.revision.marks).trace.clone()?;
    let hit = file.hit(offset)?;
    let definition = file.range(hit.module.def(hit.arg?.id()?)?);
    let [x, y, z] = trace.invocation;
    let heading = format!(
        "Invocation {x},{y},{z}{}",
        if trace.cut { ", until the record was cut," } else { "" }
    );
    let Some(value) = trace.values.iter().find(|it| range(&it.span).contains_range(definition))
    else {
        let block = trace.blocks.iter().find(|it| range(&it.span).contains_range(definition))?;
        let is_label = hit.module.def(hit.arg?.id()?)?.op() == spvasm_grammar::Op::Label;
        return match block.count {
            0 => Some(format!("{heading} did not enter this block.")),
            count => is_label
                .then(|| format!("{heading} entered this block {}.", counted(count, "time"))),
        };
    };
    // Indenting makes a code block that no member's name can close, as it could a fence.
    let count = value.count();
    let row = |n: usize| {
        format!("    {:>width$}: {}\n", n + 1, trace.nth(value, n), width = count.to_string().len())
    };
    let rows: String = match count {
        1 => format!("    {}\n", trace.nth(value, 0)),
        _ if count <= FIRST_LISTED + LAST_LISTED => (0..count).map(row).collect(),
        _ => (0..FIRST_LISTED)
            .map(row)
            .chain(["    ...\n".into()])
            .chain((count - LAST_LISTED..count).map(row))
            .collect(),
    };
    Some(format!("{heading} computed {}:\n\n{rows}", counted(count, "value")))
}
