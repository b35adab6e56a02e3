//! Tells the client what the run does.

use serde_json::{Value, json};
use spvasm_debugger::{Event, FAILED_EXPECTATION, Note, NoteKind, Reason, Stop};
use spvasm_job::Stage;

use super::arguments::{stop_for_name, view_name};
use super::client::Client;
use super::server::Run;

pub fn tell(run: &mut Run, client: &mut Client, event: Event) {
    match event {
        Event::Note(note) => print(run, client, note),
        Event::Stopped => stopped(run, client),
        Event::Ended { has_passed } => {
            client.event("exited", json!({"exitCode": u8::from(!has_passed)}));
            client.event("terminated", json!({}));
        }
    }
}

fn print(run: &Run, client: &mut Client, note: Note) {
    let mut body = match note.span {
        Some(span) => run.sources.locate(span.start, &client.conventions),
        None => json!({}),
    };
    body["output"] = format!("{}\n", note.text).into();
    body["category"] = match note.kind {
        NoteKind::Printed => "stdout".into(),
        NoteKind::Remark => "console".into(),
        NoteKind::Complaint => "stderr".into(),
    };
    client.event("output", body);
}

/// A line of the debugger's own, for the console.
pub fn remark(client: &mut Client, text: &str) {
    client.event("output", json!({"category": "console", "output": format!("{text}\n")}));
}

/// The code of the fault or the failure that a stop is for.
pub fn exception_id(stop: &Stop) -> Option<&'static str> {
    match &stop.reason {
        Reason::Fault(caught) => Some(caught.fault.code),
        Reason::Expectation(_) => Some(FAILED_EXPECTATION),
        _ => None,
    }
}

/// Says where the run stands. The client then asks for frames and variables anew.
pub fn stopped(run: &mut Run, client: &mut Client) {
    run.frames.clear();
    run.nodes.clear();
    let Some(stop) = run.debugger.stop() else { return };
    let (reason, ids) = match &stop.reason {
        Reason::Entry => ("entry", None),
        Reason::Step => ("step", None),
        Reason::Pause => ("pause", None),
        Reason::Breakpoint { ids, view: Some(_) } => ("breakpoint", Some(ids.clone())),
        Reason::Breakpoint { ids, view: None } => ("function breakpoint", Some(ids.clone())),
        Reason::Access { id, .. } => ("data breakpoint", id.map(|id| vec![id])),
        Reason::Fault(_) | Reason::Expectation(_) => ("exception", None),
    };
    client.event("spvasm/state", state(run));
    let body = json!({
        "reason": reason,
        "threadId": run.thread_id(stop.invocation),
        "allThreadsStopped": true,
        "description": exception_id(stop).map(|id| format!("Paused on {id}")),
        "text": stop.description,
        "hitBreakpointIds": ids,
    });
    if client.conventions.misses_next_stop() {
        client.event("stopped", body.clone());
    }
    client.event("stopped", body);
}

/// Says that the run moves, though the client has not asked for that by a request of the protocol's
/// own.
pub fn continued(run: &Run, client: &mut Client) {
    let thread = run.thread_id(run.debugger.focus());
    client.event("continued", json!({"threadId": thread, "allThreadsContinued": true}));
}

/// What an editor needs for its own commands and its status bar.
pub fn state(run: &Run) -> Value {
    let debugger = &run.debugger;
    let debuggee = debugger.debuggee();
    let stage = match debuggee.stage() {
        Stage::Compute => "compute",
        Stage::Kernel(_) => "kernel",
        Stage::Fragment(_) => "fragment",
        Stage::Vertex(_) => "vertex",
    };
    let reason = debugger.stop().map(|stop| &stop.reason);
    json!({
        "focus": debugger.focus(),
        "focusName": debuggee.name_of(debugger.focus()),
        "stopFor": stop_for_name(debugger.stop_for()),
        "view": view_name(debugger.view()),
        "hasSource": run.sources.has_source(),
        "stage": stage,
        "extent": debuggee.extent(),
        "isRace": matches!(reason, Some(Reason::Fault(caught)) if caught.earlier.is_some()),
        "failedPlace": debugger.wrong_value().map(|wrong| &wrong.path),
        "steps": debuggee.moment(),
        "checkpointBytes": debuggee.checkpoint_bytes(),
    })
}
