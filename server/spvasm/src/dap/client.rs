//! The connection to the client, and its way of counting lines and naming files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use lsp_types::Url;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::project::framing;

/// The commands whose failure the client should show, since nothing else would.
const SHOWN_FAILURES: &[&str] = &["launch", "attach", "restart"];

/// Helix takes the run for moving when it reads the answer to one of these. It reads answers and
/// events on different tasks, so a stop that follows with no pause can overtake the answer.
const HELIX_MOTIONS: &[&str] = &["continue", "next", "stepIn", "stepOut"];
const HELIX_PAUSE: Duration = Duration::from_millis(50);

pub struct Request {
    seq: Value,
    pub command: String,
    /// An error says why the message cannot be read.
    pub arguments: Result<Value, String>,
}

/// The client has gone.
pub struct Gone;

/// The arguments of `initialize`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Conventions {
    lines_start_at1: Option<bool>,
    columns_start_at1: Option<bool>,
    path_format: Option<String>,
    #[serde(rename = "clientID")]
    client_id: Option<String>,
    #[serde(skip)]
    has_seen_a_stop: bool,
}

impl Conventions {
    fn is_helix(&self) -> bool {
        self.client_id.as_deref() == Some("hx")
    }

    /// Whether the next `stopped` event must be sent twice. Helix 25.07 takes the first as a cue to
    /// choose the session, and only a later one to choose a thread.
    pub fn misses_next_stop(&mut self) -> bool {
        let is_first = !self.has_seen_a_stop;
        self.has_seen_a_stop = true;
        is_first && self.is_helix()
    }

    /// A line, from 0, as the client counts it.
    pub fn line_out(&self, line: u32) -> u32 {
        line.saturating_add(self.lines_start_at1.unwrap_or(true).into())
    }

    /// A line of the client's, from 0.
    pub fn line_in(&self, line: u32) -> u32 {
        line.saturating_sub(self.line_out(0))
    }

    pub fn column_out(&self, column: u32) -> u32 {
        column.saturating_add(self.columns_start_at1.unwrap_or(true).into())
    }

    pub fn column_in(&self, column: u32) -> u32 {
        column.saturating_sub(self.column_out(0))
    }

    pub fn path_out(&self, path: &Path) -> String {
        match Url::from_file_path(path) {
            Ok(url) if self.path_format.as_deref() == Some("uri") => url.into(),
            _ => path.display().to_string(),
        }
    }
}

/// The file that a path or a `file:` URI names.
pub fn path_in(text: &str) -> PathBuf {
    let url = Url::parse(text).ok().filter(|url| url.scheme() == "file");
    url.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| text.into())
}

pub struct Client {
    pub conventions: Conventions,
    requests: Receiver<Request>,
    /// The events that follow the response which is being made.
    events: Vec<Value>,
    unsent: Vec<u8>,
    last_seq: u64,
}

/// A request, or `None` for a message of another kind.
fn parse(body: Result<Vec<u8>, framing::TooLarge>) -> Option<Request> {
    let broken =
        |why: String| Request { seq: 0.into(), command: String::new(), arguments: Err(why) };
    let Ok(body) = body else { return Some(broken("the message is too large".into())) };
    let mut message: Value = match serde_json::from_str(&String::from_utf8_lossy(&body)) {
        Ok(message) => message,
        Err(why) => return Some(broken(format!("the message is not JSON: {why}"))),
    };
    if message["type"] == "response" || message["type"] == "event" {
        return None;
    }
    let seq = message["seq"].as_i64().unwrap_or(0).into();
    let Some(command) = message["command"].as_str().map(str::to_owned) else {
        return Some(Request { seq, ..broken("the message has no command".into()) });
    };
    let arguments = match message["arguments"].take() {
        Value::Null => json!({}),
        given => given,
    };
    Some(Request { seq, command, arguments: Ok(arguments) })
}

/// The protocol has no `null` where a field is optional.
pub fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

impl Client {
    /// Starts the thread that reads standard input.
    pub fn connect() -> io::Result<Client> {
        let (sender, requests) = mpsc::channel();
        std::thread::Builder::new().name("reader".into()).spawn(move || {
            let mut input = io::stdin().lock();
            while let Some(body) = framing::read(&mut input) {
                if let Some(request) = parse(body) {
                    _ = sender.send(request);
                }
            }
        })?;
        let conventions = Conventions::default();
        Ok(Client { conventions, requests, events: Vec::new(), unsent: Vec::new(), last_seq: 0 })
    }

    /// Sends what is waiting, and gives the next request. If it need not wait, there may be none.
    pub fn next_request(&mut self, waits: bool) -> Result<Option<Request>, Gone> {
        self.flush().map_err(|_| Gone)?;
        if waits {
            return self.requests.recv().map(Some).map_err(|_| Gone);
        }
        match self.requests.try_recv() {
            Ok(request) => Ok(Some(request)),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(Gone),
        }
    }

    /// Answers a request. The events of its handler follow the answer.
    pub fn respond(&mut self, request: &Request, outcome: anyhow::Result<Value>) {
        let mut response = json!({
            "type": "response",
            "request_seq": request.seq,
            "command": request.command,
            "success": outcome.is_ok(),
        });
        match outcome {
            Ok(body) => response["body"] = body,
            Err(error) => {
                let why = format!("{error:#}");
                response["body"]["error"] = json!({
                    "id": 1,
                    // As a variable, the text keeps its braces.
                    "format": if why.contains('{') { "{_why}" } else { &why },
                    "variables": {"_why": why},
                    "showUser": SHOWN_FAILURES.contains(&request.command.as_str()),
                });
                response["message"] = why.into();
            }
        }
        self.send(response);
        if self.conventions.is_helix() && HELIX_MOTIONS.contains(&request.command.as_str()) {
            _ = self.flush();
            std::thread::sleep(HELIX_PAUSE);
        }
        self.send_events();
    }

    pub fn event(&mut self, name: &str, body: Value) {
        self.events.push(json!({"type": "event", "event": name, "body": without_nulls(body)}));
    }

    fn send_events(&mut self) {
        for event in std::mem::take(&mut self.events) {
            self.send(event);
        }
    }

    fn send(&mut self, mut message: Value) {
        self.last_seq += 1;
        message["seq"] = self.last_seq.into();
        let body = without_nulls(message).to_string();
        self.unsent.extend(format!("Content-Length: {}\r\n\r\n{body}", body.len()).bytes());
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.send_events();
        let mut output = io::stdout().lock();
        output.write_all(&std::mem::take(&mut self.unsent))?;
        output.flush()
    }
}
