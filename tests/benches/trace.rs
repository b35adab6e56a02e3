//! Compares the time of a trace with that of the plain run, for each module that is named. Mesa's
//! cache of compiled shaders is off, since compiling is most of both.

use std::time::Instant;

use spvasm_tests::{root, spvasm};

const ROUNDS: usize = 3;

/// The least of some runs' milliseconds.
fn milliseconds(path: &str, flags: &[&str]) -> f64 {
    let mut least = f64::INFINITY;
    for _ in 0..ROUNDS {
        let mut command = spvasm();
        command.args(["run", "--device", "cpu"]).arg(root().join(path)).args(flags);
        let start = Instant::now();
        let done = command.env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap();
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        least = least.min(start.elapsed().as_secs_f64() * 1e3);
    }
    least
}

fn main() {
    let mut paths: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if paths.is_empty() {
        paths = ["matmul", "reduce"].map(|name| format!("examples/{name}.spvasm")).into();
    }
    println!("| Module | Plain, ms | Traced, ms | Ratio |\n|---|---|---|---|");
    for path in paths {
        let plain = milliseconds(&path, &[]);
        let traced = milliseconds(&path, &["--trace", "0,0,0"]);
        println!("| {path} | {plain:.0} | {traced:.0} | {:.2} |", traced / plain);
    }
}
