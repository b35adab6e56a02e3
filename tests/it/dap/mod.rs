//! The debugger, over its protocol.

mod breakpoints;
mod faults;
mod memory;
mod programs;
mod protocol;
mod replay;
mod source_language;
mod stepping;
mod variables;

use std::path::PathBuf;

use serde_json::{Value, json};
use spvasm_tests::debugging::{Adapter, fixture, line_of};

/// A file of assembly, whose lines are named by words on them.
struct Subject {
    path: PathBuf,
    text: String,
}

impl Subject {
    fn at(path: PathBuf) -> Subject {
        Subject { text: std::fs::read_to_string(&path).unwrap(), path }
    }

    /// Two workgroups of four, with a loop, a call, a barrier and an expectation.
    fn sums() -> Subject {
        Subject::at(fixture("sums.spvasm"))
    }

    fn turns() -> Subject {
        Subject::at(fixture("turns.spvasm"))
    }

    /// The same with an edit that is not saved.
    fn edited(self, old: &str, new: &str) -> Subject {
        assert!(self.text.contains(old), "{old}");
        Subject { text: self.text.replace(old, new), ..self }
    }

    fn line(&self, words: &str) -> usize {
        line_of(&self.text, words)
    }

    fn launch(&self, mut arguments: Value) -> Adapter {
        arguments["text"] = json!(self.text);
        Adapter::launch(&self.path, arguments)
    }

    /// An adapter that has stopped at a line, and has no breakpoints.
    fn stopped_at(&self, words: &str, arguments: Value) -> Adapter {
        let mut adapter = self.launch(arguments);
        adapter.set_breakpoints(&self.path, json!([{"line": self.line(words)}]));
        assert_eq!(adapter.start(), "breakpoint");
        adapter.set_breakpoints(&self.path, json!([]));
        adapter
    }

    /// Asserts the lines of the frames, from the innermost.
    #[track_caller]
    fn assert_at(&self, adapter: &mut Adapter, frames: &[&str]) {
        let lines: Vec<usize> = frames.iter().map(|words| self.line(words)).collect();
        assert_eq!(adapter.lines(), lines, "{frames:?}");
    }
}
