//! A run's results as one JSON object.
//!
//! A buffer can have millions of values. So its text is written directly, and never becomes a
//! [`Value`].

use std::fmt::{Error, Write};

use serde_json::{Value, json};
use spvasm_run::{Buffer, Report, Trace};

use super::faults;
use super::loaded::Loaded;

pub fn render(file: &Loaded, report: &Report) -> Result<String, Error> {
    let mut fields = json!({
        "entry": report.entry,
        "device": report.device,
        "times_ms": report.times,
        "compile_ms": report.compile_time,
        "stopped": report.stopped.as_ref().map(|problem| &problem.message),
        "printed": report.printed,
        "expectations": expectations(file, report),
        "trace": report.trace.as_ref().map(|trace| traced(file, trace)),
        "notes": report.notes,
    });
    if let Some(all) = &report.faults {
        let warnings = all.iter().filter(|fault| fault.is_warning);
        fields["faults"] = faults::json(file, report.failing_faults());
        fields["warnings"] = faults::json(file, warnings);
    }
    let mut out = without_closing_brace(&fields);
    out += ",\"buffers\":[";
    for (index, buffer) in report.buffers().enumerate() {
        if index > 0 {
            out.push(',');
        }
        write_buffer(&mut out, &buffer)?;
    }
    out += "]}\n";
    Ok(out)
}

fn expectations(file: &Loaded, report: &Report) -> Vec<Value> {
    let mut expectations = Vec::new();
    for verdict in &report.verdicts {
        let line = if verdict.flag.is_none() { Some(file.line(verdict.span.start)) } else { None };
        expectations.push(json!({
            "line": line,
            "passed": verdict.failure.is_none(),
            "message": verdict.failure,
        }));
    }
    expectations
}

fn traced(file: &Loaded, trace: &Trace) -> Value {
    let mut values = Vec::new();
    for value in &trace.values {
        let history: Vec<String> = (0..value.count()).map(|n| trace.nth(value, n)).collect();
        let line = file.line(value.span.start);
        let mut object =
            json!({"id": value.name, "line": line, "times": value.times, "values": history});
        if let Some(name) = &value.source_name {
            object["source_name"] = json!(name);
        }
        values.push(object);
    }
    let mut blocks = Vec::new();
    for block in &trace.blocks {
        let line = file.line(block.span.start);
        blocks.push(json!({"label": block.name, "line": line, "entered": block.count}));
    }
    json!({
        "invocation": trace.invocation,
        "cut": trace.cut,
        "turn": trace.turn,
        "values": values,
        "blocks": blocks,
    })
}

fn write_buffer(out: &mut String, buffer: &Buffer) -> Result<(), Error> {
    let (contents, _) = buffer.layout.unwrapped();
    let fields = json!({
        "name": buffer.name,
        "slot": buffer.place(),
        "type": contents.to_string(),
        "written": buffer.written,
    });
    let value = buffer.layout.to_json(buffer.bytes, 0);
    write!(out, "{},\"value\":{value}}}", without_closing_brace(&fields))
}

/// An object's text, to which more fields can be added.
fn without_closing_brace(object: &Value) -> String {
    let mut text = object.to_string();
    text.pop();
    text
}
