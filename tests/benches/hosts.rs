//! Compares a keystroke in a module inside a C++ file of 20,000 lines with the same keystroke in
//! the module alone.
//!
//! It counts the processor time of the server's threads, from Linux's `/proc`, so a busy machine
//! changes little.

use serde_json::{Value, json};
use spvasm_tests::client::{Client, position};
use spvasm_tests::shapes::Shape;

const HOST_LINES: usize = 20_000;
const ROUNDS: usize = 15;

/// What is typed, one character at a time, and then deleted in the same way.
const TYPED: &str = "%typed = OpUndef %void ";

fn raw(module: &str) -> String {
    format!("R\"(\n{module})\"")
}

fn quoted(module: &str) -> String {
    module.lines().map(|line| format!("\n    \"{}\\n\"", line.replace('"', "\\\""))).collect()
}

/// Tests like those of a conformance suite, each with a module and a piece, to about so many lines.
fn tests(lines: usize, write: fn(&str) -> String) -> String {
    let module = write(&Shape::Exits.module(0));
    let piece = "s << \"%a = OpLoad \" << type << \" %p\\n\"\n  << \"OpStore %q %a\\n\";\n";
    let code = "EXPECT_EQ(run(module, options(1, 2)), expected[index]);\n".repeat(30);
    let test = format!("TEST(Suite, Name) {{\nconst char* module = {module};\n{piece}{code}}}\n");
    test.repeat(lines / test.lines().count())
}

struct Editor {
    client: Client,
    cursor: Value,
}

impl Editor {
    /// Opens a text, with the cursor before the last `OpReturn` that stands before `end`.
    fn open(name: &str, text: &str, end: usize) -> Editor {
        let mut client = Client::start();
        client.open(&format!("untitled:{name}"), text);
        assert_eq!(client.errors(), [Value::Null; 0]);
        Editor { client, cursor: position(text, text[..end].rfind("OpReturn").unwrap()) }
    }

    fn server_nanoseconds(&self) -> f64 {
        let threads =
            std::fs::read_dir(format!("/proc/{}/task", self.client.process_id())).unwrap();
        let mut total = 0.0;
        for thread in threads {
            let counts = std::fs::read_to_string(thread.unwrap().path().join("schedstat")).unwrap();
            total += counts.split(' ').next().unwrap().parse::<f64>().unwrap();
        }
        total
    }

    fn keystroke(&mut self, column: usize, removed: usize, text: &str) {
        let start = self.cursor["character"].as_u64().unwrap() as usize + column;
        let at = |character: usize| json!({"line": self.cursor["line"], "character": character});
        let change =
            json!({"range": {"start": at(start), "end": at(start + removed)}, "text": text});
        let document = json!({"uri": self.client.uri, "version": 1});
        self.client.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
        self.client.diagnostics();
    }

    /// The server's milliseconds for a keystroke and its diagnostics, on average over typing a line
    /// and deleting it.
    fn round(&mut self) -> f64 {
        let start = self.server_nanoseconds();
        for column in 0..TYPED.len() {
            self.keystroke(column, 0, &TYPED[column..=column]);
        }
        for column in (0..TYPED.len()).rev() {
            self.keystroke(column, 1, "");
        }
        (self.server_nanoseconds() - start) / 1e6 / (2 * TYPED.len()) as f64
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn row(style: &str, write: fn(&str) -> String, lines: usize) {
    let module = Shape::Functions.module(lines);
    let half = tests(HOST_LINES.saturating_sub(lines) / 2, write);
    let before = format!("{half}const char* edited = {};\n", write(&module));
    let mut alone = Editor::open("a.spvasm", &module, module.len());
    let mut inside = Editor::open("a.cpp", &format!("{before}{half}"), before.len());
    let mut alone_times = Vec::new();
    let mut inside_times = Vec::new();
    for _ in 0..ROUNDS {
        alone_times.push(alone.round());
        inside_times.push(inside.round());
    }
    let alone = median(alone_times);
    let inside = median(inside_times);
    let lines = module.lines().count();
    println!("| {style}, {lines} lines | {alone:.2} | {inside:.2} | {:.2} |", inside / alone);
}

fn main() {
    println!("| Module | Alone, ms | In the C++ file, ms | Ratio |\n|---|---|---|---|");
    for lines in [100, 500, 5_000] {
        row("Raw string", raw, lines);
        row("Quoted lines", quoted, lines);
    }
}
