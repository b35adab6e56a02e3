//! Runs a job to its end: each dispatch on several threads if it can, and otherwise on one.

use std::time::Instant;

use super::execution::{Execution, Plan};
use super::parallel;
use super::supervisor::{Ending, Supervisor};
use super::workgroup::Pause;

pub fn run(
    plan: &Plan,
    execution: &mut Execution,
    supervisor: &Supervisor,
    threads: usize,
) -> Ending {
    while !execution.is_over(plan) {
        let ending = match parallel::run_dispatch(plan, execution, supervisor, threads) {
            Some(ending) => ending,
            None => run_dispatch(plan, execution, supervisor),
        };
        if ending != Ending::Complete {
            return ending;
        }
    }
    Ending::Complete
}

fn run_dispatch(plan: &Plan, execution: &mut Execution, supervisor: &Supervisor) -> Ending {
    let dispatch = execution.dispatch;
    let mut last_finish = Instant::now();
    loop {
        let mut steps = u64::MAX;
        let pause = execution.advance(plan, &mut steps);
        if execution.dispatch != dispatch {
            return Ending::Complete;
        }
        let now = Instant::now();
        if pause == Pause::Finished {
            last_finish = now;
        }
        let done = plan.share_done(dispatch, execution.started);
        if let Some(interruption) = supervisor.check(now, last_finish, done) {
            return interruption.ending(|| execution.blame_loops(plan, false));
        }
    }
}
