//! The server's side of writing a test and of reading a trace.

use serde_json::{Value, json};
use spvasm_tests::client::Client;

use super::Case;

fn execute(client: &mut Client, command: &str, argument: Value) -> Value {
    client.request("workspace/executeCommand", json!({"command": command, "arguments": [argument]}))
}

#[test]
fn a_binary_runs_and_records_with_the_statements_beside_it() {
    let case = Case::glsl(
        "layout(binding = 0) buffer B { uint count; vec2 items[]; } io;
        void main() { io.count = io.items.length(); }",
    );
    case.write("case.spv.run", ";! %io = { items: fill([1, 2], 3) }\n;! expect %io.count = 2\n");
    let uri = format!("file://{}", case.path("case.spv").display());
    let mut client = Client::start();
    let result = execute(&mut client, "spvasm.run", json!({"uri": uri}));
    let expectation = &result["expectations"][0];
    assert_eq!(expectation["uri"], format!("{uri}.run"), "{result}");
    assert_eq!(expectation["line"], 1);
    assert_eq!(expectation["message"], "%io.count is 3, not 2");

    // The array at the end of the struct is a table of its own.
    let items = &result["buffers"][1];
    assert_eq!(result["buffers"][0]["rowCount"], 1);
    assert_eq!(items["name"], "%io.items");
    let page = json!({"runId": result["runId"], "slot": items["slot"], "start": 2, "count": 9});
    let rows = json!([{"label": "[2]", "cells": ["1.0", "2.0"], "changed": [false, false]}]);
    assert_eq!(execute(&mut client, "spvasm.rows", page)["rows"], rows);

    assert_eq!(execute(&mut client, "spvasm.record", json!({"uri": uri}))["recorded"], 2);
    assert_eq!(execute(&mut client, "spvasm.run", json!({"uri": uri}))["ok"], true);
}

#[test]
fn recording_edits_the_open_document() {
    let case = Case::example("saxpy", ";! push = 2\n;! %x = [1, 2]\n;! %y = [0, 0]");
    let mut client = Client::with(json!({"capabilities": {"workspace": {"applyEdit": true}}}));
    let uri = "untitled:recorded";
    client.open(uri, &case.text("case.spvasm"));
    client.results.insert("workspace/applyEdit", json!({"applied": true}));
    let place = client.at("OpEntry$0Point");
    let range = json!({"start": place, "end": place});
    let actions = client.ask("codeAction", json!({"range": range, "context": {"diagnostics": []}}));
    let action = actions.as_array().unwrap().iter().find(|it| it["command"] == "spvasm.record");
    let id = client.send("workspace/executeCommand", action.unwrap().clone());
    let asked = client.wait_for(|message| message["method"] == "workspace/applyEdit");
    let edit = &asked["params"]["edit"]["changes"][uri][0];
    assert_eq!(edit["newText"], ";! expect %y = [2.0, 4.0]\n");
    assert_eq!(client.answer(id).unwrap()["recorded"], 1);
}

#[test]
fn any_turn_of_a_loop_can_be_read() {
    let case = Case::example("matmul", ";! %n = 12\n;! %a = fill(1)\n;! %b = fill(2)");
    let mut client = Client::opened(&case.text("case.spvasm"));
    client.command("trace", json!({})).unwrap();
    let page = client.command("values", json!({"id": "%sum", "start": 6, "count": 2})).unwrap();
    assert_eq!(page, json!({"count": 13, "values": ["12.0", "14.0"]}));
    client.command("showTurn", json!({"turn": 8})).unwrap();
    let hints = client.ask("inlayHint", json!({"range": client.whole()}));
    assert!(hints.as_array().unwrap().iter().any(|hint| hint["label"] == "= 14.0 (8 of 13)"));
}

#[test]
fn a_turn_after_the_cut_of_a_trace_can_be_shown() {
    let mut client = Client::opened(&super::trace::long_loop().text("case.spvasm"));
    assert_eq!(client.command("trace", json!({})).unwrap()["trace"]["cut"], true);
    let mut shows = |turn: Option<usize>, label: &str| {
        client.command("showTurn", json!({"turn": turn})).unwrap();
        let hints = client.ask("inlayHint", json!({"range": client.whole()}));
        hints.as_array().unwrap().iter().any(|it| it["label"].as_str().unwrap().starts_with(label))
    };
    assert!(shows(Some(149_000), "= 297998.0 (149000 of 150001)"));
    assert!(shows(None, "= 0.0, 2.0, 4.0"));
}

#[test]
fn a_struct_that_ends_in_an_array_is_two_tables() {
    let case = Case::glsl(
        ";! %io = { count: 2, scale: 1, data: [5, 6, 7] }
        layout(binding = 0) buffer B { uint count; uint scale; uint data[]; } io;
        void main() { io.data[0] = io.count; }",
    );
    let result = Client::opened(&case.text("case.spvasm")).command("run", json!({})).unwrap();
    let array = &result["buffers"][1];
    assert_eq!(array["name"], "%io.data", "{result}");
    assert_eq!(array["rowCount"], 3, "{result}");
    assert_eq!(result["buffers"][0]["name"], "%io");
}

#[test]
fn a_misspelt_expectation_stays_a_test_and_testing_keeps_the_last_run() {
    let case = Case::example("saxpy", ";! %x = [1]\n;! %y = [0]\n;! expct %y = [0]");
    let mut client = Client::opened(&case.text("case.spvasm"));
    let listed = client.command("expectations", json!({})).unwrap();
    assert_eq!(listed, json!([{"line": 2, "text": ";! expct %y = [0]"}]));
    client.replace("expct", "expect");
    let kept = client.command("run", json!({})).unwrap();
    assert_eq!(client.command("run", json!({"keep": false})).unwrap()["runId"], 0);
    let page = json!({"runId": kept["runId"], "slot": "0:1", "start": 0, "count": 1});
    assert_eq!(client.command("rows", page).unwrap()["rows"][0]["cells"], json!(["0.0"]));
}
