//! The other stages, binaries, and modules inside host files.

use std::fs;

use serde_json::{Value, json};
use spvasm_tests::debugging::{Adapter, line_of, named, shown, text};
use spvasm_tests::{root, spvasm};
use tempfile::TempDir;

use super::Subject;

fn example(name: &str) -> Subject {
    Subject::at(root().join("examples").join(name))
}

#[test]
fn a_pixel_and_a_vertex_are_found_from_their_outputs() {
    let mut adapter = example("disc.spvasm").launch(json!({"who": "out:0[20, 30]"}));
    adapter.start();
    assert_eq!(adapter.stop["text"], "pixel 30,20 writes out:0[20, 30]");
    let state = adapter.ask("spvasm/state", Value::Null);
    assert_eq!([&state["stage"], &state["focusName"]], ["fragment", "pixel 30,20"]);
    assert_eq!(adapter.value("in:0"), "[-0.046875, -0.359375]");
    assert_eq!(adapter.value("%tiles[0, 1]"), "[0, 0, 255, 255]");

    let mut adapter = example("transform.spvasm").launch(json!({"who": "out:Position[1]"}));
    adapter.start();
    adapter.go("next");
    let own = adapter.scope(0, "Inputs and outputs");
    assert_eq!(named(&own, "%position")["value"], "[1.0, -1.0, 0.5, 1.0]");
    assert_eq!(shown(&adapter.scope(0, "Built-ins")), ["%vertex_index = 1"]);
}

#[test]
fn a_kernel_shows_its_arguments() {
    let mut adapter =
        example("reverse.spvasm").stopped_at("OpControlBarrier", json!({"invocation": 5}));
    let rows = [
        ("arg:0[5]", "5.0"),
        ("%values[6..]", "[6.0, 7.0]"),
        ("%value_at", "&%values[5]"),
        ("%value_at[2]", "7.0"),
        ("%scratch", "[4.0, 5.0, 6.0, 7.0]"),
        ("%limit", "5.5"),
    ];
    for (expression, expected) in rows {
        assert_eq!(adapter.value(expression), expected);
    }
}

#[test]
fn a_binary_is_shown_as_its_disassembly_and_runs_with_the_statements_beside_it() {
    let sums = Subject::sums();
    let folder = TempDir::new().unwrap();
    let binary = folder.path().join("sums.spv");
    let mut assemble = spvasm();
    assemble.args(["as", "--target-env", "vulkan1.1", "-o"]).arg(&binary).arg(&sums.path);
    assert!(assemble.status().unwrap().success());
    let statements = folder.path().join("sums.spv.run");
    fs::write(&statements, ";! 0:0 = fill(0, 4)\n;! push = { scale: 2 }\n;! expect 0:0[0] = 3\n")
        .unwrap();

    let mut adapter = Adapter::launch(&binary, json!({"stopOnEntry": true}));
    adapter.start();
    let source = adapter.frames()[0]["source"].take();
    let asked = json!({"source": source, "sourceReference": source["sourceReference"]});
    let assembly = text(&adapter.ask("source", asked)["content"]);
    let line = line_of(&assembly, "OpControlBarrier");
    adapter.ask("setBreakpoints", json!({"source": source, "breakpoints": [{"line": line}]}));
    assert_eq!(adapter.go("continue"), "breakpoint");
    assert_eq!(adapter.lines(), [line]);

    assert_eq!(adapter.go("continue"), "exception");
    let frame = adapter.frames().remove(0);
    assert_eq!(frame["source"]["path"], json!(statements));
    assert_eq!(frame["line"], 3);
}

#[test]
fn a_module_in_a_host_file_has_the_host_s_lines() {
    let quoted = |subject: Subject| -> String {
        subject
            .text
            .lines()
            .map(|line| format!("    \"{}\\n\"\n", line.replace('"', "\\\"")))
            .collect()
    };
    let host = format!(
        "const char* first =\n{};\nint count = 0;\nconst char* second =\n{};\n",
        quoted(Subject::turns()),
        quoted(Subject::sums())
    );
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("test.cpp");
    fs::write(&path, host.replace('\n', "\r\n")).unwrap();
    let mut adapter = Adapter::launch(&path, json!({"line": line_of(&host, "%square =")}));
    let lines = ["%element =", "int count", "%scaled ="]
        .map(|words| json!({"line": line_of(&host, words)}));
    let answers = adapter.set_breakpoints(&path, json!(lines));
    assert_eq!([0, 1, 2].map(|at| answers[at]["verified"] == true), [false, false, true]);
    adapter.start();
    let frame = adapter.frames().remove(0);
    assert_eq!([&frame["line"], &frame["column"]], [&lines[2]["line"], &json!(6)]);
    assert_eq!(adapter.value("%value * %scale"), "10");

    let outside = json!({"program": path, "line": line_of(&host, "int count")});
    assert!(adapter.refusal("launch", outside).ends_with("is in no whole module"));
}

#[test]
fn an_amber_script_gives_its_shader_the_buffers_of_a_run() {
    let script = crate::hosts::amber::script("RUN add 4 1 1\nRUN add 2 1 1");
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("add.amber");
    fs::write(&path, &script).unwrap();
    for (words, expected) in [("OpCapability", "[1.0, 3.0]"), ("RUN add 2", "[11.5, 13.5]")] {
        let mut adapter = Adapter::launch(&path, json!({"line": line_of(&script, words)}));
        adapter.set_breakpoints(&path, json!([{"line": line_of(&script, "OpStore")}]));
        assert_eq!(adapter.start(), "breakpoint");
        assert_eq!(adapter.value("0:1[0..2]"), expected);
    }
}
