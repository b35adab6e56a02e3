//! A client that drives `spvasm dap` as an editor does.

use std::collections::VecDeque;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::client::read_message;

/// How long a silent adapter has before a test calls it hung.
const PATIENCE: Duration = Duration::from_secs(120);

/// The path of a file in `tests/fixtures/debug`.
pub fn fixture(name: &str) -> PathBuf {
    crate::root().join("tests/fixtures/debug").join(name)
}

/// The first line of a text that holds some words, from 1.
pub fn line_of(text: &str, words: &str) -> usize {
    let index = text.lines().position(|line| line.contains(words));
    index.unwrap_or_else(|| panic!("no line holds {words}")) + 1
}

/// One adapter.
pub struct Adapter {
    /// Its process.
    pub process: Child,
    /// The events that no call has taken yet.
    pub events: VecDeque<Value>,
    /// The lines that it has printed to the console.
    pub console: Vec<String>,
    /// The body of the last `stopped` event.
    pub stop: Value,
    /// The last exit code.
    pub exit_code: Option<u64>,
    output: Receiver<Value>,
    last_request: u64,
    last_received: u64,
}

impl Drop for Adapter {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Adapter {
    /// Starts an adapter, and sends it nothing.
    pub fn spawn() -> Adapter {
        let mut command = crate::spvasm();
        command.arg("dap").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().expect("it starts");
        let mut stdout = BufReader::new(process.stdout.take().expect("piped"));
        let (sender, output) = channel();
        std::thread::spawn(move || {
            while let Some(message) = read_message(&mut stdout) {
                _ = sender.send(message);
            }
        });
        Adapter {
            process,
            events: VecDeque::new(),
            console: Vec::new(),
            stop: Value::Null,
            exit_code: None,
            output,
            last_request: 0,
            last_received: 0,
        }
    }

    /// Starts an adapter, and launches a file with some more arguments. It runs at
    /// [`Adapter::start`].
    pub fn launch(program: &Path, mut arguments: Value) -> Adapter {
        let mut adapter = Adapter::spawn();
        adapter.ask("initialize", json!({"adapterID": "spvasm"}));
        arguments["program"] = json!(program);
        adapter.ask("launch", arguments);
        adapter
    }

    /// Sends a message as it is.
    pub fn send(&mut self, body: &[u8]) {
        let mut message = format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes();
        message.extend(body);
        self.process.stdin.as_mut().expect("piped").write_all(&message).expect("it reads");
    }

    fn receive(&mut self) -> Value {
        let message = self.output.recv_timeout(PATIENCE).expect("the adapter says something");
        self.last_received += 1;
        assert_eq!(message["seq"], self.last_received, "{message}");
        message
    }

    /// The next response.
    pub fn response(&mut self) -> Value {
        loop {
            let message = self.receive();
            if message["type"] == "response" {
                return message;
            }
            self.events.push_back(message);
        }
    }

    /// The whole response to a request.
    pub fn request(&mut self, command: &str, arguments: Value) -> Value {
        self.last_request += 1;
        let seq = self.last_request;
        let request =
            json!({"seq": seq, "type": "request", "command": command, "arguments": arguments});
        self.send(request.to_string().as_bytes());
        let response = self.response();
        assert_eq!(response["request_seq"], seq, "{response}");
        assert_eq!(response["command"], command, "{response}");
        response
    }

    /// The body of the response to a request that must succeed.
    #[track_caller]
    pub fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let mut response = self.request(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].take()
    }

    /// The message of the response to a request that must fail.
    #[track_caller]
    pub fn refusal(&mut self, command: &str, arguments: Value) -> String {
        let response = self.request(command, arguments);
        assert_eq!(response["success"], false, "{response}");
        text(&response["message"])
    }

    /// Waits until the run stops or ends, and gives the stop's reason or `terminated`.
    pub fn wait(&mut self) -> String {
        loop {
            let mut event = self.events.pop_front().unwrap_or_else(|| self.receive());
            let body = event["body"].take();
            match event["event"].as_str() {
                Some("output") => self.console.push(text(&body["output"]).trim_end().into()),
                Some("exited") => self.exit_code = body["exitCode"].as_u64(),
                Some("terminated") => return "terminated".into(),
                Some("stopped") => {
                    self.stop = body;
                    return text(&self.stop["reason"]);
                }
                _ => {}
            }
        }
    }

    /// Ends the configuration, and waits.
    pub fn start(&mut self) -> String {
        self.ask("configurationDone", Value::Null);
        self.wait()
    }

    /// Moves the thread that has stopped, and waits.
    #[track_caller]
    pub fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({"threadId": self.stop["threadId"]}));
        self.wait()
    }

    /// Types a command that moves the run into the console, and waits.
    #[track_caller]
    pub fn command(&mut self, typed: &str) -> String {
        self.ask("evaluate", json!({"expression": typed, "context": "repl"}));
        self.wait()
    }

    /// Replaces the breakpoints of a file, and gives the answers.
    pub fn set_breakpoints(&mut self, file: &Path, breakpoints: Value) -> Value {
        let arguments = json!({"source": {"path": file}, "breakpoints": breakpoints});
        self.ask("setBreakpoints", arguments)["breakpoints"].take()
    }

    /// The frames of a thread.
    pub fn frames_of(&mut self, thread: &Value) -> Vec<Value> {
        list(self.ask("stackTrace", json!({"threadId": thread}))["stackFrames"].take())
    }

    /// The frames of the thread that has stopped.
    pub fn frames(&mut self) -> Vec<Value> {
        self.frames_of(&self.stop["threadId"].clone())
    }

    /// The line of each of those frames.
    pub fn lines(&mut self) -> Vec<usize> {
        let frames = self.frames();
        frames.iter().map(|frame| frame["line"].as_u64().expect("a line") as usize).collect()
    }

    /// The text of an expression's value in the innermost frame, or why it has none.
    pub fn value(&mut self, expression: &str) -> String {
        let response =
            self.request("evaluate", json!({"expression": expression, "context": "watch"}));
        match response["success"].as_bool() {
            Some(true) => text(&response["body"]["result"]),
            _ => format!("error: {}", text(&response["message"])),
        }
    }

    /// What a scope or a variable unfolds to.
    pub fn children(&mut self, parent: &Value) -> Vec<Value> {
        let arguments = json!({"variablesReference": parent["variablesReference"]});
        list(self.ask("variables", arguments)["variables"].take())
    }

    /// The scopes of a frame of the thread that has stopped, counted from the innermost.
    pub fn scopes(&mut self, frame: usize) -> Vec<Value> {
        let id = self.frames()[frame]["id"].take();
        list(self.ask("scopes", json!({"frameId": id}))["scopes"].take())
    }

    /// The variables of one of those scopes.
    #[track_caller]
    pub fn scope(&mut self, frame: usize, name: &str) -> Vec<Value> {
        let scopes = self.scopes(frame);
        self.children(named(&scopes, name))
    }
}

/// A string.
#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string")).into()
}

/// The items of a list.
#[track_caller]
pub fn list(value: Value) -> Vec<Value> {
    serde_json::from_value(value).expect("a list")
}

/// The item with a name.
#[track_caller]
pub fn named<'a>(items: &'a [Value], name: &str) -> &'a Value {
    let found = items.iter().find(|item| item["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} among {items:?}"))
}

/// Variables as `name = value`.
pub fn shown(variables: &[Value]) -> Vec<String> {
    variables.iter().map(|it| format!("{} = {}", text(&it["name"]), text(&it["value"]))).collect()
}
