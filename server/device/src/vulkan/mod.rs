//! The calls into Vulkan. They run only in the worker, which makes one job and ends, so no object is ever destroyed
//! and every handle stays valid. The other safety conditions are Vulkan's valid usage, which the tests check with
//! Khronos's validation layer.

mod adapter;
mod commands;
mod drawing;
mod gpu;
mod graphics;
mod images;
mod limits;
mod pipeline;
mod resources;

use std::path::Path;

use ash::prelude::VkResult;
use spvasm_job::{Error, Job, Outcome, write_addresses};

use self::adapter::Adapter;
use self::gpu::Gpu;
use crate::info::DeviceInfo;

pub fn devices(loader: Option<&Path>) -> Result<Vec<DeviceInfo>, Error> {
    Ok(Adapter::all(loader)?.iter().map(Adapter::info).collect())
}

/// Runs a job, and leaves the results in its resources.
pub fn run(loader: Option<&Path>, job: &mut Job) -> Result<Outcome, Error> {
    let adapter = Adapter::choose(Adapter::all(loader)?, job.device.as_deref())?;
    limits::check(&adapter, job).map_err(|lack| adapter.lacks(lack))?;
    let in_resources = job.resources.iter().flat_map(|it| &it.addresses);
    let addressed: Vec<_> = in_resources
        .chain(job.dispatches.iter().flat_map(|it| &it.addresses))
        .map(|it| it.of)
        .collect();
    let gpu = Gpu::open(adapter, &job.words, !addressed.is_empty())?;

    let objects = job
        .resources
        .iter()
        .enumerate()
        .map(|(at, it)| resources::create(&gpu, it, addressed.contains(&at)));
    let objects = objects.collect::<Result<Vec<_>, _>>()?;
    let addresses: Vec<_> = objects.iter().map(|it| it.address).collect();
    job.resources
        .iter_mut()
        .for_each(|it| write_addresses(&mut it.bytes, &it.addresses, &addresses));
    job.dispatches
        .iter_mut()
        .for_each(|it| write_addresses(&mut it.push, &it.addresses, &addresses));

    let pipelines = pipeline::create(&gpu, job, &objects)?;
    let times = commands::execute(&gpu, job, &objects, &pipelines)?;
    Ok(Outcome { device: gpu.adapter.name, addresses, times, ..Outcome::default() })
}

/// Words a failed Vulkan call.
trait Attempt<T> {
    /// `action` follows "the driver could not".
    fn to(self, action: &str) -> Result<T, Error>;
}

impl<T> Attempt<T> for VkResult<T> {
    fn to(self, action: &str) -> Result<T, Error> {
        self.map_err(|result| match result {
            ash::vk::Result::ERROR_DEVICE_LOST => Error::Crashed("the device was lost".into()),
            _ => Error::Driver { action: action.into(), result: format!("{result:?}") },
        })
    }
}
