//! What the tests of the protocol share.

use std::path::Path;

use serde_json::{Value, json};
use spvasm_tests::client::Client;

pub const SAXPY: &str = include_str!("../../../examples/saxpy.spvasm");

pub fn file_uri(path: &Path) -> String {
    let path = path.to_str().unwrap().replace('\\', "/");
    format!("file:///{}", path.trim_start_matches('/'))
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap_or_else(|| panic!("{list} is not a list")).iter()
}

/// A string field of each item of a list.
pub fn texts<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    items(list).map(|item| item[key].as_str().unwrap()).collect()
}

/// The first item of a list that has this value in a field.
#[track_caller]
pub fn find(list: &Value, key: &str, value: &str) -> Value {
    let found = items(list).find(|item| item[key] == value);
    found.unwrap_or_else(|| panic!("no {value} in {list:#}")).clone()
}

#[track_caller]
pub fn assert_contains(text: &Value, part: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(part)), "no {part:?} in {text}");
}

/// Saxpy with many more instructions in its first block.
pub fn long(lines: usize) -> String {
    let more: String =
        (0..lines).map(|at| format!("%v{at} = OpIAdd %uint %uint_0 %uint_0\n")).collect();
    SAXPY.replace("%entry = OpLabel\n", &format!("%entry = OpLabel\n{more}"))
}

/// Starts a server for a client with these capabilities.
pub fn client_with(capabilities: Value) -> Client {
    Client::with(json!({"capabilities": capabilities}))
}

pub fn configure(client: &mut Client, settings: Value) {
    client.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
}

/// The code actions at the cursor of an excerpt.
pub fn actions(client: &mut Client, marked: &str, context: Value) -> Value {
    let at = client.at(marked);
    client.ask("codeAction", json!({"range": {"start": at, "end": at}, "context": context}))
}

/// Makes a `WorkspaceEdit` that has no versions.
pub fn apply(client: &mut Client, edit: &Value) {
    let edits = edit["changes"][&client.uri].clone();
    client.apply(&edits);
}

/// The text of the document in the `range` of each item of a list.
pub fn slices<'a>(client: &'a Client, list: &Value) -> Vec<&'a str> {
    items(list).map(|item| client.slice(&item["range"])).collect()
}

#[track_caller]
pub fn assert_no_errors(client: &mut Client) {
    assert_eq!(client.errors(), Vec::<Value>::new());
}
