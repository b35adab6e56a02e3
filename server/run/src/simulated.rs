//! The simulator as a run's backend, chosen or for want of a device.

use spvasm_job::{Backend, Control, Error, Job, Outcome, Progress};
use spvasm_semantics::{Allowances, Module};
use spvasm_simulator::Simulator;

/// The simulator, without the faults that `;! allow` silences.
pub(crate) struct Simulated {
    simulator: Simulator,
    allowances: Allowances,
}

impl Simulated {
    pub fn new(module: Module) -> Simulated {
        Simulated { simulator: Simulator::new(module), allowances: Allowances::of(module.db()) }
    }

    pub fn progress(&self) -> Progress {
        self.simulator.progress.clone()
    }
}

impl Backend for Simulated {
    fn run(&self, job: &Job, control: Control) -> Result<Outcome, Error> {
        let mut outcome = self.simulator.run(job, control)?;
        if let Some(faults) = &mut outcome.faults {
            faults.retain(|fault| !self.allowances.allow(fault.code, fault.span.clone()));
        }
        Ok(outcome)
    }
}

/// A device if there is one, and otherwise the simulator.
pub(crate) struct DeviceOrSimulator {
    pub device: Box<dyn Backend>,
    pub simulated: Simulated,
    /// How many of the job's resources are the module's. The rest are the device's own.
    pub resources: usize,
}

impl Backend for DeviceOrSimulator {
    fn run(&self, job: &Job, control: Control) -> Result<Outcome, Error> {
        match self.device.run(job, control) {
            Err(Error::NoLoader | Error::NoDevice) => {}
            other => return other,
        }
        let mut outcome = self.simulated.run(job, control)?;
        outcome.contents.truncate(self.resources);
        outcome.notes.insert(0, "there is no Vulkan device, so this ran on the simulator".into());
        Ok(outcome)
    }
}
