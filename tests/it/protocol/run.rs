//! Running and tracing from an editor.

use serde_json::{Value, json};
use spvasm_tests::client::Client;

use super::support::{SAXPY, actions, apply, assert_contains, configure, file_uri, items};

const MATMUL: &str = include_str!("../../../examples/matmul.spvasm");

fn run(client: &mut Client) -> Value {
    client.command("run", json!({"entry": "main"})).unwrap()
}

fn codes(client: &mut Client) -> Vec<Value> {
    client.diagnostics().iter().map(|it| it["code"].clone()).collect()
}

#[test]
fn the_unsaved_text_runs_and_its_buffers_come_in_pages() {
    let mut client = Client::opened(SAXPY);
    client.replace("%x = range(0, 256)", "%x = range(0, 300000)");
    let result = run(&mut client);
    assert_eq!(result["ok"], true, "{result}");
    assert_eq!(result["entry"], "main", "{result}");
    let y = json!({
        "slot": "0:1",
        "name": "%y",
        "type": "[f32; 256]",
        "written": true,
        "columns": ["value"],
        "rowCount": 256,
    });
    assert_eq!(result["buffers"][1], y);
    assert_eq!(result["buffers"][0]["written"], false);
    let mut ask = |name, mut question: Value| {
        question["runId"] = result["runId"].clone();
        client.command(name, question)
    };
    let first = json!([
        {"label": "[0]", "cells": ["1.0"], "changed": [false]},
        {"label": "[1]", "cells": ["3.0"], "changed": [true]},
    ]);
    assert_eq!(ask("rows", json!({"slot": "0:1", "start": 0, "count": 2})).unwrap()["rows"], first);
    let last = ask("rows", json!({"slot": "0:0", "start": 299999, "count": 100})).unwrap();
    assert_eq!(
        last["rows"],
        json!([{"label": "[299999]", "cells": ["299999.0"], "changed": [false]}])
    );
    let series = ask("series", json!({"slot": "0:1", "column": 0, "points": 2})).unwrap();
    assert_eq!(series, json!({"values": [1.0, 257.0], "step": 128}));
    assert!(ask("rows", json!({"slot": "9:9", "start": 0, "count": 1})).is_err());
}

#[test]
fn images_and_sequences_of_dispatches() {
    let mut client = Client::opened(include_str!("../../../examples/mandelbrot.spvasm"));
    let image = &run(&mut client)["images"][0];
    assert_eq!(image["width"], 384);
    assert_eq!(image["height"], 256);
    assert!(image["png"].as_str().unwrap().starts_with("iVBORw0KGgo"));
    client.open("untitled:reduce", include_str!("../../../examples/reduce.spvasm"));
    assert_eq!(run(&mut client)["expectations"][1]["passed"], true);
    assert_eq!(client.command("devices", json!({})).unwrap()[0]["index"], 0);
}

#[test]
fn a_failed_expectation_is_a_diagnostic_until_the_next_edit() {
    let mut client = Client::opened(SAXPY);
    client.replace("3.0, 5.0]", "3.0, 6.0]");
    let listed = client.command("expectations", json!({})).unwrap();
    assert_eq!(
        listed[0],
        json!({"line": 7, "text": "expect %y[0..3] = [1.0, 3.0, 6.0] within 1e-6"})
    );
    let result = run(&mut client);
    assert_eq!(result["ok"], false);
    assert_eq!(result["error"], Value::Null);
    assert_eq!(result["expectations"][1]["passed"], true);
    let failed = &client.errors()[0];
    assert_eq!(failed["message"], "%y[2] is 5.0, not 6.0");
    assert_eq!(failed["range"]["start"]["line"], 7);
    client.replace("6.0]", "5.0]");
    assert!(!codes(&mut client).contains(&json!("failed-expectation")));
}

#[test]
fn a_trace_gives_hints_hovers_and_a_path_until_it_is_cleared() {
    let mut client = Client::opened(MATMUL);
    let traced = |client: &mut Client| {
        let hints = client.ask("inlayHint", json!({"range": client.whole()}));
        hints.as_array().into_iter().flatten().any(|it| it["label"] == "= 0.0, 56.0, 96.0, 114.0")
    };
    let trace = |client: &mut Client| {
        client.command("trace", json!({"invocation": [1, 2, 0]})).unwrap()["trace"].take()
    };
    let path = trace(&mut client);
    assert_eq!(
        path["edges"],
        json!([["%start", "%loop"], ["%loop", "%body"], ["%loop", "%done"], ["%body", "%loop"]])
    );
    assert!(traced(&mut client));
    let hover = client.ask_at("hover", "OpFAdd %float %sum %pro$0duct")["contents"]["value"].take();
    assert_contains(&hover, "    1: 56.0\n    2: 40.0\n    3: 18.0");
    client.command("clearTrace", json!({})).unwrap();
    assert!(!traced(&mut client));
    trace(&mut client);
    client.replace("; c = a", "; C = a");
    assert!(!traced(&mut client));

    client.open("untitled:saxpy", &SAXPY.replace("groups 4", "groups 5"));
    let path = client.command("trace", json!({"invocation": [300, 0, 0]})).unwrap()["trace"].take();
    assert_eq!(path["blocks"], json!(["%entry", "%done"]));
    let dimmed = client.slice(&path["dimmed"][0]);
    assert!(dimmed.starts_with("%body = OpLabel"));
    assert!(dimmed.ends_with("OpBranch %done"));
}

#[test]
fn a_run_that_cannot_happen_says_why() {
    let mut client = Client::opened(&SAXPY.replace("OpFMul", "OpIMul"));
    let result = run(&mut client);
    assert_eq!(result["ok"], false);
    assert!(result["error"].as_str().unwrap().starts_with("line "), "{result}");
    client.replace("OpIMul", "OpFMul");
    let result = client.command("run", json!({"device": "no such"})).unwrap();
    assert_contains(&result["error"], "no device matches");
}

#[test]
fn comments_read_only_the_workspace() {
    let outer = tempfile::tempdir().unwrap();
    let workspace = outer.path().join("workspace");
    std::fs::create_dir(&workspace).unwrap();
    for folder in [outer.path(), &workspace] {
        std::fs::write(folder.join("x.json"), "[1]").unwrap();
    }
    let mut outside =
        vec!["../x.json".to_owned(), outer.path().join("x.json").display().to_string()];
    #[cfg(unix)]
    std::os::unix::fs::symlink("../x.json", workspace.join("link.json")).unwrap();
    // A device path is refused unresolved, as a share is, even where it leads into the workspace.
    outside.push(if cfg!(windows) {
        format!(r"\\.\{}", workspace.join("x.json").display())
    } else {
        "link.json".into()
    });
    let root = file_uri(&workspace);
    for root_uri in [json!(root), Value::Null] {
        let mut client = Client::with(json!({"capabilities": {}, "rootUri": root_uri}));
        let mut error_with = |name: &str| {
            client.open(
                &format!("{root}/a.spvasm"),
                &SAXPY.replace("range(0, 256)", &format!("@\"{name}\"")),
            );
            run(&mut client)["error"].take()
        };
        assert_eq!(error_with("x.json"), Value::Null);
        for name in &outside {
            assert_contains(&error_with(name), "outside the workspace");
        }
    }
}

#[test]
fn a_long_run_shows_progress_and_ends_by_cancellation_or_time() {
    let mut client = Client::opened(&SAXPY.replace("groups 4", "groups 65535, 30000"));
    let arguments = json!([{"uri": client.uri}]);
    let params = json!({"command": "spvasm.run", "arguments": arguments, "workDoneToken": "mine"});
    let id = client.send("workspace/executeCommand", params);
    let stage = |client: &mut Client, kind: &str| {
        client
            .wait_for(|it| it["params"]["token"] == "mine" && it["params"]["value"]["kind"] == kind)
    };
    stage(&mut client, "report");
    client.replace("; y = ", "; Y = ");
    assert_eq!(client.errors(), [] as [Value; 0], "the server goes on while the device works");
    client.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.answer(id).unwrap_err()["code"], -32800);
    // The end comes only after the worker has been reaped.
    stage(&mut client, "end");

    configure(&mut client, json!({"spvasm": {"run": {"timeout": 0.5}}}));
    assert_contains(&run(&mut client)["error"], "stopped after 0.5 s");
}

#[test]
fn the_server_does_not_wait_for_a_run_when_its_client_vanishes() {
    let mut client = Client::with(
        json!({"initializationOptions": {"run": {"timeout": 3600}}, "capabilities": {}}),
    );
    client.open("untitled:long", &SAXPY.replace("groups 4", "groups 65535, 30000"));
    let params =
        json!({"command": "spvasm.run", "arguments": [{"uri": client.uri}], "workDoneToken": 1});
    client.send("workspace/executeCommand", params);
    client.wait_for(|it| it["params"]["value"]["kind"] == "report");
    client.hang_up();
    assert!(client.status().code().is_some());
}

#[test]
fn a_code_action_makes_a_bare_module_run() {
    let bare: String = SAXPY
        .lines()
        .filter(|line| !line.starts_with(";!"))
        .flat_map(|line| [line, "\r\n"])
        .collect();
    let mut client = Client::opened(&format!("; Version: 1.3\r\n{bare}"));
    assert_contains(&run(&mut client)["error"], "`;! %x = fill(0.0, 64)`");
    let offered = actions(&mut client, "OpEntryPoint $0GLCompute", json!({"diagnostics": []}));
    let action = items(&offered).find(|action| action["title"].as_str().unwrap().contains("`;!`"));
    apply(&mut client, &action.unwrap()["edit"]);
    assert!(
        client.text.contains(";! %params = { scale: 0.0 }\r\n;! %x = fill(0.0, 64)\r\n"),
        "{}",
        client.text
    );
    assert_eq!(run(&mut client)["ok"], true);

    assert_eq!(client.ask_at("completion", ";! %$0x =")["items"][0]["label"], "%params");
    let definition = client.ask_at("definition", ";! %$0x =");
    assert_eq!(definition[0]["range"]["start"], client.at("$0%x = OpVariable"));
}
