//! The commands that run and trace a document.

pub mod marks;
mod progress;
pub mod results;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use lsp_types::{NumberOrString, TextDocumentIdentifier, Url};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use spvasm_device::Control;
use spvasm_ide::config::Configs;
use spvasm_ide::run_comments::range;
use spvasm_run::data::Files;
use spvasm_run::{DEFAULT_TIMEOUT, Options, Prepared, Problem, Script};
use spvasm_semantics::{Encoding, Snapshot};
use tower_lsp::jsonrpc::Result;

use self::progress::Progress;
use super::server::{Session, background, failure, lock};
use super::{Server, settings};

/// The argument of `spvasm.run` and `spvasm.trace`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    uri: Url,
    entry: Option<String>,
    device: Option<Device>,
    invocation: Option<[u32; 3]>,
    work_done_token: Option<NumberOrString>,
}

type Device = NumberOrString;

/// Ends the child process when tower-lsp drops the request, as `$/cancelRequest` makes it do.
#[derive(Default)]
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// `spvasm.run`.
pub async fn run(server: &Server, request: Request) -> Result<Value> {
    dispatch(server, Request { invocation: None, ..request }).await
}

/// `spvasm.trace`.
pub async fn trace(server: &Server, request: Request) -> Result<Value> {
    dispatch(server, Request { invocation: request.invocation.or(Some([0; 3])), ..request }).await
}

/// A run works on a copy of the text, so that edits neither wait for it nor cancel it.
async fn dispatch(server: &Server, mut request: Request) -> Result<Value> {
    let uri = request.uri.clone();
    let (text, revision) =
        server.read_open(&uri, |file| Ok((file.text(), file.revision.clone()))).await?;
    let progress = Progress::begin(server, request.work_done_token.take());
    let stop = StopOnDrop::default();
    let worker = server.clone();
    let stopped = stop.0.clone();
    let stage = progress.reporter();
    let answer = background(move || {
        let session = worker.session();
        let (settings, config_error) =
            settings::resolve(&Configs::default(), &session, &request.uri);
        let file = spvasm_run::load(&text, settings);
        let control =
            Control { timeout: timeout(&session), cancelled: &|| stopped.load(Ordering::Relaxed) };
        let ran = config_error.map_or(Ok(()), |error| Err(error.to_string())).and_then(|()| {
            let prepared = prepare(&file, &request, &session)
                .map_err(|problems| describe(&file, &problems))?;
            stage("on the device");
            prepared.run(control).map_err(|problem| problem.message)
        });
        lock(&revision.marks).update(ran.as_ref().ok());
        Ok(match ran {
            Ok(report) => results::keep(&worker, request.uri, &file, report),
            Err(error) => results::of_failure(request.entry.as_deref(), &error),
        })
    });
    let answer = answer.await;
    server.diagnostics_changed(uri);
    server.refresh();
    progress.end().await;
    answer
}

fn timeout(session: &Session) -> Duration {
    let chosen = session.preferences.run.timeout.filter(|&seconds| seconds > 0.0);
    Duration::try_from_secs_f64(chosen.unwrap_or(DEFAULT_TIMEOUT)).unwrap_or(Duration::MAX)
}

fn prepare(
    file: &Snapshot,
    request: &Request,
    session: &Session,
) -> std::result::Result<Prepared, Vec<Problem>> {
    let module = spvasm_run::module_for(file, request.entry.as_deref());
    let device = request.device.as_ref().map(|device| match device {
        Device::Number(index) => index.to_string(),
        Device::String(name) => name.clone(),
    });
    let options = Options {
        // The lens of an entry point that is one step of a sequence runs the whole sequence.
        entry: request.entry.clone().filter(|entry| !Script::of(module).dispatches(entry)),
        device: device.or_else(|| session.preferences.run.device.clone()),
        trace: request.invocation,
        files: files(&request.uri, session),
        ..Options::default()
    };
    Prepared::new(module, &options)
}

/// Comments may read the workspace or, where the editor has none open, the document's own folder.
fn files(uri: &Url, session: &Session) -> Files {
    let path =
        Some(uri).filter(|uri| uri.scheme() == "file").and_then(|uri| uri.to_file_path().ok());
    let folder = path.and_then(|path| path.parent().map(PathBuf::from));
    let roots = if session.roots.is_empty() {
        Vec::from_iter(folder.clone())
    } else {
        session.roots.clone()
    };
    Files {
        base: folder.or_else(|| roots.first().cloned()).unwrap_or_default(),
        roots: Some(roots),
    }
}

fn describe(file: &Snapshot, problems: &[Problem]) -> String {
    let line = |problem: &Problem| match &problem.span {
        Some(span) => format!(
            "line {}: {problem}",
            file.position(range(span).start(), Encoding::Utf8).line + 1
        ),
        None => problem.to_string(),
    };
    problems.iter().take(10).map(line).collect::<Vec<_>>().join("\n")
}

/// The line of an expectation, and its text there.
fn expectation(file: &Snapshot, span: &spvasm_run::Span) -> Value {
    let text = file.slice(range(span));
    json!({"line": file.position(range(span).start(), Encoding::Utf8).line, "text": text.split(['\r', '\n']).next()})
}

/// `spvasm.expectations`.
pub async fn expectations(
    server: &Server,
    document: TextDocumentIdentifier,
) -> Result<Option<Vec<Value>>> {
    let found = server.read(&document.uri, |file| {
        let scripts: Vec<_> = file.modules().map(Script::of).collect();
        Ok(scripts
            .iter()
            .flat_map(Script::expectations)
            .map(|it| expectation(file, &it.span))
            .collect())
    });
    found.await
}

/// `spvasm.devices`.
pub async fn devices(server: &Server, _: IgnoredAny) -> Result<Vec<spvasm_device::DeviceInfo>> {
    let timeout = timeout(&server.session());
    background(move || {
        spvasm_device::devices(Control { timeout, cancelled: &|| false }).map_err(failure)
    })
    .await
}

/// `spvasm.clearTrace`.
pub async fn clear_trace(server: &Server, document: TextDocumentIdentifier) -> Result<()> {
    let cleared = server.read(&document.uri, |file| Ok(lock(&file.revision.marks).trace.take()));
    if cleared.await?.flatten().is_some() {
        server.refresh();
    }
    Ok(())
}
