//! Watches the time limit and the caller, and tells of progress.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use spvasm_job::{Control, Progress};

/// How often the caller is asked whether to go on, and told how far the run is.
const POLL: Duration = Duration::from_millis(20);

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Complete,
    /// The time limit passed while a loop was turning, which is a fault.
    EndlessLoop,
    /// The time limit passed while workgroups were still finishing.
    Timeout,
    Cancelled,
}

/// Why a run must stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interruption {
    Cancelled,
    /// The time limit passed. A workgroup is `overdue` if it has taken most of that time.
    Timeout {
        overdue: bool,
    },
}

pub struct Supervisor<'a> {
    control: Control<'a>,
    progress: &'a Progress,
    started: Instant,
    last_poll: Mutex<Instant>,
}

impl<'a> Supervisor<'a> {
    pub fn new(control: Control<'a>, progress: &'a Progress) -> Supervisor<'a> {
        let started = Instant::now();
        Supervisor { control, progress, started, last_poll: Mutex::new(started) }
    }

    /// Whether to stop. `last_finish` is when the calling thread last finished a workgroup.
    pub fn check(&self, now: Instant, last_finish: Instant, done: f64) -> Option<Interruption> {
        let timeout = self.control.timeout;
        if now - self.started >= timeout {
            return Some(Interruption::Timeout { overdue: now - last_finish >= timeout / 2 });
        }
        let mut last_poll = self.last_poll.try_lock().ok()?;
        if now - *last_poll < POLL {
            return None;
        }
        *last_poll = now;
        self.progress.set(done);
        if (self.control.cancelled)() { Some(Interruption::Cancelled) } else { None }
    }
}

impl Interruption {
    /// How the run ends. `blame_loops` reports the loops that are turning, and says whether there
    /// are any.
    pub fn ending(self, blame_loops: impl FnOnce() -> bool) -> Ending {
        match self {
            Interruption::Cancelled => Ending::Cancelled,
            Interruption::Timeout { overdue } => {
                if overdue && blame_loops() {
                    Ending::EndlessLoop
                } else {
                    Ending::Timeout
                }
            }
        }
    }
}
