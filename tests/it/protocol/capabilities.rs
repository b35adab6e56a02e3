//! Clients that can do more, less or other things than VS Code.

use serde_json::{Value, json};
use spvasm_tests::client::Client;

use super::support::{SAXPY, actions, apply, assert_contains, client_with, file_uri, find, items};

/// A client with these capabilities for documents, which has a text open.
fn opened(mut document_capabilities: Value, text: &str) -> Client {
    document_capabilities["diagnostic"] = json!({});
    let capabilities =
        json!({"textDocument": document_capabilities, "workspace": {"applyEdit": true}});
    let mut client = client_with(capabilities);
    client.open("untitled:a", text);
    client
}

#[test]
fn no_capability_fails_the_handshake() {
    let capabilities = json!({
        "textDocument": {
            "semanticTokens": {"requests": {"range": {}, "full": {}}},
            "foldingRange": {"rangeLimit": 1, "foldingRangeKind": {"valueSet": ["novel"]}},
            "hover": {"contentFormat": ["asciidoc", "plaintext"]},
            "completion": {"completionItem": {"tagSupport": true}},
            "rename": null,
        },
        "workspace": {
            "workspaceEdit": {"failureHandling": "novel", "resourceOperations": ["copy"]},
        },
        "general": {"positionEncodings": ["utf-7", "utf-16"], "staleRequestSupport": {}},
        "notebookDocument": {},
        "experimental": [1],
    });
    let mut client = Client::with(json!({
        "capabilities": capabilities,
        "trace": "compact",
        "processId": -1,
        "rootUri": "file://host:22/a",
        "workspaceFolders": [{"uri": "no scheme", "name": "a"}],
    }));
    assert_eq!(client.initialized["capabilities"]["positionEncoding"], "utf-16");
    client.open("untitled:a", SAXPY);
    assert_eq!(items(&client.ask("foldingRange", json!({}))).count(), 1);
    assert_eq!(client.ask_at("hover", "%x_ptr")["contents"]["kind"], "plaintext");
}

#[test]
fn a_client_may_name_its_workspace_by_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.spvasm");
    std::fs::write(&path, "%saved = OpTypeVoid").unwrap();
    let mut client = Client::with(json!({"capabilities": {}, "rootPath": folder.path()}));
    let found = client.request("workspace/symbol", json!({"query": "saved"}));
    assert_eq!(found[0]["location"]["uri"], file_uri(&path));
}

#[test]
fn an_unknown_request_is_answered_even_if_it_begins_with_a_dollar() {
    let mut client = Client::start();
    for method in ["$/novel", "$/setTrace", "novel"] {
        let error = client.try_request(method, json!({})).unwrap_err();
        assert_eq!(error["code"], -32601, "{method}");
    }
}

#[test]
fn a_client_that_prefers_plain_text_gets_no_markdown() {
    let formats = json!(["plaintext", "markdown"]);
    let capabilities = json!({
        "hover": {"contentFormat": formats},
        "completion": {"completionItem": {"documentationFormat": formats}},
        "signatureHelp": {"signatureInformation": {"documentationFormat": formats}},
    });
    let mut client = opened(capabilities, SAXPY);
    let hover = client.ask_at("hover", "%Floats = ")["contents"].take();
    assert_contains(&hover["value"], "%Floats = OpTypeStruct");
    let opcode = client.ask_at("hover", "OpFMul")["contents"].take();
    assert_contains(&opcode["value"], "SPIRV.html#OpFMul");
    let completions = client.ask_at("completion", "OpFM$0ul");
    let item = find(&completions["items"], "label", "OpFMul");
    let help = client.ask_at("signatureHelp", "OpStore %y_ptr $0");
    for content in
        [&hover, &opcode, &item["documentation"], &help["signatures"][0]["documentation"]]
    {
        assert_eq!(content["kind"], "plaintext");
        for mark in ["`", "**", "](", "|--"] {
            assert!(!content["value"].as_str().unwrap().contains(mark), "{content}");
        }
    }
}

#[test]
fn preparing_a_rename_and_a_signatures_own_active_parameter_must_be_declared() {
    for is_declared in [false, true] {
        let capabilities = json!({
            "rename": {"prepareSupport": is_declared},
            "signatureHelp": {"signatureInformation": {"activeParameterSupport": is_declared}},
        });
        let mut client = opened(capabilities, SAXPY);
        let provider = if is_declared { json!({"prepareProvider": true}) } else { json!(true) };
        assert_eq!(client.initialized["capabilities"]["renameProvider"], provider);
        let help = client.ask_at("signatureHelp", "OpStore %y_ptr $0");
        assert_eq!(help["activeParameter"], 1);
        assert_eq!(help["signatures"][0].get("activeParameter").is_some(), is_declared);
    }
}

#[test]
fn newer_kinds_go_only_to_a_client_that_lists_its_kinds() {
    const CLASS: u32 = 5;
    const STRUCT: u32 = 23;
    const ENUM: u32 = 13;
    const ENUM_MEMBER: u32 = 20;
    let listed = json!({"valueSet": [1]});
    for (kinds, of_struct, of_enumerant) in
        [(json!({}), CLASS, ENUM), (listed, STRUCT, ENUM_MEMBER)]
    {
        let capabilities = json!({
            "documentSymbol": {"symbolKind": kinds},
            "completion": {"completionItemKind": kinds},
        });
        let mut client = opened(capabilities, SAXPY);
        let outline = client.ask("documentSymbol", json!({}));
        assert_eq!(find(&outline, "name", "%Floats")["kind"], of_struct);
        let completions = client.ask_at("completion", "OpCapability Sha$0der");
        assert_eq!(completions["items"][0]["kind"], of_enumerant);
    }
}

#[test]
fn related_places_join_the_message_where_the_client_takes_none() {
    let text =
        SAXPY.replace("%uint = ", "%float = OpTypeInt 32 1\n%idle = OpTypeInt 16 1\n%uint = ");
    let takes_all = json!({"relatedInformation": true, "tagSupport": {"valueSet": [1]}});
    let mut rich = opened(json!({"publishDiagnostics": takes_all}), &text);
    let mut plain = opened(json!({"publishDiagnostics": {}}), &text);
    let with_places = rich.errors().into_iter().find(|it| it["relatedInformation"].is_array());
    let with_places = with_places.unwrap();
    let related = &with_places["relatedInformation"][0];
    let line = related["location"]["range"]["start"]["line"].as_u64().unwrap() + 1;
    let note = format!("\nline {line}: {}", related["message"].as_str().unwrap());
    let all = json!(plain.diagnostics());
    assert_contains(&find(&all, "code", with_places["code"].as_str().unwrap())["message"], &note);
    assert_eq!(find(&json!(rich.diagnostics()), "code", "unused-id")["tags"], json!([1]));
    for item in items(&all) {
        assert!(item.get("relatedInformation").is_none(), "{item}");
        assert!(item.get("tags").is_none(), "{item}");
    }
}

#[test]
fn a_client_without_code_action_literals_gets_commands() {
    let broken = SAXPY.replace("OpFMul", "OpFmul");
    let mut client = opened(json!({"codeAction": {}}), &broken);
    assert_eq!(client.initialized["capabilities"]["codeActionProvider"], true);
    let command = actions(&mut client, "OpFmul", json!({"diagnostics": []}))[0].take();
    assert_eq!(command["command"], "spvasm.applyEdit");
    client.send("workspace/executeCommand", command);
    let asked = client.told("workspace/applyEdit");
    apply(&mut client, &asked["edit"]);
    assert_eq!(client.text, SAXPY);
}

#[test]
fn a_client_without_code_lenses_runs_by_a_code_action_and_is_told_the_outcome() {
    let mut client = opened(json!({}), SAXPY);
    let offered = actions(&mut client, "OpEntryPoint", json!({"diagnostics": []}));
    client.request("workspace/executeCommand", find(&offered, "title", "Run"));
    let shown = client.told("window/showMessage");
    assert_eq!(shown["type"], 3);
    assert_contains(&shown["message"], "%y: [f32; 256] = [1.0, 3.0, 5.0");
    client.replace("3.0, 5.0]", "3.0, 6.0]");
    client.command("run", json!({})).unwrap();
    let shown = client.told("window/showMessage");
    assert_eq!(shown["type"], 1);
    assert_contains(&shown["message"], "%y[2] is 5.0, not 6.0");

    let mut with_lenses = opened(json!({"codeLens": {}}), SAXPY);
    let offered = actions(&mut with_lenses, "OpEntryPoint", json!({"diagnostics": []}));
    assert!(items(&offered).all(|action| action["title"] != "Run"), "{offered}");
}

#[test]
fn a_uri_comes_back_as_the_client_spelled_it() {
    let mut client = client_with(json!({}));
    for uri in [
        "file:/no/such/a b.spvasm",
        "FILE://localhost/no/./größe.spvasm",
        "file://user@host:22/a.spvasm",
        "Untitled:Untitled-1",
    ] {
        client.open(uri, SAXPY);
        client.wait_for(|message| message["params"]["uri"] == uri);
        assert_eq!(client.ask_at("definition", "%x_ptr")[0]["uri"], uri);
        assert_eq!(client.ask("codeLens", json!({}))[0]["command"]["arguments"][0]["uri"], uri);
        let position = client.at("%x_ptr");
        let edit = client.ask("rename", json!({"position": position, "newName": "p"}));
        assert!(edit["changes"][uri].is_array(), "{edit}");
        assert_eq!(client.command("target", json!({})).unwrap()["env"], "vulkan1.1");
    }
}
