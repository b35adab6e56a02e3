//! Runs a job, from choosing the device to reading the results.

use std::path::Path;
use std::time::{Duration, Instant};

use ash::vk;
use spvasm_job::{Error, Job, Outcome, write_addresses};

use super::adapter::Adapter;
use super::gpu::{Gpu, Mapping};
use super::object::Object;
use super::pipeline::{self, Pipelines};
use super::queue::{Ending, Queue};
use super::staging::Staging;
use super::{format_features, limits, resources, subgroups};
use crate::info::DeviceInfo;
use crate::wire::{COMPILED_MARK, Watch};

pub fn devices(loader: Option<&Path>) -> Result<Vec<DeviceInfo>, Error> {
    Ok(Adapter::all(loader)?.iter().map(Adapter::info).collect())
}

/// Runs a job, and leaves the results in its resources.
pub fn run(loader: Option<&Path>, job: &mut Job, watch: Option<Watch>) -> Result<Outcome, Error> {
    let deadline = watch.and_then(|watch| Instant::now().checked_add(watch.timeout));
    let addressed = addressed(job);
    let gpu = open(loader, job, !addressed.is_empty())?;

    let first_watched = job.resources.len() - watch.map_or(0, |watch| watch.count);
    let mut objects = Vec::new();
    let mut watched: Vec<Mapping> = Vec::new();
    for (index, resource) in job.resources.iter().enumerate() {
        if index < first_watched {
            objects.push(resources::create(&gpu, resource, addressed.contains(&index))?);
        } else {
            let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
            let mapping = gpu.mapped_buffer(resource.bytes.len(), usage)?;
            objects.push(Object { buffer: mapping.buffer, ..Object::default() });
            watched.push(mapping);
        }
    }
    let mut outcome = Outcome { device: gpu.adapter.name.clone(), ..Outcome::default() };
    outcome.addresses = objects.iter().map(|object| object.address).collect();
    link(job, &outcome.addresses);

    let queue = Queue::new(&gpu)?;
    let start = Instant::now();
    let pipelines = compile(&gpu, &queue, job, &objects)?;
    outcome.compile_time = Some(milliseconds(start.elapsed()));
    println!("\n{COMPILED_MARK}");

    let staging = Staging::new(&gpu, job)?;
    let round = queue.record(|commands| {
        commands.upload(&staging, &objects);
        commands.dispatch(job, &pipelines, queue.clock);
    })?;
    for _ in 0..job.rounds.max(1) {
        if queue.submit(round, deadline)? == Ending::TimedOut {
            for (resource, mapping) in job.resources[first_watched..].iter_mut().zip(&watched) {
                mapping.read_while_in_use(&mut resource.bytes);
            }
            outcome.stopped = watch.map(|watch| Error::Timeout(watch.timeout.as_secs_f64()));
            return Ok(outcome);
        }
        outcome.times.extend(queue.elapsed()?);
    }
    queue.submit(queue.record(|commands| commands.download(&staging, &objects))?, None)?;
    staging.read(job);
    Ok(outcome)
}

/// Opens the job's device, if it can run the job.
fn open(loader: Option<&Path>, job: &Job, has_addresses: bool) -> Result<Gpu, Error> {
    let adapter = Adapter::choose(Adapter::all(loader)?, job.device.as_deref())?;
    limits::check(&adapter, job).map_err(|lack| adapter.lacks(lack))?;
    format_features::check(&adapter, job).map_err(|lack| adapter.lacks(lack))?;
    let gpu = Gpu::open(adapter, &job.words, has_addresses)?;
    subgroups::check(&gpu, job).map_err(|lack| gpu.adapter.lacks(lack))?;
    Ok(gpu)
}

/// The resources that some address points to.
fn addressed(job: &Job) -> Vec<usize> {
    let in_resources = job.resources.iter().flat_map(|resource| &resource.addresses);
    let in_pushes = job.dispatches.iter().flat_map(|dispatch| &dispatch.addresses);
    in_resources.chain(in_pushes).map(|address| address.of).collect()
}

fn link(job: &mut Job, addresses: &[u64]) {
    for resource in &mut job.resources {
        write_addresses(&mut resource.bytes, &resource.addresses, addresses);
    }
    for dispatch in &mut job.dispatches {
        write_addresses(&mut dispatch.push, &dispatch.addresses, addresses);
    }
}

/// Makes the pipelines. lavapipe does most of its compiling at the first dispatch, so each pipeline
/// gets one without workgroups.
fn compile(gpu: &Gpu, queue: &Queue, job: &Job, objects: &[Object]) -> Result<Pipelines, Error> {
    let pipelines = pipeline::create(gpu, job, objects)?;
    let empty = queue.record(|commands| commands.dispatch_nothing(job, &pipelines, objects))?;
    queue.submit(empty, None)?;
    Ok(pipelines)
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
