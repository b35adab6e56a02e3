//! Wall-clock times, in milliseconds.

use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// A command that takes longer is stopped, and this is given as its time.
pub const PATIENCE: f64 = 20_000.0;

/// A command is repeated for about this long, and at most [`MOST_RUNS`] times.
const REPEAT_FOR: f64 = 1_000.0;
const MOST_RUNS: usize = 100;

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

pub fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    since(start)
}

/// The time of one run of a command, whose status must pass `is_expected`.
pub fn time_once(command: &mut Command, is_expected: fn(&ExitStatus) -> bool) -> f64 {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while since(start) < PATIENCE {
        if let Some(status) = child.try_wait().unwrap() {
            assert!(is_expected(&status), "{command:?} ended with {status}");
            return since(start);
        }
        // The wait adds at most half a percent.
        let pause: Duration = start.elapsed() / 200;
        std::thread::sleep(pause);
    }
    child.kill().unwrap();
    child.wait().unwrap();
    PATIENCE
}

/// The median time of a command that must succeed.
pub fn time_command(command: &mut Command) -> f64 {
    let first = time_once(command, ExitStatus::success);
    let mut times = vec![first];
    let repeats = ((REPEAT_FOR / first) as usize).min(MOST_RUNS);
    for _ in 0..repeats {
        times.push(time_once(command, ExitStatus::success));
    }
    median(times)
}
