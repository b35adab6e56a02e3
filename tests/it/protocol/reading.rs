//! Each request for reading a module. The tests of `spvasm-ide` go into their details.

use serde_json::{Value, json};
use spvasm_tests::client::Client;

use super::support::{SAXPY, assert_contains, configure, file_uri, items, long, slices, texts};

fn line_of(client: &Client, excerpt: &str) -> Value {
    client.at(excerpt)["line"].clone()
}

#[test]
fn definitions_references_and_highlights() {
    let mut client = Client::opened(SAXPY);
    for cursor in ["%buf_float $0%x", "%buf_float %x$0", ";! %$0x ="] {
        let found = client.ask_at("definition", cursor);
        assert_eq!(found[0]["range"]["start"], client.at("%x = OpVariable"));
    }
    let ty = client.ask_at("typeDefinition", "%y_ptr $0%sum");
    assert_eq!(ty[0]["range"]["start"], client.at("%float = OpTypeFloat"));
    for (declaration, count) in [(true, 3), (false, 2)] {
        let context = json!({"includeDeclaration": declaration});
        let params = json!({"position": client.at("%y_ptr"), "context": context});
        let found = client.ask("references", params);
        assert_eq!(slices(&client, &found), vec!["%y_ptr"; count]);
    }
    let marks = client.ask_at("documentHighlight", "%y_ptr");
    assert_eq!(items(&marks).map(|mark| mark["kind"].clone()).collect::<Value>(), json!([3, 2, 3]));
}

#[test]
fn hovers() {
    let mut client = Client::opened(SAXPY);
    let rows = [
        ("%x_ptr", "ptr<StorageBuffer, f32>"),
        ("%y = OpVariable", "Set 0, binding 1"),
        ("%Floats = ", "4n bytes"),
        ("OpFMul", "SPIRV.html#OpFMul"),
        ("GlobalInvocationId", "BuiltIn"),
        (";! $0groups", "groups"),
    ];
    for (cursor, part) in rows {
        let hover = client.ask_at("hover", cursor);
        assert_contains(&hover["contents"]["value"], part);
        assert_eq!(hover["range"]["start"], client.at(cursor));
        assert_eq!(hover["contents"]["kind"], "markdown");
    }
}

#[test]
fn a_modules_text_stays_text_in_a_hover() {
    let mut client =
        Client::opened("OpName %a \"`[x](command:y)\"\n%a = OpString \"\n```\n<img src=x>\"");
    let hover = client.ask_at("hover", "%a");
    let expected = "````spirv\n\
        %a = OpString \"\n\
        ```\n\
        <img src=x>\"\n\
        ````\n\
        \n\
        Debug name: `` `[x](command:y) ``";
    assert_eq!(hover["contents"]["value"], expected);
}

#[test]
fn inlay_hints_have_switches() {
    let mut client = Client::opened(SAXPY);
    let hints = client.ask("inlayHint", json!({"range": client.whole()}));
    for label in ["x size:", "params.scale", "y.data[i]"] {
        assert!(texts(&hints, "label").contains(&label), "{hints}");
    }
    configure(&mut client, json!({"spvasm": {"inlayHints": {"operandNames": false}}}));
    let hints = client.ask("inlayHint", json!({"range": client.whole()}));
    assert_eq!(texts(&hints, "label"), ["params.scale", "x.data[i]", "y.data[i]"]);
    assert_eq!(hints[0]["position"], client.at("%params %uint_0$0"));
}

#[test]
fn outline_folds_and_selections() {
    let mut client = Client::opened(SAXPY);
    let outline = client.ask("documentSymbol", json!({}));
    let main = items(&outline).last().unwrap();
    assert_eq!(main["name"], "%main");
    assert_eq!(texts(&main["children"], "name"), vec!["%entry", "%body", "%done"]);
    assert!(client.slice(&main["range"]).ends_with("OpFunctionEnd"));
    let construct = json!({
        "startLine": line_of(&client, "OpSelectionMerge"),
        "endLine": line_of(&client, "OpBranch %done"),
    });
    assert!(items(&client.ask("foldingRange", json!({}))).any(|fold| *fold == construct));
    let selection = &client.ask("selectionRange", json!({"positions": [client.at("Op$0FAdd")]}))[0];
    assert_eq!(client.slice(&selection["range"]), "OpFAdd");
    assert_eq!(client.slice(&selection["parent"]["range"]), "%sum = OpFAdd %float %scaled %y_i");

    let mut plain = Client::with(json!({"capabilities": {}}));
    plain.open("untitled:a", SAXPY);
    assert_eq!(plain.ask("documentSymbol", json!({}))[0]["location"]["uri"], "untitled:a");
}

#[test]
fn workspace_symbols_come_from_open_and_closed_files() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["open.spvasm", "closed.spvasm", "notes.txt"] {
        std::fs::write(folder.path().join(name), "%SavedType = OpTypeVoid").unwrap();
    }
    let open = file_uri(&folder.path().join("open.spvasm"));
    let closed = file_uri(&folder.path().join("closed.spvasm"));
    let mut client = Client::with(json!({"capabilities": {}, "rootUri": file_uri(folder.path())}));
    client.open(&open, "%typed = OpTypeVoid %other = OpTypeBool");
    let found = client.request("workspace/symbol", json!({"query": "type"}));
    assert_eq!(texts(&found, "name"), ["%typed", "%SavedType"]);
    assert_eq!(found[1]["location"]["uri"], closed);
}

#[test]
fn call_hierarchy() {
    let mut client = Client::opened(
        "%leaf = OpFunction %t None %f\n\
         OpFunctionEnd\n\
         %top = OpFunction %t None %f\n\
         %r = OpFunctionCall %t %leaf\n\
         OpFunctionEnd",
    );
    let leaf = client.ask_at("prepareCallHierarchy", "%t $0%leaf")[0].take();
    let callers = client.request("callHierarchy/incomingCalls", json!({"item": leaf}));
    assert_eq!(callers[0]["from"]["name"], "%top");
    assert_eq!(client.slice(&callers[0]["fromRanges"][0]), "%leaf");
    let callees =
        client.request("callHierarchy/outgoingCalls", json!({"item": callers[0]["from"]}));
    assert_eq!(callees[0]["to"], leaf);
}

#[test]
fn semantic_tokens_by_range_whole_and_as_a_change() {
    let mut client = Client::opened(SAXPY);
    let range = json!({"start": client.at("%x_ptr ="), "end": client.at("%y_ptr =")});
    let mut tokens = client.ask("semanticTokens/range", json!({"range": range}));
    let data: Vec<usize> = serde_json::from_value(tokens["data"].take()).unwrap();
    let legend =
        &client.initialized["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    let (tokens, _) = data.as_chunks();
    let found: Value = tokens
        .iter()
        .map(|&[_line, _column, length, kind, modifiers]| json!([length, legend[kind], modifiers]))
        .collect();
    assert_eq!(
        found,
        json!([
            [6, "variable", 3],
            [10, "type", 0],
            [2, "variable", 0],
            [7, "enumMember", 0],
            [2, "variable", 2]
        ])
    );

    let first = client.ask("semanticTokens/full", json!({}));
    client.replace("OpStore %y_ptr %sum", "OpStore %y_ptr %sum\nOpStore %x_ptr %uint_0");
    let delta =
        client.ask("semanticTokens/full/delta", json!({"previousResultId": first["resultId"]}));
    let edit = &delta["edits"][0];
    let start = edit["start"].as_u64().unwrap() as usize;
    assert_eq!(edit["deleteCount"], 0);
    let mut patched: Vec<Value> = items(&first["data"]).cloned().collect();
    patched.splice(start..start, items(&edit["data"]).cloned());
    let stale =
        client.ask("semanticTokens/full/delta", json!({"previousResultId": first["resultId"]}));
    assert_eq!(json!(patched), stale["data"]);
}

#[test]
fn a_line_links_to_its_file_or_else_to_the_embedded_source() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("a.comp");
    let mut client = Client::start();
    let text = "%f = OpString \"a.comp\"\nOpSource GLSL 450 %f \"one\ntwo\"\nOpLine %f 2 3";
    client.open(&file_uri(&folder.path().join("a.spvasm")), text);
    assert_eq!(client.ask_at("definition", "OpLine")[0]["range"]["start"], client.at("two"));
    assert_eq!(client.ask("documentLink", json!({})), json!([]));
    std::fs::write(&source, "one\ntwo").unwrap();
    let found = &client.ask_at("definition", "OpLine")[0];
    assert_eq!(found["uri"], file_uri(&source));
    assert_eq!(found["range"]["start"], json!({"line": 1, "character": 2}));
    assert_eq!(
        texts(&client.ask("documentLink", json!({})), "target"),
        [file_uri(&source) + "#L2,3"]
    );
}

#[test]
fn formatting() {
    let options = json!({"tabSize": 4, "insertSpaces": true});
    let mut client = Client::opened("OpNop\r\n%a =  OpTypeVoid\r\n");
    let range = json!({"start": client.at("%a"), "end": client.at("Void")});
    let edits = client.ask("rangeFormatting", json!({"options": options, "range": range}));
    client.apply(&edits);
    assert_eq!(client.text, "OpNop\r\n          %a = OpTypeVoid\r\n");
    // So many edits are sent as one.
    for text in [client.text.clone(), long(12_000)] {
        client.open("untitled:b", &text);
        let edits = client.ask("formatting", json!({"options": options}));
        assert_eq!(items(&edits).count(), 1);
        client.apply(&edits);
        assert!(client.text == spvasm_tree::format(&text).unwrap());
    }
}
