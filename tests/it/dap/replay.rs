//! A state that is reached backwards is the one that was passed forwards.

use serde_json::{Value, json};
use spvasm_tests::debugging::list;

use super::Subject;

/// Three dispatches over a buffer of several pages. Records of accesses that were restored wrongly
/// would show as races, and bytes as other sums.
#[test]
fn checkpoints_restore_every_page_within_any_limit() {
    let turns = Subject::turns();
    let inputs = [
        "%width = 64",
        "%turns = 3",
        "%y = range(0, 2560)",
        "dispatch main groups 40 times 3",
        "expect %y = range(9, 2569)",
    ];
    let state = "[%i, %k, %y[0], %y[1100], %y[2559]]";
    let breakpoint =
        json!([{"line": turns.line("OpStore"), "condition": "%k == 2 && %i % 1200 == 7"}]);
    for limit in [0, 1, 256] {
        let arguments = json!({"inputs": inputs, "checkpointMemory": limit, "stopFor": "any"});
        let mut adapter = turns.launch(arguments);
        adapter.set_breakpoints(&turns.path, breakpoint.clone());
        adapter.start();
        let mut states = vec![adapter.value(state)];
        for _ in 1..9 {
            adapter.go("continue");
            states.push(adapter.value(state));
        }
        assert_eq!(states[4], "[1207, 2, 6, 1106, 2562]");
        let bytes = adapter.ask("spvasm/state", Value::Null)["checkpointBytes"].as_u64().unwrap();
        assert!(bytes <= limit << 20 && (bytes > 0) == (limit > 0), "{bytes} of {limit} MiB");
        for expected in states[5..8].iter().rev() {
            assert_eq!(adapter.go("reverseContinue"), "breakpoint");
            assert_eq!(adapter.value(state), *expected, "{limit} MiB");
        }
        adapter.set_breakpoints(&turns.path, json!([]));
        assert_eq!(adapter.go("continue"), "terminated");
        assert_eq!(adapter.console, ["the run has ended; 1 expectation met"]);
    }
}

#[test]
fn a_step_back_passes_over_a_long_wait() {
    let turns = Subject::turns()
        .edited("%k %turns", "%k %own_turns")
        .edited("%ids 0", "%ids 0\n%own_turns = OpIMul %uint %i %turns")
        .edited("%one =", "%two = OpConstant %uint 2\n%one =")
        .edited("OpReturn", "OpControlBarrier %two %two %zero\nOpReturn");
    let inputs = ["%width = 2", "subgroup 1", "%turns = 2000", "%y = [0, 0]"];
    let mut adapter = turns.stopped_at("OpReturn", json!({"inputs": inputs}));
    assert_eq!(adapter.value("%y"), "[0, 1999000]");
    adapter.go("stepBack");
    turns.assert_at(&mut adapter, &["OpControlBarrier"]);
    assert_eq!(adapter.value("%y"), "[0, 0]");
}

#[test]
fn a_million_invocations_give_a_short_list_of_threads() {
    let inputs = ["%width = 256", "groups 4096", "%y = fill(0, 1048576)", "%turns = 2"];
    let mut adapter =
        Subject::turns().stopped_at("OpReturn", json!({"inputs": inputs, "invocation": 5000}));
    assert_eq!(list(adapter.ask("threads", Value::Null)["threads"].take()).len(), 32);
    assert_eq!(adapter.value("%y[5022..5026]"), "[1, 1, 0, 0]");
    assert_eq!(adapter.frames_of(&json!(1_048_576))[0]["name"], "not started");
    adapter.command("who %y[17]");
    assert_eq!(adapter.stop["text"], "invocation 17,0,0 writes %y[17]: 0 becomes 1");
}
