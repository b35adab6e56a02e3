//! Data breakpoints, and "who wrote this?".

use serde_json::{Value, json};
use spvasm_tests::debugging::{Adapter, fixture, line_of, named};
use spvasm_tests::judge;
use tempfile::TempDir;

use super::Subject;

fn watch(adapter: &mut Adapter, memory: Value, mut breakpoint: Value) {
    breakpoint["dataId"] = adapter.ask("dataBreakpointInfo", memory)["dataId"].take();
    let answer = adapter.ask("setDataBreakpoints", json!({"breakpoints": [breakpoint]}));
    assert_eq!(answer["breakpoints"][0]["verified"], true, "{answer}");
}

#[test]
fn a_data_breakpoint_stops_at_the_access_in_both_directions() {
    let sums = Subject::sums();
    let mut adapter = sums.stopped_at("%term =", json!({"invocation": 3}));
    let scopes = adapter.scopes(0);
    let variables = &named(&scopes, "Variables")["variablesReference"];
    let own = json!({"variablesReference": variables, "name": "%sum"});
    watch(&mut adapter, own, json!({"condition": "%sum > 1"}));
    for (command, change) in [
        ("continue", "1 becomes 5"),
        ("continue", "5 becomes 14"),
        ("reverseContinue", "1 becomes 5"),
    ] {
        assert_eq!(adapter.go(command), "data breakpoint");
        let expected = format!("invocation 3,0,0 writes %sum of invocation 3,0,0: {change}");
        assert_eq!(adapter.stop["text"], expected);
        sums.assert_at(&mut adapter, &["OpStore %sum %after"]);
    }

    // The second workgroup has a tile of its own.
    watch(&mut adapter, json!({"name": "%tile[1]"}), json!({"accessType": "readWrite"}));
    for (thread, words) in [(2, "OpStore %mine"), (1, "%value =")] {
        assert_eq!(adapter.go("continue"), "data breakpoint");
        assert_eq!(adapter.stop["threadId"], thread);
        sums.assert_at(&mut adapter, &[words]);
    }
    adapter.ask("evaluate", json!({"expression": "watch %y[5]", "context": "repl"}));
    adapter.go("continue");
    assert_eq!(adapter.stop["text"], "invocation 5,0,0 writes %y[5]: 0 becomes 300");

    let result = adapter.ask("dataBreakpointInfo", json!({"name": "%scaled"}));
    let why = "`%scaled` is not in memory; only its instruction writes it";
    assert_eq!(result, json!({"dataId": null, "description": why}));
    assert_eq!(adapter.go("continue"), "terminated");
}

#[test]
fn the_last_write_is_found_from_a_place_or_from_a_failed_expectation() {
    let sums = Subject::sums().edited("50, 550", "51, 551");
    let mut adapter = sums.launch(json!({}));
    assert_eq!(adapter.start(), "exception");
    sums.assert_at(&mut adapter, &[";! expect"]);
    let exception = adapter.ask("exceptionInfo", json!({"threadId": 1}));
    assert_eq!(exception["exceptionId"], "failed-expectation");
    assert_eq!(exception["details"]["evaluateName"], "%y[3]");

    // Each answer gives the writer the focus, so that the next question can follow the value back.
    let rows = [
        ("who", 4, "OpStore %target"),
        ("who %theirs", 3, "OpStore %mine"),
        ("who %sum", 3, "OpStore %sum %after"),
        ("who %sum", 3, "OpStore %sum %after"),
        ("who %sum", 3, "OpStore %sum %zero"),
    ];
    for (typed, thread, words) in rows {
        assert_eq!(adapter.command(typed), "data breakpoint", "{typed}");
        assert_eq!(adapter.stop["threadId"], thread, "{typed}");
        sums.assert_at(&mut adapter, &[words]);
    }
    adapter.command("who %y[0]");
    assert_eq!(adapter.stop["text"], "nothing has written %y[0] before this");
    sums.assert_at(&mut adapter, &["OpStore %sum %zero"]);
    assert_eq!([adapter.go("continue"), adapter.go("continue")], ["exception", "terminated"]);
    assert_eq!(adapter.exit_code, Some(1));

    for (who, thread) in
        [(json!(true), 4), (json!(sums.line(";! expect")), 4), (json!("0:0[6]"), 7)]
    {
        adapter.ask("launch", json!({"program": sums.path, "text": sums.text, "who": who}));
        assert_eq!(adapter.wait(), "data breakpoint");
        assert_eq!(adapter.stop["threadId"], thread);
    }
}

#[test]
fn a_wrong_value_is_found_by_the_type_that_its_expectation_reads() {
    let sums =
        Subject::sums().edited("[10, 0, 140, 50, 550, 300, 1400, 910]", "u64([10, 0, 0, 0])");
    let mut adapter = sums.launch(json!({"who": true}));
    adapter.start();
    assert_eq!(adapter.stop["text"], "invocation 3,0,0 writes %y[1]: 0 becomes 214748364940");
}

#[test]
fn every_kind_of_place_has_its_own_bytes_alone() {
    let glsl = std::fs::read_to_string(fixture("shapes.comp")).unwrap();
    let folder = TempDir::new().unwrap();
    let binary = folder.path().join("shapes.spv");
    let mut compile = judge("glslang");
    compile
        .args(["-g", "--target-env", "vulkan1.2", "-o"])
        .arg(&binary)
        .arg(fixture("shapes.comp"));
    assert!(compile.output().unwrap().status.success());
    let inputs = [
        "%parts = [[1], [1, 2, 3]]",
        "%picture = { size: [2, 2] }",
        "push = { node: &{ weight: 9 } }",
    ];
    let mut adapter = Adapter::launch(&binary, json!({"inputs": inputs, "stopOnEntry": true}));
    adapter.start();
    let rows = [
        ("turned[0]", "turned[0][1]", "[0.0, 0.0] becomes [0.0, 5.0]"),
        ("picture[0..2, 1]", "ivec2(1, 0)", "[[0], [0]] becomes [[7], [0]]"),
        ("parts[1]", "values[2]", "[1, 2, 3] becomes [1, 2, 9]"),
        ("node.weight", "weight = 4", "9 becomes 4"),
    ];
    for (place, words, change) in rows {
        adapter.command(&format!("until {}", glsl.lines().count()));
        assert_eq!(adapter.command(&format!("who {place}")), "data breakpoint", "{place}");
        assert_eq!(adapter.stop["text"], format!("invocation 0,0,0 writes {place}: {change}"));
        assert_eq!(adapter.lines(), [line_of(&glsl, words)], "{place}");
    }
}

#[test]
fn a_comparison_that_fails_writes_nothing() {
    let exchange = "%old = OpAtomicCompareExchange %uint %first %one %zero %zero %turns %zero";
    let turns = Subject::turns().edited(
        "OpReturn",
        &format!("%first = OpAccessChain %uniform_uint %y %zero %zero\n{exchange}\nOpReturn"),
    );
    let turns = turns.edited("%k %turns", "%k %zero");
    let mut adapter = turns.launch(json!({"inputs": ["%width = 4"], "who": "%y[0]"}));
    adapter.start();
    assert_eq!(adapter.stop["text"], "invocation 0,0,0 writes %y[0]: 0 becomes 10");
}
