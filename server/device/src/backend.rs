//! What the crate offers: running a job on Vulkan, and listing the devices.

use spvasm_job::{Backend, Control, Error, Job, Outcome};

use crate::child::{self, Task};
use crate::info::DeviceInfo;
use crate::wire::Watch;

/// The backend that runs a job's words on a Vulkan device. It neither traces nor prints: for that,
/// the words must be instrumented.
#[derive(Default)]
pub struct Vulkan {
    /// How many of the job's last resources are storage buffers to read even if the time limit
    /// passes. With any, such a run has an outcome, which says that it was
    /// [stopped](Outcome::stopped).
    pub watched: usize,
    /// Whether a short compile time matters more than fast code.
    pub compiles_quickly: bool,
}

impl Backend for Vulkan {
    fn run(&self, job: &Job, control: Control) -> Result<Outcome, Error> {
        let watch = Watch { count: self.watched, timeout: control.timeout };
        let task = Task {
            job: Some(job),
            watch: if self.watched > 0 { Some(watch) } else { None },
            compiles_quickly: self.compiles_quickly,
        };
        let reply = child::ask(task, control)?;
        Ok(Outcome { contents: reply.blobs, messages: reply.messages, ..reply.answer })
    }
}

/// Runs a job in a child process.
pub fn run(job: &Job, control: Control) -> Result<Outcome, Error> {
    Vulkan::default().run(job, control)
}

/// Lists the devices, from a child process.
pub fn devices(control: Control) -> Result<Vec<DeviceInfo>, Error> {
    Ok(child::ask(Task::default(), control)?.answer)
}
