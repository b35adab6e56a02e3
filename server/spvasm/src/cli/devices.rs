//! `spvasm devices`.

use std::fmt::Write;
use std::time::Duration;

use anyhow::Result;
use spvasm_device::{Control, DeviceInfo};

use super::{Status, files, report};

pub fn run() -> Result<Status> {
    let control = Control {
        timeout: Duration::from_secs_f64(spvasm_run::DEFAULT_TIMEOUT),
        cancelled: &|| false,
    };
    let devices = match spvasm_device::devices(control) {
        Ok(devices) => devices,
        Err(error) => {
            report::error(error);
            return Ok(Status::Fault);
        }
    };
    let mut out = String::new();
    for DeviceInfo { index, name, kind, version, subgroup_size } in devices {
        writeln!(out, "{index}: {name} ({kind}, Vulkan {version}, subgroups of {subgroup_size})")?;
    }
    files::write("-".as_ref(), out.as_bytes()).map(|()| Status::Success)
}
