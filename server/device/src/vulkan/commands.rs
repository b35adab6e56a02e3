//! Records the commands that upload the inputs, dispatch, and download the results.

use std::collections::BTreeSet;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use spvasm_job::Job;

use super::object::Object;
use super::pipeline::{Pipeline, Pipelines};
use super::staging::{Part, Staging};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// A command buffer that is being recorded.
pub struct Commands<'a> {
    pub device: &'a ash::Device,
    pub buffer: vk::CommandBuffer,
}

impl Commands<'_> {
    pub fn upload(&self, staging: &Staging, objects: &[Object]) {
        let Commands { device, buffer } = *self;
        let from = staging.buffer();
        self.prepare_images(objects);
        for (object, Part { offset, size }) in filled(staging, objects) {
            if object.is_image() {
                let regions = object.regions_at(offset);
                unsafe {
                    device.cmd_copy_buffer_to_image(buffer, from, object.image, GENERAL, &regions)
                };
            } else {
                let region = vk::BufferCopy { src_offset: offset, dst_offset: 0, size };
                unsafe { device.cmd_copy_buffer(buffer, from, object.buffer, &[region]) };
            }
        }
        self.barrier(&[]);
    }

    pub fn download(&self, staging: &Staging, objects: &[Object]) {
        let Commands { device, buffer } = *self;
        let to = staging.buffer();
        for (object, Part { offset, size }) in filled(staging, objects) {
            if object.is_image() {
                let regions = object.regions_at(offset);
                unsafe {
                    device.cmd_copy_image_to_buffer(buffer, object.image, GENERAL, to, &regions)
                };
            } else {
                let region = vk::BufferCopy { src_offset: 0, dst_offset: offset, size };
                unsafe { device.cmd_copy_buffer(buffer, object.buffer, to, &[region]) };
            }
        }
        self.barrier(&[]);
    }

    /// Makes the job's dispatches, between two timestamps.
    pub fn dispatch(&self, job: &Job, pipelines: &Pipelines, clock: Option<vk::QueryPool>) {
        let Commands { device, buffer } = *self;
        if let Some(clock) = clock {
            unsafe { device.cmd_reset_query_pool(buffer, clock, 0, 2) };
            unsafe { device.cmd_write_timestamp(buffer, Stage::BOTTOM_OF_PIPE, clock, 0) };
        }
        for dispatch in &job.dispatches {
            let pipeline = pipelines.of(dispatch);
            self.bind(pipelines, pipeline, &dispatch.push);
            let [x, y, z] = dispatch.groups;
            match &pipeline.target {
                Some(target) => target.draw(device, buffer),
                None => unsafe { device.cmd_dispatch(buffer, x, y, z) },
            }
            self.barrier(&[]);
        }
        if let Some(clock) = clock {
            unsafe { device.cmd_write_timestamp(buffer, Stage::BOTTOM_OF_PIPE, clock, 1) };
        }
    }

    /// Dispatches no workgroups, once for each compute pipeline.
    pub fn dispatch_nothing(&self, job: &Job, pipelines: &Pipelines, objects: &[Object]) {
        self.prepare_images(objects);
        let mut seen = BTreeSet::new();
        for dispatch in &job.dispatches {
            let pipeline = pipelines.of(dispatch);
            if pipeline.target.is_none() && seen.insert(pipeline.handle) {
                self.bind(pipelines, pipeline, &dispatch.push);
                unsafe { self.device.cmd_dispatch(self.buffer, 0, 0, 0) };
                self.barrier(&[]);
            }
        }
    }

    fn bind(&self, pipelines: &Pipelines, pipeline: &Pipeline, push: &[u8]) {
        let Pipelines { layout, sets, stages, .. } = pipelines;
        let point = match pipeline.target {
            Some(_) => vk::PipelineBindPoint::GRAPHICS,
            None => vk::PipelineBindPoint::COMPUTE,
        };
        unsafe {
            self.device.cmd_bind_pipeline(self.buffer, point, pipeline.handle);
            if !sets.is_empty() {
                self.device.cmd_bind_descriptor_sets(self.buffer, point, *layout, 0, sets, &[]);
            }
            if !push.is_empty() {
                self.device.cmd_push_constants(self.buffer, *layout, *stages, 0, push);
            }
        }
    }

    /// Puts every image in the general layout, and discards its texels.
    fn prepare_images(&self, objects: &[Object]) {
        let to_general = |object: &Object| {
            vk::ImageMemoryBarrier::default()
                .image(object.image)
                .new_layout(GENERAL)
                .src_access_mask(Access::MEMORY_WRITE)
                .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)
                .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .subresource_range(object.range)
        };
        let images = objects.iter().filter(|object| object.is_image());
        self.barrier(&images.map(to_general).collect::<Vec<_>>());
    }

    /// Makes everything so far visible to everything after, and to the host.
    fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
        let all = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
        let from = Stage::ALL_COMMANDS;
        let to = Stage::ALL_COMMANDS | Stage::HOST;
        let flags = vk::DependencyFlags::empty();
        unsafe {
            self.device.cmd_pipeline_barrier(self.buffer, from, to, flags, &[all], &[], images)
        };
    }
}

/// The resources that have bytes.
fn filled<'a>(
    staging: &'a Staging,
    objects: &'a [Object],
) -> impl Iterator<Item = (&'a Object, Part)> {
    objects.iter().zip(staging.parts.iter().copied()).filter(|(_, part)| part.size > 0)
}
