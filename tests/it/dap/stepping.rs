//! Steps, threads and the focus.

use serde_json::{Value, json};
use spvasm_tests::debugging::{list, text};

use super::Subject;

#[test]
fn steps_go_in_over_out_and_back() {
    let sums = Subject::sums();
    let mut adapter = sums.stopped_at("%term =", json!({"invocation": 2}));
    let rows: &[(&str, &[&str])] = &[
        ("stepIn", &["%squared =", "%term ="]),
        ("next", &["OpReturnValue", "%term ="]),
        ("stepOut", &["%before ="]),
        // A step back undoes a step forwards, and otherwise goes over calls.
        ("stepBack", &["OpReturnValue", "%term ="]),
        ("stepBack", &["%squared =", "%term ="]),
        ("stepBack", &["%term ="]),
        ("stepBack", &["OpBranchConditional"]),
        ("next", &["%term ="]),
        ("next", &["%before ="]),
        ("next", &["%after ="]),
    ];
    for (command, frames) in rows {
        assert_eq!(adapter.go(command), "step", "{command}");
        sums.assert_at(&mut adapter, frames);
    }

    adapter.command(&format!("until {}", sums.line("%before =")));
    assert_eq!([adapter.value("%k"), adapter.value("%sum")], ["2", "1"]);
    adapter.command("back");
    sums.assert_at(&mut adapter, &["%term ="]);

    assert_eq!(adapter.go("reverseContinue"), "entry");
    sums.assert_at(&mut adapter, &["%sum ="]);
    adapter.go("stepBack");
    assert_eq!(adapter.stop["text"], "invocation 2,0,0 has no earlier step");
    sums.assert_at(&mut adapter, &["%sum ="]);

    assert_eq!(adapter.go("stepOut"), "terminated");
    assert_eq!(adapter.exit_code, Some(0));
    assert_eq!(adapter.console.last().unwrap(), "the run has ended; 1 expectation met");
}

#[test]
fn a_step_passes_over_other_lanes_and_other_subgroups() {
    let sums = Subject::sums();
    for subgroup in [1, 32] {
        let arguments = json!({"inputs": [format!("subgroup {subgroup}")]});
        let mut adapter = sums.stopped_at("OpBranchConditional", arguments);
        adapter.go("next");
        sums.assert_at(&mut adapter, &["%total ="]);
        adapter.command(&format!("until {}", sums.line("OpControlBarrier")));
        adapter.go("next");
        sums.assert_at(&mut adapter, &["%neighbour ="]);
        assert_eq!(adapter.value("%tile"), "[0, 1, 5, 14]");
    }
}

#[test]
fn invocations_are_threads_and_one_has_the_focus() {
    let sums = Subject::sums();
    let mut adapter = sums.stopped_at("%before =", json!({"invocation": "1,0,0"}));
    let threads = list(adapter.ask("threads", Value::Null)["threads"].take());
    let names: Vec<String> =
        threads.iter().map(|it| format!("{} {}", it["id"], text(&it["name"]))).collect();
    assert_eq!(
        names,
        [
            "2 invocation 1,0,0 (focus)",
            "1 invocation 0,0,0",
            "3 invocation 2,0,0",
            "4 invocation 3,0,0"
        ]
    );
    assert_eq!(adapter.frames_of(&json!(1))[0]["line"], sums.line("%done ="));
    assert_eq!(adapter.frames_of(&json!(8))[0]["name"], "not started");

    // Stepping a thread gives it the focus.
    adapter.ask("next", json!({"threadId": 1}));
    adapter.wait();
    assert_eq!(adapter.stop["threadId"], 1);
    sums.assert_at(&mut adapter, &["%total ="]);
    assert_eq!(adapter.ask("spvasm/state", Value::Null)["focus"], json!([0, 0, 0]));

    // One that is under way is shown where it is. The run goes to any other, in either direction.
    adapter.command("focus 3");
    sums.assert_at(&mut adapter, &["%total ="]);
    assert_eq!(adapter.value("%sum"), "14");
    for invocation in [6, 2] {
        adapter.ask("spvasm/focus", json!({"invocation": [invocation]}));
        assert_eq!(adapter.wait(), "entry");
        assert_eq!(adapter.value("%id.x"), invocation.to_string());
    }
    assert_eq!(adapter.value("%y"), "[0, 0, 0, 0, 0, 0, 0, 0]");
    assert_eq!(
        adapter.refusal("spvasm/focus", json!({"invocation": [8]})),
        "there is no invocation 8,0,0: the dispatch has 8 x 1 x 1"
    );
}

#[test]
fn a_long_run_answers_and_can_be_paused_and_restarted() {
    let turns = Subject::turns();
    let mut adapter = turns.launch(json!({"inputs": ["%turns = 4000000000"]}));
    adapter.ask("configurationDone", Value::Null);
    assert_eq!(list(adapter.ask("threads", Value::Null)["threads"].take()).len(), 1);
    let refusal = adapter.refusal("stackTrace", json!({"threadId": 1}));
    assert_eq!(refusal, "the module is running; pause it first");
    adapter.ask("pause", json!({"threadId": 1}));
    assert_eq!(adapter.wait(), "pause");
    assert_ne!(adapter.value("%y[0]"), "0");

    // A breakpoint that is set while it runs is hit.
    adapter.ask("continue", json!({"threadId": 1}));
    adapter.set_breakpoints(&turns.path, json!([{"line": turns.line("%after =")}]));
    assert_eq!(adapter.wait(), "breakpoint");

    adapter.ask("restart", Value::Null);
    assert_eq!(adapter.wait(), "breakpoint");
    assert_eq!(adapter.value("%k"), "0");
    adapter.ask("restart", json!({"arguments": {"program": turns.path, "stopOnEntry": true}}));
    assert_eq!(adapter.wait(), "entry");
    assert_eq!(adapter.value("%turns"), "10");
}
