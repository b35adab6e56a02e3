//! Clients that are hasty, wrong or gone. The test of a panic is in the server's `transport.rs`.

use serde_json::{Value, json};
use spvasm_tests::client::{Client, position};

use super::support::{SAXPY, long};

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
/// The codes of a request that the client cancelled, that an edit made stale, and of stale diagnostics.
const CANCELLED: [i64; 3] = [-32800, -32801, -32802];

fn params(uri: &str, at: &Value) -> Value {
    let range = json!({"start": position("", 0), "end": at});
    let context = json!({"includeDeclaration": true});
    json!({"textDocument": {"uri": uri}, "position": at, "positions": [at], "range": range, "context": context})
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
        client.edit(
            start + 1 + step..start + 1 + step,
            &char::from(b'a' + (step % 26) as u8).to_string(),
        );
        let method = format!("textDocument/{}", REQUESTS[step % REQUESTS.len()]);
        ids.push(client.send(&method, params(&client.uri, &position(&client.text, start))));
        if step % 3 == 0 {
            client.notify("$/cancelRequest", json!({"id": ids[step / 2]}));
        }
    }
    for id in ids {
        assert!(
            client
                .answer(id)
                .err()
                .is_none_or(|error| CANCELLED.iter().any(|code| error["code"] == *code))
        );
    }
    let name = client.text[start..][..1_001].to_owned();
    assert_eq!(client.errors(), [] as [Value; 0]);
    assert!(
        client
            .diagnostics()
            .iter()
            .any(|item| item["message"] == format!("`{name}` is never used"))
    );
}

#[test]
fn a_burst_does_not_block_a_server_that_pushes_to_a_client_that_does_not_answer() {
    let workspace = json!({"inlayHint": {"refreshSupport": true}, "didChangeWatchedFiles": {"dynamicRegistration": true}});
    let mut client = Client::with(json!({"capabilities": {"workspace": workspace}}));
    client.open("untitled:a", SAXPY);
    for _ in 0..500 {
        client.edit(0..0, " ");
        client.notify("workspace/didChangeConfiguration", json!({"settings": null}));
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
    let ids: Vec<_> =
        (0..16).map(|_| client.send("textDocument/references", slow.clone())).collect();
    ids.iter().for_each(|id| client.notify("$/cancelRequest", json!({"id": id})));
    // They wait in the pipe while the file loads, so the server reads them all at once.
    let cancelled = ids
        .iter()
        .filter(|&&id| client.answer(id).is_err_and(|error| error["code"] == -32800))
        .count();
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
        assert_eq!(
            client.wait_for(|message| message.get("error").is_some())["error"]["code"],
            code,
            "{body}"
        );
    }
    client.send_bytes(b"stray output\n\xff\r\n\r\nContent-Length: many\r\n\r\n");
    client.send_body("{\"jsonrpc\": \"2.0\", \"id\": 999, \"result\": null}");
    client.notify("textDocument/didChange", json!({"textDocument": 3}));
    client.notify("$/unknown", Value::Null);
    assert_eq!(client.try_request("no/such", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(client.try_request("textDocument/hover", json!({})).unwrap_err()["code"], -32602);
    assert_eq!(client.command("nothing", json!({})).unwrap_err()["code"], -32602);
    assert_eq!(client.command("cfg", json!({"position": "here"})).unwrap_err()["code"], -32602);
    assert_alive(&mut client);
}

#[test]
fn a_lone_surrogate_keeps_its_column() {
    let mut client = Client::start();
    let item = json!({"uri": "untitled:a", "languageId": "any", "version": 0, "text": "OpName %a \"?\" %a = OpTypeVoid"});
    let open = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": item}});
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
    assert_eq!(
        client
            .try_request("textDocument/hover", params("untitled:a", &position("", 0)))
            .unwrap_err()["code"],
        -32002
    );
    client.notify("exit", Value::Null);
    assert_eq!(client.status().code(), Some(1));

    let mut client = Client::opened(SAXPY);
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(
        client.try_request("workspace/symbol", json!({"query": ""})).unwrap_err()["code"],
        -32600
    );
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
    assert!(
        hover["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("%a = OpTypeVoid\n```\n\nDebug name: `x`"),
        "{hover}"
    );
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
            assert_eq!(
                answer,
                if *name == "diagnostic" {
                    json!({"kind": "full", "items": []})
                } else {
                    Value::Null
                }
            );
        }
    }
    assert!(
        client.command("assemble", json!({})).unwrap_err()["message"]
            .as_str()
            .unwrap()
            .contains("is not open")
    );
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
    (0..500).for_each(|at| {
        client.open(&uri(at), &SAXPY.replace("%y_ptr %sum", &format!("%y_ptr %missing{at}")))
    });
    for at in 0..500 {
        client.uri = uri(at);
        assert!(
            client.errors()[0]["message"].as_str().unwrap().contains(&format!("`%missing{at}`"))
        );
    }
}

#[test]
fn every_request_answers_in_a_half_typed_file() {
    let mut client = Client::opened("");
    for word in SAXPY.split_inclusive(['_', '%', '"']) {
        client.edit(client.text.len()..client.text.len(), word);
        let at = position(&client.text, client.text.len());
        let ids: Vec<_> = REQUESTS
            .iter()
            .map(|name| client.send(&format!("textDocument/{name}"), params(&client.uri, &at)))
            .collect();
        let commands = ["cfg", "sources"].map(|name| client.command(name, json!({"position": at})));
        for answer in commands.into_iter().chain(ids.into_iter().map(|id| client.answer(id))) {
            assert_eq!(answer.err(), None, "after {word}");
        }
    }
}
