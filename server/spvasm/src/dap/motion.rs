//! The requests that move the run, or that change how it is looked at.

use anyhow::{Context, Error, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use spvasm_debugger::{Debugger, StepKind, View};

use super::breakpoints::Memory;
use super::server::Server;
use super::{arguments, events};

/// Begins a motion that a request of the protocol's own asks for.
fn begin(
    server: &mut Server,
    motion: impl FnOnce(&mut Debugger) -> Result<(), String>,
) -> Result<Value> {
    let (run, _) = server.launched()?;
    motion(&mut run.debugger).map_err(Error::msg)?;
    // Helix cannot read the answer to a step if it has a body.
    Ok(Value::Null)
}

/// Begins a motion that the client does not expect.
pub fn announce(
    server: &mut Server,
    motion: impl FnOnce(&mut Debugger) -> Result<(), String>,
) -> Result<Value> {
    let answer = begin(server, motion)?;
    let (run, client) = server.launched()?;
    events::continued(run, client);
    Ok(answer)
}

pub fn configuration_done(server: &mut Server, _: IgnoredAny) -> Result<Value> {
    server.session.is_configured = true;
    Ok(json!({}))
}

pub fn resume(server: &mut Server, _: IgnoredAny) -> Result<Value> {
    begin(server, |debugger| if debugger.is_running() { Ok(()) } else { debugger.resume() })?;
    Ok(json!({"allThreadsContinued": true}))
}

pub fn reverse(server: &mut Server, _: IgnoredAny) -> Result<Value> {
    begin(server, |debugger| debugger.reverse())
}

pub fn pause(server: &mut Server, _: IgnoredAny) -> Result<Value> {
    server.launched()?.0.debugger.pause();
    Ok(json!({}))
}

pub fn terminate(server: &mut Server, _: IgnoredAny) -> Result<Value> {
    server.run = None;
    server.session.client.event("terminated", json!({}));
    Ok(json!({}))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    thread_id: u64,
    granularity: Option<String>,
}

pub fn step(server: &mut Server, arguments: Step, kind: StepKind) -> Result<Value> {
    let invocation = server.launched()?.0.invocation(arguments.thread_id)?;
    let is_by_instruction = arguments.granularity.as_deref() == Some("instruction");
    begin(server, |debugger| {
        let view = if is_by_instruction { View::Assembly } else { debugger.view() };
        debugger.step(invocation, kind, view)
    })
}

#[derive(Deserialize)]
pub struct Focus {
    pub invocation: Value,
}

/// `spvasm/focus`.
pub fn focus(server: &mut Server, arguments: Focus) -> Result<Value> {
    let invocation = arguments::invocation(&arguments.invocation)?;
    announce(server, |debugger| debugger.set_focus(invocation))
}

/// `spvasm/who`. A path that has no value in the frame may have one in an `expect` statement.
pub fn who(server: &mut Server, memory: Memory) -> Result<Value> {
    let (run, _) = server.launched()?;
    let Some(path) = memory.name.clone().filter(|name| !name.trim().is_empty()) else {
        let wrong = run.debugger.wrong_value().cloned();
        let wrong = wrong.context("no expectation has failed; name a place")?;
        return announce(server, |debugger| debugger.find_writer_of_value(&wrong));
    };
    match memory.place(run) {
        Ok(place) => announce(server, |debugger| debugger.find_writer(place)),
        Err(why) => {
            announce(server, |debugger| debugger.find_writer_of_path(&path)).map_err(|_| why)
        }
    }
}

/// `spvasm/other`.
pub fn other(server: &mut Server, _: IgnoredAny) -> Result<Value> {
    announce(server, |debugger| debugger.find_other_party())
}

#[derive(Deserialize)]
pub struct ChosenView {
    pub view: Option<String>,
}

/// `spvasm/view`.
pub fn view(server: &mut Server, arguments: ChosenView) -> Result<Value> {
    let (run, client) = server.launched()?;
    let view = match (arguments.view, run.debugger.view()) {
        (Some(name), _) => arguments::view(&name)?,
        (None, View::Assembly) => View::Source,
        (None, View::Source) => View::Assembly,
    };
    let has_lines = !run.debugger.debuggee().code().files().is_empty();
    ensure!(
        view == View::Assembly || !has_lines || run.sources.has_source(),
        "the module embeds no source, and its source files are not in the workspace"
    );
    run.debugger.set_view(view).map_err(Error::msg)?;
    if run.debugger.stop().is_some() {
        events::continued(run, client);
        events::stopped(run, client);
    }
    Ok(json!({"view": arguments::view_name(view)}))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChosenStops {
    pub stop_for: String,
}

/// `spvasm/stopFor`.
pub fn stop_for(server: &mut Server, arguments: ChosenStops) -> Result<Value> {
    let (run, client) = server.launched()?;
    run.debugger.set_stop_for(arguments::stop_for(&arguments.stop_for)?);
    client.event("spvasm/state", events::state(run));
    Ok(json!({}))
}

/// `spvasm/state`.
pub fn state(server: &mut Server, _: IgnoredAny) -> Result<Value> {
    Ok(events::state(server.launched()?.0))
}
