//! Completion, signature help, rename and code actions.

use serde_json::{Value, json};
use spvasm_tests::client::{Client, position};
use spvasm_tests::{feed, judge, root};

use super::support::{actions, apply, assert_no_errors, find};

fn example(name: &str) -> String {
    std::fs::read_to_string(root().join(format!("examples/{name}.spvasm"))).unwrap()
}

/// Accepts an item as an editor without snippets does.
fn accept(client: &mut Client, marked: &str, label: &str) {
    let item = find(&client.ask_at("completion", marked)["items"], "label", label);
    let mut edits = item["additionalTextEdits"].as_array().cloned().unwrap_or_default();
    edits.push(item["textEdit"].clone());
    client.apply(&json!(edits));
}

#[test]
fn completion_ranks_ids_and_gives_snippets_to_a_client_that_takes_them() {
    let mut client = Client::opened(&example("saxpy").replace("%scaled %y_i", "%scaled % ; 🦀"));
    let first = client.ask_at("completion", "%scaled %$0 ")["items"][0].take();
    assert_eq!(first["label"], "%scaled");
    assert_eq!(first["detail"], "f32");
    assert_eq!(first["sortText"], "0000");
    assert_eq!(client.slice(&first["textEdit"]["range"]), "%");
    client.replace("OpFAdd %float %scaled %", "OpFNeg");
    let item = find(&client.ask_at("completion", "OpFNeg$0")["items"], "label", "OpFNegate");
    assert_eq!(item["textEdit"]["newText"], "OpFNegate %${1:type} %${2:operand}");
    assert_eq!(item["insertTextFormat"], 2);
    assert_eq!(item["documentation"]["kind"], "markdown");
    find(&client.ask_at("completion", ";! gro$0")["items"], "label", "groups");
}

#[test]
fn a_completion_is_answered_for_its_own_text_though_typing_goes_on() {
    let mut client = Client::opened(&example("saxpy").replace("OpFAdd %float %scaled %y_i", "OpF"));
    let end = client.text.find("OpF\n").unwrap() + 3;
    let at = position(&client.text, end);
    let params = json!({"textDocument": {"uri": client.uri}, "position": at});
    let mut ids = Vec::new();
    for _ in 0..50 {
        ids.push(client.send("textDocument/completion", params.clone()));
        client.edit(end..end, "Neg");
        client.edit(end..end + 3, "");
    }
    for id in ids {
        let item = find(&client.answer(id).unwrap()["items"], "label", "OpFAdd");
        assert_eq!(client.slice(&item["textEdit"]["range"]), "OpF");
    }
}

#[test]
fn snippets_make_a_module_that_the_reference_accepts() {
    let mut client = Client::with(json!({"capabilities": {"textDocument": {"diagnostic": {}}}}));
    client.open("untitled:new", ";! target vulkan1.0\ncomp\n");
    accept(&mut client, "comp$0", "compute");
    for (label, above) in [
        ("buffer", "       %main = "),
        ("loop", "               OpReturn"),
        ("if", "               OpBranch %loop_step"),
    ] {
        client.replace(above, &format!("{label}\n{above}"));
        accept(&mut client, &format!("\n{label}$0\n"), label);
    }
    assert_no_errors(&mut client);
    let words =
        feed(judge("spirv-as").args(["--target-env", "vulkan1.0", "-o", "-", "-"]), &client.text)
            .stdout;
    let verdict = feed(judge("spirv-val").args(["--target-env", "vulkan1.0", "-"]), words);
    assert!(verdict.status.success(), "{verdict:?}\n{}", client.text);
    assert!(client.text.contains("OpSelectionMerge"), "{}", client.text);
}

#[test]
fn signature_help_marks_the_operand() {
    let mut client = Client::opened(&example("saxpy"));
    let help = client.ask_at("signatureHelp", "OpStore %y_ptr $0");
    assert_eq!(help["signatures"][0]["label"], "OpStore <Pointer> <Object> <MemoryAccess>?");
    assert_eq!(help["signatures"][0]["parameters"][1]["label"], "<Object>");
    assert_eq!(help["activeParameter"], 1);
}

#[test]
fn rename_prepares_reaches_comments_and_refuses_a_collision() {
    let mut client = Client::opened(&example("saxpy"));
    let range = client.ask_at("prepareRename", "%$0params = OpVariable");
    let position = client.at("%$0params = OpVariable");
    assert_eq!(client.slice(&range), "params");
    let request = |client: &mut Client, name: &str| {
        let document = json!({"uri": client.uri});
        let params = json!({"textDocument": document, "position": position, "newName": name});
        client.try_request("textDocument/rename", params)
    };
    assert_eq!(request(&mut client, "x").unwrap_err()["message"], "this module already has `%x`");
    let edit = request(&mut client, "inputs").unwrap();
    apply(&mut client, &edit);
    assert_eq!(client.text, example("saxpy").replace("%params", "%inputs"));
}

#[test]
fn a_quick_fix_mends_its_diagnostic() {
    let mut client = Client::opened(&example("saxpy").replace("%x %uint_0 %i", "%x %int_0 %i"));
    let context = json!({"diagnostics": client.errors(), "triggerKind": 2});
    let offered = actions(&mut client, "%int_0", context);
    let fix = find(&offered, "title", "Declare `%int_0`");
    assert_eq!(fix["kind"], "quickfix");
    assert_eq!(fix["diagnostics"][0]["code"], "undefined-id");
    assert_eq!(fix["isPreferred"], true);
    apply(&mut client, &fix["edit"]);
    assert_no_errors(&mut client);
    let by_the_editor = json!({"diagnostics": [], "triggerKind": 2});
    assert_eq!(actions(&mut client, "OpReturn", by_the_editor), json!([]));
}

#[test]
fn source_actions_come_with_their_edits() {
    let right = example("saxpy");
    let wrong =
        right.replace("OpFMul", "OpFmul").replace("%uint ", "%7 ").replace("%uint\n", "%7\n");
    let mut client =
        Client::opened(&wrong.replace("       %main =", "%idle = OpTypeInt 32 1\n       %main ="));
    for kind in ["source.fixAll", "source.removeUnused", "source.nameIds"] {
        let offered = actions(&mut client, "OpReturn", json!({"diagnostics": [], "only": [kind]}));
        assert_eq!(offered.as_array().unwrap().len(), 1, "{kind}");
        apply(&mut client, &offered[0]["edit"]);
    }
    assert_eq!(client.text, right);
}

#[test]
fn a_client_that_resolves_gets_versioned_edits_later() {
    let mut client = Client::with(json!({"capabilities": {
        "textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}},
        "workspace": {"workspaceEdit": {"documentChanges": true}},
    }}));
    client.open("untitled:new", "%1 = OpTypeVoid\n%2 = OpTypeFunction %1\n");
    let offered = actions(&mut client, "%1", json!({"diagnostics": [], "triggerKind": 2}));
    let action = find(&offered, "title", "Name numeric ids");
    assert_eq!(action["kind"], "refactor.rewrite");
    assert_eq!(action["edit"], Value::Null);
    let changes = client.request("codeAction/resolve", action)["edit"]["documentChanges"][0].take();
    assert_eq!(changes["textDocument"]["version"], 0);
    client.apply(&changes["edits"]);
    assert_eq!(client.text, "%void = OpTypeVoid\n%fn_void = OpTypeFunction %void\n");
}

/// Types a text into an empty file. Each step's requests are sent together, and all must succeed
/// before the next key.
fn type_out(text: &str) {
    let mut client = Client::opened("");
    let mut answered = [false; 3];
    for (at, key) in text.char_indices() {
        client.edit(at..at, key.encode_utf8(&mut [0; 4]));
        // Each space within an indent would ask the same as the last does, and those are a third of
        // all keys.
        if text[at..].starts_with("  ") && text[..at].trim_end_matches(' ').ends_with('\n') {
            continue;
        }
        let end = position(&client.text, client.text.len());
        let params = json!({"textDocument": {"uri": client.uri}, "position": end});
        let asked = ["completion", "hover", "signatureHelp"]
            .map(|name| client.send(&format!("textDocument/{name}"), params.clone()));
        for (id, answered) in asked.into_iter().zip(&mut answered) {
            let answer = client
                .answer(id)
                .unwrap_or_else(|error| panic!("{error} after typing\n{}", client.text));
            *answered |= !answer.is_null();
        }
    }
    assert_eq!(answered, [true; 3]);
    assert_no_errors(&mut client);
}

#[test]
fn typing_each_example_fails_no_request() {
    let mut examples = Vec::new();
    for entry in std::fs::read_dir(root().join("examples")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|suffix| suffix == "spvasm") {
            examples.push(std::fs::read_to_string(path).unwrap());
        }
    }
    assert!(examples.len() > 1);
    std::thread::scope(|scope| {
        for text in &examples {
            scope.spawn(|| type_out(text));
        }
    });
}
