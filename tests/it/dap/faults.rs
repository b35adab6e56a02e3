//! Faults as exceptions.

use serde_json::{Value, json};
use spvasm_tests::debugging::{Adapter, list, text};
use spvasm_tests::{feed, spvasm};
use spvasm_validate::Code;

use super::Subject;
use crate::validation::pages::example;

#[test]
fn each_kind_of_fault_stops_where_a_run_reports_it_unless_its_filter_is_off() {
    let mut adapter = Adapter::spawn();
    let capabilities = adapter.ask("initialize", json!({"adapterID": "spvasm"}));
    let filters = list(capabilities["exceptionBreakpointFilters"].clone());
    adapter.ask("configurationDone", json!({}));
    for &code in spvasm_simulator::code::ALL {
        let filter = filters.iter().find(|filter| filter["filter"] == code).unwrap();
        assert_eq!(filter["default"], code != "same-value-race", "{code}");
        let wrong = example(Code::named(code).unwrap(), "Wrong");
        let launch = json!({"program": "untitled:1", "text": wrong});
        let ran = feed(spvasm().args(["run", "-", "--device", "sim", "--format", "json"]), wrong);
        let report: Value = serde_json::from_slice(&ran.stdout).unwrap();
        let reported = &report[if filter["default"] == true { "faults" } else { "warnings" }][0];

        adapter.ask("setExceptionBreakpoints", json!({"filters": [code]}));
        adapter.ask("launch", launch.clone());
        assert_eq!(adapter.wait(), "exception", "{code}");
        let exception = adapter.ask("exceptionInfo", json!({"threadId": adapter.stop["threadId"]}));
        assert_eq!(exception["exceptionId"], code);
        assert_eq!(exception["description"], reported["message"], "{code}");
        let frame = adapter.frames().remove(0);
        assert_eq!(frame["line"], reported["line"], "{code}");
        assert_eq!(frame["source"]["path"], "untitled:1");

        adapter.ask("setExceptionBreakpoints", json!({"filters": []}));
        adapter.ask("launch", launch);
        assert_eq!(adapter.wait(), "terminated", "{code}");
        assert_eq!(adapter.exit_code, Some(u64::from(code != "same-value-race")), "{code}");
    }
}

#[test]
fn a_race_shows_both_parties() {
    let sums = Subject::sums().edited("OpControlBarrier %two %two %semantics", "");
    let mut adapter = sums.launch(json!({}));
    assert_eq!(adapter.start(), "exception");
    sums.assert_at(&mut adapter, &["%value ="]);
    let earlier = adapter.frames_of(&json!(2)).remove(0);
    assert_eq!(earlier["name"], "earlier write in %main");
    assert_eq!(earlier["line"], sums.line("OpStore %mine"));
    let exception = adapter.ask("exceptionInfo", json!({"threadId": 1}));
    let party = format!("sums.spvasm:{}: invocation 1,0,0 writes it here", earlier["line"]);
    assert!(text(&exception["details"]["innerException"][0]["message"]).ends_with(&party));

    adapter.command("other");
    assert_eq!(adapter.stop["threadId"], 2);
    sums.assert_at(&mut adapter, &["OpStore %mine"]);
    assert_eq!(adapter.value("%total"), "1");
    assert_eq!([adapter.go("continue"), adapter.go("continue")], ["exception", "terminated"]);

    let mut adapter = sums.edited(";! groups", ";! allow data-race\n;! groups").launch(json!({}));
    assert_eq!(adapter.start(), "terminated");
    assert_eq!(adapter.exit_code, Some(0));
}

#[test]
fn a_fault_stops_the_first_time_and_the_first_time_in_the_focus() {
    let turns = Subject::turns();
    let mut adapter = turns.launch(json!({"inputs": ["groups 9"], "invocation": 5}));
    let mut stops = Vec::new();
    let mut reason = adapter.start();
    while reason == "exception" {
        stops.push((adapter.value("%i"), adapter.lines()[0]));
        reason = adapter.go("continue");
    }
    let load = turns.line("%before =");
    let store = turns.line("OpStore");
    let expected = [("1", load), ("1", store), ("5", load), ("5", store)];
    assert_eq!(stops, expected.map(|(invocation, line)| (invocation.to_owned(), line)));
}

#[test]
fn a_fault_of_a_constant_stops_before_the_first_instruction() {
    let division = "%ratio = OpSpecConstantOp %uint UDiv %one %turns";
    let turns = Subject::turns()
        .edited("%width =", &format!("{division}\n%width ="))
        .edited("%k %turns", "%k %ratio");
    let mut adapter = turns.launch(json!({"inputs": ["%turns = 0"]}));
    assert_eq!(adapter.start(), "exception");
    turns.assert_at(&mut adapter, &["%ratio ="]);
}

#[test]
fn a_loop_that_outlasts_the_timeout_is_a_stop_to_go_on_from() {
    let turns = Subject::turns();
    let mut adapter = turns.launch(json!({"inputs": ["%turns = 4000000000"], "timeout": 0.05}));
    for reason in [adapter.start(), adapter.go("continue")] {
        assert_eq!(reason, "exception");
    }
    assert_eq!(adapter.stop["description"], "Paused on endless-loop");
    turns.assert_at(&mut adapter, &["OpLoopMerge"]);
}
