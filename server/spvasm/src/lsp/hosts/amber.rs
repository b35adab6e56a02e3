//! Running an open Amber script. Its answers have the shape of a module's, so the same views show
//! them.

use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString};
use serde_json::{Value, json};
use spvasm_amber::{Results, Script, Setup, StopKind};
use spvasm_grammar::counted;
use spvasm_hosts::HostFile;
use spvasm_ide::run_comments::range;
use spvasm_job::Control;
use spvasm_run::Options;
use spvasm_script::Span;
use spvasm_semantics::Encoding;
use spvasm_validate::code;

use super::open::OpenHost;
use super::positions;
use crate::lsp::threads::lock;

/// The line of a command, and its text there.
fn command(file: &HostFile, span: &Span) -> Value {
    let first_line = file.text()[span.clone()].split(['\r', '\n']).next();
    json!({"line": file.line_of(range(span).start()), "text": first_line})
}

/// What `spvasm.expectations` lists. A script that cannot be run has the command that stops it.
pub fn expectations(file: &HostFile) -> Vec<Value> {
    let spans = match Script::parse(file.text()) {
        Ok(script) => script.checks(),
        Err(stop) => vec![stop.span],
    };
    spans.iter().map(|span| command(file, span)).collect()
}

/// The failed expectations and the faults of a run.
fn failures(file: &HostFile, results: &Results, encoding: Encoding) -> Vec<Diagnostic> {
    let diagnostic = |span: &Span, severity, code: &str, message: &str| Diagnostic {
        range: positions::range(file, encoding, range(span)),
        severity: Some(severity),
        code: Some(NumberOrString::String(code.into())),
        source: Some("spvasm".into()),
        message: message.into(),
        ..Diagnostic::default()
    };
    let mut found = Vec::new();
    for verdict in &results.verdicts {
        if let Some(why) = &verdict.failure {
            let code = code::FAILED_EXPECTATION.name();
            found.push(diagnostic(&verdict.span, DiagnosticSeverity::ERROR, code, why));
        }
    }
    for fault in &results.faults {
        let severity =
            if fault.is_warning { DiagnosticSeverity::WARNING } else { DiagnosticSeverity::ERROR };
        found.push(diagnostic(&fault.span, severity, fault.code, &fault.message));
    }
    found
}

/// Why a script has no verdicts.
pub struct NotRun {
    pub message: String,
    /// Whether it only needs more than spvasm can run.
    pub is_unsupported: bool,
}

fn answer(file: &HostFile, results: Results) -> Result<Value, NotRun> {
    if let Some(stop) = &results.stop {
        let line = file.line_of(range(&stop.span).start()) + 1;
        let message = format!("line {line}: {}", stop.message);
        return Err(NotRun { message, is_unsupported: stop.kind == StopKind::Unsupported });
    }
    // After a fault, the values that the expectations read mean nothing.
    if let Some(fault) = results.faults.iter().find(|fault| !fault.is_warning) {
        let line = file.line_of(range(&fault.span).start()) + 1;
        let message = format!("line {line}: {} [{}]", fault.message, fault.code);
        return Err(NotRun { message, is_unsupported: false });
    }
    let mut expectations = Vec::new();
    for verdict in &results.verdicts {
        let mut judged = command(file, &verdict.span);
        judged["passed"] = json!(verdict.failure.is_none());
        judged["message"] = json!(verdict.failure);
        expectations.push(judged);
    }
    let held = results.verdicts.iter().filter(|verdict| verdict.failure.is_none()).count();
    let notes = results.notes.iter().map(|note| format!("note: {note}"));
    let printed: Vec<String> = results.printed.into_iter().chain(notes).collect();
    let all = counted(expectations.len(), "expectation");
    Ok(json!({
        "ok": held == expectations.len(),
        "runId": 0,
        "entry": "",
        "summary": format!("{held} of {all} held on {}", results.device),
        "device": results.device,
        "printed": printed,
        "buffers": [],
        "images": [],
        "expectations": expectations,
    }))
}

/// Runs the script, marks its failures in the text, and gives the answer to `spvasm.run`.
pub fn run(
    host: &OpenHost,
    options: Options,
    control: Control,
    encoding: Encoding,
) -> Result<Value, NotRun> {
    if let Some(error) = &host.config_error {
        return Err(NotRun { message: error.to_string(), is_unsupported: false });
    }
    let setup = Setup { settings: host.settings.module.clone(), options };
    let results = spvasm_amber::run(host.file.text(), &setup, control);
    *lock(&host.revision.script_failures) = failures(&host.file, &results, encoding);
    answer(&host.file, results)
}
