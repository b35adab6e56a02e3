//! Uploads the inputs, dispatches under timestamps, and downloads the results.

use ash::vk::{
    self, AccessFlags as Access, MemoryPropertyFlags as Memory, PipelineStageFlags as Stage,
};
use spvasm_job::{Error, Job};

use super::pipeline::{Pipeline, Pipelines};
use super::resources::Object;
use super::{Attempt, Gpu};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// Runs every round, and gives the time of each in milliseconds.
pub fn execute(
    gpu: &Gpu,
    job: &mut Job,
    objects: &[Object],
    pipelines: &Pipelines,
) -> Result<Vec<f64>, Error> {
    let mut staging = Staging::new(gpu, job)?;
    for (resource, place) in job.resources.iter().zip(&staging.places) {
        staging.bytes[place.start..][..resource.bytes.len()].copy_from_slice(&resource.bytes);
    }
    let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.adapter.queue_family);
    let pool = unsafe { gpu.device.create_command_pool(&info, None) }.to("record commands")?;
    let info =
        vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
    let clock = (gpu.adapter.timestamp_bits > 0)
        .then(|| unsafe { gpu.device.create_query_pool(&info, None) });
    let clock = clock.transpose().to("make timestamps")?;

    let round = Recorder::record(gpu, pool, |it| {
        it.upload(&staging, objects);
        it.dispatch(job, pipelines, clock);
    })?;
    let mut times = Vec::new();
    for _ in 0..job.rounds.max(1) {
        submit(gpu, round)?;
        times.extend(clock.map(|clock| elapsed(gpu, clock)).transpose()?);
    }
    submit(gpu, Recorder::record(gpu, pool, |it| it.download(&staging, objects))?)?;
    for (resource, place) in job.resources.iter_mut().zip(std::mem::take(&mut staging.places)) {
        let size = resource.bytes.len();
        resource.bytes.copy_from_slice(&staging.bytes[place][..size]);
    }
    Ok(times)
}

/// The copies of an image's levels, whose bytes start at `offset` in the staging buffer.
fn regions_at(object: &Object, offset: u64) -> Vec<vk::BufferImageCopy> {
    object
        .regions
        .iter()
        .map(|region| region.buffer_offset(offset + region.buffer_offset))
        .collect()
}

fn submit(gpu: &Gpu, commands: vk::CommandBuffer) -> Result<(), Error> {
    let commands = [commands];
    let submit = vk::SubmitInfo::default().command_buffers(&commands);
    unsafe { gpu.device.queue_submit(gpu.queue, &[submit], vk::Fence::null()) }.to("dispatch")?;
    // This never returns from an endless loop. The parent ends the process then.
    unsafe { gpu.device.queue_wait_idle(gpu.queue) }.to("finish the dispatch")
}

fn elapsed(gpu: &Gpu, clock: vk::QueryPool) -> Result<f64, Error> {
    let mut ticks = [0u64; 2];
    let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
    unsafe { gpu.device.get_query_pool_results(clock, 0, &mut ticks, flags) }
        .to("read timestamps")?;
    let ticks = ticks[1].wrapping_sub(ticks[0]) & u64::MAX >> (64 - gpu.adapter.timestamp_bits);
    Ok(ticks as f64 * f64::from(gpu.adapter.properties.limits.timestamp_period) / 1e6)
}

/// One buffer that the host can reach, with a place for each resource.
struct Staging {
    buffer: vk::Buffer,
    bytes: &'static mut [u8],
    places: Vec<std::ops::Range<usize>>,
}

impl Staging {
    fn new(gpu: &Gpu, job: &Job) -> Result<Staging, Error> {
        let mut places = Vec::new();
        let mut size = 0;
        for resource in &job.resources {
            places.push(size..size + resource.bytes.len().next_multiple_of(4));
            // A copy to an image starts on a multiple of its texel's size.
            size += resource.bytes.len().next_multiple_of(16);
        }
        let visible = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
        let (buffer, memory) = gpu.buffer(
            size,
            vk::BufferUsageFlags::empty(),
            &[visible | Memory::HOST_CACHED, visible],
        )?;
        let start = unsafe { gpu.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()) }
            .to("map memory")?;
        // SAFETY: the mapping has at least `size` bytes and is never undone, and the host uses it only while the queue
        // is idle.
        let bytes = unsafe {
            start.cast::<u8>().write_bytes(0, size);
            std::slice::from_raw_parts_mut(start.cast(), size)
        };
        Ok(Staging { buffer, bytes, places })
    }

    /// The resources that have bytes, with their offset and size.
    fn parts<'a>(&'a self, objects: &'a [Object]) -> impl Iterator<Item = (&'a Object, u64, u64)> {
        let filled = objects.iter().zip(&self.places).filter(|(_, place)| !place.is_empty());
        filled.map(|(object, place)| (object, place.start as u64, place.len() as u64))
    }
}

struct Recorder<'a> {
    device: &'a ash::Device,
    commands: vk::CommandBuffer,
}

impl Recorder<'_> {
    fn record(
        gpu: &Gpu,
        pool: vk::CommandPool,
        fill: impl FnOnce(&Recorder),
    ) -> Result<vk::CommandBuffer, Error> {
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands =
            unsafe { gpu.device.allocate_command_buffers(&info) }.to("record commands")?[0];
        unsafe { gpu.device.begin_command_buffer(commands, &Default::default()) }
            .to("record commands")?;
        fill(&Recorder { device: &gpu.device, commands });
        unsafe { gpu.device.end_command_buffer(commands) }.to("record commands")?;
        Ok(commands)
    }

    /// Makes everything so far visible to everything after, and to the host.
    fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
        let all = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
        let from = Stage::ALL_COMMANDS;
        let to = Stage::ALL_COMMANDS | Stage::HOST;
        unsafe {
            self.device.cmd_pipeline_barrier(
                self.commands,
                from,
                to,
                Default::default(),
                &[all],
                &[],
                images,
            )
        };
    }

    fn upload(&self, staging: &Staging, objects: &[Object]) {
        let to_general = |object: &Object| {
            vk::ImageMemoryBarrier::default()
                .image(object.image)
                .new_layout(GENERAL)
                .src_access_mask(Access::MEMORY_WRITE)
                .dst_access_mask(Access::TRANSFER_WRITE)
                .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .subresource_range(object.range)
        };
        self.barrier(
            &objects
                .iter()
                .filter(|it| it.image != vk::Image::null())
                .map(to_general)
                .collect::<Vec<_>>(),
        );
        for (object, offset, size) in staging.parts(objects) {
            if object.image == vk::Image::null() {
                let region = vk::BufferCopy { src_offset: offset, dst_offset: 0, size };
                unsafe {
                    self.device.cmd_copy_buffer(
                        self.commands,
                        staging.buffer,
                        object.buffer,
                        &[region],
                    )
                };
            } else {
                let regions = regions_at(object, offset);
                unsafe {
                    self.device.cmd_copy_buffer_to_image(
                        self.commands,
                        staging.buffer,
                        object.image,
                        GENERAL,
                        &regions,
                    )
                };
            }
        }
        self.barrier(&[]);
    }

    fn dispatch(&self, job: &Job, pipelines: &Pipelines, clock: Option<vk::QueryPool>) {
        let device = self.device;
        let commands = self.commands;
        let stamp = |query| {
            if let Some(clock) = clock {
                unsafe {
                    device.cmd_write_timestamp(commands, Stage::BOTTOM_OF_PIPE, clock, query)
                };
            }
        };
        if let Some(clock) = clock {
            unsafe { device.cmd_reset_query_pool(commands, clock, 0, 2) };
        }
        stamp(0);
        for dispatch in &job.dispatches {
            let pipeline = pipelines.of(dispatch);
            self.bind(pipelines, pipeline, &dispatch.push);
            let [x, y, z] = dispatch.groups;
            match &pipeline.target {
                Some(target) => target.draw(device, commands),
                None => unsafe { device.cmd_dispatch(commands, x, y, z) },
            }
            self.barrier(&[]);
        }
        stamp(1);
    }

    fn bind(&self, pipelines: &Pipelines, pipeline: &Pipeline, push: &[u8]) {
        let Pipelines { layout, sets, stages, .. } = pipelines;
        let point = match pipeline.target {
            Some(_) => vk::PipelineBindPoint::GRAPHICS,
            None => vk::PipelineBindPoint::COMPUTE,
        };
        unsafe {
            self.device.cmd_bind_pipeline(self.commands, point, pipeline.handle);
            if !sets.is_empty() {
                self.device.cmd_bind_descriptor_sets(self.commands, point, *layout, 0, sets, &[]);
            }
            if !push.is_empty() {
                self.device.cmd_push_constants(self.commands, *layout, *stages, 0, push);
            }
        }
    }

    fn download(&self, staging: &Staging, objects: &[Object]) {
        for (object, offset, size) in staging.parts(objects) {
            if object.image == vk::Image::null() {
                let region = vk::BufferCopy { src_offset: 0, dst_offset: offset, size };
                unsafe {
                    self.device.cmd_copy_buffer(
                        self.commands,
                        object.buffer,
                        staging.buffer,
                        &[region],
                    )
                };
            } else {
                let regions = regions_at(object, offset);
                unsafe {
                    self.device.cmd_copy_image_to_buffer(
                        self.commands,
                        object.image,
                        GENERAL,
                        staging.buffer,
                        &regions,
                    )
                };
            }
        }
        self.barrier(&[]);
    }
}
