//! Finds where the client's breakpoints stop, and hands them to the debugger.

use anyhow::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_debugger::{Breakpoint, DataBreakpoint, Frame, Line, Place, Spot, View};

use super::capabilities::FILTERS;
use super::client::{Conventions, without_nulls};
use super::server::{Run, Server};
use super::sources::{SourceName, Which};
use super::wishes::Wish;

/// The most lines whose breakpoint locations are listed at once.
const MOST_LINES: u32 = 200;

/// Where a breakpoint on a line stops.
pub struct Placed {
    pub spots: Vec<Spot>,
    view: View,
    /// The line that it has moved to, from 0.
    line: u32,
}

/// Places a breakpoint on a line, from 0, or else on the next that has code.
pub fn place_on_line(run: &Run, which: Which, line: u32) -> Result<Placed, String> {
    const NO_CODE: &str = "no instruction that this run can reach stands here";
    let code = run.debugger.debuggee().code();
    match which {
        Which::Assembly => {
            let found = run.text.bytes_of_line(line).and_then(|bytes| code.spot_on(bytes));
            let (spot, span) = found.ok_or(NO_CODE)?;
            Ok(Placed {
                spots: vec![spot],
                view: View::Assembly,
                line: run.text.position(span.start).line,
            })
        }
        Which::File(file) => {
            let number =
                *code.lines_of(file).range(line.saturating_add(1)..).next().ok_or(NO_CODE)?;
            let spots = code.spots_of_line(Line { file, number });
            Ok(Placed { spots, view: View::Source, line: number - 1 })
        }
    }
}

fn on_line(
    run: &Run,
    which: Option<Which>,
    wish: &Wish,
    conventions: &Conventions,
) -> Result<(Breakpoint, Value), String> {
    let which = which.ok_or("this file is no part of the module that is debugged")?;
    let line = conventions.line_in(wish.line.ok_or("the breakpoint has no line")?);
    let Placed { spots, view, line } = place_on_line(run, which, line)?;
    let breakpoint =
        Breakpoint { id: wish.id, spots, view: Some(view), conditions: wish.conditions()? };
    Ok((breakpoint, json!({"id": wish.id, "verified": true, "line": conventions.line_out(line)})))
}

fn on_function(run: &Run, wish: &Wish) -> Result<(Breakpoint, Value), String> {
    let name = wish.name.as_deref().unwrap_or_default().trim();
    let spots = run.debugger.debuggee().code().spots_of_function(name);
    if spots.is_empty() {
        return Err(format!("this run reaches no function `{name}`"));
    }
    let breakpoint = Breakpoint { id: wish.id, spots, view: None, conditions: wish.conditions()? };
    Ok((breakpoint, json!({"id": wish.id, "verified": true})))
}

/// The path of a buffer's part is a `dataId` too, so it lasts from one run to the next.
fn place_with_id(run: &Run, data_id: &str) -> Result<Place, String> {
    if let Some(place) = run.places.get(data_id) {
        return Ok(place.clone());
    }
    let debuggee = run.debugger.debuggee();
    let variable = debuggee.evaluate(&Frame::outside("", run.debugger.focus()), data_id);
    debuggee.place_of(&variable.map_err(|_| format!("this run has no memory `{data_id}`"))?)
}

fn on_memory(run: &Run, wish: &Wish) -> Result<(DataBreakpoint, Value), String> {
    let place = place_with_id(run, wish.data_id.as_deref().unwrap_or_default())?;
    let (reads, writes) = match wish.access_type.as_deref() {
        None | Some("write") => (false, true),
        Some("read") => (true, false),
        Some("readWrite") => (true, true),
        Some(other) => return Err(format!("`{other}` is no type of access")),
    };
    let breakpoint =
        DataBreakpoint { id: wish.id, place, reads, writes, conditions: wish.conditions()? };
    Ok((breakpoint, json!({"id": wish.id, "verified": true})))
}

fn unverified(wish: &Wish, reason: &str, why: &str) -> Value {
    without_nulls(json!({
        "id": wish.id,
        "verified": false,
        "reason": reason,
        "message": why,
        "line": wish.line,
    }))
}

/// Keeps a breakpoint that could be placed, and gives the protocol's `Breakpoint`.
fn keep<T>(kept: &mut Vec<T>, wish: &Wish, placed: Result<(T, Value), String>) -> Value {
    match placed {
        Ok((breakpoint, answer)) => {
            kept.push(breakpoint);
            answer
        }
        Err(why) => unverified(wish, "failed", &why),
    }
}

/// Hands all the client's wishes to the run, and gives the protocol's `Breakpoint` for each.
pub fn apply(server: &mut Server) -> Vec<Value> {
    let Some(run) = &mut server.run else { return Vec::new() };
    let wishes = &server.session.wishes;
    let conventions = &server.session.client.conventions;
    let mut answers = Vec::new();
    let mut in_code = Vec::new();
    for (source, on_lines) in &wishes.on_lines {
        let which = run.sources.identify(source);
        for wish in on_lines {
            answers.push(keep(&mut in_code, wish, on_line(run, which, wish, conventions)));
        }
    }
    for wish in &wishes.on_functions {
        answers.push(keep(&mut in_code, wish, on_function(run, wish)));
    }
    let mut in_memory = Vec::new();
    for wish in &wishes.on_memory {
        answers.push(keep(&mut in_memory, wish, on_memory(run, wish)));
    }
    for wish in &wishes.watched {
        keep(&mut in_memory, wish, on_memory(run, wish));
    }
    run.debugger.set_breakpoints(in_code);
    run.debugger.set_data_breakpoints(in_memory);
    if let Some(filters) = &wishes.filters {
        run.debugger.set_stopping_codes(filters.iter().cloned());
    }
    answers
}

/// Applies the wishes, and answers for some of them.
fn answer(server: &mut Server, asked: &[Wish]) -> Result<Value> {
    let answers = apply(server);
    let answer_for = |wish: &Wish| match answers.iter().find(|answer| answer["id"] == wish.id) {
        Some(answer) => answer.clone(),
        None => unverified(wish, "pending", "no module is launched yet"),
    };
    Ok(json!({"breakpoints": asked.iter().map(answer_for).collect::<Vec<_>>()}))
}

#[derive(Deserialize)]
pub struct OnLines {
    source: SourceName,
    breakpoints: Option<Vec<Wish>>,
    /// The older form of `breakpoints`.
    lines: Option<Vec<u32>>,
}

pub fn set_on_lines(server: &mut Server, arguments: OnLines) -> Result<Value> {
    let of_lines = arguments
        .lines
        .into_iter()
        .flatten()
        .map(|line| Wish { line: Some(line), ..Wish::default() });
    let wishes = &mut server.session.wishes;
    let asked = wishes.numbered(arguments.breakpoints.unwrap_or_else(|| of_lines.collect()));
    let source = arguments.source.normalized();
    wishes.on_lines.retain(|(other, _)| *other != source);
    wishes.on_lines.push((source, asked.clone()));
    answer(server, &asked)
}

#[derive(Deserialize)]
pub struct Listed {
    breakpoints: Vec<Wish>,
}

pub fn set_on_functions(server: &mut Server, arguments: Listed) -> Result<Value> {
    let asked = server.session.wishes.numbered(arguments.breakpoints);
    server.session.wishes.on_functions.clone_from(&asked);
    answer(server, &asked)
}

pub fn set_on_memory(server: &mut Server, arguments: Listed) -> Result<Value> {
    let asked = server.session.wishes.numbered(arguments.breakpoints);
    server.session.wishes.on_memory.clone_from(&asked);
    answer(server, &asked)
}

#[derive(Deserialize)]
pub struct Filters {
    filters: Vec<String>,
}

pub fn set_filters(server: &mut Server, Filters { filters }: Filters) -> Result<Value> {
    let mut answers = Vec::new();
    for filter in &filters {
        if FILTERS.iter().any(|(known, ..)| known == filter) {
            answers.push(json!({"verified": true}));
        } else {
            let why = format!("no fault is called `{filter}`");
            answers.push(json!({"verified": false, "message": why}));
        }
    }
    server.session.wishes.filters = Some(filters);
    apply(server);
    Ok(json!({"breakpoints": answers}))
}

/// A variable by its parent and its name, or else an expression.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Memory {
    pub variables_reference: Option<usize>,
    #[serde(alias = "expression")]
    pub name: Option<String>,
    pub frame_id: Option<usize>,
}

impl Memory {
    pub fn place(&self, run: &Run) -> Result<Place> {
        let debuggee = run.debugger.debuggee();
        let name = self.name.as_deref().unwrap_or_default();
        let variable = match self.variables_reference {
            Some(reference @ 1..) => {
                debuggee.child(run.node(reference)?, name).ok_or(format!("there is no `{name}`"))
            }
            _ if run.debugger.stop().is_none() => {
                return place_with_id(run, name).map_err(Error::msg);
            }
            _ => debuggee.evaluate(&run.frame(self.frame_id)?, name),
        };
        variable.and_then(|variable| debuggee.place_of(&variable)).map_err(Error::msg)
    }
}

/// Answers `dataBreakpointInfo`.
pub fn describe_memory(server: &mut Server, memory: Memory) -> Result<Value> {
    let (run, _) = server.launched()?;
    let place = match memory.place(run) {
        Ok(place) => place,
        Err(why) => return Ok(json!({"dataId": null, "description": why.to_string()})),
    };
    let name = place.name.clone();
    run.places.insert(name.clone(), place);
    Ok(json!({"dataId": name, "description": name, "accessTypes": ["write", "read", "readWrite"]}))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lines {
    source: SourceName,
    line: u32,
    end_line: Option<u32>,
}

/// Answers `breakpointLocations`.
pub fn locations(server: &mut Server, arguments: Lines) -> Result<Value> {
    let conventions = &server.session.client.conventions;
    let first = conventions.line_in(arguments.line);
    let last = arguments.end_line.map_or(first, |line| conventions.line_in(line));
    let mut lines = Vec::new();
    if let Some(run) = &mut server.run
        && let Some(which) = run.sources.identify(&arguments.source.normalized())
    {
        let asked = first..=last.min(first.saturating_add(MOST_LINES));
        lines.extend(
            asked.filter(|&line| place_on_line(run, which, line).is_ok_and(|it| it.line == line)),
        );
    }
    let locations = lines.into_iter().map(|line| json!({"line": conventions.line_out(line)}));
    Ok(json!({"breakpoints": locations.collect::<Vec<_>>()}))
}
