//! The one buffer through which the host reaches every resource.

use ash::vk;
use spvasm_job::{Error, Job};

use super::gpu::{Gpu, Mapping};

/// Where a resource's bytes are in the staging buffer.
#[derive(Clone, Copy)]
pub struct Part {
    pub offset: u64,
    /// It is rounded up to whole words.
    pub size: u64,
}

pub struct Staging {
    mapping: Mapping,
    /// One for each resource.
    pub parts: Vec<Part>,
}

impl Staging {
    /// Makes it, with the job's inputs in it.
    pub fn new(gpu: &Gpu, job: &Job) -> Result<Staging, Error> {
        let mut parts = Vec::new();
        let mut total = 0;
        for resource in &job.resources {
            let size = resource.bytes.len().next_multiple_of(4);
            parts.push(Part { offset: total as u64, size: size as u64 });
            // A copy to an image starts on a multiple of its texel's size.
            total += size.next_multiple_of(16);
        }
        let mut mapping = gpu.mapped_buffer(total, vk::BufferUsageFlags::empty())?;
        // SAFETY: no command uses the buffer yet.
        let bytes = unsafe { mapping.bytes() };
        for (resource, part) in job.resources.iter().zip(&parts) {
            bytes[part.offset as usize..][..resource.bytes.len()].copy_from_slice(&resource.bytes);
        }
        Ok(Staging { mapping, parts })
    }

    pub fn buffer(&self) -> vk::Buffer {
        self.mapping.buffer
    }

    /// Copies the results into the job's resources, once the queue is idle.
    pub fn read(mut self, job: &mut Job) {
        // SAFETY: the commands that use the buffer have ended.
        let bytes = unsafe { self.mapping.bytes() };
        for (resource, part) in job.resources.iter_mut().zip(&self.parts) {
            let size = resource.bytes.len();
            resource.bytes.copy_from_slice(&bytes[part.offset as usize..][..size]);
        }
    }
}
