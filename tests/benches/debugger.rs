//! Times the debugger's steps a million instructions into a run, beside that run, and prints a
//! Markdown table. docs/debugger.md has the command.

use std::time::Instant;

use serde_json::{Value, json};
use spvasm_tests::debugging::{Adapter, fixture, line_of};
use spvasm_tests::spvasm;

/// How many steps are timed in each direction.
const STEPS: usize = 100;

/// A dispatch of `turns.spvasm`, whose loop has 11 instructions.
struct Shape {
    name: &'static str,
    groups: u32,
    width: u32,
    turns: u32,
}

/// In each, the subgroups take about a million instructions in all.
const SHAPES: [Shape; 3] = [
    Shape { name: "1 invocation", groups: 1, width: 1, turns: 91_000 },
    Shape { name: "A workgroup of 256", groups: 1, width: 256, turns: 11_400 },
    Shape { name: "1,048,576 invocations", groups: 4096, width: 256, turns: 2 },
];

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

impl Shape {
    fn invocations(&self) -> u32 {
        self.groups * self.width
    }

    fn inputs(&self) -> [String; 3] {
        let buffer = format!("%y=fill(0,{})", self.invocations());
        [format!("%turns={}", self.turns), format!("%width={}", self.width), buffer]
    }

    /// The whole process of `spvasm run`.
    fn plain_run(&self) -> f64 {
        let mut command = spvasm();
        command.arg("run").arg(fixture("turns.spvasm")).args(["--device", "sim"]);
        command.args(["--groups", &self.groups.to_string()]);
        for input in self.inputs() {
            command.args(["--input", &input]);
        }
        let mut time = || milliseconds(|| assert!(command.output().unwrap().status.success()));
        median(vec![time(), time(), time()])
    }

    /// An adapter that has stopped at the last invocation's `OpReturn`.
    fn run_to_last_instruction(&self) -> Adapter {
        let path = fixture("turns.spvasm");
        let mut inputs = self.inputs().to_vec();
        inputs.push(format!("groups {}", self.groups));
        let arguments = json!({"inputs": inputs, "invocation": self.invocations() - 1});
        let mut adapter = Adapter::launch(&path, arguments);
        let line = line_of(&std::fs::read_to_string(&path).unwrap(), "OpReturn");
        adapter.set_breakpoints(&path, json!([{"line": line}]));
        assert_eq!(adapter.start(), "breakpoint");
        adapter
    }
}

/// The times of some steps, from each request to its `stopped` event.
fn steps(adapter: &mut Adapter, command: &str, count: usize) -> Vec<f64> {
    (0..count).map(|_| milliseconds(|| assert_ne!(adapter.go(command), "terminated"))).collect()
}

fn beside(times: Vec<f64>, run: f64) -> String {
    let slowest = times.iter().copied().fold(0.0, f64::max);
    let median = median(times);
    format!("{median:.2} ms, {:.2}% (at most {:.2}%)", median / run * 100.0, slowest / run * 100.0)
}

fn main() {
    print!("| Dispatch | Instructions | `run` | To the breakpoint ");
    println!("| A step back | A step forwards | Checkpoints |");
    println!("|---|---|---|---|---|---|---|");
    for shape in SHAPES {
        let run = shape.plain_run();
        let start = Instant::now();
        let mut adapter = shape.run_to_last_instruction();
        let debugged = start.elapsed().as_secs_f64() * 1000.0;
        let state = adapter.ask("spvasm/state", Value::Null);
        let count = STEPS.min(9 * shape.turns as usize);
        let backwards = steps(&mut adapter, "stepBack", count);
        let forwards = steps(&mut adapter, "next", count);
        println!(
            "| {} | {} | {run:.0} ms | {debugged:.0} ms | {} | {} | {:.1} MiB |",
            shape.name,
            state["steps"],
            beside(backwards, run),
            beside(forwards, run),
            state["checkpointBytes"].as_f64().unwrap() / f64::from(1 << 20),
        );
    }
}
