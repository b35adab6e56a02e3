//! The requests about scopes, variables and expressions.

use anyhow::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_debugger::{Page, Variable};

use super::client::without_nulls;
use super::console;
use super::frames::InFrame;
use super::server::{Run, Server};

pub fn scopes(server: &mut Server, arguments: InFrame) -> Result<Value> {
    let (run, _) = server.launched()?;
    let frame = run.frame(arguments.frame_id)?;
    let mut answers = Vec::new();
    for scope in run.debugger.debuggee().scopes(&frame) {
        let hint = if scope.is_local { Some("locals") } else { None };
        answers.push(without_nulls(json!({
            "name": scope.name,
            "presentationHint": hint,
            "expensive": scope.is_expensive,
            "variablesReference": run.nodes.add(scope.node),
        })));
    }
    Ok(json!({"scopes": answers}))
}

/// The fields that a variable and the result of an expression share.
fn describe(run: &mut Run, variable: &mut Variable) -> Value {
    json!({
        "type": variable.type_name,
        "variablesReference": variable.node.take().map_or(0, |node| run.nodes.add(node)),
        "indexedVariables": variable.elements.map(|count| count.min(i32::MAX as usize)),
        "presentationHint": {"attributes": ["readOnly"]},
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Children {
    variables_reference: usize,
    filter: Option<String>,
    start: Option<usize>,
    count: Option<usize>,
}

pub fn variables(server: &mut Server, arguments: Children) -> Result<Value> {
    let (run, _) = server.launched()?;
    let node = run.node(arguments.variables_reference)?;
    let own_filter = if node.is_indexed() { "indexed" } else { "named" };
    let mut answers = Vec::new();
    if arguments.filter.is_none_or(|filter| filter == own_filter) {
        let count = arguments.count.filter(|&count| count > 0);
        let page = Page { start: arguments.start.unwrap_or(0), count };
        for mut variable in run.debugger.debuggee().children(node, page) {
            let mut answer = describe(run, &mut variable);
            answer["name"] = variable.name.into();
            answer["value"] = variable.text.into();
            answer["evaluateName"] = variable.path.into();
            // VS Code lets an extension's menu items depend on this.
            if variable.is_in_memory {
                answer["__vscodeVariableMenuContext"] = "memory".into();
            }
            answers.push(without_nulls(answer));
        }
    }
    Ok(json!({"variables": answers}))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluate {
    expression: String,
    frame_id: Option<usize>,
    context: Option<String>,
}

/// In the console, a text that has no value may be a command. So a variable may be called `view`.
pub fn evaluate(server: &mut Server, arguments: Evaluate) -> Result<Value> {
    let Evaluate { expression, frame_id, context } = arguments;
    let (run, _) = server.launched()?;
    let in_frame =
        |frame| run.debugger.debuggee().evaluate(&frame, &expression).map_err(Error::msg);
    match run.frame(frame_id).and_then(in_frame) {
        Ok(mut variable) => {
            let mut answer = describe(run, &mut variable);
            answer["result"] = variable.text.into();
            Ok(without_nulls(answer))
        }
        Err(why) if context.is_some_and(|context| context != "repl") => Err(why),
        Err(why) => {
            let said = console::perform(server, &expression, frame_id).unwrap_or(Err(why))?;
            Ok(json!({"result": said, "variablesReference": 0}))
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Complete {
    text: String,
    column: u32,
    line: Option<u32>,
    frame_id: Option<usize>,
}

pub fn completions(server: &mut Server, arguments: Complete) -> Result<Value> {
    let (run, client) = server.launched()?;
    let conventions = &client.conventions;
    let line = arguments.line.map_or(0, |line| conventions.line_in(line));
    let line = arguments.text.lines().nth(line as usize).unwrap_or_default();
    let units = line.encode_utf16().take(conventions.column_in(arguments.column) as usize);
    let typed = String::from_utf16_lossy(&units.collect::<Vec<_>>());

    let found = run.debugger.debuggee().complete(&run.frame(arguments.frame_id)?, &typed);
    let (before, word) = typed.split_at(found.start);
    let start = conventions.column_out(before.encode_utf16().count() as u32);
    let length = word.encode_utf16().count();
    let target =
        |label: &str, kind| json!({"label": label, "type": kind, "start": start, "length": length});
    let kind = if found.are_members { "field" } else { "variable" };
    let mut targets: Vec<Value> = found.words.iter().map(|label| target(label, kind)).collect();
    let keywords =
        console::words_after(before).into_iter().filter(|keyword| keyword.starts_with(word));
    targets.extend(keywords.map(|keyword| target(keyword, "keyword")));
    Ok(json!({"targets": targets}))
}
