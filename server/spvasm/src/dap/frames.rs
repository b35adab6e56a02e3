//! The requests about threads, frames and their texts.

use anyhow::{Context, Error, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use spvasm_debugger::{Frame, Reason, Shown};

use super::client::{Conventions, without_nulls};
use super::events::exception_id;
use super::server::{Run, Server};
use super::sources::{SourceName, Which};

pub fn threads(server: &mut Server, _: IgnoredAny) -> Result<Value> {
    let mut threads = Vec::new();
    if let Some(run) = &server.run {
        let debugger = &run.debugger;
        for invocation in debugger.debuggee().threads(debugger.focus(), debugger.stop()) {
            let mut name = debugger.debuggee().name_of(invocation);
            if invocation == debugger.focus() {
                name += " (focus)";
            }
            threads.push(json!({"id": run.thread_id(invocation), "name": name}));
        }
    }
    Ok(json!({"threads": threads}))
}

/// The fields of a frame that say where it is. Without the text of its source, it is in the
/// assembly.
fn location(run: &Run, frame: &Frame, conventions: &Conventions) -> Value {
    if let Some(place) = &frame.source
        && let Some(source) = run.sources.of_file(&place.file, conventions)
    {
        return json!({
            "source": source,
            "line": conventions.line_out(place.line - 1),
            "column": conventions.column_out(place.column.saturating_sub(1)),
        });
    }
    match &frame.span {
        Some(span) => run.sources.locate(span.start, conventions),
        None => json!({"line": 0, "column": 0, "presentationHint": "subtle"}),
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackTrace {
    thread_id: u64,
    start_frame: Option<usize>,
    levels: Option<usize>,
}

pub fn stack_trace(server: &mut Server, arguments: StackTrace) -> Result<Value> {
    let (run, client) = server.launched()?;
    let frames = run.debugger.frames(run.invocation(arguments.thread_id)?).map_err(Error::msg)?;
    let total = frames.len();
    let most = arguments.levels.filter(|&levels| levels > 0).unwrap_or(total);
    let mut answers = Vec::new();
    for frame in frames.into_iter().skip(arguments.start_frame.unwrap_or(0)).take(most) {
        let mut answer = location(run, &frame, &client.conventions);
        answer["name"] = frame.name.clone().into();
        answer["id"] = run.frames.add(frame).into();
        answers.push(answer);
    }
    Ok(json!({"stackFrames": answers, "totalFrames": total}))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    source: Option<SourceName>,
    source_reference: Option<usize>,
}

/// Only what the module itself holds is served. The client opens files on its own.
pub fn source(server: &mut Server, arguments: Source) -> Result<Value> {
    let (run, _) = server.launched()?;
    let reference = arguments.source.and_then(|source| source.normalized().source_reference);
    let reference = reference.or(arguments.source_reference).unwrap_or(0);
    let content = run.sources.content(reference).context("the module holds no such text")?;
    let content = content.to_owned();
    let name = SourceName { path: None, source_reference: Some(reference) };
    let is_assembly = run.sources.identify(&name) == Some(Which::Assembly);
    let mime_type = if is_assembly { Some("text/x-spvasm") } else { None };
    Ok(without_nulls(json!({"content": content, "mimeType": mime_type})))
}

pub fn exception_info(server: &mut Server, _: IgnoredAny) -> Result<Value> {
    let (run, _) = server.launched()?;
    let stop = run.debugger.stopped().map_err(Error::msg)?;
    let id = exception_id(stop).context("the run has not stopped for a fault")?;
    let mut lines = Vec::new();
    let mut parties = Vec::new();
    if let Reason::Fault(caught) = &stop.reason {
        let fault = &caught.fault;
        if let Some(place) = run.debugger.debuggee().source_place(&caught.inst) {
            let text = run.sources.line(&place.file, place.line).unwrap_or_default();
            lines.push(format!("from {}:{}: {}", place.file, place.line, text.trim()));
        }
        for related in &fault.related {
            let line = format!("{}: {}", run.text.describe(related.span.start), related.message);
            parties.push(json!({"message": line}));
            lines.push(line);
        }
        lines.extend(fault.help.iter().map(|help| format!("help: {help}")));
    }
    let mut wrong_place = None;
    if let Reason::Expectation(failure) = &stop.reason {
        lines.push(failure.why.clone());
        wrong_place = failure.wrong.as_ref().map(|wrong| &wrong.path);
    }
    let details = json!({
        "message": stop.description,
        "typeName": id,
        "evaluateName": wrong_place,
        "stackTrace": lines.join("\n"),
        "innerException": parties,
    });
    Ok(json!({
        "exceptionId": id,
        "description": stop.description,
        "breakMode": "always",
        "details": without_nulls(details),
    }))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InFrame {
    pub frame_id: Option<usize>,
}

/// Answers `spvasm/inlineValues`.
pub fn inline_values(server: &mut Server, arguments: InFrame) -> Result<Value> {
    let (run, client) = server.launched()?;
    let conventions = &client.conventions;
    let frame = run.frame(arguments.frame_id)?;
    let debuggee = run.debugger.debuggee();
    let found = match run.shown_place(&frame) {
        Some(place) => debuggee
            .inline_names(&frame, &run.sources.line(&place.file, place.line).unwrap_or_default()),
        None => debuggee.inline_ids(&frame),
    };
    let mut values = Vec::new();
    for value in found {
        let line = match value.at {
            Shown::InAssembly(offset) => run.text.position(offset).line,
            Shown::InSource(line) => line - 1,
        };
        values.push(
            json!({"line": conventions.line_out(line), "name": value.name, "value": value.text}),
        );
    }
    Ok(without_nulls(
        json!({"source": location(run, &frame, conventions)["source"], "values": values}),
    ))
}
