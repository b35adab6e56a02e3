//! `spvasm devices`.

use std::fmt::Write;
use std::time::Duration;

use anyhow::Result;
use spvasm_device::DeviceInfo;
use spvasm_job::Control;

use super::output;
use crate::project::Status;

pub fn run() -> Result<Status> {
    let timeout = Duration::from_secs_f64(spvasm_run::DEFAULT_TIMEOUT);
    let control = Control { timeout, cancelled: &|| false };
    let devices = match spvasm_device::devices(control) {
        Ok(devices) => devices,
        Err(error) => {
            output::error(error);
            return Ok(Status::Fault);
        }
    };
    let mut list = String::new();
    for DeviceInfo { index, name, kind, version, subgroup_size } in devices {
        writeln!(list, "{index}: {name} ({kind}, Vulkan {version}, subgroups of {subgroup_size})")?;
    }
    output::print(list)?;
    Ok(Status::Success)
}
