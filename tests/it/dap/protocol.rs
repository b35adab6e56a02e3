//! The order of messages, the client's conventions, and requests that are wrong.

use serde_json::{Value, json};
use spvasm_tests::debugging::{Adapter, text};

use super::Subject;

#[test]
fn breakpoints_may_come_before_the_launch_and_count_as_the_client_does() {
    let sums = Subject::sums();
    let mut adapter = Adapter::spawn();
    let conventions = json!({
        "adapterID": "spvasm",
        "linesStartAt1": false,
        "columnsStartAt1": false,
        "pathFormat": "uri",
    });
    adapter.ask("initialize", conventions);
    assert!(adapter.events.is_empty(), "`initialized` follows the response");
    let uri = format!("file://{}", sums.path.display());
    let line = sums.line("OpLoopMerge") - 1;
    let asked = json!({"source": {"path": uri}, "breakpoints": [{"line": line}]});
    let pending = adapter.ask("setBreakpoints", asked)["breakpoints"][0].take();
    assert_eq!(adapter.events[0]["event"], "initialized");
    assert_eq!(pending["reason"], "pending");

    adapter.ask("configurationDone", Value::Null);
    adapter.ask("launch", json!({"program": uri}));
    adapter.ask("threads", Value::Null);
    let changed = adapter.events.iter().find(|event| event["event"] == "breakpoint").unwrap();
    assert_eq!(
        changed["body"]["breakpoint"],
        json!({"id": pending["id"], "verified": true, "line": line + 1})
    );
    assert_eq!(adapter.wait(), "breakpoint");
    let frame = adapter.frames().remove(0);
    assert_eq!([&frame["line"], &frame["column"]], [line + 1, 0]);
    assert!(text(&frame["source"]["path"]).starts_with("file://"), "{frame}");

    assert_eq!(adapter.go("terminate"), "terminated");
    adapter.ask("disconnect", Value::Null);
    assert!(adapter.process.wait().unwrap().success());
}

#[test]
fn a_launch_that_fails_says_why_and_may_be_tried_again() {
    let sums = Subject::sums();
    let with = |name: &str, value: Value| json!({"program": sums.path, name: value});
    let invalid =
        format!("sums.spvasm:{}: the module cannot run with 1 error", sums.line("%after ="));
    let rows = [
        (json!({}), "missing field `program`"),
        (json!({"program": ""}), "`program` is empty"),
        (json!({"program": sums.path.with_file_name("absent.spvasm")}), "cannot read"),
        (json!({"program": sums.path.parent()}), "is not a file"),
        (
            with("text", json!(sums.text.replace("OpIAdd %uint %before", "OpFAdd %uint %before"))),
            &invalid,
        ),
        (with("text", json!(sums.text.replace(";! %y", "; %y"))), ";! %y = fill(0, "),
        (with("invocation", json!([0, 1])), "there is no invocation 0,1,0"),
        (with("invocation", json!(-1)), "expected an invocation such as `3,1,0`, not `-1`"),
        (with("inputs", json!(["groups"])), "in the input `groups`: expected"),
        (with("entry", json!("other")), "other"),
        (with("view", json!("glsl")), "the view is `source` or `assembly`"),
        (with("who", json!([])), "`who` is a place"),
    ];
    let mut adapter = Adapter::spawn();
    for (arguments, expected) in rows {
        let response = adapter.request("launch", arguments);
        assert!(text(&response["message"]).contains(expected), "{response}");
        assert_eq!(response["body"]["error"]["showUser"], true);
    }
    adapter.ask("launch", with("noDebug", json!(true)));
    adapter.set_breakpoints(&sums.path, json!([{"line": sums.line("%i =")}]));
    assert_eq!(adapter.start(), "terminated");
}

const COMMANDS: &str = "attach setBreakpoints setFunctionBreakpoints setDataBreakpoints \
    setExceptionBreakpoints breakpointLocations dataBreakpointInfo next stepIn stepOut stepBack \
    stackTrace source exceptionInfo scopes variables evaluate completions spvasm/focus spvasm/who \
    spvasm/other spvasm/view spvasm/stopFor spvasm/inlineValues goto";

#[test]
fn a_wrong_request_gets_an_answer_and_leaves_the_run_where_it_is() {
    let sums = Subject::sums();
    let most = u32::MAX;
    let absurd = json!({
        "threadId": u64::MAX, "frameId": most, "variablesReference": most, "sourceReference": most,
        "source": {"path": sums.path}, "line": most, "endLine": 0, "column": most, "text": "é",
        "name": "\u{0}", "expression": "%y[-1]", "invocation": {}, "view": "", "stopFor": "",
        "filters": [""], "breakpoints": [{"line": most, "dataId": "", "name": ""}, {"line": 0}],
    });
    let mut stopped = sums.stopped_at("%before =", json!({"invocation": 1}));
    for adapter in [&mut Adapter::spawn(), &mut stopped] {
        for command in COMMANDS.split_whitespace() {
            for arguments in [Value::Null, json!(7), json!([]), absurd.clone()] {
                let response = adapter.request(command, arguments);
                assert!(!response.to_string().contains("a bug in spvasm"), "{response}");
            }
        }
        for body in [&b"{"[..], b"[]", b"\xff", b"", br#"{"seq": 1, "command": 2}"#] {
            adapter.send(body);
            assert_eq!(adapter.response()["success"], false);
        }
    }
    sums.assert_at(&mut stopped, &["%before ="]);
    assert_eq!(stopped.go("continue"), "terminated");
}

#[test]
fn the_adapter_ends_with_its_input_even_while_it_runs() {
    let mut adapter = Subject::turns().launch(json!({"inputs": ["%turns = 4000000000"]}));
    adapter.ask("configurationDone", Value::Null);
    drop(adapter.process.stdin.take());
    assert!(adapter.process.wait().unwrap().success());
}
