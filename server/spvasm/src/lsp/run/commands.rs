//! The commands that run and trace a document.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use lsp_types::{MessageType, NumberOrString, TextDocumentIdentifier, Url};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use spvasm_device::DeviceInfo;
use spvasm_ide::config::Configs;
use spvasm_ide::run_comments::range;
use spvasm_job::Control;
use spvasm_run::{DEFAULT_TIMEOUT, Options, Prepared, Report};
use spvasm_script::data::Files;
use spvasm_script::{Problem, Script};
use spvasm_semantics::{Encoding, Module};
use tower_lsp::jsonrpc;

use super::progress::{Progress, Stages};
use super::record::{self, Recording};
use super::results::{self, Text};
use super::{binary, message};
use crate::lsp::edits;
use crate::lsp::errors::failure;
use crate::lsp::file::{File, Revision};
use crate::lsp::hosts::aim::Aim;
use crate::lsp::hosts::amber;
use crate::lsp::hosts::open::OpenHost;
use crate::lsp::hosts::view::View;
use crate::lsp::server::Server;
use crate::lsp::session::Session;
use crate::lsp::settings::{self, Resolved};
use crate::lsp::threads::{background, lock};
use crate::project::runnable::Runnable;

/// The most problems in the message of a run that did not happen.
const MOST_PROBLEMS: usize = 10;

/// The argument of `spvasm.run` and `spvasm.trace`.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    uri: Url,
    /// In a host file, the index of the region.
    region: Option<usize>,
    /// The binary that the document is a view of.
    binary: Option<Url>,
    /// Whether the buffers are kept for `spvasm.rows`, in place of the last run's. The default is
    /// yes.
    keep: Option<bool>,
    /// Whether the results become the expectations.
    #[serde(skip)]
    records: bool,
    /// The only turn to record.
    #[serde(skip)]
    turn: Option<usize>,
    entry: Option<String>,
    device: Option<NumberOrString>,
    invocation: Option<[u32; 3]>,
    work_done_token: Option<NumberOrString>,
}

/// Ends the child process when tower-lsp drops the request, as `$/cancelRequest` makes it do.
#[derive(Default)]
struct StopOnDrop {
    is_stopped: Arc<AtomicBool>,
}

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

/// `spvasm.run`.
pub async fn run(server: &Server, mut request: Request) -> jsonrpc::Result<Value> {
    request.invocation = None;
    dispatch(server, request).await
}

/// `spvasm.trace`.
pub async fn trace(server: &Server, mut request: Request) -> jsonrpc::Result<Value> {
    request.invocation = Some(request.invocation.unwrap_or([0, 0, 0]));
    dispatch(server, request).await
}

/// Repeats the request of a trace, to record one turn.
pub async fn trace_turn(server: &Server, request: Value, turn: usize) -> jsonrpc::Result<()> {
    let request: Request = serde_json::from_value(request).map_err(failure)?;
    let answer = dispatch(server, Request { turn: Some(turn), ..request }).await?;
    match answer["error"].as_str() {
        Some(error) => Err(failure(error)),
        None => Ok(()),
    }
}

/// `spvasm.record`.
pub async fn record(server: &Server, mut request: Request) -> jsonrpc::Result<Value> {
    request.invocation = None;
    request.records = true;
    let uri = request.uri.clone();
    let version = || server.read(&uri, |file| Ok(file.revision.version));
    let before = version().await?;
    let mut answer = dispatch(server, request).await?;
    let Ok(Recording { count, edits }) = serde_json::from_value(answer["recording"].take()) else {
        return Err(failure(answer["error"].as_str().unwrap_or("nothing was recorded")));
    };
    if let Some(before) = before
        && !edits.is_empty()
    {
        if version().await? != Some(before) {
            return Err(failure("the file changed during the run; record again"));
        }
        edits::apply(server, edits::versioned_edit(&server.session(), &uri, before, edits)).await?;
    }
    Ok(json!({"recorded": count}))
}

/// A binary, with the marks of its view if the client has one open.
async fn copy_binary(server: &Server, uri: &Url, binary: Url) -> jsonrpc::Result<Copied> {
    let view = server.read(uri, |file| Ok((file.text(), file.revision.clone()))).await?;
    let (text, revision) = if binary == *uri { (None, None) } else { view.unzip() };
    let session = server.session();
    let runnable = background(move || binary::read(&binary, text, &session)).await?;
    Ok(Copied { runnable, revision: revision.unwrap_or_default(), view: None })
}

async fn dispatch(server: &Server, mut request: Request) -> jsonrpc::Result<Value> {
    let uri = request.uri.clone();
    if binary::path_of(&uri).is_some() {
        request.binary = Some(uri.clone());
    }
    let token = request.work_done_token.take();
    let asked = json!(request);
    let subject = match server.host(&uri).filter(|host| host.file.host().is_amber()) {
        Some(script) => Subject::Script(script),
        None if let Some(binary) = request.binary.clone() => {
            // Settings and files are looked for beside the binary.
            request.uri = binary.clone();
            Subject::Module(Box::new(copy_binary(server, &uri, binary).await?))
        }
        None => {
            let aim = request.region.map_or(Aim::Module, Aim::Region);
            let copied = server.read_at(&uri, aim, |file| Ok(Copied::of(file))).await?;
            Subject::Module(Box::new(copied.ok_or_else(|| server.nothing_in(&uri))?))
        }
    };
    let progress = Progress::begin(server, token);
    let stop = StopOnDrop::default();
    let run = Run {
        server: server.clone(),
        request,
        asked,
        subject,
        stages: progress.stages(),
        is_stopped: stop.is_stopped.clone(),
    };
    let answer = background(move || Ok(run.answer())).await;
    server.diagnostics_changed(uri);
    server.refresh();
    progress.end().await;
    answer
}

/// A module as it was when its run began.
struct Copied {
    runnable: Runnable,
    /// The version of the document that has this text.
    revision: Arc<Revision>,
    view: Option<View>,
}

impl Copied {
    fn of(file: &File) -> Copied {
        let path = path_of(&file.uri).unwrap_or_default();
        let runnable = Runnable::of_text(&path, file.text());
        Copied { runnable, revision: file.revision.clone(), view: file.view.clone() }
    }

    fn mark_turn(&self, outcome: Result<Report, String>) -> Value {
        match outcome {
            Ok(report) => {
                lock(&self.revision.marks).one_turn = report.trace.map(Arc::new);
                Value::Null
            }
            Err(error) => results::of_failure(None, &error),
        }
    }

    fn mark(&self, report: Option<&Report>) {
        let mut marks = lock(&self.revision.marks);
        marks.update(report);
        // A binary's statements are not in its view.
        if self.runnable.is_binary() {
            let end = self.runnable.statements.start;
            marks.failures.retain(|failure| usize::from(failure.range.start()) < end);
        }
    }
}

enum Subject {
    Module(Box<Copied>),
    Script(OpenHost),
}

/// One run. It works on a copy of the text, so that edits neither wait for it nor cancel it.
struct Run {
    server: Server,
    request: Request,
    /// The request as the client made it.
    asked: Value,
    subject: Subject,
    stages: Stages,
    is_stopped: Arc<AtomicBool>,
}

impl Run {
    fn answer(self) -> Value {
        let session = self.server.session();
        let cancelled = || self.is_stopped.load(Ordering::Relaxed);
        let control = Control { timeout: timeout(&session), cancelled: &cancelled };
        match &self.subject {
            Subject::Module(copied) => self.run_module(copied, &session, control),
            Subject::Script(script) => self.run_script(script, &session, control),
        }
    }

    fn run_script(&self, script: &OpenHost, session: &Session, control: Control) -> Value {
        self.stages.begin("on the device");
        let ran = amber::run(script, options(&self.request, session), control, session.encoding);
        let answer = ran.unwrap_or_else(|why| {
            let mut failure = results::of_failure(None, &why.message);
            failure["unsupported"] = why.is_unsupported.into();
            failure
        });
        if !session.abilities.shows_runs {
            let kind = if answer["ok"] == true { MessageType::INFO } else { MessageType::ERROR };
            self.server.tell(kind, answer["summary"].as_str().unwrap_or_default().to_owned());
        }
        answer
    }

    fn run_module(&self, copied: &Copied, session: &Session, control: Control) -> Value {
        let Resolved { settings, config_error } =
            settings::resolve(&Configs::default(), session, &self.request.uri);
        let view = copied.view.as_ref();
        let settings = view.map_or(settings, |view| view.settings.clone());
        let document = spvasm_run::load(&copied.runnable.text, settings);
        let file = Text { snapshot: &document, view, encoding: session.encoding };
        let outcome = match config_error {
            Some(error) => Err(error.to_string()),
            None => self.execute(file, &copied.runnable, session, control),
        };
        if self.request.records {
            return self.record(outcome, file, &copied.runnable);
        }
        if self.request.turn.is_some() {
            return copied.mark_turn(outcome);
        }
        copied.mark(outcome.as_ref().ok());
        if outcome.as_ref().is_ok_and(|report| report.trace.is_some()) {
            lock(&copied.revision.marks).trace_request = Some(self.asked.clone());
        }
        message::show(&self.server, outcome.as_ref());
        let report = match outcome {
            Ok(report) => Arc::new(report),
            Err(error) => return results::of_failure(self.request.entry.as_deref(), &error),
        };
        let id = match self.request.keep {
            Some(false) => 0,
            _ => lock(&self.server.runs).keep(self.request.uri.clone(), report.clone()),
        };
        let mut answer = results::of_report(id, &report, file);
        if copied.runnable.is_binary() {
            binary::place_expectations(&mut answer, &copied.runnable);
        }
        answer
    }

    fn record(&self, outcome: Result<Report, String>, file: Text, runnable: &Runnable) -> Value {
        let module = spvasm_run::module_for(file.snapshot, self.request.entry.as_deref());
        let recording = outcome.and_then(|report| {
            record::write(runnable, file, module, &report).map_err(|why| format!("{why:#}"))
        });
        match recording {
            Ok(recording) => json!({"recording": recording}),
            Err(error) => results::of_failure(None, &error),
        }
    }

    fn execute(
        &self,
        file: Text,
        runnable: &Runnable,
        session: &Session,
        control: Control,
    ) -> Result<Report, String> {
        let module = spvasm_run::module_for(file.snapshot, self.request.entry.as_deref());
        let options =
            Options { entry: entry(module, &self.request), ..options(&self.request, session) };
        let prepared = Prepared::with_turn(module, &options, self.request.turn)
            .map_err(|problems| describe(file, runnable, &problems))?;
        self.stages.begin("on the device");
        let progress = prepared.progress();
        let told = AtomicU32::new(0);
        let tell_progress = || {
            let percent = (progress.get().unwrap_or(0.0) * 100.0) as u32;
            if told.swap(percent, Ordering::Relaxed) != percent {
                self.stages.begin(&format!("on the simulator, {percent}%"));
            }
            (control.cancelled)()
        };
        prepared
            .run(Control { cancelled: &tell_progress, ..control })
            .map_err(|problem| problem.message)
    }
}

fn timeout(session: &Session) -> Duration {
    let seconds = match session.preferences.run.timeout {
        Some(seconds) if seconds > 0.0 => seconds,
        _ => DEFAULT_TIMEOUT,
    };
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

/// The lens of an entry point that is one step of a sequence runs the whole sequence.
fn entry(module: Module, request: &Request) -> Option<String> {
    match &request.entry {
        Some(entry) if Script::of(module).dispatches(entry) => None,
        entry => entry.clone(),
    }
}

fn options(request: &Request, session: &Session) -> Options {
    let device = match &request.device {
        Some(NumberOrString::Number(index)) => Some(index.to_string()),
        Some(NumberOrString::String(name)) => Some(name.clone()),
        None => session.preferences.run.device.clone(),
    };
    let files = files(&request.uri, session);
    Options { device, trace: request.invocation, files, ..Options::default() }
}

/// Comments may read the workspace or, where the editor has none open, the document's own folder.
fn files(uri: &Url, session: &Session) -> Files {
    let folder = folder_of(uri);
    let mut roots = session.roots.clone();
    if roots.is_empty() {
        roots.extend(folder.clone());
    }
    let base = folder.or_else(|| roots.first().cloned()).unwrap_or_default();
    Files { base, roots: Some(roots) }
}

fn path_of(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() == "file" { uri.to_file_path().ok() } else { None }
}

fn folder_of(uri: &Url) -> Option<PathBuf> {
    path_of(uri)?.parent().map(Path::to_owned)
}

fn describe(file: Text, runnable: &Runnable, problems: &[Problem]) -> String {
    let statements = &runnable.statements;
    let mut lines = Vec::new();
    for problem in problems.iter().take(MOST_PROBLEMS) {
        let Some(span) = &problem.span else {
            lines.push(problem.to_string());
            continue;
        };
        let line = results::line_of(file, span) + 1;
        if runnable.is_binary() && span.start >= statements.start {
            let line = line - binary::first_statement_line(runnable);
            lines.push(format!("{}:{line}: {problem}", statements.path.display()));
        } else {
            lines.push(format!("line {line}: {problem}"));
        }
    }
    lines.join("\n")
}

/// `spvasm.expectations`.
pub async fn expectations(
    server: &Server,
    document: TextDocumentIdentifier,
) -> jsonrpc::Result<Option<Vec<Value>>> {
    if let Some(script) = server.host(&document.uri).filter(|host| host.file.host().is_amber()) {
        return background(move || Ok(Some(amber::expectations(&script.file)))).await;
    }
    server.read(&document.uri, |file| Ok(list_expectations(file))).await
}

fn list_expectations(file: &File) -> Vec<Value> {
    let text = Text { snapshot: file, view: file.view.as_ref(), encoding: file.session.encoding };
    let mut spans = Vec::new();
    for module in file.modules() {
        let script = Script::of(module);
        spans.extend(script.expectations().map(|statement| statement.span.clone()));
        // A statement that cannot be read may be a misspelt expectation, whose test must fail.
        for span in script.problems.iter().filter_map(|problem| problem.span.as_ref()) {
            let line = file.position(range(span).start(), Encoding::Utf8).line;
            spans.push(file.line_range(line).into());
        }
    }
    spans.sort_by_key(|span| span.start);
    spans.dedup();
    spans.iter().map(|span| results::expectation(text, span)).collect()
}

/// `spvasm.devices`.
pub async fn devices(server: &Server, _: IgnoredAny) -> jsonrpc::Result<Vec<DeviceInfo>> {
    let timeout = timeout(&server.session());
    let list = move || {
        let control = Control { timeout, cancelled: &|| false };
        spvasm_device::devices(control).map_err(failure)
    };
    background(list).await
}

/// `spvasm.clearTrace`.
pub async fn clear_trace(server: &Server, document: TextDocumentIdentifier) -> jsonrpc::Result<()> {
    let revisions = match server.host(&document.uri) {
        Some(host) => host.revision.of_regions(),
        None => Vec::from_iter(server.read(&document.uri, |file| Ok(file.revision.clone())).await?),
    };
    for revision in revisions {
        let cleared = lock(&revision.marks).trace.take();
        if cleared.is_some() {
            server.refresh();
        }
    }
    Ok(())
}
