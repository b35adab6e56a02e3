//! Edits and diagnostics.

use serde_json::{Value, json};
use spvasm_tests::client::Client;

use super::support::{SAXPY, assert_contains, assert_no_errors, client_with, items, long};

#[test]
fn a_mistake_shows_on_its_token_and_goes_when_mended() {
    let mut client = Client::opened(SAXPY);
    assert_no_errors(&mut client);
    client.replace("OpFMul %float", "OpFMul %flaot");
    let [error] = &client.errors()[..] else { panic!("one error") };
    assert_eq!(client.slice(&error["range"]), "%flaot");
    assert_eq!(error["code"], "undefined-id");
    assert_contains(&error["message"], "did you mean `%float`?");
    client.replace("%flaot", "%float");
    assert_no_errors(&mut client);
}

#[test]
fn a_client_that_cannot_pull_is_sent_diagnostics_until_it_closes() {
    let mut client = Client::with(json!({"capabilities": {}}));
    let errors_of = |client: &mut Client, version: Value| {
        let sent = client.wait_for(|it| {
            it["params"]["diagnostics"].is_array() && it["params"]["version"] == version
        });
        items(&sent["params"]["diagnostics"]).filter(|item| item["severity"] == 1).count()
    };
    client.open("untitled:a", &SAXPY.replace("OpFMul", "OpFMull"));
    assert_eq!(errors_of(&mut client, json!(0)), 1);
    let document = json!({"uri": "untitled:a", "version": 7});
    let changes = json!([{"text": SAXPY.replace("OpF", "OpX")}, {"text": SAXPY}]);
    client.notify(
        "textDocument/didChange",
        json!({"textDocument": document, "contentChanges": changes}),
    );
    assert_eq!(errors_of(&mut client, json!(7)), 0);
    client.notify("textDocument/didClose", json!({"textDocument": document}));
    assert_eq!(errors_of(&mut client, Value::Null), 0);
}

#[test]
fn columns_follow_the_agreed_encoding() {
    for (offered, column) in [("utf-8", 19), ("utf-16", 16), ("utf-32", 15)] {
        let mut client = client_with(json!({
            "general": {"positionEncodings": [offered]},
            "textDocument": {"diagnostic": {}},
        }));
        assert_eq!(client.initialized["capabilities"]["positionEncoding"], offered);
        client.open("untitled:a", "\u{feff}OpNop\rOpNop\r\nOpName %x \"é😀\" %y = OpTypeVoid");
        let at = |character: u32| json!({"line": 2, "character": character});
        let change =
            json!({"range": {"start": at(column + 1), "end": at(column + 2)}, "text": "x"});
        let document = json!({"uri": "untitled:a", "version": 1});
        client.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
        let found = client.ask("definition", json!({"position": at(8)}));
        assert_eq!(
            found[0]["range"],
            json!({"start": at(column), "end": at(column + 2)}),
            "{offered}"
        );
    }
}

#[test]
fn past_the_limit_the_errors_near_the_edit_are_kept_with_a_note() {
    let mut client =
        Client::opened(&long(5_000).replace("OpIAdd %uint %uint_0", "OpIAdd %uint %global_id"));
    client.replace("%v4000 =", "%w4000 =");
    let all = client.diagnostics();
    let edited = client.at("%w4000")["line"].clone();
    assert_eq!(all.iter().filter(|item| item["severity"] == 1).count(), 300);
    assert!(
        all.iter().any(|item| item["severity"] == 1 && item["range"]["start"]["line"] == edited)
    );
    assert!(all.iter().any(|item| item["code"] == "too-many-findings"));
    assert!(all.len() <= 501, "unused ids are capped too");
}

#[test]
fn unused_ids_are_faded() {
    let mut client = Client::opened(SAXPY);
    assert_eq!(client.diagnostics(), [] as [Value; 0]);
    client.replace("%y_ptr %sum", "%y_ptr %scaled");
    let [hint] = &client.diagnostics()[..] else { panic!("one hint") };
    assert_eq!(client.slice(&hint["range"]), "%sum");
    assert_eq!(hint["severity"], 4);
    assert_eq!(hint["tags"], json!([1]));
}
