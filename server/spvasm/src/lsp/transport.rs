//! Drives tower-lsp's service. Its own transport runs all handlers in one task, and ends at the
//! first bad message.

use std::future::{pending, poll_fn, ready};
use std::io::{self, BufRead, Write};
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use futures::future::BoxFuture;
use futures::{FutureExt, SinkExt, StreamExt};
use lsp_types::MessageType;
use serde::Serialize;
use tokio::runtime::{Builder, Handle};
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use super::errors::panicked;
use super::server::Server;
use super::spellings::Spellings;
use super::threads::lock;
use super::wire::{self, Incoming};
use super::written::{Outgoing, with_written_result};
use crate::project::threads::STACK_SIZE;

/// How long requests that are still open when the input ends have to answer, and then to stop.
const LAST_ANSWERS: Duration = Duration::from_millis(500);

/// The reply to a message. A notification has none.
type Reply = BoxFuture<'static, Option<Outgoing>>;

/// The way out to the client.
struct Output<W> {
    stream: Mutex<W>,
    spellings: Spellings,
}

impl<W: Write> Output<W> {
    fn send(&self, message: &impl Serialize) {
        // This fails only when the client has gone, and then the input ends too.
        _ = wire::write(&mut *lock(&self.stream), message, &self.spellings);
    }
}

/// Starts the one thread that waits for workers and writes. The reader never writes, so a client
/// that sends a burst before it reads cannot block both sides.
fn start_runtime() -> io::Result<Handle> {
    let runtime =
        Builder::new_current_thread().enable_time().thread_stack_size(STACK_SIZE).build()?;
    let handle = runtime.handle().clone();
    let thread = std::thread::Builder::new().name("writer".into());
    thread.spawn(move || runtime.block_on(pending::<()>()))?;
    Ok(handle)
}

/// Hands a message to its handler. A panic fails this message alone.
fn call(service: &mut LspService<Server>, request: Request) -> Reply {
    let id = request.id().cloned();
    let method = request.method().to_owned();
    let client = service.inner().client.clone();
    poll_fn(|context| service.poll_ready(context)).now_or_never();
    let handled = AssertUnwindSafe(service.call(request)).catch_unwind();
    let reply = async move {
        let error = match handled.await {
            Ok(Ok(Some(response))) => return Some(response),
            // tower-lsp leaves a request unanswered if its unknown method begins with `$/`.
            Ok(_) => Error::method_not_found(),
            Err(payload) => {
                let error = panicked(&*payload);
                let line = format!("{method}: {}", error.message);
                client.log_message(MessageType::ERROR, line).await;
                error
            }
        };
        Some(Response::from_error(id?, error))
    };
    with_written_result(reply).boxed()
}

/// Runs a handler up to its first `await`, and gives what is left to do.
fn poll_once(mut reply: Reply) -> Option<Reply> {
    match (&mut reply).now_or_never() {
        Some(None) => None,
        Some(response) => Some(ready(response).boxed()),
        None => Some(reply),
    }
}

/// Serves until `exit` or the end of the input. It tells whether the client asked for a shutdown
/// first.
pub fn serve(
    mut service: LspService<Server>,
    socket: ClientSocket,
    mut input: impl BufRead,
    output: impl Write + Send + 'static,
) -> io::Result<bool> {
    let runtime = start_runtime()?;
    let _entered = runtime.enter();
    let output = Arc::new(Output { stream: Mutex::new(output), spellings: Spellings::default() });
    let (mut our_calls, mut their_answers) = socket.split();
    let call_output = output.clone();
    runtime.spawn(async move {
        while let Some(call) = our_calls.next().await {
            call_output.send(&call);
        }
    });

    // Each open request holds a sender, so the channel closes when the last is answered.
    let (open_request, all_answered) = mpsc::channel::<()>();
    let mut was_shut_down = false;
    while let Some(message) = wire::read(&mut input, &output.spellings) {
        let reply = match message {
            Incoming::Answer(response) => {
                their_answers.send(response).now_or_never();
                continue;
            }
            Incoming::Broken(response) => ready(Some(Outgoing::Response(response))).boxed(),
            Incoming::Call(request) if request.method() == "exit" => break,
            Incoming::Call(request) => {
                was_shut_down |= request.method() == "shutdown";
                call(&mut service, request)
            }
        };
        let Some(reply) = poll_once(reply) else { continue };
        let output = output.clone();
        let open_request = open_request.clone();
        runtime.spawn(async move {
            if let Some(response) = reply.await {
                output.send(&response);
            }
            drop(open_request);
        });
    }

    drop(open_request);
    _ = all_answered.recv_timeout(LAST_ANSWERS);
    // tower-lsp cancels what is still open, which ends any child process.
    service.call(Request::build("exit").finish()).now_or_never();
    _ = all_answered.recv_timeout(LAST_ANSWERS);
    // The process ends next, and freeing a large document would only delay that.
    std::mem::forget(service);
    Ok(was_shut_down)
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tower_lsp::jsonrpc::Result;

    use super::*;

    async fn panic_on_reader(_: &Server) -> Result<()> {
        panic!("on the reader")
    }

    async fn panic_on_worker(server: &Server) -> Result<()> {
        server.read_open(&"untitled:a".parse().unwrap(), |_| panic!("on a worker")).await
    }

    /// A logged line, or an answer's id and error code.
    fn describe(message: Incoming) -> Option<String> {
        match message {
            Incoming::Call(call) => Some(call.params()?["message"].as_str()?.to_owned()),
            Incoming::Answer(answer) | Incoming::Broken(answer) => {
                let code = answer.error().map(|error| error.code);
                Some(format!("{} {code:?}", answer.id()))
            }
        }
    }

    #[test]
    fn a_panic_fails_its_request_alone_and_is_logged() {
        let text = "%a = OpTypeVoid";
        let item = json!({"uri": "untitled:a", "languageId": "spirv", "version": 0, "text": text});
        let document = json!({"textDocument": item});
        let messages = [
            json!({"id": 0, "method": "initialize", "params": {"capabilities": {}}}),
            json!({"method": "textDocument/didOpen", "params": document}),
            json!({"id": 1, "method": "reader"}),
            json!({"id": 2, "method": "worker"}),
            json!({"id": 3, "method": "textDocument/documentSymbol", "params": document}),
        ];
        let spellings = Spellings::default();
        let (input, mut to_server) = io::pipe().unwrap();
        let (from_server, output) = io::pipe().unwrap();
        for message in &messages {
            wire::write(&mut to_server, message, &spellings).unwrap();
        }
        let (service, socket) = LspService::build(Server::new)
            .custom_method("reader", panic_on_reader)
            .custom_method("worker", panic_on_worker)
            .finish();
        std::thread::spawn(|| serve(service, socket, io::BufReader::new(input), output));

        let expected = [
            "0 None",
            "1 Some(InternalError)",
            "2 Some(InternalError)",
            "3 None",
            "reader: a bug in spvasm: on the reader",
            "worker: a bug in spvasm: on a worker",
        ];
        let mut from_server = io::BufReader::new(from_server);
        let mut seen = Vec::new();
        while seen.len() < expected.len() {
            seen.extend(describe(wire::read(&mut from_server, &spellings).unwrap()));
        }
        seen.sort();
        assert_eq!(seen, expected);
    }
}
