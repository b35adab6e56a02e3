//! Times spvasm beside the reference tools, in one run, and prints Markdown tables.
//!
//! It measures every shape at each number of lines that it is given, and each file; docs/performance.md has the
//! command. It needs the reference tools on `PATH`. Memory is read from Linux's `/proc`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use spvasm_tests::client::{Client, position};
use spvasm_tests::shapes::Shape;
use spvasm_tests::{judge, spvasm};

const TARGET: [&str; 2] = ["--target-env", "vulkan1.3"];
/// A command that takes longer is stopped, and its time is given as a lower bound.
const PATIENCE: Duration = Duration::from_secs(20);
const URI: &str = "untitled:benchmark";

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// The median time of a command that must succeed, over as many runs as fit in about a second.
fn time(command: &mut Command) -> f64 {
    let mut once = || {
        let start = Instant::now();
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while start.elapsed() < PATIENCE {
            if let Some(status) = child.try_wait().unwrap() {
                assert!(status.success(), "{command:?} failed");
                return start.elapsed().as_secs_f64() * 1e3;
            }
            std::thread::sleep(start.elapsed() / 200);
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        PATIENCE.as_secs_f64() * 1e3
    };
    let first = once();
    median(
        [first].into_iter().chain((0..((1e3 / first) as usize).min(100)).map(|_| once())).collect(),
    )
}

/// A server with one open file, and a cursor before an instruction in the middle of its functions.
struct Editor {
    client: Client,
    cursor: Value,
    opening: f64,
}

impl Editor {
    fn open(text: &str) -> Editor {
        let functions = text.find("OpLabel").unwrap();
        let middle = text.ceil_char_boundary((functions + text.len()) / 2);
        let ends =
            ["OpSelectionMerge", "OpLoopMerge", "OpBranch ", "OpReturn", "OpBranchConditional"];
        let at =
            ends.iter().filter_map(|end| Some(middle + text[middle..].find(end)?)).min().unwrap();
        let at = text[..at]
            .rfind("Merge ")
            .filter(|merge| at - merge < 40)
            .map_or(at, |merge| text[..merge].rfind("Op").unwrap());
        let mut editor =
            Editor { client: Client::start(), cursor: position(text, at), opening: 0.0 };
        let item = json!({"textDocument": {"uri": URI, "languageId": "spirv", "version": 0, "text": text}});
        editor.opening = milliseconds(|| {
            editor.client.notify("textDocument/didOpen", item);
            assert_eq!(editor.errors(), 0);
        });
        editor
    }

    fn ask(&mut self, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": URI});
        self.client.request(&format!("textDocument/{name}"), params)
    }

    fn errors(&mut self) -> usize {
        self.ask("diagnostic", json!({}))["items"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|item| item["severity"] == 1)
            .count()
    }

    fn right_of_cursor(&self, columns: usize) -> Value {
        json!({"line": self.cursor["line"], "character": self.cursor["character"].as_u64().unwrap() + columns as u64})
    }

    /// The time from an edit at the cursor to its diagnostics.
    fn edit(&mut self, removed: usize, text: &str) -> f64 {
        let change = json!({"range": {"start": self.cursor, "end": self.right_of_cursor(removed)}, "text": text});
        milliseconds(|| {
            self.client.notify(
                "textDocument/didChange",
                json!({"textDocument": {"uri": URI, "version": 1}, "contentChanges": [change]}),
            );
            assert_eq!(self.errors() > 0, !text.is_empty());
        })
    }

    /// Makes a mistake with a new id and takes it back, so many times.
    fn slips(&mut self, count: usize) -> f64 {
        let slip = |n| format!("%slip{n} = OpNot %void %slip{n} ");
        median(
            (0..count)
                .flat_map(|n| [self.edit(0, &slip(n)), self.edit(slip(n).len(), "")])
                .collect(),
        )
    }

    /// The slowest of the requests that an editor makes for one screen.
    fn screen(&mut self) -> f64 {
        let line = self.cursor["line"].as_u64().unwrap();
        let at = json!({"position": self.right_of_cursor(3)});
        let end = if line == 0 {
            self.right_of_cursor(2_000)
        } else {
            json!({"line": line + 60, "character": 0})
        };
        let range = json!({"range": {"start": self.cursor, "end": end}});
        let requests = [
            ("hover", &at),
            ("completion", &at),
            ("semanticTokens/range", &range),
            ("inlayHint", &range),
        ];
        let mut time = |(name, params): (&str, &Value)| {
            median((0..5).map(|_| milliseconds(|| drop(self.ask(name, params.clone())))).collect())
        };
        requests.into_iter().map(&mut time).fold(0.0, f64::max)
    }

    fn megabytes(&self, field: &str) -> u64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.client.process_id())).unwrap();
        status
            .split_once(field)
            .and_then(|(_, rest)| rest.split_whitespace().nth(1)?.parse::<u64>().ok())
            .unwrap()
            / 1024
    }
}

fn row(name: &str, text: &str, folder: &Path) {
    let source = folder.join("module.spvasm");
    let binary = folder.join("module.spv");
    std::fs::write(&source, text).unwrap();
    let assembling = time(judge("spirv-as").args(TARGET).arg(&source).arg("-o").arg(&binary));
    let validating = time(judge("spirv-val").args(TARGET).arg(&binary));
    let reference = assembling + validating;
    let check = time(spvasm().arg("check").args(TARGET).arg(&source));
    let over = if validating >= PATIENCE.as_secs_f64() * 1e3 { "over " } else { "" };
    let mut editor = Editor::open(text);
    let open = editor.opening;
    let edit = editor.slips(10);
    let screen = editor.screen();
    let ratio = reference / check;
    let peak = editor.megabytes("VmHWM");
    println!(
        "| {name} | {over}{reference:.0} | {check:.0} ({over}{ratio:.1}x) | {open:.0} | {edit:.1} | {screen:.1} | {peak} |"
    );
}

fn tools(folder: &Path) {
    println!(
        "\n| Lines | `spirv-as` | `spvasm as` | `spirv-dis` | `spvasm dis` |\n|---|---|---|---|---|"
    );
    let source = folder.join("module.spvasm");
    let binary = folder.join("module.spv");
    let small = Shape::Exits.module(0);
    for text in [small, Shape::Functions.module(100_000)] {
        std::fs::write(&source, &text).unwrap();
        let [their_as, our_as] = [&mut judge("spirv-as"), spvasm().arg("as")]
            .map(|tool| time(tool.arg(&source).arg("-o").arg(&binary)));
        let [their_dis, our_dis] =
            [&mut judge("spirv-dis"), spvasm().arg("dis")].map(|tool| time(tool.arg(&binary)));
        let lines = text.lines().count();
        let faster = [their_as / our_as, their_dis / our_dis];
        println!(
            "| {lines} | {their_as:.1} | {our_as:.1} ({:.1}x) | {their_dis:.1} | {our_dis:.1} ({:.1}x) |",
            faster[0], faster[1]
        );
    }
}

fn memory() {
    let text = Shape::Functions.module(100_000);
    let mut editor = Editor::open(&text);
    let [early, late] =
        [500, 5_000].map(|slips| (editor.slips(slips), editor.megabytes("VmRSS")).1);
    let item =
        json!({"textDocument": {"uri": URI, "languageId": "spirv", "version": 0, "text": text}});
    for _ in 0..20 {
        editor.client.notify("textDocument/didClose", json!({"textDocument": {"uri": URI}}));
        editor.client.notify("textDocument/didOpen", item.clone());
        editor.errors();
    }
    let reopened = editor.megabytes("VmRSS");
    println!(
        "\nAt 100,000 lines: {early} MB after 1,000 edits, {late} MB after 10,000 more, {reopened} MB after 20 reopenings."
    );
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let given: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let given = if given.is_empty() { vec!["10000".into(), "100000".into()] } else { given };
    println!(
        "| Module | Reference | `check` | Open | Edit | Screen | Peak MB |\n|---|---|---|---|---|---|---|"
    );
    for shape in Shape::ALL {
        for lines in given.iter().filter_map(|argument| argument.parse().ok()) {
            row(&format!("{shape:?}, {lines}"), &shape.module(lines), folder.path());
        }
    }
    for path in given.iter().filter(|argument| argument.parse::<usize>().is_err()) {
        let text = std::fs::read_to_string(spvasm_tests::root().join(path)).unwrap();
        row(&format!("{path}, {}", text.lines().count()), &text, folder.path());
    }
    tools(folder.path());
    memory();
}
