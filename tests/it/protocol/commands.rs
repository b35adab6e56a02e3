//! The server's commands for targets, graphs and lenses, and `spvasm cfg`.

use serde_json::{Value, json};
use spvasm_tests::client::Client;
use spvasm_tests::{Ran, root, spvasm};

use super::support::{SAXPY, items, slices, texts};

#[test]
fn the_target_is_shown_set_and_taken_back() {
    let text = "; SPIR-V\n; Version: 1.3\nOpCapability Shader\n";
    let mut client = Client::opened(text);
    let target = client.command("target", json!({})).unwrap();
    assert_eq!(target["env"], "spv1.3");
    assert_eq!(target["version"], "1.3");
    assert_eq!(target["isChosen"], false);
    assert!(items(&target["choices"]).any(|choice| choice == "vulkan1.2"));

    let edits = client.command("setTarget", json!({"env": "vulkan1.2"})).unwrap();
    client.apply(&edits);
    let target = client.command("target", json!({})).unwrap();
    assert_eq!(target["env"], "vulkan1.2");
    assert_eq!(target["origin"], "the `;! target` comment");
    assert_eq!(target["isChosen"], true);

    let edits = client.command("setTarget", json!({"env": null})).unwrap();
    client.apply(&edits);
    assert_eq!(client.text, text);
    assert_eq!(client.command("setTarget", json!({"env": "vulkan9"})).unwrap_err()["code"], -32602);
}

#[test]
fn the_graph_marks_errors_and_a_load_leads_to_its_store() {
    let wrong_store = "OpStore %y_ptr %i\n%again = OpLoad %float %y_ptr";
    let mut client = Client::opened(&SAXPY.replace("OpStore %y_ptr %sum", wrong_store));
    let graph = client.command("cfg", json!({"position": client.at("OpFAdd")})).unwrap();
    let blocks: Value =
        items(&graph["blocks"]).map(|block| json!([block["name"], block["hasError"]])).collect();
    assert_eq!(blocks, json!([["%entry", false], ["%body", true], ["%done", false]]));
    assert_eq!(texts(&graph["edges"], "kind"), ["branch", "branch", "merge", "branch"]);
    let first_edge = json!({"from": "%entry", "to": "%body", "kind": "branch", "label": "true"});
    assert_eq!(graph["edges"][0], first_edge);

    let outside_functions = json!({"position": client.at("OpTypeVoid")});
    assert_eq!(client.command("cfg", outside_functions), Ok(Value::Null));
    let sources = client.command("sources", json!({"position": client.at("%again")})).unwrap();
    assert_eq!(slices(&client, &sources), ["OpStore %y_ptr %i"]);
}

fn cfg(function: &str) -> Ran {
    let mut command = spvasm();
    command.args(["cfg", "--brief", "--function", function]);
    command.arg(root().join("examples/saxpy.spvasm")).output().unwrap().into()
}

#[test]
fn cfg_prints_dot() {
    let dot = cfg("main").out;
    assert!(dot.starts_with("digraph \"%main\" {"), "{dot}");
    assert!(dot.contains("b1 [label=\"%body\\l\"];"), "{dot}");
    assert!(dot.contains("b0 -> b2 [label=merge, style=dashed];"), "{dot}");
    assert_eq!(cfg("missing").status, 2);
}

#[test]
fn entry_points_that_can_run_have_lenses() {
    let mut client =
        Client::opened("OpEntryPoint Geometry %f \"shade\"\nOpEntryPoint GLCompute %c \"sum\"");
    let lenses = client.ask("codeLens", json!({}));
    let commands: Value = items(&lenses).map(|lens| lens["command"].clone()).collect();
    assert_eq!(texts(&commands, "command"), ["spvasm.run", "spvasm.trace"]);
    assert_eq!(commands[0]["arguments"], json!([{"uri": client.uri, "entry": "sum"}]));
    assert_eq!(lenses[0]["range"]["start"]["line"], 1);
}

#[test]
fn a_client_that_starts_the_debugger_gets_a_lens_for_it() {
    let mut client =
        Client::with(json!({"capabilities": {"experimental": {"startsDebugger": true}}}));
    client.open("untitled:sum", "OpEntryPoint GLCompute %c \"sum\"");
    let arguments = json!([{"uri": "untitled:sum", "entry": "sum"}]);
    let debug = json!({"title": "Debug", "command": "spvasm.debug", "arguments": arguments});
    assert_eq!(client.ask("codeLens", json!({}))[2]["command"], debug);
}

#[test]
fn a_lens_tells_apart_the_stages_that_share_a_name() {
    let mut client =
        Client::opened("OpEntryPoint Vertex %v \"main\"\nOpEntryPoint Fragment %f \"main\"");
    let lenses = client.ask("codeLens", json!({}));
    assert_eq!(lenses[0]["command"]["arguments"][0]["entry"], "Vertex:main");
    assert_eq!(lenses[2]["command"]["arguments"][0]["entry"], "Fragment:main");
}
