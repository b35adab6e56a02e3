//! A server with one open file, and the times of what an editor asks of it.

use serde_json::{Value, json};
use spvasm_tests::client::{Client, position};

use crate::timing::{median, time};

const URI: &str = "untitled:benchmark";

pub struct Editor {
    client: Client,
    /// Before an instruction in the middle of the file's functions.
    cursor: Value,
    /// The time from opening the file to its diagnostics.
    pub opening: f64,
}

/// The end of a block's body in the middle of a module's functions.
fn middle_of_code(text: &str) -> usize {
    let first_block = text.find("OpLabel").unwrap();
    let middle = text.ceil_char_boundary((first_block + text.len()) / 2);
    let ends = ["OpSelectionMerge", "OpLoopMerge", "OpBranch ", "OpReturn", "OpBranchConditional"];
    let end = middle + ends.iter().filter_map(|end| text[middle..].find(end)).min().unwrap();
    // Nothing may stand between a merge instruction and its branch.
    match text[..end].rfind("Merge ") {
        Some(merge) if end - merge < 40 => text[..merge].rfind("Op").unwrap(),
        _ => end,
    }
}

impl Editor {
    pub fn open(text: &str) -> Editor {
        let cursor = position(text, middle_of_code(text));
        let mut editor = Editor { client: Client::start(), cursor, opening: 0.0 };
        editor.opening = editor.time_opening(text);
        editor
    }

    fn time_opening(&mut self, text: &str) -> f64 {
        let item = json!({"uri": URI, "languageId": "spirv", "version": 0, "text": text});
        let params = json!({"textDocument": item});
        time(|| {
            self.client.notify("textDocument/didOpen", params);
            assert_eq!(self.errors(), 0);
        })
    }

    pub fn reopen(&mut self, text: &str) {
        self.client.notify("textDocument/didClose", json!({"textDocument": {"uri": URI}}));
        self.time_opening(text);
    }

    fn ask(&mut self, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": URI});
        self.client.request(&format!("textDocument/{name}"), params)
    }

    fn errors(&mut self) -> usize {
        let report = self.ask("diagnostic", json!({}));
        let items = report["items"].as_array().unwrap();
        items.iter().filter(|item| item["severity"] == 1).count()
    }

    fn right_of_cursor(&self, columns: usize) -> Value {
        let character = self.cursor["character"].as_u64().unwrap() + columns as u64;
        json!({"line": self.cursor["line"], "character": character})
    }

    /// The time from an edit at the cursor to its diagnostics. Any new text must be a mistake.
    fn edit(&mut self, removed: usize, text: &str) -> f64 {
        let range = json!({"start": self.cursor, "end": self.right_of_cursor(removed)});
        let params = json!({
            "textDocument": {"uri": URI, "version": 1},
            "contentChanges": [{"range": range, "text": text}],
        });
        time(|| {
            self.client.notify("textDocument/didChange", params);
            assert_eq!(self.errors() > 0, !text.is_empty());
        })
    }

    /// Makes a mistake with a new id and takes it back, so many times. It gives the median time.
    pub fn mistakes(&mut self, count: usize) -> f64 {
        let mut times = Vec::new();
        for n in 0..count {
            let mistake = format!("%wrong{n} = OpNot %void %wrong{n} ");
            times.push(self.edit(0, &mistake));
            times.push(self.edit(mistake.len(), ""));
        }
        median(times)
    }

    /// The slowest of the requests that an editor makes for one screen.
    pub fn screen(&mut self) -> f64 {
        let line = self.cursor["line"].as_u64().unwrap();
        let is_one_line = line == 0;
        let end = if is_one_line {
            self.right_of_cursor(2_000)
        } else {
            json!({"line": line + 60, "character": 0})
        };
        let at = json!({"position": self.right_of_cursor(3)});
        let range = json!({"range": {"start": self.cursor, "end": end}});
        let requests = [
            ("hover", &at),
            ("completion", &at),
            ("semanticTokens/range", &range),
            ("inlayHint", &range),
        ];
        let mut slowest: f64 = 0.0;
        for (name, params) in requests {
            let mut times = Vec::new();
            for _ in 0..5 {
                times.push(time(|| drop(self.ask(name, params.clone()))));
            }
            slowest = slowest.max(median(times));
        }
        slowest
    }

    /// A field of the server's status in Linux's `/proc`, such as `VmRSS`.
    pub fn megabytes(&self, field: &str) -> u64 {
        let path = format!("/proc/{}/status", self.client.process_id());
        let status = std::fs::read_to_string(path).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        let kilobytes: u64 = line.split_whitespace().nth(1).unwrap().parse().unwrap();
        kilobytes / 1024
    }
}
