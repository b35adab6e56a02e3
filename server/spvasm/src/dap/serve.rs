//! The adapter's life: requests before a launch, and then one run after another.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow};
use serde_json::{Value, json};
use spvasm_debugger::{Debuggee, Debugger, StopFor, View};

use super::arguments::{self, Launch};
use super::client::{Client, Request};
use super::router::{self, typed};
use super::server::{Run, Server, Session};
use super::sources::Sources;
use super::text::Text;
use super::{breakpoints, events, program};

/// How long a run moves before the next look at the requests.
const TURN: Duration = Duration::from_millis(10);

/// A request that begins a run, with its arguments.
struct Launching {
    request: Request,
    launch: Launch,
}

pub fn serve(client: Client) {
    let mut session = Session { client, wishes: Default::default(), is_configured: false };
    let mut next = answer_requests(&mut Server { session: &mut session, run: None }, None);
    while let Some(Launching { request, launch }) = next {
        next = match guarded(|| debug(&mut session, &request, &launch)) {
            Ok(next) => next,
            Err(why) => {
                session.client.respond(&request, Err(why));
                if request.command == "restart" {
                    session.client.event("terminated", json!({}));
                }
                answer_requests(&mut Server { session: &mut session, run: None }, Some(&launch))
            }
        };
    }
    _ = session.client.flush();
}

/// A panic fails only what caused it.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    outcome.unwrap_or_else(|_| Err(anyhow!("a bug in spvasm, which its standard error describes")))
}

/// Launches a module, and serves it until another is launched or the client leaves.
fn debug(session: &mut Session, request: &Request, launch: &Launch) -> Result<Option<Launching>> {
    let text = Text::read(launch)?;
    let module = program::module(launch, &text);
    let prepared = program::prepare(launch, &text, module)?;
    let line_at = |offset| text.position(offset).line + 1;
    let debuggee = Debuggee::new(module, &prepared, launch.checkpoint_bytes(), &line_at)
        .map_err(|problem| program::refusal(&text, &[problem]))?;
    let sources = Sources::new(launch, &text, module, debuggee.code().files());
    let focus = launch.invocation.as_ref().map_or(Ok([0; 3]), arguments::invocation)?;
    let stop_for = launch.stop_for.as_deref().map_or(Ok(StopFor::Focus), arguments::stop_for)?;
    let view = launch.view.as_deref().map(arguments::view).transpose()?;
    let run = Run {
        debugger: Debugger::new(debuggee, focus, stop_for, launch.timeout()).map_err(Error::msg)?,
        text: &text,
        sources,
        start: Some(program::start(launch, &text)?),
        frames: Default::default(),
        nodes: Default::default(),
        places: Default::default(),
    };

    let mut server = Server { session, run: Some(run) };
    for breakpoint in breakpoints::apply(&mut server) {
        let body = json!({"reason": "changed", "breakpoint": breakpoint});
        server.session.client.event("breakpoint", body);
    }
    let (run, client) = server.launched()?;
    for note in text.hosted.iter().flat_map(|hosted| &hosted.note).chain(&prepared.plan().notes) {
        events::remark(client, &format!("note: {note}"));
    }
    choose_view(run, client, view)?;
    client.event("spvasm/state", events::state(run));
    if request.command == "restart" {
        events::continued(run, client);
    }
    client.respond(request, Ok(json!({})));
    Ok(answer_requests(&mut server, Some(launch)))
}

/// Who debugs a binary has most likely never seen its assembly.
fn choose_view(run: &mut Run, client: &mut Client, asked: Option<View>) -> Result<()> {
    let wants_source = asked.map_or(run.text.runnable.is_binary(), |view| view == View::Source);
    if wants_source && run.sources.has_source() {
        run.debugger.set_view(View::Source).map_err(Error::msg)?;
    } else if asked == Some(View::Source) {
        events::remark(
            client,
            "note: no source of the module can be shown, so this is its assembly",
        );
    }
    Ok(())
}

/// Answers requests, and moves the run between them. It ends at one that launches, or when the
/// client leaves.
fn answer_requests(server: &mut Server, last_launch: Option<&Launch>) -> Option<Launching> {
    loop {
        if let Err(why) = guarded(|| move_run(server)) {
            server.run = None;
            events::remark(&mut server.session.client, &why.to_string());
            server.session.client.event("terminated", json!({}));
        }
        let is_running = server.run.as_ref().is_some_and(|run| run.debugger.is_running());
        let Some(mut request) = server.session.client.next_request(!is_running).ok()? else {
            continue;
        };
        let arguments =
            std::mem::replace(&mut request.arguments, Ok(Value::Null)).map_err(Error::msg);
        let outcome = match request.command.as_str() {
            "disconnect" => {
                server.session.client.respond(&request, Ok(json!({})));
                return None;
            }
            "launch" | "restart" => match launch_of(&request.command, arguments, last_launch) {
                Ok(launch) => return Some(Launching { request, launch }),
                Err(why) => Err(why),
            },
            command => guarded(|| router::answer(server, command, arguments?)),
        };
        server.session.client.respond(&request, outcome);
    }
}

fn launch_of(
    command: &str,
    arguments: Result<Value>,
    last_launch: Option<&Launch>,
) -> Result<Launch> {
    let arguments = arguments?;
    if command == "launch" {
        return typed(arguments);
    }
    match arguments.get("arguments").filter(|newest| newest.get("program").is_some()) {
        Some(newest) => typed(newest.clone()),
        None => last_launch.cloned().context("no module has been launched"),
    }
}

fn move_run(server: &mut Server) -> Result<()> {
    let Some(run) = &mut server.run else { return Ok(()) };
    if server.session.is_configured
        && let Some(start) = run.start.take()
    {
        run.debugger.start(start);
    }
    let began = Instant::now();
    while run.debugger.is_running() && began.elapsed() < TURN {
        for event in run.debugger.advance() {
            events::tell(run, &mut server.session.client, event);
        }
    }
    Ok(())
}
