//! Clients that are hasty, wrong or gone. The test of a panic is in the server's `transport.rs`.

use serde_json::{Value, json};
use spvasm_tests::client::{Client, position};

use super::support::{
    SAXPY, assert_contains, assert_no_errors, client_with, configure, find, long,
};

/// The requests about a document, which all take the parameters of [`params`].
const REQUESTS: &[&str] = &[
    "diagnostic",
    "codeLens",
    "hover",
    "definition",
    "typeDefinition",
    "references",
    "documentHighlight",
    "documentLink",
    "documentSymbol",
    "foldingRange",
    "selectionRange",
    "inlayHint",
    "prepareCallHierarchy",
    "semanticTokens/full",
    "semanticTokens/range",
];
/// The codes of a request that the client cancelled, that an edit made stale, and of stale
/// diagnostics.
const CANCELLED: [i64; 3] = [-32800, -32801, -32802];

fn params(uri: &str, at: &Value) -> Value {
    let range = json!({"start": position("", 0), "end": at});
    let context = json!({"includeDeclaration": true});
    json!({
        "textDocument": {"uri": uri},
        "position": at,
        "positions": [at],
        "range": range,
        "context": context,
    })
}

/// The code of the error with which a request fails.
fn error_code(client: &mut Client, method: &str, params: Value) -> Value {
    client.try_request(method, params).unwrap_err()["code"].take()
}

fn assert_alive(client: &mut Client) {
    client.open("untitled:alive", "%a = OpTypeVoid");
    assert_eq!(client.ask_at("definition", "%a")[0]["uri"], "untitled:alive");
}

#[test]
fn a_burst_of_edits_keeps_its_order_and_every_request_is_answered() {
    let mut client = Client::opened(&long(150));
    let start = client.text.find("%count =").unwrap();
    client.edit(start..start, "% = OpNot %uint %i\n");
    let mut ids = Vec::new();
    for step in 0..1_000 {
        // Each letter goes after the last, so any other order spells another name.
        let end = start + 1 + step;
        let letter = char::from(b'a' + (step % 26) as u8);
        client.edit(end..end, &letter.to_string());
        let method = format!("textDocument/{}", REQUESTS[step % REQUESTS.len()]);
        ids.push(client.send(&method, params(&client.uri, &position(&client.text, start))));
        if step % 3 == 0 {
            client.notify("$/cancelRequest", json!({"id": ids[step / 2]}));
        }
    }
    for id in ids {
        if let Err(error) = client.answer(id) {
            assert!(CANCELLED.contains(&error["code"].as_i64().unwrap()), "{error}");
        }
    }
    let name = client.text[start..][..1_001].to_owned();
    assert_no_errors(&mut client);
    find(&json!(client.diagnostics()), "message", &format!("`{name}` is never used"));
}

#[test]
fn a_burst_does_not_block_a_server_that_pushes_to_a_client_that_does_not_answer() {
    let workspace = json!({
        "inlayHint": {"refreshSupport": true},
        "didChangeWatchedFiles": {"dynamicRegistration": true},
    });
    let mut client = client_with(json!({"workspace": workspace}));
    client.open("untitled:a", SAXPY);
    for _ in 0..500 {
        client.edit(0..0, " ");
        configure(&mut client, Value::Null);
    }
    client.replace("OpFMul", "OpFMull");
    client.wait_for(|message| {
        message["params"]["diagnostics"].as_array().is_some_and(|all| !all.is_empty())
    });
}

#[test]
fn pending_requests_do_not_hold_up_a_cancellation() {
    let mut client = Client::opened(&long(40_000));
    let slow = params(&client.uri, &client.at("%uint_0"));
    let mut ids = Vec::new();
    for _ in 0..16 {
        ids.push(client.send("textDocument/references", slow.clone()));
    }
    for id in &ids {
        client.notify("$/cancelRequest", json!({"id": id}));
    }
    // They wait in the pipe while the file loads, so the server reads them all at once.
    let mut cancelled = 0;
    for id in ids {
        if client.answer(id).is_err_and(|error| error["code"] == -32800) {
            cancelled += 1;
        }
    }
    assert!(cancelled > 0);
    assert_alive(&mut client);
}

#[test]
fn broken_messages_fail_alone() {
    let mut client = Client::start();
    for (body, code) in
        [("{\"jsonrpc\": ", -32700), ("", -32700), ("[1]", -32600), ("{\"id\": \"x\"}", -32600)]
    {
        client.send_body(body);
        let reply = client.wait_for(|message| message.get("error").is_some());
        assert_eq!(reply["error"]["code"], code, "{body}");
    }
    client.send_bytes(b"stray output\n\xff\r\n\r\nContent-Length: many\r\n\r\n");
    client.send_body("{\"jsonrpc\": \"2.0\", \"id\": 999, \"result\": null}");
    client.notify("textDocument/didChange", json!({"textDocument": 3}));
    client.notify("$/unknown", Value::Null);
    assert_eq!(error_code(&mut client, "no/such", json!({})), -32601);
    assert_eq!(error_code(&mut client, "textDocument/hover", json!({})), -32602);
    assert_eq!(client.command("nothing", json!({})).unwrap_err()["code"], -32602);
    assert_eq!(client.command("cfg", json!({"position": "here"})).unwrap_err()["code"], -32602);
    assert_alive(&mut client);
}

#[test]
fn a_lone_surrogate_keeps_its_column() {
    let mut client = Client::start();
    let text = "OpName %a \"?\" %a = OpTypeVoid";
    let item = json!({"uri": "untitled:a", "languageId": "any", "version": 0, "text": text});
    let open = json!({"method": "textDocument/didOpen", "params": {"textDocument": item}});
    client.send_body(&open.to_string().replace('?', "\\ud800"));
    let found = client.request(
        "textDocument/definition",
        params("untitled:a", &json!({"line": 0, "character": 8})),
    );
    assert_eq!(found[0]["range"]["start"]["character"], 14);
}

#[test]
fn requests_wait_for_the_handshake_and_exit_ends_the_process() {
    let mut client = Client::spawn();
    let hover = params("untitled:a", &position("", 0));
    assert_eq!(error_code(&mut client, "textDocument/hover", hover), -32002);
    client.notify("exit", Value::Null);
    assert_eq!(client.status().code(), Some(1));

    let mut client = Client::opened(SAXPY);
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(error_code(&mut client, "workspace/symbol", json!({"query": ""})), -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.status().code(), Some(0));
}

#[test]
fn the_server_ends_when_its_client_vanishes() {
    let mut client = Client::opened(&long(5_000));
    client.send("textDocument/semanticTokens/full", params(&client.uri, &position("", 0)));
    client.send_bytes(b"Content-Length: 100\r\n\r\n{\"half");
    client.hang_up();
    assert_eq!(client.status().code(), Some(1));
}

#[test]
fn positions_outside_the_text_stand_for_its_ends() {
    let mut client = Client::opened("%a = OpType ; 😀\n");
    let at = |line: u32, character: u32| json!({"line": line, "character": character});
    let changes = json!([
        {"range": {"start": at(0, 15), "end": at(0, 999)}, "text": ""},
        {"range": {"start": at(0, 999), "end": at(0, 11)}, "text": "Void"},
        {"range": {"start": at(u32::MAX, u32::MAX), "end": at(77, 0)}, "text": "OpName %a \"x\""},
    ]);
    let document = json!({"uri": client.uri, "version": 1});
    client.notify(
        "textDocument/didChange",
        json!({"textDocument": document, "contentChanges": changes}),
    );
    let hover = client.ask("hover", json!({"position": at(1, 8)}));
    assert_contains(&hover["contents"]["value"], "%a = OpTypeVoid\n```\n\nDebug name: `x`");
    for name in REQUESTS {
        client.ask(name, params("", &at(u32::MAX, u32::MAX)));
    }
}

#[test]
fn unknown_and_closed_documents_get_empty_answers() {
    let mut client = Client::opened(SAXPY);
    client.notify("textDocument/didClose", json!({"textDocument": {"uri": client.uri}}));
    client.edit(0..0, "x");
    for uri in [client.uri.clone(), "file:///never/opened.spvasm".into()] {
        client.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
        for name in REQUESTS {
            let answer =
                client.request(&format!("textDocument/{name}"), params(&uri, &position("", 0)));
            let expected = match *name {
                "diagnostic" => json!({"kind": "full", "items": []}),
                _ => Value::Null,
            };
            assert_eq!(answer, expected);
        }
    }
    assert_contains(&client.command("assemble", json!({})).unwrap_err()["message"], "is not open");
}

#[test]
fn five_hundred_documents_of_any_scheme_stay_apart() {
    let mut client = Client::start();
    let schemes = [
        "untitled:Untitled-",
        "file:///no/such%20folder/",
        "git:/a.spvasm?ref=",
        "vscode-vfs://host/",
        "x:",
    ];
    let uri = |at: usize| format!("{}{at}", schemes[at % schemes.len()]);
    for at in 0..500 {
        client.open(&uri(at), &SAXPY.replace("%y_ptr %sum", &format!("%y_ptr %missing{at}")));
    }
    for at in 0..500 {
        client.uri = uri(at);
        assert_contains(&client.errors()[0]["message"], &format!("`%missing{at}`"));
    }
}

#[test]
fn every_request_answers_in_a_half_typed_file() {
    let mut client = Client::opened("");
    for word in SAXPY.split_inclusive(['_', '%', '"']) {
        client.edit(client.text.len()..client.text.len(), word);
        let at = position(&client.text, client.text.len());
        let mut ids = Vec::new();
        for name in REQUESTS {
            ids.push(client.send(&format!("textDocument/{name}"), params(&client.uri, &at)));
        }
        for name in ["cfg", "sources"] {
            assert_eq!(client.command(name, json!({"position": at})).err(), None, "after {word}");
        }
        for id in ids {
            assert_eq!(client.answer(id).err(), None, "after {word}");
        }
    }
}
