//! The trait of whatever runs a job.

use std::time::Duration;

use crate::error::Error;
use crate::job::Job;
use crate::outcome::Outcome;

/// Runs jobs: a Vulkan device, or the simulator.
pub trait Backend: Send + Sync {
    /// Makes the job's dispatches in order, and gives the resources' bytes after the last one.
    fn run(&self, job: &Job, control: Control) -> Result<Outcome, Error>;
}

/// When to give up on a run.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    /// The limit on the whole run, with a driver's start and its compiler.
    pub timeout: Duration,
    /// Polled while the job runs.
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}
