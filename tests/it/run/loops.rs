//! A loop either runs to its end, or the run says that it did not.

use super::Case;
use super::trace::values;

fn endless_matmul() -> Case {
    let case = Case::example("matmul", ";! %n = 3\n;! %a = fill(1)\n;! %b = fill(2)");
    case.replacing("%k %uint_1", "%k %uint_0")
}

#[test]
fn an_endless_loop_without_side_effects_does_not_seem_to_end() {
    let message = "stopped after 4 s; look for an endless loop";
    endless_matmul().refuses(&["--timeout", "4"], 1, message);
    let unused = Case::glsl(
        ";! %io = [3, 0, 0]
        layout(binding = 0) buffer B { uint count; uint step; uint done; } io;
        void main() {
            uint step = io.step;
            for (uint i = 0; i < io.count; i += step) {}
            io.done = 1;
        }",
    );
    unused.refuses(&["--timeout", "4"], 1, message);
    assert_eq!(unused.json(&["--input", "%io=[3, 2, 0]"])["buffers"][0]["value"]["done"], 1);
}

#[test]
fn a_long_loop_makes_every_turn() {
    Case::glsl(
        ";! %io = [1000000, 0]
        ;! expect %io.turns = 333334
        layout(binding = 0) buffer B { uint end; uint turns; } io;
        void main() {
            uint turns = 0;
            for (uint i = 0; i < io.end; i += 3) turns++;
            io.turns = turns;
        }",
    )
    .meets(1);
}

#[test]
fn a_trace_that_times_out_shows_the_values_up_to_then() {
    let case = endless_matmul();
    let args = ["--trace", "0", "--timeout", "4", "--format", "json", "--save", "%c=c.bin"];
    let done = case.command("run", &args);
    assert_eq!(done.status, 1, "{}", done.err);
    assert!(done.err.contains("look for an endless loop"), "{}", done.err);
    let result: serde_json::Value = serde_json::from_str(&done.out).unwrap();
    assert_eq!(values(&result, "%sum")[..3], ["0.0", "2.0", "4.0"]);
    assert_eq!(values(&result, "%x"), ["0"]);
    assert_eq!(result["trace"]["cut"], true);
    assert_eq!(result["buffers"], serde_json::json!([]));
    assert!(!case.path("c.bin").exists());
}

#[test]
fn any_turn_can_be_read() {
    let case = Case::example("matmul", ";! %n = 12\n;! %a = fill(1)\n;! %b = fill(2)");
    let listing = case.run(&["--trace", "0", "--turn", "8"]);
    let comment = |start: &str| {
        let line = listing.lines().find(|line| line.contains(start)).unwrap();
        line.split("; ").nth(1).unwrap()
    };
    assert_eq!(comment("%sum = "), "14.0 (8 of 13)");
    assert_eq!(comment("%element = "), "24.0");
}
