//! Breakpoints on lines and functions, with their conditions.

use serde_json::{Value, json};
use spvasm_tests::debugging::{Adapter, list};

use super::Subject;

/// An expression's value at each stop, until the run ends or is back at its start.
fn values_at_stops(adapter: &mut Adapter, command: &str, expression: &str) -> Vec<String> {
    let mut values = Vec::new();
    while adapter.go(command) == "breakpoint" {
        values.push(adapter.value(expression));
    }
    values
}

#[test]
fn a_breakpoint_moves_down_within_its_function_or_says_why_it_fails() {
    let sums = Subject::sums();
    let mut adapter = sums.launch(json!({}));
    let asked = json!([
        {"line": sums.line("OpLoopMerge")},
        {"line": sums.line("%square =")},
        {"line": sums.line("%body =")},
        {"line": sums.line("%uint =")},
        {"line": 100_000},
        {"line": sums.line("%after ="), "condition": "%k = 1"},
        {"line": sums.line("%after ="), "hitCondition": "often"},
        {"line": sums.line("%after ="), "logMessage": "{%k"},
    ]);
    let answers = list(adapter.set_breakpoints(&sums.path, asked));
    let placed: Vec<&Value> =
        answers.iter().filter(|it| it["verified"] == true).map(|it| &it["line"]).collect();
    let expected = ["OpBranchConditional", "%squared =", "%body ="].map(|words| sums.line(words));
    assert_eq!(placed, expected);
    let messages: Vec<&Value> = answers[3..].iter().map(|answer| &answer["message"]).collect();
    assert_eq!(
        messages,
        [
            "no instruction that this run can reach stands here",
            "no instruction that this run can reach stands here",
            "in the condition, a value cannot be changed; compare with `==`",
            "a hit count is written as `5`, `>= 5` or `% 5`, not as `often`",
            "in the message, a `{` lacks its `}`",
        ]
    );
    let elsewhere =
        adapter.set_breakpoints(&sums.path.with_file_name("other.c"), json!([{"line": 70}]));
    assert_eq!(elsewhere[0]["verified"], false);

    let first = sums.line("%more =");
    let lines = json!({"source": {"path": sums.path}, "line": first, "endLine": first + 2});
    let locations = adapter.ask("breakpointLocations", lines);
    assert_eq!(locations["breakpoints"], json!([{"line": first}, {"line": first + 2}]));

    assert_eq!(adapter.start(), "breakpoint");
    assert_eq!(adapter.stop["hitBreakpointIds"], json!([answers[0]["id"]]));
}

#[test]
fn conditions_and_hit_counts_name_the_same_hits_in_both_directions() {
    let turns = Subject::turns();
    let rows: &[(Value, &[&str])] = &[
        (json!({"condition": "%k % 40 == 3 && %before > 3"}), &["43", "83"]),
        (json!({"hitCondition": "3"}), &["2"]),
        (json!({"hitCondition": ">= 99"}), &["98", "99"]),
        (json!({"hitCondition": "% 40"}), &["39", "79"]),
        (json!({"condition": "%k >= 50", "hitCondition": "<3"}), &["50", "51"]),
    ];
    let mut adapter = turns.stopped_at("%ids =", json!({"inputs": ["%turns = 100"]}));
    let end = json!({"line": turns.line("OpReturn")});
    for (asked, expected) in rows {
        let mut breakpoint = asked.clone();
        breakpoint["line"] = json!(turns.line("%after ="));
        adapter.set_breakpoints(&turns.path, json!([breakpoint, end]));
        for turn in expected.iter().chain(&["100"]) {
            assert_eq!(adapter.go("continue"), "breakpoint", "{asked}");
            assert_eq!(adapter.value("%k"), *turn, "{asked}");
        }
        let mut backwards = values_at_stops(&mut adapter, "reverseContinue", "%k");
        backwards.reverse();
        assert_eq!(backwards, *expected, "{asked}");
    }

    let broken = json!([{"line": turns.line("%after ="), "condition": "%next > 1"}]);
    adapter.set_breakpoints(&turns.path, broken);
    assert_eq!(adapter.go("continue"), "breakpoint");
    assert_eq!(adapter.stop["text"], "the condition has no value: `%next` has no value here");
}

#[test]
fn a_breakpoint_stops_for_the_focus_or_for_any() {
    let sums = Subject::sums();
    let mut adapter = sums.stopped_at("%ids =", json!({"invocation": 1}));
    let store = sums.line("OpStore %target");
    adapter.set_breakpoints(&sums.path, json!([{"line": store, "condition": "%scaled > 100"}]));
    adapter.ask("evaluate", json!({"expression": "stop any", "context": "repl"}));
    // Lanes that are in step share a stop, which is about the first whose condition holds.
    assert_eq!(values_at_stops(&mut adapter, "continue", "%i"), ["2", "4"]);

    let mut adapter = sums.stopped_at("%ids =", json!({"invocation": 1}));
    adapter.set_breakpoints(&sums.path, json!([{"line": store}]));
    assert_eq!(values_at_stops(&mut adapter, "continue", "%i"), ["1"]);
}

#[test]
fn a_log_message_is_printed_once_for_each_invocation() {
    let sums = Subject::sums();
    let mut adapter = sums.launch(json!({"stopFor": "any"}));
    let message = "{invocation.x}: {%total} {%params.bias} {%nope}";
    let logpoint =
        json!({"line": sums.line("%local ="), "logMessage": message, "condition": "%i < 2"});
    adapter.set_breakpoints(&sums.path, json!([logpoint, {"line": sums.line("%local =")}]));
    adapter.start();
    adapter.go("continue");
    let printed = |start| format!("{start} [0.5, 1.5] <the module has no `%nope`>");
    assert_eq!(adapter.console, [printed("0: 0"), printed("1: 1")]);
}

#[test]
fn a_function_is_named_by_its_id() {
    let sums = Subject::sums();
    let mut adapter = sums.launch(json!({"invocation": 1}));
    let asked = json!({"breakpoints": [{"name": "%square"}, {"name": "cube"}]});
    let answers = adapter.ask("setFunctionBreakpoints", asked)["breakpoints"].take();
    assert_eq!(answers[1]["message"], "this run reaches no function `cube`");
    assert_eq!(adapter.start(), "function breakpoint");
    sums.assert_at(&mut adapter, &["%squared =", "%term ="]);
}
