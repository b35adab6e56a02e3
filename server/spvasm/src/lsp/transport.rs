//! Drives tower-lsp's service. Its own transport runs all handlers in one task, and ends at the first bad message.

use std::future::{pending, poll_fn};
use std::io::{self, BufRead, Write};
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use tokio::runtime::{Builder, Handle};
use tower_lsp::jsonrpc::{Request, Response};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use super::errors::panicked;
use super::server::Server;
use super::threads::lock;
use super::wire::{self, Incoming};
use crate::project::STACK_SIZE;

/// How long requests that are still open when the input ends have to answer, and then to stop.
const LAST_ANSWERS: Duration = Duration::from_millis(500);

/// Starts the one thread that waits for workers and writes. The reader never writes, so a client that sends a burst
/// before it reads cannot block both sides.
fn start_runtime() -> io::Result<Handle> {
    let runtime =
        Builder::new_current_thread().enable_time().thread_stack_size(STACK_SIZE).build()?;
    let handle = runtime.handle().clone();
    std::thread::Builder::new()
        .name("writer".into())
        .spawn(move || runtime.block_on(pending::<()>()))?;
    Ok(handle)
}

/// The reply to a message. A panic fails this message alone.
fn answer(
    service: &mut LspService<Server>,
    request: Request,
) -> impl Future<Output = Option<Response>> + use<> {
    let id = request.id().cloned();
    let method = request.method().to_owned();
    let client = service.inner().client.clone();
    let handled = AssertUnwindSafe(service.call(request)).catch_unwind();
    async move {
        let error = match handled.await {
            Ok(response) => return response.ok().flatten(),
            Err(payload) => panicked(&*payload),
        };
        client
            .log_message(lsp_types::MessageType::ERROR, format!("{method}: {}", error.message))
            .await;
        id.map(|id| Response::from_error(id, error))
    }
}

/// Serves until `exit` or the end of the input. It tells whether the client asked for a shutdown first.
pub fn serve(
    mut service: LspService<Server>,
    socket: ClientSocket,
    mut input: impl BufRead,
    output: impl Write + Send + 'static,
) -> io::Result<bool> {
    let runtime = start_runtime()?;
    let output = Arc::new(Mutex::new(output));
    let _entered = runtime.enter();
    let (mut calls, mut answers) = socket.split();
    let sink = output.clone();
    runtime.spawn(async move {
        while let Some(call) = calls.next().await {
            _ = wire::write(&mut *lock(&sink), &call);
        }
    });
    // Each open request holds a sender, so the channel closes when the last is answered.
    let (open, all_answered) = std::sync::mpsc::channel::<()>();
    let mut was_shut_down = false;
    while let Some(message) = wire::read(&mut input) {
        let mut reply = match message {
            Incoming::Answer(response) => {
                answers.send(response).now_or_never();
                continue;
            }
            Incoming::Broken(response) => async { Some(response) }.boxed(),
            Incoming::Call(request) if request.method() == "exit" => break,
            Incoming::Call(request) => {
                was_shut_down |= request.method() == "shutdown";
                poll_fn(|context| service.poll_ready(context)).now_or_never();
                answer(&mut service, request).boxed()
            }
        };
        match (&mut reply).now_or_never() {
            Some(None) => continue,
            Some(ready) => reply = async { ready }.boxed(),
            None => {}
        }
        let output = output.clone();
        let open = open.clone();
        runtime.spawn(async move {
            if let Some(response) = reply.await {
                // A client that no longer reads has gone, and the input ends too.
                _ = wire::write(&mut *lock(&output), &response);
            }
            drop(open);
        });
    }
    drop(open);
    _ = all_answered.recv_timeout(LAST_ANSWERS);
    // tower-lsp cancels what is still open, which ends any child process.
    service.call(Request::build("exit").finish()).now_or_never();
    _ = all_answered.recv_timeout(LAST_ANSWERS);
    // The process ends next, and freeing a large document would only delay that.
    std::mem::forget(service);
    Ok(was_shut_down)
}

#[test]
fn a_panic_fails_its_request_alone_and_is_logged() {
    use serde_json::{Value, json};

    async fn on_reader(_: &Server) -> tower_lsp::jsonrpc::Result<()> {
        panic!("on the reader")
    }
    async fn on_worker(server: &Server) -> tower_lsp::jsonrpc::Result<()> {
        server.read_open(&"untitled:a".parse().unwrap(), |_| panic!("on a worker")).await
    }
    let document = json!({"uri": "untitled:a", "languageId": "spirv", "version": 0, "text": "%a = OpTypeVoid"});
    let messages = [
        json!({"id": 0, "method": "initialize", "params": {"capabilities": {}}}),
        json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}),
        json!({"id": 1, "method": "reader"}),
        json!({"id": 2, "method": "worker"}),
        json!({"id": 3, "method": "textDocument/documentSymbol", "params": {"textDocument": document}}),
    ];
    let (input, mut to_server) = io::pipe().unwrap();
    let (from_server, output) = io::pipe().unwrap();
    messages.iter().for_each(|message| wire::write(&mut to_server, message).unwrap());
    let builder = LspService::build(Server::new)
        .custom_method("reader", on_reader)
        .custom_method("worker", on_worker);
    let (service, socket) = builder.finish();
    std::thread::spawn(|| serve(service, socket, io::BufReader::new(input), output));
    let mut from_server = io::BufReader::new(from_server);
    let seen =
        std::iter::from_fn(|| wire::read(&mut from_server)).filter_map(|message| match message {
            Incoming::Call(call) => {
                call.params()?.get("message").and_then(Value::as_str).map(str::to_owned)
            }
            Incoming::Answer(it) | Incoming::Broken(it) => {
                Some(format!("{} {:?}", it.id(), it.error().map(|it| it.code)))
            }
        });
    let mut seen: Vec<_> = seen.take(6).collect();
    seen.sort();
    assert_eq!(seen[..4], ["0 None", "1 Some(InternalError)", "2 Some(InternalError)", "3 None"]);
    assert_eq!(
        seen[4..],
        ["reader: a bug in spvasm: on the reader", "worker: a bug in spvasm: on a worker"]
    );
}
