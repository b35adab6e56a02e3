//! The server's own commands, but for those that run a module, and `spvasm cfg`.

use serde_json::{Value, json};
use spvasm_tests::client::Client;
use spvasm_tests::{root, spvasm};

use super::{SAXPY, items, texts};

#[test]
fn the_target_is_shown_and_set() {
    let mut client = Client::opened("; SPIR-V\n; Version: 1.3\nOpCapability Shader\n");
    let target = client.command("target", json!({})).unwrap();
    assert_eq!((&target["env"], &target["version"]), (&json!("spv1.3"), &json!("1.3")));
    assert!(items(&target["choices"]).any(|choice| choice == "vulkan1.2"));
    let edits = client.command("setTarget", json!({"env": "vulkan1.2"})).unwrap();
    client.apply(&edits);
    let target = client.command("target", json!({})).unwrap();
    assert_eq!(
        (&target["env"], &target["origin"]),
        (&json!("vulkan1.2"), &json!("the `;! target` comment"))
    );
    assert_eq!(client.command("setTarget", json!({"env": "vulkan9"})).unwrap_err()["code"], -32602);
}

#[test]
fn unsaved_text_assembles_and_comes_back() {
    let mut client = Client::opened(SAXPY);
    client.replace("OpFMul", "OpFDiv");
    let binary = client.command("assemble", json!({})).unwrap();
    let text = client.command("disassemble", binary).unwrap()["text"].take();
    assert!(
        ["; Version: 1.3", "OpFDiv"].iter().all(|part| text.as_str().unwrap().contains(part)),
        "{text}"
    );
    client.replace("; y = ", "OpWhat ;");
    assert!(
        client.command("assemble", json!({})).unwrap_err()["message"]
            .as_str()
            .unwrap()
            .contains("on line 1,")
    );
    for base64 in ["", "AAAAAAAA", "not base64"] {
        assert!(client.command("disassemble", json!({"base64": base64})).is_err(), "{base64}");
    }
}

#[test]
fn the_graph_marks_errors_and_a_load_leads_to_its_store() {
    let mut client = Client::opened(
        &SAXPY.replace("OpStore %y_ptr %sum", "OpStore %y_ptr %i\n%again = OpLoad %float %y_ptr"),
    );
    let graph = client.command("cfg", json!({"position": client.at("OpFAdd")})).unwrap();
    let blocks: Value =
        items(&graph["blocks"]).map(|block| json!([block["name"], block["hasError"]])).collect();
    assert_eq!(blocks, json!([["%entry", false], ["%body", true], ["%done", false]]));
    assert_eq!(texts(&graph["edges"], "kind"), ["branch", "branch", "merge", "branch"]);
    assert_eq!(
        graph["edges"][0],
        json!({"from": "%entry", "to": "%body", "kind": "branch", "label": "true"})
    );
    assert_eq!(
        client.command("cfg", json!({"position": client.at("OpTypeVoid")})),
        Ok(Value::Null)
    );
    let sources = client.command("sources", json!({"position": client.at("%again")})).unwrap();
    assert_eq!(
        items(&sources).map(|it| client.slice(&it["range"])).collect::<Vec<_>>(),
        ["OpStore %y_ptr %i"]
    );
}

#[test]
fn cfg_prints_dot() {
    let cfg = |function: &str| {
        let file = root().join("examples/saxpy.spvasm");
        spvasm().args(["cfg", "--brief", "--function", function]).arg(file).output().unwrap()
    };
    let dot = String::from_utf8(cfg("main").stdout).unwrap();
    assert!(dot.starts_with("digraph \"%main\" {"), "{dot}");
    assert!(
        dot.contains("b1 [label=\"%body\\l\"];")
            && dot.contains("b0 -> b2 [label=merge, style=dashed];"),
        "{dot}"
    );
    assert_eq!(cfg("missing").status.code(), Some(2));
}

#[test]
fn compute_entry_points_have_lenses() {
    let mut client =
        Client::opened("OpEntryPoint Fragment %f \"shade\"\nOpEntryPoint GLCompute %c \"sum\"");
    let lenses = client.ask("codeLens", json!({}));
    let commands: Value = items(&lenses).map(|lens| lens["command"].clone()).collect();
    assert_eq!(texts(&commands, "command"), ["spvasm.run", "spvasm.trace"]);
    assert_eq!(commands[0]["arguments"], json!([{"uri": client.uri, "entry": "sum"}]));
    assert_eq!(lenses[0]["range"]["start"]["line"], 1);
}
