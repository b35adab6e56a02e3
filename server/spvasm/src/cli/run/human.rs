//! A run's results as text for people.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Error, Write};
use std::num::NonZeroUsize;

use spvasm_run::{Buffer, Report, Trace};
use spvasm_script::data::{Shape, Table};

use super::loaded::Loaded;
use crate::cli::output::printable;

/// How many values of a list, and rows of a table, are printed without `--all`.
const MOST_VALUES: usize = 32;
const MOST_ROWS: usize = 16;
/// A wider cell does not widen the other cells of its column.
const WIDEST_COLUMN: usize = 64;
/// A longer line of a trace does not move the comments of the other lines.
const LONGEST_ALIGNED_LINE: usize = 80;

pub fn render(
    file: &Loaded,
    report: &Report,
    all: bool,
    turn: Option<NonZeroUsize>,
) -> Result<String, Error> {
    let mut out = String::new();
    if let Some(trace) = &report.trace {
        write_trace(&mut out, file, trace, turn)?;
    }
    for line in &report.printed {
        writeln!(out, "{line}")?;
    }
    let written: Vec<Buffer> = report.buffers().filter(|buffer| buffer.written).collect();
    let (of_vertices, others): (Vec<_>, Vec<_>) =
        written.iter().copied().partition(Buffer::is_vertex_output);
    for buffer in &others {
        write_buffer(&mut out, buffer, all)?;
    }
    write_vertices(&mut out, &of_vertices, all)?;
    if written.is_empty() && report.stopped.is_none() {
        writeln!(out, "no buffer was written")?;
    }
    writeln!(out, "{}", report.summary())?;
    Ok(printable(&out))
}

fn write_buffer(out: &mut String, buffer: &Buffer, all: bool) -> Result<(), Error> {
    let name = buffer.name;
    let (layout, offset) = buffer.layout.unwrapped();
    let most_values = if all { usize::MAX } else { MOST_VALUES };
    let most_rows = if all { usize::MAX } else { MOST_ROWS };
    if buffer.is_picture && !all {
        let place = buffer.port.map_or(name.into(), |port| port.to_string());
        return writeln!(out, "{name}: {layout}; see it with `--save {place}=image.png`");
    }
    if let Shape::Struct(_, members) = &layout.shape {
        writeln!(out, "{name}: {layout}")?;
        for member in members.iter() {
            let value = member.layout.show(buffer.bytes, offset + member.offset, most_values);
            writeln!(out, "  .{}: {} = {value}", member.name, member.layout)?;
        }
        return Ok(());
    }
    let table = buffer.table();
    if table.columns().len() == 1 {
        let values = layout.show(buffer.bytes, offset, most_values);
        return writeln!(out, "{name}: {layout} = {values}");
    }
    writeln!(out, "{name}: {layout}")?;
    write_table(out, &table, most_rows)
}

fn write_table(out: &mut String, table: &Table, most_rows: usize) -> Result<(), Error> {
    let mut heading = table.columns();
    heading.insert(0, String::new());
    let mut rows = vec![heading];
    for row in table.rows(0).take(most_rows) {
        let mut cells = row.cells;
        cells.insert(0, row.label);
        rows.push(cells);
    }
    write_rows(out, &rows, table.row_count())
}

/// One table of a vertex shader's outputs, with a row for each vertex.
fn write_vertices(out: &mut String, outputs: &[Buffer], all: bool) -> Result<(), Error> {
    let mut heading = vec!["vertex".to_owned()];
    let mut lists = Vec::new();
    for output in outputs {
        if let Shape::List(list) = &output.layout.shape {
            heading.push(output.name.into());
            lists.push((list, output.bytes));
        }
    }
    let Some(count) = lists.first().and_then(|(list, _)| list.len) else {
        return Ok(());
    };
    let shown = if all { count } else { count.min(MOST_ROWS) };
    let mut rows = vec![heading];
    for vertex in 0..shown {
        let mut cells = vec![vertex.to_string()];
        for (list, bytes) in &lists {
            cells.push(list.element.show(bytes, vertex * list.stride, usize::MAX));
        }
        rows.push(cells);
    }
    write_rows(out, &rows, count)
}

/// Aligns a heading and the rows below it, which are the first of `count`.
fn write_rows(out: &mut String, rows: &[Vec<String>], count: usize) -> Result<(), Error> {
    let mut widths = vec![0; rows[0].len()];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().clamp(*width, WIDEST_COLUMN);
        }
    }
    for row in rows {
        for (width, cell) in widths.iter().zip(row) {
            write!(out, "  {cell:>width$}")?;
        }
        writeln!(out)?;
    }
    let shown = rows.len() - 1;
    if count > shown {
        writeln!(out, "  ... {} more", count - shown)?;
    }
    Ok(())
}

/// What the trace says of each line, by the line's number.
fn comments(
    file: &Loaded,
    trace: &Trace,
    turn: Option<NonZeroUsize>,
) -> BTreeMap<u32, Vec<String>> {
    let mut comments: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    for block in &trace.blocks {
        let comment = match block.count {
            0 if trace.cut => "not entered before the cut".into(),
            0 => "not entered".into(),
            1 => continue,
            count => format!("entered {count} times"),
        };
        comments.entry(file.line(block.span.start)).or_default().push(comment);
    }
    for value in &trace.values {
        let values = match turn {
            Some(turn) => trace.at_turn(value, turn.get()),
            None => trace.summary(value),
        };
        let comment = match &value.source_name {
            Some(name) => format!("{name} = {values}"),
            None => values,
        };
        comments.entry(file.line(value.span.end)).or_default().push(comment);
    }
    comments
}

/// The blocks that the invocation could reach, with a comment of values on each line.
fn write_trace(
    out: &mut String,
    file: &Loaded,
    trace: &Trace,
    turn: Option<NonZeroUsize>,
) -> Result<(), Error> {
    let comments = comments(file, trace, turn);
    let mut shown: BTreeSet<u32> = comments.keys().copied().collect();
    for block in &trace.blocks {
        shown.extend(file.line(block.span.start)..=file.line(block.span.end));
    }
    let text_of = |number: u32| {
        let range = file.document.line_range(number - 1);
        file.document.slice(range).replace('\t', "    ")
    };
    let lengths = comments.keys().map(|&number| text_of(number).chars().count());
    let width = lengths.filter(|&length| length <= LONGEST_ALIGNED_LINE).max().unwrap_or(0);
    let digits = shown.last().map_or(1, |last| last.to_string().len());

    let [x, y, z] = trace.invocation;
    writeln!(out, "trace of invocation {x},{y},{z}:")?;
    let mut previous = None;
    for number in shown {
        if previous.is_some_and(|previous| previous + 1 < number) {
            writeln!(out)?;
        }
        previous = Some(number);
        let line = text_of(number);
        match comments.get(&number) {
            Some(said) => writeln!(out, "{number:digits$} {line:width$}  ; {}", said.join("; "))?,
            None => writeln!(out, "{number:digits$} {line}")?,
        }
    }
    writeln!(out)
}
