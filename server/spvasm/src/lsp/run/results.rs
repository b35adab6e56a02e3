//! The answer to a run.

use base64::prelude::{BASE64_STANDARD, Engine};
use lsp_types::Range;
use serde_json::{Value, json};
use spvasm_ide::run_comments::range;
use spvasm_run::{Buffer, Fault, Report, Trace, Verdict};
use spvasm_script::Span;
use spvasm_semantics::{Encoding, Snapshot};

use super::tables::each_table;
use crate::lsp::file::lsp_ranges;
use crate::lsp::hosts::view::View;

/// The most printed lines in an answer.
const MOST_PRINTED: usize = 10_000;
/// A larger image is sent with pixels left out.
const PICTURE_SIDE: usize = 2048;

/// The text that a run's spans point into, and where the client sees it.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub snapshot: &'a Snapshot,
    pub view: Option<&'a View>,
    pub encoding: Encoding,
}

impl Text<'_> {
    /// A span for the client.
    pub fn range(self, span: &Span) -> Range {
        lsp_ranges(self.snapshot, self.view, self.encoding)(range(span))
    }
}

/// The answer to a run that did not happen.
pub fn of_failure(entry: Option<&str>, error: &str) -> Value {
    json!({
        "ok": false,
        "error": error,
        "runId": 0,
        "entry": entry.unwrap_or_default(),
        "device": "",
        "summary": error,
        "printed": [],
        "buffers": [],
        "images": [],
        "expectations": [],
    })
}

/// The answer to a run of the text of `file`.
pub fn of_report(id: u64, report: &Report, file: Text) -> Value {
    let mut buffers = Vec::new();
    each_table(report, |key, buffer| buffers.push(buffer_heading(key, buffer)));
    let images: Vec<Value> = report.buffers().filter_map(image).collect();
    let expectations: Vec<Value> =
        report.verdicts.iter().map(|verdict| judged_expectation(file, verdict)).collect();
    json!({
        "ok": report.has_passed(),
        "stopped": report.stopped.as_ref().map(|problem| &problem.message),
        "compileMs": report.compile_time,
        "runId": id,
        "entry": report.entry,
        "device": report.device,
        "timeMs": report.median_time(),
        "summary": report.summary(),
        "printed": printed_lines(report),
        "buffers": buffers,
        "images": images,
        "expectations": expectations,
        "faults": report.faults.as_deref().map(|all| faults(file, all)),
        "trace": report.trace.as_ref().map(|trace| path(trace, file)),
    })
}

fn faults(file: Text, faults: &[Fault]) -> Vec<Value> {
    let mut listed = Vec::new();
    for fault in faults {
        listed.push(json!({
            "range": file.range(&fault.span),
            "code": fault.code,
            "message": fault.message,
            "invocation": fault.invocation,
            "count": fault.count,
            "isWarning": fault.is_warning,
        }));
    }
    listed
}

/// All of a buffer but its rows, which `spvasm.rows` gives.
fn buffer_heading(key: &str, buffer: Buffer) -> Value {
    let table = buffer.table();
    let (contents, _) = buffer.layout.unwrapped();
    json!({
        "slot": key,
        "name": buffer.name,
        "type": contents.to_string(),
        "written": buffer.written,
        "columns": table.columns(),
        "rowCount": table.row_count(),
    })
}

fn image(buffer: Buffer) -> Option<Value> {
    if !buffer.is_picture {
        return None;
    }
    let (png, [width, height]) = buffer.png(PICTURE_SIDE)?;
    Some(json!({
        "slot": buffer.key(),
        "name": buffer.name,
        "width": width,
        "height": height,
        "png": BASE64_STANDARD.encode(png),
    }))
}

/// The line on which a span starts, from 0.
pub fn line_of(file: Text, span: &Span) -> u32 {
    file.range(span).start.line
}

/// The line of an expectation, and its text there.
pub fn expectation(file: Text, span: &Span) -> Value {
    let text = file.snapshot.slice(range(span));
    let first_line = text.split(['\r', '\n']).next();
    json!({"line": line_of(file, span), "text": first_line})
}

fn judged_expectation(file: Text, verdict: &Verdict) -> Value {
    let mut judged = expectation(file, &verdict.span);
    judged["passed"] = json!(verdict.failure.is_none());
    judged["message"] = json!(verdict.failure);
    judged
}

/// What the shader printed, the run's notes, and what the driver said.
fn printed_lines(report: &Report) -> Vec<String> {
    let mut lines: Vec<String> = report.printed.iter().take(MOST_PRINTED).cloned().collect();
    if report.printed.len() > MOST_PRINTED {
        lines.push(format!("... {} more", report.printed.len() - MOST_PRINTED));
    }
    lines.extend(report.stopped.iter().map(|problem| format!("error: {problem}")));
    for note in &report.notes {
        lines.push(format!("note: {note}"));
    }
    for message in &report.messages {
        lines.push(format!("vulkan: {message}"));
    }
    lines
}

/// The way that an invocation took.
fn path(trace: &Trace, file: Text) -> Value {
    let mut convert = lsp_ranges(file.snapshot, file.view, file.encoding);
    let mut entered = Vec::new();
    let mut dimmed = Vec::new();
    for block in &trace.blocks {
        // After a cut, a block that is not in the record may still have run.
        if block.count > 0 {
            entered.push(&block.name);
        } else if !trace.cut {
            dimmed.push(convert(range(&block.span)));
        }
    }
    let mut edges = Vec::new();
    for &(from, to) in &trace.edges {
        edges.push([&trace.blocks[from].name, &trace.blocks[to].name]);
    }
    json!({
        "invocation": trace.invocation,
        "cut": trace.cut,
        "blocks": entered,
        "edges": edges,
        "dimmed": dimmed,
    })
}
