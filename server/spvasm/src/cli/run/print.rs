//! A run's results as text.

use std::collections::BTreeMap;
use std::fmt::{Error, Write};

use serde_json::{Value, json};
use spvasm_run::data::Shape;
use spvasm_run::{Buffer, Report, Trace, TracedBlock};

use super::loaded::Loaded;
use crate::cli::report::inert;

/// How much of a buffer is printed without `--all`.
const VALUES: usize = 32;
const ROWS: usize = 16;

pub fn human(file: &Loaded, report: &Report, all: bool) -> Result<String, Error> {
    let mut out = String::new();
    if let Some(trace) = &report.trace {
        listing(&mut out, file, trace)?;
    }
    report.printed.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    report.buffers().filter(|it| it.written).try_for_each(|it| buffer(&mut out, &it, all))?;
    if !report.buffers().any(|it| it.written) {
        writeln!(out, "no buffer was written")?;
    }
    writeln!(out, "{}", report.summary())?;
    Ok(inert(&out))
}

fn buffer(out: &mut String, buffer: &Buffer, all: bool) -> Result<(), Error> {
    let Buffer { name, bytes, .. } = buffer;
    let (layout, offset) = buffer.layout.unwrapped();
    let table = buffer.table();
    let (values, rows) = if all { (usize::MAX, usize::MAX) } else { (VALUES, ROWS) };
    let columns = table.columns();
    match &layout.shape {
        _ if buffer.is_picture && !all => {
            writeln!(out, "{name}: {layout}; see it with `--save {name}=image.png`")
        }
        Shape::Struct(_, members) => {
            writeln!(out, "{name}: {layout}")?;
            members.iter().try_for_each(|it| {
                writeln!(
                    out,
                    "  .{}: {} = {}",
                    it.name,
                    it.layout,
                    it.layout.show(bytes, offset + it.offset, values)
                )
            })
        }
        _ if columns.len() == 1 => {
            writeln!(out, "{name}: {layout} = {}", layout.show(bytes, offset, values))
        }
        _ => {
            writeln!(out, "{name}: {layout}")?;
            let body = table.rows(0).take(rows).map(|row| [vec![row.label], row.cells].concat());
            aligned(
                out,
                &[[vec![String::new()], columns].concat()]
                    .into_iter()
                    .chain(body)
                    .collect::<Vec<_>>(),
            )?;
            match table.row_count().saturating_sub(rows) {
                0 => Ok(()),
                more => writeln!(out, "  ... {more} more"),
            }
        }
    }
}

fn aligned(out: &mut String, rows: &[Vec<String>]) -> Result<(), Error> {
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(64)
    };
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    rows.iter().try_for_each(|row| {
        row.iter().zip(&widths).try_for_each(|(cell, width)| write!(out, "  {cell:>width$}"))?;
        writeln!(out)
    })
}

/// The blocks that the invocation could reach, with a comment of values on each line.
fn listing(out: &mut String, file: &Loaded, trace: &Trace) -> Result<(), Error> {
    let mut remarks: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    for block in trace.blocks.iter().filter(|it| it.count != 1) {
        let remark = match block.count {
            0 if trace.cut => "not entered before the cut".into(),
            0 => "not entered".into(),
            count => format!("entered {count} times"),
        };
        remarks.entry(file.line(block.span.start)).or_default().push(remark);
    }
    for value in &trace.values {
        remarks.entry(file.line(value.span.end)).or_default().push(trace.summary(value));
    }
    let mut shown: Vec<_> = trace
        .blocks
        .iter()
        .flat_map(|it| file.line(it.span.start)..=file.line(it.span.end))
        .collect();
    shown.extend(remarks.keys());
    shown.sort_unstable();
    shown.dedup();
    let lines: Vec<_> = shown
        .iter()
        .map(|line| file.document.slice(file.document.line_range(line - 1)).replace('\t', "    "))
        .collect();
    let annotated = shown.iter().zip(&lines).filter(|(number, _)| remarks.contains_key(number));
    let width = annotated
        .map(|(_, line)| line.chars().count())
        .filter(|&width| width <= 80)
        .max()
        .unwrap_or(0);
    let digits = shown.last().map_or(1, |last| last.to_string().len());
    let [x, y, z] = trace.invocation;
    writeln!(out, "trace of invocation {x},{y},{z}:")?;
    for (at, (number, line)) in shown.iter().zip(&lines).enumerate() {
        let gap = if at > 0 && shown[at - 1] + 1 < *number { "\n" } else { "" };
        match remarks.get(number) {
            Some(remarks) => {
                writeln!(out, "{gap}{number:digits$} {line:width$}  ; {}", remarks.join("; "))?
            }
            None => writeln!(out, "{gap}{number:digits$} {line}")?,
        }
    }
    writeln!(out)
}

/// Everything, as one object. Buffers are written as text directly, because they can have millions of values.
pub fn json(file: &Loaded, report: &Report) -> Result<String, Error> {
    let expectations = report
        .verdicts
        .iter()
        .map(|it| json!({"line": file.line(it.span.start), "passed": it.failure.is_none(), "message": it.failure}));
    let trace = report.trace.as_ref().map(|trace| {
        let values = trace.values.iter().map(|value| {
            let all: Vec<_> = (0..value.count()).map(|n| trace.nth(value, n)).collect();
            json!({"id": value.name, "line": file.line(value.span.start), "values": all})
        });
        let block = |it: &TracedBlock| json!({"label": it.name, "line": file.line(it.span.start), "entered": it.count});
        let values = Value::from_iter(values);
        let blocks = Value::from_iter(trace.blocks.iter().map(block));
        json!({"invocation": trace.invocation, "cut": trace.cut, "values": values, "blocks": blocks})
    });
    let head = json!({
        "entry": report.entry, "device": report.device, "times_ms": report.times, "printed": report.printed,
        "expectations": Value::from_iter(expectations), "trace": trace, "notes": report.notes,
    });
    let mut out = open(&head) + ",\"buffers\":[";
    for (at, it) in report.buffers().enumerate() {
        let slot = it.slot.map(|slot| slot.to_string());
        let head = json!({"name": it.name, "slot": slot, "type": it.layout.unwrapped().0.to_string(), "written": it.written});
        write!(
            out,
            "{}{},\"value\":{}}}",
            if at > 0 { "," } else { "" },
            open(&head),
            it.layout.to_json(it.bytes, 0)
        )?;
    }
    Ok(out + "]}\n")
}

/// An object's text without its closing brace.
fn open(object: &Value) -> String {
    let mut text = object.to_string();
    text.pop();
    text
}
