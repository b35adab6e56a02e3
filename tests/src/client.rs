//! A protocol client that drives `spvasm lsp` as an editor does. Columns count UTF-16 units unless
//! a test says otherwise.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// How long a silent server has before a test calls it hung.
const PATIENCE: Duration = Duration::from_secs(120);

/// One server, and the document that was opened last.
pub struct Client {
    /// The server's process.
    pub process: Child,
    /// The server's answer to `initialize`.
    pub initialized: Value,
    /// The document that [`at`](Self::at), [`edit`](Self::edit) and the like are about.
    pub uri: String,
    /// Its text, as this client's own edits leave it.
    pub text: String,
    /// What the server has sent and no call has taken yet, its own requests included.
    pub inbox: VecDeque<Value>,
    /// What this client answers to the server's requests, by method. Others get `null`.
    pub results: HashMap<&'static str, Value>,
    input: Option<ChildStdin>,
    output: Receiver<Value>,
    /// The last id of a request or version of the document.
    count: i64,
}

pub(crate) fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        if output.read_line(&mut header).ok()? == 0 {
            return None;
        }
    }
    let length = header.trim().strip_prefix("Content-Length: ").expect("there is one header");
    let length = length.parse().expect("the length is a number");
    let body = std::io::read_to_string(output.take(length)).ok()?;
    body.parse().ok()
}

/// The position of a byte offset.
pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    json!({"line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
}

/// The byte offset of a position.
pub fn offset(text: &str, position: &Value) -> usize {
    let line = position["line"].as_u64().expect("a position") as usize;
    let column = position["character"].as_u64().expect("a position") as usize;
    let mut offset: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let mut units = 0;
    for character in text[offset..].chars() {
        if units >= column {
            break;
        }
        units += character.len_utf16();
        offset += character.len_utf8();
    }
    offset
}

impl Client {
    /// Starts a server, and sends it nothing.
    pub fn spawn() -> Client {
        Client::spawn_as(crate::spvasm())
    }

    /// Like [`spawn`](Self::spawn), with a command for the binary that has its own environment.
    pub fn spawn_as(mut command: std::process::Command) -> Client {
        let mut process = command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("it starts");
        let mut stdout = BufReader::new(process.stdout.take().expect("piped"));
        let (sender, output) = channel();
        std::thread::spawn(move || {
            while let Some(message) = read_message(&mut stdout) {
                if sender.send(message).is_err() {
                    break;
                }
            }
        });
        Client {
            input: process.stdin.take(),
            process,
            initialized: Value::Null,
            uri: String::new(),
            text: String::new(),
            inbox: VecDeque::new(),
            results: HashMap::new(),
            output,
            count: 0,
        }
    }

    /// Starts a server with these parameters of `initialize`.
    pub fn with(params: Value) -> Client {
        let mut client = Client::spawn();
        client.initialized = client.request("initialize", params);
        client.notify("initialized", json!({}));
        client
    }

    /// Starts a server for a client that pulls diagnostics and takes snippets, Markdown and nested
    /// symbols.
    pub fn start() -> Client {
        Client::with(json!({"capabilities": {"textDocument": {
            "diagnostic": {},
            "hover": {"contentFormat": ["markdown"]},
            "completion": {"completionItem": {"snippetSupport": true}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        }}}))
    }

    /// Starts a server, and opens a text in it.
    pub fn opened(text: &str) -> Client {
        let mut client = Client::start();
        client.open("untitled:test.spvasm", text);
        client
    }

    /// Sends bytes as they are.
    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().expect("the input is open").write_all(bytes).expect("the server reads");
    }

    /// Sends one message with this body.
    pub fn send_body(&mut self, body: &str) {
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    /// Sends a notification.
    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_body(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request, and gives its id for [`answer`](Self::answer).
    pub fn send(&mut self, method: &str, params: Value) -> i64 {
        self.count += 1;
        let request =
            json!({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params});
        self.send_body(&request.to_string());
        self.count
    }

    /// Takes the first message that passes `test`. Meanwhile it answers the server's requests.
    pub fn wait_for(&mut self, test: impl Fn(&Value) -> bool) -> Value {
        if let Some(at) = self.inbox.iter().position(&test) {
            return self.inbox.remove(at).expect("it was just found");
        }
        loop {
            let message =
                self.output.recv_timeout(PATIENCE).expect("the server neither ends nor hangs");
            if let Some(id) = message.get("id")
                && let Some(method) = message["method"].as_str()
                && self.input.is_some()
            {
                let result = self.results.get(method);
                self.send_body(&json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string());
            }
            if test(&message) {
                return message;
            }
            self.inbox.push_back(message);
        }
    }

    /// The parameters of the server's next notification or request with a method.
    pub fn told(&mut self, method: &str) -> Value {
        self.wait_for(|message| message["method"] == method)["params"].take()
    }

    /// The result or the error of a request.
    pub fn answer(&mut self, id: i64) -> Result<Value, Value> {
        let mut message =
            self.wait_for(|message| message["id"] == id && message.get("method").is_none());
        match message.get_mut("error") {
            Some(error) => Err(error.take()),
            None => Ok(message["result"].take()),
        }
    }

    /// Sends a request, and waits for its result or its error.
    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.send(method, params);
        self.answer(id)
    }

    /// Sends a request that must succeed.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap_or_else(|error| panic!("{method} failed: {error}"))
    }

    /// Sends `textDocument/NAME` for the document, with more parameters.
    pub fn ask(&mut self, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri});
        self.request(&format!("textDocument/{name}"), params)
    }

    /// The position that `$0` marks in an excerpt of the document, such as `OpIAdd $0%uint`.
    pub fn at(&self, marked: &str) -> Value {
        let start = self
            .text
            .find(&marked.replace("$0", ""))
            .unwrap_or_else(|| panic!("no {marked} in the text"));
        position(&self.text, start + marked.find("$0").unwrap_or(0))
    }

    /// Sends `textDocument/NAME` for a position that [`at`](Self::at) finds.
    pub fn ask_at(&mut self, name: &str, marked: &str) -> Value {
        self.ask(name, json!({"position": self.at(marked)}))
    }

    /// Calls `spvasm.NAME`, with the document's `uri` added to the argument.
    pub fn command(&mut self, name: &str, mut argument: Value) -> Result<Value, Value> {
        argument["uri"] = json!(self.uri);
        let params = json!({"command": format!("spvasm.{name}"), "arguments": [argument]});
        self.try_request("workspace/executeCommand", params)
    }

    /// Opens a document, which later calls are about.
    pub fn open(&mut self, uri: &str, text: &str) {
        self.uri = uri.into();
        self.text = text.into();
        let item = json!({"uri": uri, "languageId": "spirv", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    /// Replaces some bytes of the document.
    pub fn edit(&mut self, bytes: std::ops::Range<usize>, text: &str) {
        let start = position(&self.text, bytes.start);
        let end = position(&self.text, bytes.end);
        let range = json!({"start": start, "end": end});
        self.text.replace_range(bytes, text);
        self.count += 1;
        let document = json!({"uri": self.uri, "version": self.count});
        let changes = json!([{"range": range, "text": text}]);
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
    }

    /// Replaces the first `old` in the document.
    pub fn replace(&mut self, old: &str, new: &str) {
        let start = self.text.find(old).unwrap_or_else(|| panic!("no {old} in the text"));
        self.edit(start..start + old.len(), new);
    }

    /// Applies a list of the server's `TextEdit`s to the document.
    pub fn apply(&mut self, edits: &Value) {
        let edits = edits.as_array().expect("a list of edits").iter();
        let mut edits: Vec<_> =
            edits.map(|edit| (self.bytes(&edit["range"]), &edit["newText"])).collect();
        edits.sort_by_key(|(bytes, _)| bytes.start);
        for (bytes, text) in edits.into_iter().rev() {
            self.edit(bytes, text.as_str().expect("an edit has text"));
        }
    }

    fn bytes(&self, range: &Value) -> std::ops::Range<usize> {
        offset(&self.text, &range["start"])..offset(&self.text, &range["end"])
    }

    /// The text of a range of the document.
    pub fn slice(&self, range: &Value) -> &str {
        &self.text[self.bytes(range)]
    }

    /// The range of all the document.
    pub fn whole(&self) -> Value {
        json!({"start": position(&self.text, 0), "end": position(&self.text, self.text.len())})
    }

    /// The document's diagnostics, by pull.
    pub fn diagnostics(&mut self) -> Vec<Value> {
        serde_json::from_value(self.ask("diagnostic", json!({}))["items"].take())
            .expect("a full report")
    }

    /// Those of the diagnostics that are errors.
    pub fn errors(&mut self) -> Vec<Value> {
        self.diagnostics().into_iter().filter(|item| item["severity"] == 1).collect()
    }

    /// The id of the server's process.
    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// Closes the server's input, as a client that vanishes does.
    pub fn hang_up(&mut self) {
        self.input = None;
    }

    /// Waits for the server to end by itself.
    pub fn status(&mut self) -> ExitStatus {
        let start = Instant::now();
        loop {
            match self.process.try_wait().expect("it is our child") {
                Some(status) => return status,
                None => assert!(start.elapsed() < PATIENCE, "the server does not end"),
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
